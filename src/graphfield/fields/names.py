"""Random numbers that belong to a node's id, and are the same in every process and graph."""

import zlib

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Ids, id_list
from graphfield.io.spelling import spelling
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import kernel


def name_keys(ids: Ids) -> Array:
    """Ids that are spelled alike get one key."""
    texts = map(spelling if isinstance(ids, list) else str, id_list(ids))
    spelled = (text.encode(errors="backslashreplace") for text in texts)
    # Two checksums, as 32 bits would be shared by some of a million ids.
    keys = (zlib.crc32(text) << 31 ^ zlib.crc32(text[::-1]) for text in spelled)
    return np.fromiter(keys, np.int64, len(ids))


@kernel
def normal_draws(keys: Array, first: int, count: int) -> Array:
    """Draws `first` to `first + count` of each key, from a Gaussian."""
    draws = np.empty((len(keys), count), np.float32)
    for at in range(len(keys)):
        for draw in range(count):
            radius = np.sqrt(-2 * np.log(1 - uniform(keys[at], 2 * (first + draw))))
            draws[at, draw] = radius * np.cos(2 * np.pi * uniform(keys[at], 2 * (first + draw) + 1))
    return draws
