"""The Fruchterman-Reingold energy of a drawing, and its forces, as `method="fr"` computes them.

Every pair of nodes repels, across components too, and weights are taken as they are. To choose
another attribute as weight or length, pass a graph from `read_graph`.
"""

from typing import Any

from graphfield.api import drawing_of
from graphfield.arrays import Array
from graphfield.runtime.threads import use_threads
from graphfield.solvers.fr import raw
from graphfield.solvers.fr.options import check_k, check_theta


def energy(graph: Any, positions: Any, k: float = 1.0) -> float:
    """The sum over edges of w d³ / 3k, less the sum over pairs of k² ln d.

    >>> energy([(0, 1, 3.0)], [[0, 0], [1, 0]])
    1.0
    """
    check_k(k)
    with use_threads():
        drawing = drawing_of(graph, positions)
        return raw.energy(drawing.graph, drawing.positions, float(k))


def forces(graph: Any, positions: Any, k: float = 1.0, *, theta: float = 0.0) -> Array:
    """A row for each node. With `theta` above 0, far nodes repel in groups.

    >>> forces([(0, 1)], [[0, 0], [2, 0]]).tolist()
    [[3.5, 0.0], [-3.5, 0.0]]
    """
    check_k(k)
    check_theta(theta)
    with use_threads():
        drawing = drawing_of(graph, positions)
        return raw.forces(drawing.graph, drawing.positions, float(k), float(theta))
