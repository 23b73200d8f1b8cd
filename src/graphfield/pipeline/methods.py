"""The table of layout methods."""

from collections.abc import Callable, Mapping
from typing import Any

from graphfield.checks import check_choice, make_options
from graphfield.fields.options import FIELD_METHODS
from graphfield.solvers.job import Job, Run
from graphfield.solvers.snap import solver as snap
from graphfield.solvers.snap.options import SnapOptions

Solver = Callable[[Job], Run]

# Each method's dataclass of options, and its solver.
METHODS: dict[str, tuple[Any, Callable[[Job, Any], Run]]] = {
    "snap-tfdp": (SnapOptions, snap.solve),
}


def method_options(method: str, options: Mapping[str, Any]) -> Any:
    """The checked options of a coordinate solver or of a field."""
    every = METHODS | FIELD_METHODS
    check_choice("method", method, every)
    return make_options(method, every[method][0], options)


def choose_solver(method: str, options: Mapping[str, Any]) -> Solver:
    checked = method_options(method, options)
    return lambda job: METHODS[method][1](job, checked)
