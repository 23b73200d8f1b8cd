"""Read a table that has a row for each node."""

import re
from collections.abc import Callable
from itertools import chain, takewhile
from typing import Any, TypeVar

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import Ids
from graphfield.io.delimited.cells import Cells, Shape, parse_block
from graphfield.io.delimited.dialect import find_separator, head_lines, split_line
from graphfield.io.numbering import plain_integers
from graphfield.io.source import Source
from graphfield.io.spelling import unguard_formula
from graphfield.io.text import read_blocks

_REMARK = re.compile(r"[#%]\s|\s*$")
Values = TypeVar("Values")
RowTest = Callable[[list[str]], bool]


class NodeRows:
    def __init__(self, source: Source, is_row: RowTest, is_header: RowTest) -> None:
        """The table begins at the first line that passes `is_row`; what is above is a title."""
        blocks = read_blocks(source)
        first = next(blocks)
        lines = head_lines(first)
        self.separator = find_separator(lines)
        if (
            lines
            and re.fullmatch(r"\w+", lines[0].strip())
            and self.separator == " "
            and is_header(lines[:1])
        ):
            self.separator = "\t"  # one column, of names that may have spaces
        rows = [split_line(line, self.separator) for line in lines]
        remarks = len(list(takewhile(_REMARK.match, lines)))
        if remarks + 1 < len(lines) and is_header(rows[remarks] or [""]):
            rows[:remarks] = [[]] * remarks
        widest = max(map(len, rows), default=0)
        begin = next(
            (at for at, cells in enumerate(rows) if len(cells) == widest and is_row(cells)), None
        )
        if begin is None:
            raise GraphfieldError(f"{first.file} has too few columns, or no rows")
        self.width = widest
        self.names = rows[begin] if is_header(rows[begin]) else None
        self._blocks = chain([first.after(begin + bool(self.names))], blocks)

    def read(
        self, id_column: int, others: list[int], convert: Callable[[Cells], Values]
    ) -> tuple[Ids, list[Values]]:
        """The ids, and what `convert` makes of each block of rows."""
        shape = Shape(self.separator, self.width, [id_column, *others], has_header=True)
        texts: list[Any] = []
        values = []
        for block in self._blocks:
            cells = parse_block(block, shape)
            texts.append(cells.columns[id_column])
            values.append(convert(cells))
        integers = [numbers for block in texts if (numbers := plain_integers(block)) is not None]
        if len(integers) == len(texts):
            return np.concatenate(integers, dtype=np.int64), values
        return [unguard_formula(text) for block in texts for text in block.to_pylist()], values
