"""A network in training, as an energy sees it."""

import numpy as np
import torch
from torch import Tensor

from graphfield.arrays import Array
from graphfield.fields.features import Survey
from graphfield.fields.network import ROWS_AT_ONCE, Weights, forward
from graphfield.fields.sampling import Sampler


class Learner:
    def __init__(self, weights: Weights, survey: Survey, sampler: Sampler) -> None:
        self.weights, self.survey, self.sampler = weights, survey, sampler
        self.dim, self.device = len(weights["last.bias"]), weights["mean"].device
        self.features = self.tensor(survey.table)
        self.radii = self.tensor(survey.charts.radii[survey.components, None])
        self.nodes = sampler.pool.nodes  # those in the energy
        self.places = np.zeros(len(survey.table), np.int64)
        self.places[self.nodes] = np.arange(len(self.nodes))

    def tensor(self, values: Array) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(self.device)

    def draw(self, *groups: Array, blend: Tensor | None = None) -> list[Tensor]:
        """The positions of each group of nodes, in edge lengths, from one forward pass."""
        nodes = np.concatenate(groups)
        if len(nodes) > len(self.nodes):
            drawn = self._draw(self.nodes, blend).index_select(-2, self.tensor(self.places[nodes]))
        else:
            drawn = self._draw(nodes, blend)
        return list(drawn.split([len(group) for group in groups], dim=-2))

    def _draw(self, nodes: Array, blend: Tensor | None) -> Tensor:
        rows = self.tensor(nodes)
        features, radii = self.features.index_select(0, rows), self.radii.index_select(0, rows)
        return forward(self.weights, features, blend) * radii

    def draw_all(self) -> Array:
        """A row for each of `nodes`."""
        with torch.no_grad():
            blocks = np.array_split(self.nodes, 1 + len(self.nodes) // ROWS_AT_ONCE)
            return torch.cat([self._draw(block, None) for block in blocks]).cpu().numpy()

    def paced(self, rate: float, full_radius: float) -> float:
        """A step moves nodes by a share of the radius, which on a long graph is many edges."""
        return rate * min(1, full_radius / self.survey.typical_radius(self.nodes))

    def together(self, nodes: Array, others: Array) -> Tensor:
        """1 for each pair of different nodes in one component, else 0."""
        components = self.survey.components
        same = (components[nodes, None] == components[others]) & (nodes[:, None] != others)
        return self.tensor(same.astype(np.float32))


def squared_distances(points: Tensor, others: Tensor) -> Tensor:
    """Of all pairs. Axis by axis is quick, and exact where a matrix product would cancel."""
    offsets = (
        a[..., :, None] - b[..., None, :]
        for a, b in zip(points.unbind(-1), others.unbind(-1), strict=True)
    )
    total = next(offsets).square()
    for offset in offsets:
        total = torch.addcmul(total, offset, offset)
    return total
