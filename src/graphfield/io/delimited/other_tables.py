"""Tables whose first two columns would pass for the ends of edges, but are not."""

from graphfield.errors import GraphfieldError
from graphfield.io.delimited.header import Top, is_number, named_ends, plain

_WIDE = 20  # columns, all of numbers: more than any edge list has


def refuse_other_tables(top: Top) -> None:
    names = top.names or []
    if named_ends(names):
        return
    if _is_matrix(top.rows, bool(names)) or _is_matrix(
        top.rows[1:], top.rows[:1] != [] and not top.rows[0][0]
    ):
        raise GraphfieldError(
            "this is an adjacency matrix; list its edges as source, target, weight"
        )
    if {"sharedname", "sharedinteraction"} <= set(map(plain, names)):
        raise GraphfieldError(
            "Cytoscape's edge table has no columns for the ends; export the network instead"
        )


def _is_matrix(rows: list[list[str]], has_header: bool) -> bool:
    """A square of numbers, perhaps with labels. A small one must also have an empty diagonal."""
    widths = set(map(len, rows))
    if len(widths) != 1 or not all(is_number(cell) for row in rows for cell in row[1:]):
        return False
    width = widths.pop()
    is_square = width > 3 and len(rows) in (width - 1, width)
    if width > len(rows) > _WIDE or (is_square and width > _WIDE):
        return True
    diagonal = (row[at - len(rows)] for at, row in enumerate(rows))
    return is_square and has_header and not any(cell.strip("0.") for cell in diagonal)
