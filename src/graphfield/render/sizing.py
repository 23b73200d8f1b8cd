"""How large each node is drawn."""

from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.render.colouring import short_numbers
from graphfield.render.variables import DEGREE, is_nothing, variable

_SMALLEST, _LARGEST = 0.5, 3.0


class Sizing(NamedTuple):
    title: str
    factors: Array  # on the radius of a typical node
    entries: list[tuple[str, float]]  # of the legend: a text and its factor


def typical_radius(nodes: int) -> float:
    """As a share of the picture's side."""
    return float(min(0.011, 0.115 / max(nodes, 1) ** 0.47))


def chosen_sizing(graph: Graph, asked: Any) -> Sizing:
    if is_nothing(asked) or not graph.n_nodes:
        return Sizing("", np.ones(graph.n_nodes, np.float32), [])
    if asked is None:
        values, typical = np.diff(graph.indptr), max(2 * graph.n_edges / graph.n_nodes, 1)
        factors = np.clip((values.astype(np.float32) / np.float32(typical)) ** 0.3, 0.65, 2.5)
        return _with_entries(DEGREE, values, factors)
    shown = variable(graph, asked, "size_by")
    numbers = np.bincount(shown.values)[shown.values] if shown.is_detected else shown.numbers()
    if numbers is None or np.isnan(numbers).all():
        raise GraphfieldError(f"size_by needs numbers, which {shown.title or 'these'} are not")
    shares = np.nan_to_num(numbers - min(np.nanmin(numbers), 0))
    # Area grows with the value.
    factors = np.sqrt(_SMALLEST**2 + shares / (shares.max() or 1) * (_LARGEST**2 - _SMALLEST**2))
    factors /= max(1, factors.mean() / 1.2)
    return _with_entries(shown.title, numbers, factors.astype(np.float32))


def _with_entries(title: str, values: Array, factors: Array) -> Sizing:
    low, high = np.nanargmin(values), np.nanargmax(values)
    middle = np.nanargmin(np.abs(factors - (factors[low] + factors[high]) / 2) + 0 * values)
    shown = [low, middle, high]
    entries = dict(zip(short_numbers(values[shown]), factors[shown].tolist(), strict=True))
    return Sizing(title, factors, list(entries.items()))
