"""Excel workbooks. A sheet is turned into text, and read like any other table."""

import contextlib
import csv
import io
import warnings
import zipfile
from collections.abc import Iterator
from itertools import islice
from typing import Any

import openpyxl

from graphfield.errors import GraphfieldError
from graphfield.io.columns import Choices
from graphfield.io.contents import Contents
from graphfield.io.delimited import edge_list
from graphfield.io.delimited.header import named_ends, plain
from graphfield.io.node_table import delimited_nodes, with_node_table
from graphfield.io.source import Source

_EDGE_SHEETS = ("edges", "links", "edgelist", "edge", "connections", "interactions")
_NODE_SHEETS = ("nodes", "vertices", "nodelist", "node", "elements")
_TOP_ROWS, _MOST_ROWS = 10, 1 << 20


class Workbook:
    def __init__(self, source: Source) -> None:
        data, self.source = source.whole(), source
        with self._reading():
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            if not any(member.filename.startswith("xl/") for member in members):
                raise source.error("this is a zip archive but no workbook; unpack it first")
            source.check_size(sum(member.file_size for member in members))
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            self.sheets: dict[str, Any] = {sheet.title: sheet for sheet in book.worksheets}

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            with warnings.catch_warnings(action="ignore"):  # of styles and extensions
                yield
        except (GraphfieldError, MemoryError):
            raise
        except Exception as error:  # openpyxl passes on whatever a damaged part causes
            raise self.source.error(f"the workbook is damaged ({error!s:.200})") from None

    def called(self, usual_names: tuple[str, ...]) -> str | None:
        return next((name for name in self.sheets if plain(name) in usual_names), None)

    def rows(self, name: str, most: int = _MOST_ROWS) -> list[list[str]]:
        """Without the empty cells at the end of each."""
        rows, cells_seen = [], 0
        with self._reading():
            self.sheets[name].reset_dimensions()  # some programs state them wrongly
            for values in islice(self.sheets[name].iter_rows(values_only=True), most):
                self.source.check_size(cells_seen := cells_seen + len(values))
                rows.append(cells := list(map(_spelled, values)))
                while cells and not cells[-1]:
                    cells.pop()
        return rows

    def as_text(self, name: str) -> Source:
        """Lines keep the numbers of their rows."""
        rows, text = self.rows(name), io.StringIO()
        margin = min((next(at for at, cell in enumerate(r) if cell) for r in rows if r), default=0)
        width = max(map(len, rows), default=0)
        self.source.check_size(width * sum(map(bool, rows)))
        padded = (row and row[margin:] + [""] * (width - len(row)) for row in rows)
        csv.writer(text, delimiter="\t", lineterminator="\n").writerows(padded)
        data = text.getvalue().encode(errors="replace")
        return Source.of_bytes(f"{self.source.name}, sheet {name}", data)

    def node_sheet(self) -> Source:
        if not self.sheets:
            raise self.source.error("the workbook has no sheets")
        return self.as_text(self.called(_NODE_SHEETS) or next(iter(self.sheets)))

    def edge_sheet(self, asked: str | None) -> str:
        if asked is not None:
            fitting = [name for name in self.sheets if plain(name) == plain(str(asked))]
        elif usual := self.called(_EDGE_SHEETS):
            return usual
        else:
            tops = {n: self.rows(n, _TOP_ROWS) for n in self.sheets if plain(n) not in _NODE_SHEETS}
            fitting = [n for n, top in tops.items() if any(map(named_ends, top))]
            fitting = fitting or [n for n, top in tops.items() if any(len(r) > 1 for r in top)]
            fitting = fitting or list(tops)[:1]
        if len(fitting) != 1:
            names = ", ".join(map(repr, self.sheets))
            raise self.source.error(f"say which sheet has the edges (--sheet); there are {names}")
        return fitting[0]


def _spelled(value: Any) -> str:
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**63:
        return str(int(value))
    return "" if value is None else str(value).strip().removesuffix(" 00:00:00")


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    """A sheet called Nodes or Vertices is the table of nodes, unless another is given."""
    book = Workbook(source)
    sheet, nodes = book.edge_sheet(choices.sheet), book.called(_NODE_SHEETS)
    contents = edge_list.read(book.as_text(sheet), choices, keep)
    del contents.report["separator"]
    contents.report.update(format="xlsx", sheet=sheet)
    if nodes in (None, sheet) or choices.nodes is not None or not any(book.rows(nodes, _TOP_ROWS)):
        return contents
    return with_node_table(contents, delimited_nodes(book.node_sheet(), contents.table.ids))
