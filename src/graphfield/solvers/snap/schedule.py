"""How many epochs each level gets, and how the constants change over them.

The schedule depends on sizes alone, never on a clock, so that a seed always gives one drawing.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from graphfield.solvers.snap.epoch import Setting
from graphfield.solvers.snap.options import SnapOptions
from graphfield.structure.batch import Batch

_NODE_WORK = 19  # a node costs an epoch as much as this many arcs
_LARGE_GRAPH_ARCS = 2_000_000  # beyond this the budget grows more slowly than the graph
# The many levels of a huge small world leave more nodes in the wrong community, to find their own.
_HUGE_GRAPH_ARCS, _MESH_DEGREE, _FEWEST_HUGE_EPOCHS = 10_000_000, 7, 12
_LEVEL_GROWTH = 1.5  # each coarser level gets this many times the epochs
_MOST_EPOCHS_PER_NODE = 10  # of a component; a triangle settles soon
_SPRING = 0.02
_OPENING = 1.7  # repulsion starts this much above its final value, to open up the drawing
_COARSE_REPULSION = 5.0
# A short run takes long steps to get anywhere, and has no time to stop swinging.
_SHORT_AND_LONG = 12, 45  # epochs
_FIRST_STEPS, _LAST_STEPS, _MOMENTA = (1.2, 1), (0.65, 0.1), (0.45, 0.8)
_CHUNK = 1024  # settings worked out at a time


@dataclass(frozen=True)
class Effort:
    passes: float  # the budget for the finest level, in passes over the arcs
    small_graph_arcs: int  # smaller graphs get this one's budget, which is no noticeable wait
    taper: float  # the power of the size by which that falls for large graphs
    fewest_epochs: int
    fewest_coarse_epochs: int
    most_epochs: int
    fewest_opening_epochs: int  # on the level that has no coarser one to start from
    most_coarse_epochs: int
    samples: int
    crowded_nodes: int  # the largest component that gets short-range repulsion


EFFORTS = {
    "full": Effort(260, 200_000, 0.5, 16, 16, 400, 80, 200, 64, 200_000),
    "fast": Effort(23, 310_000, 0.25, 10, 5, 50, 50, 80, 32, 3_000),
}


@dataclass(frozen=True)
class Stage:
    """The run on one level."""

    epochs: int
    crowded_epochs: int  # the last so many
    samples: int
    first_repulsion: float
    last_repulsion: float
    spring: float
    softness: float

    def settings(self) -> Iterator[Setting]:
        for first in range(0, self.epochs, _CHUNK):
            done = (np.arange(first, min(first + _CHUNK, self.epochs)) + 0.5) / self.epochs
            yield from map(Setting._make, self._table(done))

    def last_setting(self) -> Setting:
        return Setting._make(self._table(np.ones(1))[0])

    def _table(self, done: np.ndarray) -> np.ndarray:
        closing = np.minimum(1, done / 0.8)
        table = np.empty((len(done), len(Setting._fields)), np.float32)
        first, last, momentum = (
            np.interp(self.epochs, _SHORT_AND_LONG, values)
            for values in (_FIRST_STEPS, _LAST_STEPS, _MOMENTA)
        )
        table[:, 0] = first + (last - first) * done
        table[:, 1] = momentum * np.minimum(1, 5 * (1 - done))
        table[:, 2] = self.first_repulsion ** (1 - closing) * self.last_repulsion**closing
        table[:, 3:] = self.spring, 1 / self.softness
        return table


def epoch_work(batch: Batch) -> int:
    return batch.n_arcs + _NODE_WORK * batch.n_nodes


def plan(levels: list[Batch], options: SnapOptions) -> list[Stage]:
    """A stage for each level, the finest first."""
    effort, finest = EFFORTS[options.effort], levels[0]
    arcs = max(finest.n_arcs, effort.small_graph_arcs)
    budget = effort.passes * arcs * min(1, _LARGE_GRAPH_ARCS / arcs) ** effort.taper
    epochs = min(max(int(budget / epoch_work(finest)), effort.fewest_epochs), effort.most_epochs)
    if arcs > _HUGE_GRAPH_ARCS and _mean_degree(finest) > _MESH_DEGREE:
        epochs = max(epochs, _FEWEST_HUGE_EPOCHS)
    base = max(effort.fewest_coarse_epochs, epochs // 3)
    counts = [epochs] + [
        int(min(base * _LEVEL_GROWTH**depth, effort.most_coarse_epochs))
        for depth in range(len(levels) - 1)
    ]
    counts[-1] = max(counts[-1], effort.fewest_opening_epochs)
    counts = [min(count, _MOST_EPOCHS_PER_NODE * finest.largest) for count in counts]
    if options.epochs is not None:
        counts[0] = int(options.epochs)

    repulsion = (options.repulsion or _repulsion_for(finest)) / options.attraction
    fine = Stage(
        epochs=counts[0],
        crowded_epochs=counts[0] // 2 if is_crowded(finest, options) else 0,
        samples=int(options.samples or effort.samples),
        first_repulsion=repulsion * _OPENING,
        last_repulsion=repulsion,
        spring=_SPRING,
        softness=options.softness,
    )
    coarse_repulsion = repulsion * _COARSE_REPULSION / _repulsion_for(finest)
    coarse = replace(
        fine,
        crowded_epochs=0,
        samples=int(options.samples or 32),
        first_repulsion=coarse_repulsion,
        last_repulsion=coarse_repulsion,
        spring=_coarse_spring_for(finest),
    )
    return [fine, *(replace(coarse, epochs=count) for count in counts[1:])]


def is_crowded(batch: Batch, options: SnapOptions) -> bool:
    return batch.n_nodes <= EFFORTS[options.effort].crowded_nodes * (len(batch.bounds) - 1)


def _repulsion_for(batch: Batch) -> float:
    """Sparse graphs unfold under a stronger push; dense communities keep together under less."""
    return float(np.clip(3 * (12 / _mean_degree(batch)) ** 0.35, 2, 3.5))


def _coarse_spring_for(batch: Batch) -> float:
    """A firm spring gathers related communities. It would crumple a road network or a mesh."""
    return float(np.interp(_mean_degree(batch), (6, 12), (0.03, 0.1)))


def _mean_degree(batch: Batch) -> float:
    return batch.n_arcs / batch.n_nodes
