"""Turn a list of edges into sorted, symmetric compressed rows."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, Int, bounds_of, frozen
from graphfield.runtime.hashing import mix
from graphfield.runtime.jit import exact_kernel, inline, kernel
from graphfield.runtime.prefetching import AHEAD, prefetch
from graphfield.runtime.threads import bundles_by_work, run_bundles, thread_count

_EDGES_PER_PASS = 1 << 22  # Ctrl-C is noticed between passes
_EDGES_PER_THREAD = 100_000
_EDGES_AT_ONCE = 1024
NO_VALUES = frozen(np.empty(0))


class Rows(NamedTuple):
    indptr: Array
    indices: Array
    weights: Array  # empty if none were given, as are the lengths
    lengths: Array
    loops: int


def build_rows(
    n: int, sources: Array, targets: Array, weights: Array, lengths: Array, own: range | None = None
) -> Rows:
    """Drop self loops and merge repeats.

    Weights add up within a direction and the larger direction wins. The shortest length wins.
    Rows outside `own` are left empty.
    """
    sources, targets = (frozen(np.ascontiguousarray(ends, np.int32)) for ends in (sources, targets))
    sizes = np.zeros(n, np.int64)
    own = range(n) if own is None else own
    _scan(
        own, np.arange(n + 1), sources, targets, sizes, np.empty(0, np.int32), np.empty(0, np.int64)
    )
    slots = bounds_of(sizes)
    indices = np.empty(slots[-1], np.int32)
    # An arc's origin is twice its edge's number, plus one if it runs against the edge.
    origins = np.empty(slots[-1] if len(weights) or len(lengths) else 0, np.int64)
    sizes[:] = slots[:-1]
    _scan(own, slots, sources, targets, sizes, indices, origins)

    cuts = bundles_by_work(slots, 4)
    run_bundles(_sort_rows, cuts, slots, indices, origins, sizes)
    indptr = bounds_of(sizes)
    merged = [np.empty(indptr[-1] if len(given) else 0) for given in (weights, lengths)]
    if len(origins):
        given = frozen(weights), frozen(lengths)
        run_bundles(_merge_values, cuts, slots, indices, origins, indptr, *given, *merged)
    loops = len(sources) - len(indices) // 2
    if indptr[-1] < len(indices):
        _drop_repeats(slots, indices)
        indices = indices[: indptr[-1]].copy()
    return Rows(indptr, indices, merged[0], merged[1], loops)


def _scan(own: range, work_before: Array, sources: Array, targets: Array, *rest: Array) -> None:
    """Each thread scans all the edges but writes only its own rows, so no two writes collide."""
    shares = max(1, min(thread_count(), len(sources) // _EDGES_PER_THREAD))
    cuts = np.searchsorted(work_before, np.arange(shares) * work_before[-1] // shares)
    cuts = [*cuts.clip(own.start, own.stop).tolist(), own.stop]
    for first in range(0, len(sources), _EDGES_PER_PASS):
        ends = sources[first : first + _EDGES_PER_PASS], targets[first : first + _EDGES_PER_PASS]
        run_bundles(_scan_arcs, cuts, first, *ends, *rest)


@inline
def _own_arcs(begin: int, end: int, first: int, sources: Array, targets: Array, arcs: Array) -> int:
    """List the row, column and origin of a few edges' arcs, for the rows from `begin` to `end`.

    Listing them first, with no branch, lets the cache misses that follow overlap.
    """
    count, low, span = np.uint64(0), np.int32(begin), np.uint32(end - begin)
    for edge in range(np.uint64(first), np.uint64(min(first + _EDGES_AT_ONCE, len(sources)))):
        u, v = sources[edge], targets[edge]
        for backward in range(2):
            arcs[0, count], arcs[1, count], arcs[2, count] = u, v, 2 * np.int64(edge) + backward
            count += np.uint64((np.uint32(u - low) < span) & (u != v))
            u, v = v, u
    return np.int64(count)  # type: ignore[return-value]


@kernel
def _scan_arcs(
    begin: int,
    end: int,
    first_edge: int,
    sources: Array,
    targets: Array,
    next_slot: Array,
    indices: Array,
    origins: Array,
) -> None:
    """Give each arc the next slot of its row. With no `indices` to fill, that counts them."""
    arcs = np.empty((3, 2 * _EDGES_AT_ONCE + 1), np.int64)
    for first in range(0, len(sources), _EDGES_AT_ONCE):
        count = _own_arcs(begin, end, first, sources, targets, arcs)
        for at in range(count):
            prefetch(next_slot, arcs[0, min(at + AHEAD, count - 1)])
            node = np.uint64(arcs[0, at])
            arcs[0, at] = next_slot[node]
            next_slot[node] += 1
        for at in range(count if len(indices) else 0):
            prefetch(indices, arcs[0, min(at + AHEAD, count - 1)])
            indices[np.uint64(arcs[0, at])] = arcs[1, at]
        for at in range(count if len(origins) else 0):
            origins[np.uint64(arcs[0, at])] = 2 * first_edge + arcs[2, at]


@inline
def sort_run(keys: Array, payload: Array, begin: Int, end: Int) -> None:
    """Shell sort: in place, quick on short or sorted runs, and far quicker to compile than np.sort.

    `payload` is moved along, unless it is empty.
    """
    gap = 1
    while gap * 9 < end - begin:
        gap = gap * 3 + 1
    while gap:
        for unsorted in range(begin + gap, end):
            key, at = keys[unsorted], unsorted
            carried = payload[at] if len(payload) else 0
            while at - gap >= begin and keys[at - gap] > key:
                keys[at] = keys[at - gap]
                if len(payload):
                    payload[at] = payload[at - gap]
                at -= gap
            keys[at] = key
            if len(payload):
                payload[at] = carried
        gap //= 3


@kernel
def _sort_rows(
    begin: int, end: int, slots: Array, indices: Array, origins: Array, distinct: Array
) -> None:
    for node in range(begin, end):
        for _ in range(2):  # most files are sorted already, and the first count shows it
            count, descents, previous = 0, 0, np.int32(-1)
            for slot in range(np.uint64(slots[node]), np.uint64(slots[node + 1])):
                count += indices[slot] != previous
                descents += indices[slot] < previous
                previous = indices[slot]
            if not descents:
                break
            sort_run(indices, origins, slots[node], slots[node + 1])
        distinct[node] = count


@exact_kernel
def _merge_values(
    begin: int,
    end: int,
    slots: Array,
    indices: Array,
    origins: Array,
    indptr: Array,
    weights: Array,
    lengths: Array,
    merged_weights: Array,
    merged_lengths: Array,
) -> None:
    for node in range(begin, end):
        slot = slots[node]
        for arc in range(indptr[node], indptr[node + 1]):
            neighbour, forward, backward, shortest = indices[slot], 0.0, 0.0, np.inf
            while slot < slots[node + 1] and indices[slot] == neighbour:
                prefetch(weights, origins[min(slot + AHEAD, slots[end] - 1)] >> 1)
                edge, is_backward = origins[slot] >> 1, origins[slot] & 1
                if len(weights):
                    forward += weights[edge] * (1 - is_backward)
                    backward += weights[edge] * is_backward
                if len(lengths):
                    shortest = min(shortest, lengths[edge])
                slot += 1
            if len(weights):
                merged_weights[arc] = max(forward, backward)
            if len(lengths):
                merged_lengths[arc] = shortest


@kernel
def _drop_repeats(slots: Array, indices: Array) -> None:
    kept = 0
    for node in range(len(slots) - 1):
        previous = -1
        for slot in range(slots[node], slots[node + 1]):
            neighbour = indices[slot]
            indices[kept] = neighbour
            kept += neighbour != previous
            previous = neighbour


def are_clean_rows(indptr: Array, indices: Array, values: Array) -> bool:
    """Whether `build_rows` would change nothing: sorted, symmetric, no loops and no repeats."""
    bits = frozen(values.view(np.uint64))
    parts = run_bundles(_check_rows, bundles_by_work(indptr), frozen(indptr), frozen(indices), bits)
    return not any(faults for faults, _ in parts) and sum(sum_ for _, sum_ in parts) % 2**64 == 0


@kernel
def _check_rows(
    begin: int, end: int, indptr: Array, indices: Array, bits: Array
) -> tuple[int, np.uint64]:
    """Arcs add or subtract their edge's hash, so a symmetric matrix sums to zero.

    That needs no transpose, and errs with a chance of one in 2^64.
    """
    faults, checksum = 0, np.uint64(0)
    for u in range(begin, end):
        previous = -1
        for arc in range(np.uint64(indptr[u]), np.uint64(indptr[u + 1])):
            v = indices[arc]
            faults += (v <= previous) | (v == u) | (v >= len(indptr) - 1)
            previous = v
            mark = mix(bits[arc] if len(bits) else np.uint64(1), min(u, v) << 32 | max(u, v))
            checksum += mark if u < v else np.uint64(0) - mark
    return faults, checksum
