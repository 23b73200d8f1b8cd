"""Positions as a table with the columns id, x, y and, in three dimensions, z."""

import re
from dataclasses import dataclass
from typing import Any, BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.csv

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, Ids
from graphfield.io import arrow
from graphfield.io.delimited.header import is_number, plain
from graphfield.io.delimited.node_rows import NodeRows
from graphfield.io.listing import AXES
from graphfield.io.source import Source
from graphfield.io.spelling import as_integers, guard_formula, spellings
from graphfield.runtime.threads import even_bundles, run_bundles

_ROWS_AT_ONCE, _ROW_WORK = 100_000, 100


@dataclass(frozen=True)
class CsvOptions:
    escape_formulas: bool = True


def write_csv(stream: BinaryIO, graph: Graph, positions: Array, options: CsvOptions) -> None:
    """Numbers are spelled so that they read back bit for bit."""
    names = ["id", *AXES[: positions.shape[1]]]
    ids, quoting = _id_column(graph.ids, options.escape_formulas)
    manner = pyarrow.csv.WriteOptions(include_header=False, quoting_style=quoting)
    stream.write(",".join(names).encode() + b"\n")

    def spelled(begin: int, end: int) -> Any:
        columns = [ids[begin:end], *map(arrow.from_numpy, positions[begin:end].T)]
        text = pa.BufferOutputStream()
        pyarrow.csv.write_csv(pa.Table.from_arrays(columns, names), text, manner)
        return text.getvalue()

    for first in range(0, len(positions), _ROWS_AT_ONCE):
        cuts = even_bundles(min(_ROWS_AT_ONCE, len(positions) - first), _ROW_WORK)
        for text in run_bundles(spelled, [first + cut for cut in cuts]):
            stream.write(text)


def _id_column(ids: Ids, escape_formulas: bool) -> tuple[Any, str]:
    """Arrow quotes all text or none. Semicolons and tabs count: some spreadsheets split on them."""
    if (integers := as_integers(ids)) is not None:
        return arrow.from_numpy(integers), "none"
    texts = spellings(ids)
    needs_quotes = re.search(r'[",;\t\r\n#%]', "".join(texts))
    cells = map(guard_formula, texts) if escape_formulas else texts
    return arrow.from_strings(cells), "needed" if needs_quotes else "none"


def read_csv(source: Source) -> tuple[Ids, Array]:
    table = NodeRows(source, lambda cells: len(cells) > 2, lambda cells: not is_number(cells[-1]))
    names = [plain(name) for name in table.names or ["id", *AXES][: table.width]]
    axes = [names.index(axis) for axis in AXES if axis in names]
    if len(axes) < 2 or len(axes) == len(names):
        raise GraphfieldError(f"{source.name} must have the columns id, x and y")
    others = [at for at in range(len(names)) if at not in axes]
    id_column = names.index("id") if "id" in names else others[0]
    ids, blocks = table.read(
        id_column,
        axes,
        lambda cells: np.column_stack([cells.numbers(at, names[at]) for at in axes]),
    )
    return ids, np.concatenate(blocks)
