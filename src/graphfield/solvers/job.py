"""What the pipeline hands a solver, and what it gets back."""

from collections.abc import Callable, Generator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.structure.batch import Batch

#: A solver yields the share of its work that is done after each step, and returns positions.
Run = Generator[float, None, Array]


class RawRun(NamedTuple):
    #: From the graph, positions for all its nodes, the pins and the report.
    run: Callable[[Graph, Array, Array, dict[str, str]], Run]
    filling_options: Any  # for placing the nodes that the start leaves out


@dataclass(frozen=True)
class Job:
    batch: Batch
    dim: int
    key: int
    #: Where a solver notes a choice that it made. The largest components come first.
    report: dict[str, str]
    #: Of the arcs, over the typical one, for a method that reads them; None if all are alike.
    lengths: Array | None = None
    #: float32 positions to refine, with edges about one unit long. The result keeps their frame.
    start: Array | None = None
    pinned: Array | None = None

    def mobility(self) -> Array:
        """1 for a free node and 0 for a pin."""
        if self.pinned is None:
            return np.ones(self.batch.n_nodes, np.float32)
        return (~self.pinned).astype(np.float32)
