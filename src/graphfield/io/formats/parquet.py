"""Parquet: tables of edges or of nodes to read, and positions to write."""

import contextlib
import json
import os
from collections.abc import Callable, Iterator
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Graph
from graphfield.io import arrow
from graphfield.io.attributes import directions_in
from graphfield.io.columns import Choices, choose_columns
from graphfield.io.contents import Contents
from graphfield.io.listing import AXES
from graphfield.io.numbering import number_columns, plain_integers
from graphfield.io.source import PathLike, Source
from graphfield.io.spelling import as_integers, spellings

_ROWS_AT_ONCE = 1 << 20


@contextlib.contextmanager
def _reading(name: str) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeError, json.JSONDecodeError) as error:
        raise GraphfieldError(
            f"{name}: cannot read this as Parquet ({str(error).strip()})"
        ) from None


def read_columns(source: Source) -> dict[str, Any]:
    # Parquet is the format for the largest graphs, so only a caller's own limit applies to it.
    data = b"".join(source.chunks())
    with _reading(source.name):
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        source.check_size(sum(group.total_byte_size for group in groups))
        source.check_size(8 * file.metadata.num_rows)
        return _columns(file.read())


def _columns(table: Any) -> dict[str, Any]:
    """pandas stores its index last; here it comes first."""
    table.validate(full=True)
    columns = dict(zip(table.column_names, table.columns, strict=True))
    index = (table.schema.pandas_metadata or {}).get("index_columns", [])
    first = [name for name in index if isinstance(name, str) and name in columns]
    return {name: columns[name] for name in [*first, *columns]}


def is_parquet(path: PathLike) -> bool:
    return Path(path).expanduser().is_dir() or Path(path).suffix.lower() in (".parquet", ".pq")


def files_in(path: PathLike) -> list[str]:
    """A file, or those of a folder that is one table in parts."""
    top = Path(path).expanduser().absolute()
    if not top.is_dir():
        return [str(top)]
    parts = [file for file in top.rglob("*") if file.is_file() and is_parquet(file)]
    parts = [file for file in parts if not any(p[0] in "._" for p in file.relative_to(top).parts)]
    if not parts:
        raise GraphfieldError(f"cannot read {path}: it is a folder, and has no Parquet files")
    return sorted(map(str, parts), key=lambda name: (len(name), name))


def count_rows(files: list[str]) -> list[int]:
    counts = []
    for name in files:
        with _reading(name):
            counts.append(pyarrow.parquet.read_metadata(name).num_rows)
    return counts


def read_rows(
    files: list[str],
    counts: list[int],
    rows: range,
    choices: Choices,
    keep: bool = False,
    as_text: bool = False,
) -> Contents:
    """Some rows of a table in several files."""
    with _reading(files[0]):
        pieces = [pa.Table.from_batches([], pyarrow.parquet.read_schema(files[0]))]
    for name, first in zip(files, accumulate(counts, initial=0), strict=False):
        with _reading(name):
            pieces += _pieces(
                pyarrow.parquet.ParquetFile(name), rows.start - first, rows.stop - first
            )
    with _reading(files[0]):
        columns = _columns(pa.concat_tables(pieces, promote_options="permissive"))
    return _contents(
        os.path.commonpath(files), columns, choices, keep, partial(id_blocks, rows.start, as_text)
    )


def _pieces(file: Any, begin: int, end: int) -> Iterator[Any]:
    first = 0
    for group in range(file.num_row_groups):
        last = first + file.metadata.row_group(group).num_rows
        for batch in (
            file.iter_batches(_ROWS_AT_ONCE, [group]) if first < end and begin < last else ()
        ):
            if first < end and begin < first + len(batch):
                yield pa.Table.from_batches([batch[max(begin - first, 0) : end - first]])
            first += len(batch)
        first = last


def read_folder(path: PathLike, choices: Choices, keep: bool) -> Contents:
    counts = count_rows(files := files_in(path))
    return read_rows(files, counts, range(sum(counts)), choices, keep)


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    return _contents(source.name, read_columns(source), choices, keep, partial(id_blocks, 0, False))


def _contents(
    file: str,
    columns: dict[str, Any],
    choices: Choices,
    keep: bool,
    read_ids: Callable[[Any, str], list[Any]],
) -> Contents:
    names = [name for name in columns if not name.startswith("__index_level_")]
    try:
        chosen = choose_columns(names, choices)
        roles: dict[str, Any] = {
            role: None if at is None else names[at] for role, at in vars(chosen).items()
        }
        ends = [read_ids(columns.pop(roles[end]), f"{end} node") for end in ("source", "target")]
    except GraphfieldError as error:
        raise GraphfieldError(f"{file}: {error}") from None
    weight, length = roles["weight"], roles["length"]
    values = {
        name: columns[name]
        for name in names
        if name in columns and (keep or name in (weight, length))
    }
    table = EdgeTable(*number_columns(*ends, guarded=False), values, directions_in(values))
    return Contents(table, weight, length, {"format": "Parquet", **roles})


def id_blocks(first_row: int, as_text: bool, column: Any, what: str) -> list[Any]:
    """A column of ids as blocks of integers or of text."""
    if column.null_count:
        row = first_row + column.to_pylist().index(None) + 1
        raise GraphfieldError(f"row {row:,} has no {what}")
    if pa.types.is_integer(column.type) and column.type != pa.uint64() and not as_text:
        return [arrow.to_numpy(chunk) for chunk in column.chunks]
    try:
        texts = column.cast(pa.string()).chunks
    except pa.ArrowException:
        raise GraphfieldError(f"a {what} must be a number or text, not {column.type}") from None
    if as_text:
        return list(texts)
    return [text if (numbers := plain_integers(text)) is None else numbers for text in texts]


def write(stream: BinaryIO, graph: Graph, positions: Array, _: object) -> None:
    integers = as_integers(graph.ids)
    ids = (
        arrow.from_strings(spellings(graph.ids)) if integers is None else arrow.from_numpy(integers)
    )
    columns, names = [ids, *map(arrow.from_numpy, positions.T)], ["id", *AXES[: positions.shape[1]]]
    pyarrow.parquet.write_table(pa.Table.from_arrays(columns, names), stream, use_dictionary=False)
