"""Give the ids at the ends of edges the numbers 0 to n - 1."""

import re
import unicodedata
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa

from graphfield.arrays import Array, Int
from graphfield.errors import GraphfieldError
from graphfield.graph import MAX_NODES, Ids, id_list
from graphfield.io import arrow
from graphfield.io.spelling import unguard_formula
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.threads import even_bundles, run_bundles

Numbered = tuple[Ids, Array, Array]  # the ids, then each edge's source and target among them

_R_INTEGER = re.compile(r"0|[1-9][0-9]{0,17}|[1-9]e\+(0[5-9]|1[0-5])")  # R writes 100000 as 1e+05
_MINUS, _DIGIT_ZERO = ord("-"), ord("0")


def plain_integers(texts: Any) -> Array | None:
    """The column as integers, if each cell is one that Python would spell the same way."""
    values = np.empty(len(texts), np.int64)
    cuts = even_bundles(len(values), 4)
    if not all(run_bundles(_parse_integers, cuts, *arrow.string_buffers(texts), values)):
        return None
    small = len(values) == 0 or (values.min() >= -MAX_NODES and values.max() <= MAX_NODES)
    return values.astype(np.int32) if small else values


@kernel
def _parse_integers(begin: int, end: int, data: Array, starts: Array, values: Array) -> bool:
    for cell in range(begin, end):
        first, last = np.int64(starts[cell]), np.int64(starts[cell + 1])
        negative = first < last and data[first] == _MINUS
        size, is_digits = _digits(data, first + negative, last)
        if not is_digits or size >= np.uint64(1 << 63) + np.uint64(negative):
            return False
        if data[first + negative] == _DIGIT_ZERO and last - first > 1:
            return False
        values[cell] = -np.int64(size) if negative else np.int64(size)
    return True


@inline
def _digits(data: Array, first: Int, last: Int) -> tuple[np.uint64, bool]:
    size, is_digits = np.uint64(0), 0 < last - first <= 19
    for at in range(np.uint64(first), np.uint64(last)):
        digit = np.uint64(data[at]) - np.uint64(_DIGIT_ZERO)
        is_digits &= bool(digit < np.uint64(10))
        size = size * np.uint64(10) + digit
    return size, is_digits


def number_names(names: list[str]) -> tuple[Ids, Array]:
    """A file's distinct ids in their proper order, and the place of each in it."""
    integers = plain_integers(arrow.from_strings(names).cast(pa.string()))
    if integers is None:
        return names, np.arange(len(names), dtype=np.int32)
    order = np.argsort(integers)
    return integers[order].astype(np.int64), _ranks(order)


def two_sets(lefts: Ids, sources: Array, rights: Ids, targets: Array) -> Numbered:
    """Sources and targets that are different things, though both are numbered from 1."""
    sides = [("left", id_list(lefts)), ("right", id_list(rights))]
    ids = [f"{side} {name}" for side, names in sides for name in names]
    return ids, sources, targets + np.int32(len(lefts))


def _are_arrays(blocks: list[Any]) -> bool:
    return all(isinstance(block, np.ndarray) for block in blocks)


def _without_decimal_zeros(blocks: list[Any]) -> list[Any]:
    """pandas writes a column of integers as 1.0, 2.0 once it has had a gap."""
    if any(isinstance(block, np.ndarray) and len(block) for block in blocks):
        return blocks
    import pyarrow.compute as pc

    filled = [block for block in blocks if len(block)]
    if not all(pc.all(pc.ends_with(block, ".0")).as_py() for block in filled):
        return blocks
    integers = [plain_integers(pc.utf8_slice_codeunits(block, 0, -2)) for block in filled]
    return integers if _are_arrays(integers) else blocks


