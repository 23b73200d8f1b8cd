"""The table of layout methods."""

import dataclasses
from collections.abc import Callable, Mapping
from typing import Any

from graphfield.checks import check_choice
from graphfield.errors import GraphfieldError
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
    known = [field.name for field in dataclasses.fields(options_type)]
    for name in options:
        if name not in known:
            raise GraphfieldError(f"{method} has no option {name!r}; it has {', '.join(known)}")
    checked = options_type(**options)
    return lambda job: solve(job, checked)
