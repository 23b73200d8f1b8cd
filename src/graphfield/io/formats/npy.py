"""Positions as a NumPy array, in the order of the nodes."""

import io
import tokenize
from typing import BinaryIO

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.io.source import Source


def read(source: Source) -> Array:
    try:
        return np.asarray(np.load(io.BytesIO(source.whole()), allow_pickle=False))
    except (ValueError, EOFError, SyntaxError, MemoryError, tokenize.TokenError) as error:
        raise source.error(f"this is not an array of numbers ({error})") from None


def write(stream: BinaryIO, graph: Graph, positions: Array, _: object) -> None:
    np.save(stream, positions, allow_pickle=False)
