"""Fast graph layout, from ten nodes to tens of millions."""

import importlib
from typing import TYPE_CHECKING, Any

from graphfield.errors import GraphfieldError

if TYPE_CHECKING:
    from graphfield.api import (
        drawing_of,
        fit,
        layout,
        load_model,
        read_graph,
        remove_overlaps,
        score,
    )
    from graphfield.drawing import Drawing
    from graphfield.graph import Graph

__version__ = "0.1.0"
__all__ = [
    "Drawing",
    "Graph",
    "GraphfieldError",
    "drawing_of",
    "fit",
    "layout",
    "load_model",
    "read_graph",
    "remove_overlaps",
    "score",
]


def __getattr__(name: str) -> Any:
    """The API loads on first use, so that `graphfield --help` does not wait for numba."""
    if name in ("fr", "networkx"):
        return importlib.import_module(f"graphfield.{name}")
    if name not in __all__:
        raise AttributeError(f"module 'graphfield' has no attribute {name!r}")
    return getattr(importlib.import_module("graphfield.api"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
