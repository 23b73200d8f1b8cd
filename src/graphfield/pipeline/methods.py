"""The table of layout methods."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from graphfield.checks import check_choice, make_options
from graphfield.fields.options import FIELD_METHODS
from graphfield.solvers import mds, mds_methods
from graphfield.solvers.fr import solver as fr
from graphfield.solvers.fr.options import FrOptions
from graphfield.solvers.fr.raw import raw_run
from graphfield.solvers.job import Job, RawRun, Run
from graphfield.solvers.mds_methods import MdsOptions
from graphfield.solvers.snap import solver as snap
from graphfield.solvers.snap.options import SnapOptions
from graphfield.solvers.stress import solver as stress
from graphfield.solvers.stress.options import StressOptions


class Method(NamedTuple):
    options: type[Any]  # a dataclass that checks its own values
    solve: Callable[[Job, Any], Run]
    reads_lengths: bool = False  # and draws in their unit; the others read strengths
    unit: Callable[[Any], float] | None = None  # by the options; without one, the median edge
    takes_start: bool = True
    travels: bool = False  # to a card or a cluster
    #: For options under which a start is taken as it is: the run on the whole graph, or None.
    raw: Callable[[Any], RawRun | None] = lambda _: None


METHODS = {
    "snap-tfdp": Method(SnapOptions, snap.solve, travels=True),
    "fr": Method(FrOptions, fr.solve, unit=lambda options: options.k or 1.0, raw=raw_run),
    "stress": Method(StressOptions, stress.solve, reads_lengths=True),
    **{
        name: Method(MdsOptions, partial(mds_methods.solve, projection), True, takes_start=False)
        for name, projection in [
            ("pivot-mds", mds.pivot_projection),
            ("landmark-mds", mds.landmark_projection),
        ]
    },
}


class Solver(NamedTuple):
    method: Method
    options: Any
    prepare: Callable[[Job], Job] = lambda job: job

    def __call__(self, job: Job) -> Run:
        return self.method.solve(self.prepare(job), self.options)


def method_options(method: str, options: Mapping[str, Any]) -> Any:
    """The checked options of a coordinate solver or of a field."""
    every = METHODS | FIELD_METHODS
    check_choice("method", method, every)
    return make_options(method, every[method][0], options)


def choose_solver(method: str, options: Mapping[str, Any]) -> Solver:
    checked = method_options(method, options)
    return Solver(METHODS[method], checked)