def number_columns(sources: list[Any], targets: list[Any], *, guarded: bool = True) -> Numbered:
    """Ends from a file, in blocks that are arrays of integers or Arrow text. Empties the lists.

    In a `guarded` file, an apostrophe before a formula is not part of the id.
    """
    if _are_arrays(sources) != _are_arrays(targets):
        sources[:], targets[:] = map(_without_decimal_zeros, (sources, targets))
    if _are_arrays(sources + targets):
        return number_integers(sources, targets)
    blocks = [
        arrow.from_numpy(block).cast(pa.string()) if isinstance(block, np.ndarray) else block
        for block in sources + targets
    ]
    sources.clear()
    targets.clear()
    distinct, codes = _encode(blocks)
    ends = codes.reshape(2, -1)
    # Arrow numbered the sources first; ids go in order of appearance, row by row.
    first_seen = np.full(len(distinct), len(codes))
    np.minimum.at(first_seen, ends.T.ravel(), np.arange(len(codes)))
    order = np.argsort(first_seen)
    names = distinct.take(arrow.from_numpy(order)).to_pylist()
    ranks = _ranks(order)
    lines = "\n" + "\n".join(names)
    if "e+" in lines and all(map(_R_INTEGER.fullmatch, names)):
        ids, merged = np.unique([int(Decimal(name)) for name in names], return_inverse=True)
        ranks = merged.astype(np.int32)[ranks]
        return ids, ranks.take(ends[0]), ranks.take(ends[1])
    if "\n'" in lines or not unicodedata.is_normalized("NFC", lines):
        names, merged = merge_alike(list(map(unguard_formula, names)) if guarded else names)
        ranks = merged[ranks]
    return names, ranks.take(ends[0]), ranks.take(ends[1])


def merge_alike(names: list[str]) -> tuple[list[str], Array]:
    """An accent can be part of its letter or follow it. The first spelling is kept."""
    numbers = _number_objects([unicodedata.normalize("NFC", name) for name in names])[1]
    return [names[at] for at in np.unique(numbers, return_index=True)[1].tolist()], numbers


def number_integers(sources: list[Array], targets: list[Array]) -> Numbered:
    """Ids in ascending order, from blocks of ends. Empties the lists."""
    blocks = [block for block in sources + targets if len(block)]
    if not blocks:
        return np.empty(0, np.int64), np.empty(0, np.int32), np.empty(0, np.int32)
    low, high = min(int(b.min()) for b in blocks), max(int(b.max()) for b in blocks)
    if low < 0 or high > min(MAX_NODES, 1000 + 4 * sum(map(len, blocks))):
        distinct, codes = _encode(
            [arrow.from_numpy(b.astype(np.int64, copy=False)) for b in blocks]
        )
        ids = arrow.to_numpy(distinct)
        order = np.argsort(ids)
        numbers = _ranks(order).take(codes).reshape(2, -1)
        return ids[order], numbers[0], numbers[1]
    present = np.zeros(high + 1, bool)
    run_bundles(_mark, even_bundles(len(blocks), len(blocks[0])), blocks, present)
    blocks.clear()
    ranks = None if present.all() else np.cumsum(present, dtype=np.int32) - 1
    return np.flatnonzero(present), _joined(sources, ranks), _joined(targets, ranks)


def _mark(begin: int, end: int, blocks: list[Array], present: Array) -> None:
    for block in blocks[begin:end]:
        present[block] = True


def number_objects(sources: Array, targets: Array) -> Numbered:
    """Any hashable ids, in order of appearance."""
    ends: list[Any] = [None] * (2 * len(sources))
    ends[0::2], ends[1::2] = sources.tolist(), targets.tolist()
    ids, numbers = _number_objects(ends)
    return ids, numbers[0::2], numbers[1::2]


def _number_objects(ends: list[Any]) -> tuple[list[Any], Array]:
    try:
        ids = list(dict.fromkeys(ends))
    except TypeError as error:
        raise GraphfieldError(f"node ids must be hashable ({error})") from None
    places = dict(zip(ids, range(len(ids)), strict=True))
    return ids, np.fromiter(map(places.__getitem__, ends), np.int32, len(ends))


def _encode(blocks: list[Any]) -> tuple[Any, Array]:
    """The distinct values, and each cell's place among them."""
    chunks = pa.chunked_array(blocks).dictionary_encode().chunks
    blocks.clear()
    return chunks[-1].dictionary, np.concatenate([arrow.to_numpy(c.indices) for c in chunks])


def _ranks(order: Array) -> Array:
    ranks = np.empty(len(order), np.int32)
    ranks[order] = np.arange(len(order))
    return ranks


def _joined(blocks: list[Array], ranks: Array | None) -> Array:
    """Blocks are freed as they are copied, so the edges are never held twice."""
    numbers = np.empty(sum(map(len, blocks)), np.int32)
    end = len(numbers)
    while blocks:
        block = blocks.pop()
        numbers[end - len(block) : end] = block if ranks is None else ranks.take(block)
        end -= len(block)
    return numbers
