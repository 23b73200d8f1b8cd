"""Parquet: tables of edges or of nodes to read, and positions to write."""

import json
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
from graphfield.io.source import MAX_DOCUMENT_BYTES, Source
from graphfield.io.spelling import as_integers, spellings


def read_columns(source: Source) -> dict[str, Any]:
    # Parquet is the format for the largest graphs, so only a caller's own limit applies to it.
    data = b"".join(source.chunks())
    try:
        file = pyarrow.parquet.ParquetFile(pa.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        source.check_size(sum(group.total_byte_size for group in groups))
        source.check_size(8 * file.metadata.num_rows)
        if file.metadata.num_rows > MAX_DOCUMENT_BYTES:
            raise source.error(f"it has more rows than the limit of {MAX_DOCUMENT_BYTES:,}")
        table = file.read()
        table.validate(full=True)
        names, index = (
            table.column_names,
            (table.schema.pandas_metadata or {}).get("index_columns", []),
        )
    except (pa.ArrowException, OSError, UnicodeError, json.JSONDecodeError) as error:
        raise source.error(f"this is not valid Parquet ({str(error).strip()})") from None
    # pandas stores its index last. Without a name, it matters only as a node table's ids.
    columns = dict(zip(names, table.columns, strict=True))
    first = [name for name in index if isinstance(name, str) and name in columns]
    return {name: columns[name] for name in [*first, *names]}


def read(source: Source, choices: Choices, keep: bool) -> Contents:
    columns = {n: c for n, c in read_columns(source).items() if not n.startswith("__index_level_")}
    names = list(columns)
    try:
        chosen = choose_columns(names, choices)
        roles: dict[str, Any] = {
            role: None if at is None else names[at] for role, at in vars(chosen).items()
        }
        ends = [id_blocks(columns.pop(roles[end]), f"{end} node") for end in ("source", "target")]
    except GraphfieldError as error:
        raise source.error(str(error)) from None
    weight, length = roles["weight"], roles["length"]
    values = {name: column for name, column in columns.items() if keep or name in (weight, length)}
    table = EdgeTable(*number_columns(*ends, guarded=False), values, directions_in(values))
    return Contents(table, weight, length, {"format": "Parquet", **roles})


def id_blocks(column: Any, what: str) -> list[Any]:
    """A column of ids as blocks of integers or of text."""
    if column.null_count:
        raise GraphfieldError(f"row {column.to_pylist().index(None) + 1:,} has no {what}")
    if pa.types.is_integer(column.type) and column.type != pa.uint64():
        return [arrow.to_numpy(chunk) for chunk in column.chunks]
    try:
        texts = column.cast(pa.string()).chunks
    except pa.ArrowException:
        raise GraphfieldError(f"a {what} must be a number or text, not {column.type}") from None
    return [text if (numbers := plain_integers(text)) is None else numbers for text in texts]


def write(stream: BinaryIO, graph: Graph, positions: Array, _: object) -> None:
    integers = as_integers(graph.ids)
    ids = (
        arrow.from_strings(spellings(graph.ids)) if integers is None else arrow.from_numpy(integers)
    )
    columns, names = [ids, *map(arrow.from_numpy, positions.T)], ["id", *AXES[: positions.shape[1]]]
    pyarrow.parquet.write_table(pa.Table.from_arrays(columns, names), stream, use_dictionary=False)
