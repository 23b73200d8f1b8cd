"""Randomness as a pure function of a key and an index, the same on any number of threads."""

import hashlib
from typing import Any

import numpy as np

from graphfield.runtime.jit import inline

# 2^32 over the golden ratio. Steps of this size round a circle of 2^32 cover it evenly.
GOLDEN_STEP = 0x9E3779B9


def derive_key(*parts: int | str) -> int:
    """A key for one use of randomness, such as (seed, "start"). Adding a counter gives another."""
    return int.from_bytes(hashlib.blake2b(repr(parts).encode(), digest_size=7).digest())


@inline
def mix(key: Any, index: Any) -> np.uint64:
    """64 random bits, by SplitMix64's finaliser."""
    bits = np.uint64(key) * np.uint64(0xD1342543DE82EF95) + np.uint64(index)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inline
def uniform(key: Any, index: Any) -> np.float32:
    """A random number in [0, 1)."""
    return np.float32(np.int32(mix(key, index) >> np.uint64(40))) * np.float32(2.0**-24)


@inline
def scaled_down(phase: Any, size: Any) -> Any:
    """Map the low 32 bits of `phase` onto range(size)."""
    return np.int64((np.uint64(np.uint32(phase)) * np.uint64(size)) >> np.uint64(32))


@inline
def spread_pick(index: int, picks: int, size: int) -> Any:
    """The index-th of `picks` items spread over range(size); every item, if there are no more."""
    return index if size <= picks else scaled_down(index * GOLDEN_STEP, size)


def spread_picks(indices: Any, picks: int, sizes: Any) -> Any:
    """`spread_pick` for arrays."""
    return np.where(sizes <= picks, indices, scaled_down.py_func(indices * GOLDEN_STEP, sizes))  # type: ignore[attr-defined]
