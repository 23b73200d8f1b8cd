"""Parse a block of lines into columns, of text and then of numbers."""

import csv
import io
import re
from dataclasses import dataclass
from itertools import compress, islice, zip_longest
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.csv

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.io import arrow
from graphfield.io.delimited.dialect import numbered_rows, row_reader
from graphfield.io.text import MAX_LINE_BYTES, Block
from graphfield.runtime.threads import even_bundles, run_bundles, thread_count

_SPACES_AFTER_QUOTE = re.compile(r'" +(?=[,;|\t\n])')
_THOUSANDS = r"^-?[1-9]\d{0,2},\d{3}$"
_DOTTED = r"^-?[1-9]\d{0,2}\.\d{3}$"


@dataclass(frozen=True)
class Shape:
    separator: str
    width: int
    wanted: list[int]
    has_header: bool  # if so, a row with more cells than the header is an error


@dataclass(frozen=True)
class Cells:
    """The wanted columns of a block's rows, as trimmed text."""

    block: Block
    shape: Shape
    columns: dict[int, Any]

    def error(self, row: int, message: str) -> GraphfieldError:
        line, _ = next(islice(numbered_rows(self.block, self.shape.separator), row, None))
        return self.block.error(line, message)

    def filled(self, column: int, what: str) -> Any:
        blanks = _blanks(self.columns[column])
        if blanks.any():
            raise self.error(int(blanks.argmax()), f"this row has no {what}")
        return self.columns[column]

    def numbers(self, column: int, what: str, remedy: str = "") -> Array:
        import pyarrow.compute as pc

        texts = given = self.filled(column, what + remedy)
        if (arrow.string_buffers(texts)[0] == ord(",")).any():
            if self.shape.separator != ";":
                self._refuse_thousands(texts, what)
            if dotted := pc.indices_nonzero(pc.match_substring_regex(texts, _DOTTED)).to_pylist():
                message = f"beside decimal commas, the point in {texts[dotted[0]].as_py()!r} may"
                raise self.error(dotted[0], f"{message} part thousands; write numbers like 1234.5")
            texts = pc.replace_substring(texts, ",", ".")
        try:
            return np.concatenate(run_bundles(_as_floats, even_bundles(len(texts), 8), texts))
        except pa.ArrowInvalid:
            row = _first_non_number(texts)
            message = f"the {what} {given[row].as_py()!r} is not a number{remedy}"
            raise self.error(row, message) from None

    def _refuse_thousands(self, texts: Any, what: str) -> None:
        """A comma is decimal, unless every one of them could part thousands as well."""
        import pyarrow.compute as pc

        doubtful = pc.indices_nonzero(pc.match_substring_regex(texts, _THOUSANDS))
        if len(doubtful) == len(pc.indices_nonzero(pc.match_substring(texts, ","))):
            row = doubtful[0].as_py()
            message = (
                f"the comma in the {what} {texts[row].as_py()!r} may be decimal or part thousands"
            )
            raise self.error(row, f"{message}; write numbers like 1234.5")


def _as_floats(begin: int, end: int, texts: Any) -> Array:
    return arrow.to_numpy(texts[begin:end].cast(pa.float64()))


def _first_non_number(texts: Any) -> int:
    low, high = 0, len(texts)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            texts[low:middle].cast(pa.float64())
            low = middle
        except pa.ArrowInvalid:
            high = middle
    return low


def parse_block(block: Block, shape: Shape) -> Cells:
    """Arrow reads regular rows at full speed. Anything else is first made regular."""
    if shape.separator == " " and b"\t" in block.data:
        block = block._replace(data=block.data.replace(b"\t", b" "))
    columns = _parse_if_regular(block.data, shape)
    if columns is None and shape.separator == " " and b'"' not in block.data:
        columns = _parse_if_regular(_single_spaced(block.data), shape)
    if columns is None:
        if b'" ' in block.data and shape.separator != " ":
            block = block._replace(data=_SPACES_AFTER_QUOTE.sub('"', block.data.decode()).encode())
        columns = _parse(_made_regular(block, shape), shape)
    return Cells(block, shape, columns)


def _parse_if_regular(data: bytes, shape: Shape) -> dict[int, Any] | None:
    try:
        columns = _parse(data, shape)
    except pa.ArrowInvalid:
        return None
    if any(_blanks(columns[column]).any() for column in shape.wanted[:2]):
        return None
    if shape.separator == " " and shape.width > 2 and (b"  " in data or b" \n" in data):
        return None
    # Arrow lets an unclosed quote swallow later lines, and takes one after a space literally.
    rows, spaced_quote = len(columns[shape.wanted[0]]), shape.separator.encode() + b' "'
    if b'"' in data and (spaced_quote in data or rows != data.strip(b"\n").count(b"\n") + 1):
        return None
    return columns


def _parse(data: bytes, shape: Shape) -> dict[int, Any]:
    names = [str(column) for column in range(shape.width)]
    wanted = [names[column] for column in shape.wanted]
    table = pyarrow.csv.read_csv(
        pa.BufferReader(data or b"\n"),
        pyarrow.csv.ReadOptions(
            column_names=names, use_threads=thread_count() > 1, block_size=MAX_LINE_BYTES
        ),
        pyarrow.csv.ParseOptions(delimiter=shape.separator, newlines_in_values=b'"' in data),
        pyarrow.csv.ConvertOptions(
            include_columns=wanted,
            column_types=dict.fromkeys(wanted, pa.string()),
            check_utf8=False,
        ),
    )
    columns = [pa.concat_arrays([pa.nulls(0, pa.string()), *table[name].chunks]) for name in wanted]
    if not data.isascii() or any(
        blank.encode() in data for blank in {" ", "\t"} - {shape.separator}
    ):
        import pyarrow.compute as pc

        columns = [pc.utf8_trim_whitespace(column) for column in columns]
    return dict(zip(shape.wanted, columns, strict=True))


def _blanks(column: Any) -> Array:
    starts = arrow.string_buffers(column)[1]
    return np.asarray(starts[1:] == starts[:-1])


def _single_spaced(data: bytes) -> bytes:
    while b"  " in data:
        data = data.replace(b"  ", b" ")
    return data.replace(b" \n", b"\n").replace(b"\n ", b"\n").lstrip(b" ")


def _made_regular(block: Block, shape: Shape) -> bytes:
    """The same rows, without blank ones, each padded or cut to the table's width."""
    try:
        rows = list(row_reader(block.data.decode(), shape.separator))
    except csv.Error:
        rows = [
            cells for _, cells in numbered_rows(block, shape.separator)
        ]  # raises, with the line
    rows = list(compress(rows, map(str.strip, map("".join, rows))))
    if shape.has_header and max(map(len, rows), default=0) > shape.width:
        _refuse_long_rows(block, shape)
    columns = list(islice(zip_longest(*rows, fillvalue=""), shape.width))
    columns += [("",) * len(rows)] * (shape.width - len(columns))
    text = io.StringIO()
    csv.writer(text, delimiter=shape.separator).writerows(zip(*columns, strict=True))
    return text.getvalue().encode()


def _refuse_long_rows(block: Block, shape: Shape) -> None:
    for line, cells in numbered_rows(block, shape.separator):
        if any(map(str.strip, cells[shape.width :])):
            message = f"this row has more cells than the header's {shape.width}"
            raise block.error(line, f"{message}; quote any cell that contains the separator")
