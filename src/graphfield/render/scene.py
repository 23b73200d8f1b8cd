"""What a picture shows, and how large."""

from dataclasses import dataclass

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.render.projection import fit_to_page, flattened
from graphfield.structure.communities import find_communities

_PALETTE = "2f6fb7 f08a24 2f9e55 d63e45 8659b5 16a5b5 e066ab 9a6a45 a3a825 34408f 7fb2e5 b02a72"
_SMALLEST_DISC = 1.1


@dataclass(frozen=True)
class Scene:
    graph: Graph
    width: int
    height: int
    points: Array
    radii: Array
    colours: Array  # RGB bytes for each node; an edge blends those of its ends
    background: Array
    edge_width: float

    @property
    def is_cloud(self) -> bool:
        """Whether the nodes are too small for discs, so that only their density can show."""
        return len(self.radii) > 0 and bool(np.mean(self.radii) < _SMALLEST_DISC)


def compose(graph: Graph, positions: Array, size: int) -> Scene:
    points, width, height = fit_to_page(flattened(positions), size, 0.035 * size)
    radius = size * min(0.011, 0.115 / max(graph.n_nodes, 1) ** 0.47)
    palette = np.frombuffer(bytes.fromhex(_PALETTE), np.uint8).reshape(-1, 3)
    colours = palette.take(find_communities(graph) % len(palette), axis=0)
    degrees = np.diff(graph.indptr).astype(np.float32)
    typical = max(2 * graph.n_edges / max(graph.n_nodes, 1), 1)
    radii = np.clip((degrees / np.float32(typical)) ** 0.3, 0.65, 2.5) * np.float32(radius)
    white = np.full(3, 255, np.uint8)
    return Scene(graph, width, height, points, radii, colours, white, max(1.0, radius / 5))
