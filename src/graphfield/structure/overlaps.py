"""Move discs, or balls, until none overlaps another."""

from collections.abc import Generator

import numpy as np
from scipy.spatial import KDTree

from graphfield.arrays import Array
from graphfield.runtime.jit import kernel
from graphfield.runtime.points import Axes, axes_of, minus, plus_times, row, set_row, squared
from graphfield.runtime.threads import thread_count

# More discs of one class, whose radii differ by under √2, cannot be near a node without touching.
_NEAREST = {2: 16, 3: 44}
_POINT = 1e-3  # of the least radius, for a node that has none
_MOST_WIDTH = 6  # of the nodes packed tight, beyond which a drawing is not scaled up
_ROOMY, _ROOMY_SHARE = 0.4, 0.6  # swelling stops when this share of nodes is at most this crowded
_PUSH_ROUNDS, _SWEEPS = 60, 8
_SLACK, _FORESIGHT, _OVERSHOOT = 1.03, 1.3, 1.6
_HEAP_NODES = 100
_JUMP_GROWTH = 1.1


def part_overlaps(
    positions: Array, radii: Array, pinned: Array, may_swell: bool, key: int
) -> Generator[float, None, Array]:
    """Nodes push each other apart. Any that are still wedged in then jump to a free place."""
    if len(radii) < 2 or not radii.any():
        return positions
    random, radii = np.random.default_rng(key), np.maximum(radii, _POINT * radii[radii > 0].min())
    if not _overlapping(positions, radii, _near_pairs(positions, radii, pinned, 1)).any():
        return positions
    offsets = positions - positions.mean(axis=0)
    points: Array = positions + offsets * (_swelling(offsets, radii) - 1 if may_swell else 0)
    points += random.normal(size=points.shape) * (_scatter(points, radii) * ~pinned)[:, None]
    mobility = ~pinned / (radii / radii.max()) ** 2
    for done in range(_PUSH_ROUNDS):
        pairs = _near_pairs(points, radii, pinned, _FORESIGHT)
        if not _overlapping(points, radii, pairs).any():
            return points
        _push(pairs, radii, mobility, points, axes_of(points))
        yield 0.7 * done / _PUSH_ROUNDS
    homes, jumps = points.copy(), np.zeros(len(radii))
    while True:
        pairs = _near_pairs(points, radii, pinned, 1)
        if not len(pairs := pairs[_overlapping(points, radii, pairs)]):
            return points
        # The one that has jumped more gives way, so a node that has found a place keeps it.
        meekness = np.where(pinned, -1, jumps + mobility / (1 + mobility.max()))[pairs]
        movers = np.unique(np.take_along_axis(pairs, meekness.argmax(axis=1)[:, None], axis=1))
        jumps[movers] = jumps.max() + 1
        reach = radii[movers] * _JUMP_GROWTH ** jumps[movers] / 2
        points[movers] = homes[movers] + reach[:, None] * random.normal(size=points[movers].shape)
        yield 1 - 0.3 * 0.97 ** jumps.max()


def _swelling(points: Array, radii: Array) -> float:
    """Scaling keeps a drawing's shape, so it does the work wherever crowding is the rule."""
    dim, count = points.shape[1], min(len(points), 9)
    distances, near = KDTree(points).query(points[:: 1 + len(points) // 20_000], count)
    needed = ((radii[near[:, 1:]] ** dim).sum(axis=1) / _ROOMY) ** (1 / dim)
    # Nodes on nearly one point are left to the pushes: no sensible scale would part them.
    apart = distances[:, -1] > 1e-3 * np.ptp(points, axis=0).max() / len(points) ** (1 / dim)
    if not apart.any():
        return 1.0
    most = _MOST_WIDTH * (radii**dim).sum() ** (1 / dim) / np.sqrt(dim * np.mean(points**2))
    return max(
        1.0, float(min(most, np.quantile(needed[apart] / distances[apart, -1], _ROOMY_SHARE)))
    )


def _scatter(points: Array, radii: Array) -> Array:
    """How far to shake each node: very little, or enough to open a heap that pushes never would."""
    cells = np.floor(points / np.median(radii))
    heaps, sizes = np.unique(cells, axis=0, return_inverse=True, return_counts=True)[1:]
    dim, heaps = points.shape[1], heaps.ravel()
    widths = np.bincount(heaps, radii**dim) ** (1 / dim)
    return np.where(sizes[heaps] > _HEAP_NODES, widths[heaps], 1e-3 * radii)


def _near_pairs(points: Array, radii: Array, pinned: Array, reach: float) -> Array:
    """Pairs that may be within `reach` times their radii. If any overlap, one of these does."""
    classes, pairs = np.floor(2 * np.log2(radii.max() / radii)), []
    for size in np.unique(classes):
        askers = np.flatnonzero(classes >= size)
        # Pins may overlap each other, and must not hide a free node.
        for among, asking in ((~pinned, askers), (pinned, askers[~pinned[askers]])):
            if len(members := np.flatnonzero(among & (classes == size))):
                bound = 2 * reach * radii[members].max()
                near = KDTree(points[members]).query(
                    points[asking],
                    _NEAREST[points.shape[1]],
                    distance_upper_bound=bound,
                    workers=thread_count(),
                )[1]
                asker, turn = np.nonzero(near < len(members))
                pairs.append(np.column_stack([asking[asker], members[near[asker, turn]]]))
    found = np.vstack(pairs)
    return np.asarray(found[found[:, 0] != found[:, 1]])


def _overlapping(points: Array, radii: Array, pairs: Array) -> Array:
    offsets = points[pairs[:, 0]] - points[pairs[:, 1]]
    return np.asarray(np.einsum("pd,pd->p", offsets, offsets) < radii[pairs].sum(axis=1) ** 2)


@kernel
def _push(pairs: Array, radii: Array, mobility: Array, points: Array, axes: Axes) -> None:
    for _ in range(_SWEEPS):
        for at in range(len(pairs)):
            a, b = pairs[at, 0], pairs[at, 1]
            here, there = row(points, a, axes), row(points, b, axes)
            offset, wanted = minus(here, there), _SLACK * (radii[a] + radii[b])
            if 0 < squared(offset) < wanted**2:
                lack = (
                    _OVERSHOOT
                    * (wanted / np.sqrt(squared(offset)) - 1)
                    / (mobility[a] + mobility[b])
                )
                set_row(points, a, plus_times(here, lack * mobility[a], offset), axes)
                set_row(points, b, plus_times(there, -lack * mobility[b], offset), axes)
