"""Positions as a JSON object: {"id": [x, y], ...}."""

import json
from typing import Any, BinaryIO

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io.spelling import spellings
from graphfield.io.text import PathLike, read_text

_NODES_AT_ONCE = 50_000


def write_json(stream: BinaryIO, graph: Graph, positions: Array, _: object) -> None:
    names = spellings(graph.ids)
    stream.write(b"{")
    for first in range(0, len(names), _NODES_AT_ONCE):
        rows = slice(first, first + _NODES_AT_ONCE)
        members = json.dumps(dict(zip(names[rows], positions[rows].tolist(), strict=True)))[1:-1]
        stream.write((", " if first else "").encode() + members.encode())
    stream.write(b"}\n")


def read_json(path: PathLike) -> dict[str, Any]:
    try:
        positions = json.loads(read_text(path))
    except (json.JSONDecodeError, RecursionError) as error:
        raise GraphfieldError(f"{path} is not valid JSON: {error}") from None
    if not isinstance(positions, dict):
        raise GraphfieldError(f'{path} must hold an object of the form {{"id": [x, y], ...}}')
    return positions
