"""Read the top of an edge list: where the edges begin, and what the columns are called."""

import re
from dataclasses import dataclass
from itertools import combinations, takewhile

from graphfield.io.delimited.dialect import COMMENT_MARKS, split_line

_MOST_TITLE_ROWS = 10
_END_WORDS = (
    ("source", "target"),
    ("from", "to"),
    ("src", "dst"),
    ("src", "dest"),
    ("src", "tgt"),
    ("source", "destination"),
    ("source", "dest"),
    ("origin", "destination"),
    ("origin", "dest"),
    ("start", "end"),
    ("tail", "head"),
    ("parent", "child"),
    ("sender", "receiver"),
    ("sender", "recipient"),
)
_NUMBERED = re.compile(r"(id|[^\W\d]{3,}[\w ]*?)(?:[ _.]?([12])|[ _.]([ab]))")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?|[-+]?inf|nan", re.IGNORECASE)
_INTEGER = re.compile(r"-?\d+")


@dataclass(frozen=True)
class Top:
    names: list[str] | None  # None if there is no header
    header_line: str
    body_begins: int  # the number of lines above the edges
    rows: list[list[str]]  # the first of the edges
    title_rows: int = 0
    #: The first row was taken as an edge, but is a header for all we know unless its ids recur.
    doubtful: bool = False


def is_number(cell: str) -> bool:
    return bool(_NUMBER.fullmatch(cell))


def plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.casefold())


def worded_ends(names: list[str]) -> tuple[int, int] | None:
    """The columns called source and target, or the like."""
    for suffix in ("", "(node)?(id|name)?"):
        words = [re.sub(f"{suffix}$", "", plain(name), count=1) for name in names]
        for source, target in _END_WORDS:
            if source in words and target in words:
                return words.index(source), words.index(target)
    return None


def numbered_ends(names: list[str]) -> tuple[int, int] | None:
    """The columns called node1 and node2, or gene_a and gene_b, or the like."""
    parts = [
        (at, m)
        for at, name in enumerate(names[:64])
        if (m := _NUMBERED.fullmatch(name[:64].casefold()))
    ]
    for (i, a), (j, b) in combinations(parts, 2):
        if a[1] == b[1] and a[0] != b[0]:
            return (i, j) if a[0] < b[0] else (j, i)
    return None


def named_ends(names: list[str]) -> tuple[int, int] | None:
    return worded_ends(names) or numbered_ends(names)


def read_top(
    lines: list[str], separator: str, header: bool | None, comments: bool, asked: set[str]
) -> Top:
    """`asked` holds the plain names of the columns that the user chose."""
    marks = COMMENT_MARKS if comments else ()
    is_comment = [line.lstrip().startswith(marks) for line in lines]
    numbered = [
        (at, cells)
        for at, line in enumerate(lines)
        if not is_comment[at] and (cells := split_line(line, separator))
    ]
    rows = [cells for _, cells in numbered]
    first_line = numbered[0][0] if numbered else len(lines)

    def top(header_row: int) -> Top:
        at, names = numbered[header_row]
        below = rows[header_row + 1 :]
        is_quoted = separator in " \t" and all(line[:1] in '"' for line in lines[at:])
        if is_quoted and set(map(len, below)) == {len(names) + 1}:
            names = ["", *names]  # R's write.table has no name for its row names
        return Top(names, lines[at], at + 1, below, header_row)

    if header is False:
        return Top(None, "", 0, rows)
    wordy = list(takewhile(lambda cells: not _has_integer_ends(cells), rows[:_MOST_TITLE_ROWS]))
    for row, cells in enumerate(wordy):
        if _names_columns(
            cells, rows[row + 1 :], asked, first=all(len(c) < 2 or not c[0] for c in rows[:row])
        ):
            return top(row)
    for at in reversed(range(first_line)):
        names = split_line(lines[at].lstrip("#% \t"), separator)
        fits = not rows or len(names) == len(rows[0])
        if fits and _names_columns(names, rows, asked, first=True):
            return Top(names, lines[at], at + 1, rows)

    titles = len(list(takewhile(lambda cells: len(cells) < 2, wordy)))
    if header and rows:
        return top(titles if titles < len(rows) else 0)
    if titles < len(wordy) and _stands_out(wordy[titles], rows[titles + 1 :]):
        return top(titles)
    body = rows[len(wordy) :]
    if wordy and body and all(map(_has_integer_ends, body)) and _are_titles(wordy, len(body[0])):
        if len(wordy[-1]) == len(body[0]) and len(wordy) > 1:
            return top(len(wordy) - 1)
        return Top(None, "", numbered[len(wordy)][0], body, len(wordy))
    return Top(None, "", 0, rows, doubtful=len(rows) > 1 and not _blends_in(rows[0], rows[1:]))


def _has_integer_ends(cells: list[str]) -> bool:
    return len(cells) > 1 and all(map(_INTEGER.fullmatch, cells[:2]))


def _are_titles(rows: list[list[str]], width: int) -> bool:
    """Prose above a table of integers: rows that start with a word and do not fit the table."""
    return (
        all(len(cells) != width for cells in rows[:-1])
        and all(
            not is_number(cells[0]) and not (len(cells) == width and any(map(is_number, cells)))
            for cells in rows
        )
        and (len(rows) > 1 or len(rows[0]) != width)
    )


def _names_columns(cells: list[str], below: list[list[str]], asked: set[str], first: bool) -> bool:
    if worded_ends(cells) or (asked and len(cells) > 1 and asked <= set(map(plain, cells))):
        return not any(map(is_number, cells[:2]))
    ends = numbered_ends(cells) if first else None
    if ends is None or any(map(is_number, cells)):
        return False
    # node1,node2 above node2,node3 is an edge.
    stem = cells[ends[0]][:-1]
    return not any(cell.startswith(stem) for row in below if row != cells for cell in row)


def _stands_out(cells: list[str], below: list[list[str]]) -> bool:
    """Words above a column of numbers."""
    if not below or any(map(is_number, cells)) or len(cells) != max(map(len, below)):
        return False
    numeric = [
        all(is_number(row[at]) for row in below if at < len(row)) for at in range(len(cells))
    ]
    recurs = any(cell in row for cell in cells[:2] if cell for row in below if row != cells)
    return any(numeric) and not recurs


def _blends_in(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row has numbers in it, or ids on the pattern of later ones, such as n1 or a."""

    def pattern(cell: str) -> str:
        return "letter" if len(cell) == 1 else re.sub(r"\d+", "0", cell)

    later = {pattern(cell) for row in below for cell in row[:2]}
    return any(map(is_number, cells)) or any(pattern(cell) in later for cell in cells[:2])
