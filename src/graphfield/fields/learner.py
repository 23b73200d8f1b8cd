"""A network in training, as an energy sees it."""

import numpy as np
import torch
from torch import Tensor

from graphfield.arrays import Array
from graphfield.fields.features import Survey
from graphfield.fields.network import Weights, evaluate, forward
from graphfield.fields.sampling import Sampler


class Learner:
    def __init__(self, weights: Weights, survey: Survey, sampler: Sampler) -> None:
        self.weights, self.survey, self.sampler = weights, survey, sampler
        self.n_nodes, self.dim = len(survey.table), len(weights["last.bias"])
        self.device = weights["mean"].device
        self.features = self.tensor(survey.table)
        self.radii = self.tensor(survey.charts.radii[survey.components, None])

    def tensor(self, values: Array) -> Tensor:
        return torch.from_numpy(np.ascontiguousarray(values)).to(self.device)

    def draw(self, *groups: Array, blend: Tensor | None = None) -> list[Tensor]:
        """The positions of each group of nodes, in edge lengths, from one forward pass."""
        nodes = self.tensor(np.concatenate(groups))
        if len(nodes) > self.n_nodes:
            drawn = forward(self.weights, self.features, blend) * self.radii
            drawn = drawn.index_select(-2, nodes)
        else:
            features, radii = (t.index_select(0, nodes) for t in (self.features, self.radii))
            drawn = forward(self.weights, features, blend) * radii
        return list(drawn.split([len(group) for group in groups], dim=-2))

    def draw_all(self) -> Array:
        return np.asarray(
            evaluate(self.weights, self.survey.table, None) * self.radii.cpu().numpy()
        )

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
