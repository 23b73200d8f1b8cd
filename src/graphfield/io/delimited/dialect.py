"""Find a table's separator, and split its lines."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from graphfield.io.text import Block

SEPARATOR_NAMES = {"\t": "tabs", ";": "semicolons", ",": "commas", "|": "bars", " ": "spaces"}
COMMENT_MARKS = ("#", "%")

_TWO_SPACED_INTEGERS = re.compile(r"\s*-?\d+ +-?\d+(\s|$)")
_HEAD = re.compile(rb"(?:[#%][^\n]*\n|\n)*+(?:[^\n]*\n){0,200}")
_QUOTED = re.compile(r'"[^"]*"')


def head_lines(block: Block) -> list[str]:
    """The first lines of a file, however many comments come before its first few hundred rows."""
    end = _HEAD.match(block.data).end()  # type: ignore[union-attr]
    return block.data[:end].decode().split("\n")[:-1]


def find_separator(lines: list[str]) -> str:
    """The separator that gives most lines one width. Spaces come last: they occur within names."""
    lines = [_QUOTED.sub("_", line) for line in lines if line.strip()]
    lines = [line for line in lines if not line.lstrip().startswith(COMMENT_MARKS)] or lines
    if 2 * sum(bool(_TWO_SPACED_INTEGERS.match(line)) for line in lines) > len(lines):
        return " "
    best, most = " ", 0
    for separator in "\t;,|":
        widths = Counter(line.count(separator) for line in lines if separator in line.strip(" "))
        spaced = sum(separator not in line and len(line.split()) > 1 for line in lines)
        if widths.total() > spaced and max(widths.values()) > most:
            best, most = separator, max(widths.values())
    return best


def row_reader(text: str, separator: str, *, strict: bool = True) -> Any:
    """The standard library's reader, for the top of a table and for what Arrow finds irregular."""
    return csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=strict)


def split_line(line: str, separator: str) -> list[str]:
    """The trimmed cells, without empty ones at the end."""
    if separator == " ":
        line = line.replace("\t", " ")
    cells = [cell.strip() for cell in next(row_reader(line[:100_000], separator, strict=False), [])]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def numbered_rows(block: Block, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Each row that is not blank, with its line in the block. Slow: for finding what to report."""
    reader, line = row_reader(block.data.decode(), separator), 0
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = reader.line_num
    except csv.Error as error:
        raise block.error(line, f"a cell is badly quoted or too long ({error})") from None
