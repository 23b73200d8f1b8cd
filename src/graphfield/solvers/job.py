"""What the pipeline hands a solver, and what it gets back."""

from collections.abc import Generator
from dataclasses import dataclass

from graphfield.arrays import Array
from graphfield.structure.batch import Batch

#: A solver yields the share of its work that is done after each step, and returns positions.
Run = Generator[float, None, Array]


@dataclass(frozen=True)
class Job:
    batch: Batch
    dim: int
    key: int
    #: float32 positions to refine, with edges about one unit long. The result keeps their frame.
    start: Array | None = None
    pinned: Array | None = None
