"""The largest edge lists are two small integers a line. Those are read in one pass."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import kernel
from graphfield.runtime.threads import even_bundles, run_bundles

_LEAST_BYTES = 1 << 20  # less is not worth compiling for
_LINE_FEED, _DIGIT_ZERO = ord("\n"), ord("0")
_MOST_DIGITS = 9  # these fit in 32 bits


def integer_pairs(data: bytes, separator: str) -> tuple[list[Array], list[Array]] | None:
    """Each column in pieces, or None if any line is of another kind."""
    if len(data) < _LEAST_BYTES:
        return None
    cuts = [cut and data.index(b"\n", cut - 1) + 1 for cut in even_bundles(len(data), 0.5)]
    numbers = np.empty(len(data) // 2 + 1, np.int32)
    counts = run_bundles(_parse, cuts, np.frombuffer(data, np.uint8), ord(separator), numbers)
    if min(counts) < 0:
        return None
    pieces = [numbers[cut // 2 :][:count] for cut, count in zip(cuts, counts, strict=False)]
    return [piece[0::2].copy() for piece in pieces], [piece[1::2].copy() for piece in pieces]


@kernel
def _parse(begin: int, end: int, data: Array, separator: int, numbers: Array) -> int:
    """How many numbers it has stored from `begin // 2` on, or -1. The data end in a line feed."""
    at, count = np.uint64(begin), 0
    while at < np.uint64(end):
        first, value = at, np.int64(0)
        while np.uint32(data[at] - _DIGIT_ZERO) < 10:
            value = value * 10 + np.int64(data[at]) - _DIGIT_ZERO
            at += np.uint64(1)
        digits = np.int64(at - first)
        is_plain = (digits <= _MOST_DIGITS) & ((data[first] != _DIGIT_ZERO) | (digits == 1))
        if is_plain & (digits > 0) & (data[at] == (_LINE_FEED if count & 1 else separator)):
            numbers[np.uint64(begin // 2 + count)] = value
            count += 1
        elif digits or count & 1 or data[at] != _LINE_FEED:  # an empty line is welcome
            return -1
        at += np.uint64(1)
    return count
