"""The table of layout methods."""

from collections.abc import Callable, Mapping
from typing import Any

from graphfield.checks import check_choice, make_options
from graphfield.solvers.job import Job, Run
from graphfield.solvers.snap import solver as snap
from graphfield.solvers.snap.options import SnapOptions

Solver = Callable[[Job], Run]

# Each method's dataclass of options, and its solver.
METHODS: dict[str, tuple[Any, Callable[[Job, Any], Run]]] = {
    "snap-tfdp": (SnapOptions, snap.solve),
}


def choose_solver(method: str, options: Mapping[str, Any]) -> Solver:
    check_choice("method", method, METHODS)
    options_type, solve = METHODS[method]
    checked = make_options(method, options_type, options)
    return lambda job: solve(job, checked)
