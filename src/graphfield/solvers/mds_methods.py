"""pivot-mds and landmark-mds as methods of their own."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from graphfield.arrays import Array, per_item
from graphfield.checks import check_range
from graphfield.solvers.job import Job, Run
from graphfield.solvers.mds import Projection, project
from graphfield.structure.best_scale import least_stress_scales
from graphfield.structure.pivots import Pivots, farthest_first


@dataclass(frozen=True)
class MdsOptions:
    pivots: int = 64

    def __post_init__(self) -> None:
        check_range("pivots", self.pivots, 4, 2000, whole=True)


def solve(
    projection: Callable[[Pivots, Array, int], Projection], job: Job, options: MdsOptions
) -> Run:
    bounds = job.batch.bounds
    pivots = farthest_first(job.batch, job.lengths, int(options.pivots), job.key)
    yield 0.8
    positions = project(pivots, bounds, projection(pivots, bounds, job.dim))
    scales = least_stress_scales(pivots, bounds, positions)
    return np.asarray(positions * per_item(scales, bounds)[:, None])
