"""The table of scores."""

from collections.abc import Callable, Iterable

import numpy as np

from graphfield.arrays import Array
from graphfield.checks import check_choice
from graphfield.graph import Graph
from graphfield.metrics.crossings import crossings
from graphfield.metrics.neighbourhoods import np1, np2
from graphfield.metrics.occlusion import occlusion
from graphfield.metrics.silhouette import silhouette
from graphfield.metrics.stress import stress
from graphfield.metrics.subject import Subject

SCORES: dict[str, Callable[[Subject], float | None]] = {
    score.__name__: score for score in (stress, np1, np2, silhouette, crossings, occlusion)
}


def take_scores(
    graph: Graph, positions: Array, labels: Array | None, names: Iterable[str]
) -> dict[str, float | None]:
    names = list(names)
    for name in names:
        check_choice("a score", name, SCORES)
    # A power of two changes no digit, and keeps products of four lengths in range.
    exponent = np.frexp(np.abs(positions).max(initial=0))[1]
    subject = Subject(graph, np.ldexp(positions, -exponent, dtype=float, order="C"), labels)
    return {name: SCORES[name](subject) for name in names}
