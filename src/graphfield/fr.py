"""The Fruchterman-Reingold energy of a drawing, and its forces, as `method="fr"` computes them.

Every pair of nodes repels, across components too, and weights are taken as they are.
"""

from collections.abc import Hashable
from typing import Any

from graphfield.api import drawing_of, read_graph
from graphfield.arrays import Array
from graphfield.runtime.threads import use_threads
from graphfield.solvers.fr import raw
from graphfield.solvers.fr.options import FrOptions


def energy(graph: Any, positions: Any, k: float = 1.0, *, weight: Hashable = "weight") -> float:
    """The sum over edges of w d³ / 3k, less the sum over pairs of k² ln d.

    >>> energy([(0, 1, 3.0)], [[0, 0], [1, 0]])
    1.0
    """
    FrOptions(k=k)
    with use_threads():
        drawing = drawing_of(read_graph(graph, weight=weight), positions)
        return raw.energy(drawing.graph, drawing.positions, float(k))


def forces(
    graph: Any, positions: Any, k: float = 1.0, *, theta: float = 0.0, weight: Hashable = "weight"
) -> Array:
    """A row for each node. With `theta` above 0, far nodes repel in groups.

    >>> forces([(0, 1)], [[0, 0], [2, 0]]).tolist()
    [[3.5, 0.0], [-3.5, 0.0]]
    """
    FrOptions(k=k, theta=theta)
    with use_threads():
        drawing = drawing_of(read_graph(graph, weight=weight), positions)
        return raw.forces(drawing.graph, drawing.positions, float(k), float(theta))
