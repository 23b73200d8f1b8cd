"""The drawings of a fling-blend model's nodes, for each λ."""

from dataclasses import dataclass

import numpy as np

from graphfield.arrays import Array
from graphfield.fields.columns import SIZE
from graphfield.fields.field import Field
from graphfield.fields.session import torch_session
from graphfield.models.roll import Nodes
from graphfield.runtime.threads import use_threads


@dataclass(frozen=True, eq=False)
class Family:
    field: Field
    nodes: Nodes
    own_blend: float  # the λ of the nodes' positions
    blend: float  # the λ to show first

    def at(self, blend: float) -> Array:
        positions = self.nodes.positions.copy()
        if blend != self.own_blend:
            # Lone nodes, and those drawn by forces, stay put.
            charted = np.flatnonzero(self.nodes.table[:, SIZE] > 0)
            rows = self.nodes.table[charted], self.nodes.components[charted]
            with use_threads(), torch_session():
                positions[charted] += self.field.read(*rows, blend) - self.field.read(
                    *rows, self.own_blend
                )
        return positions
