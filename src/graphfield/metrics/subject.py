"""What the scores are taken of, and how they sample it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.metrics.nearest import Blocks, make_blocks
from graphfield.structure.components import label_components

_SEED = 860_271_953  # an unusual one, so that the scored nodes are not a solver's own pivots


def sample(count: int, size: int) -> Array:
    return np.random.default_rng(_SEED).permutation(count)[:size]


@dataclass
class Subject:
    graph: Graph
    positions: Array  # float64
    labels: Array | None  # a class number for each node, negative for none

    @cached_property
    def components(self) -> Array:
        return label_components(self.graph.indptr, self.graph.indices)[0]

    @cached_property
    def blocks(self) -> Blocks:
        return make_blocks(self.positions, self.components)

    @cached_property
    def shuffled_nodes(self) -> Array:
        """Scores sample the first so many of these."""
        return sample(self.graph.n_nodes, self.graph.n_nodes)

    @cached_property
    def edges(self) -> tuple[Array, Array]:
        return self.graph.edge_ends()

    def sampled_edges(self, most: int) -> tuple[Array, Array]:
        lower, upper = self.edges
        if len(lower) <= most:
            return lower, upper
        chosen = np.random.default_rng(_SEED).choice(len(lower), most, replace=False, shuffle=False)
        return lower[chosen], upper[chosen]
