"""A fitted field: all that turns a row of features into a position."""

from typing import NamedTuple

from graphfield.arrays import Array
from graphfield.fields.features import Charts
from graphfield.fields.framing import Frames
from graphfield.fields.names import normal_draws
from graphfield.fields.network import Weights, evaluate

_JITTER = 0.01  # of an edge; parts nodes whose features are the same
_FIRST_DRAW = 100  # the probes use the first few


class Field(NamedTuple):
    weights: Weights
    charts: Charts
    frames: Frames

    @property
    def dim(self) -> int:
        return len(self.weights["last.bias"])

    def read(self, table: Array, components: Array, blend: float | None) -> Array:
        return self.frames.apply(evaluate(self.weights, table, blend), components, blend)

    def draw(self, table: Array, components: Array, keys: Array, blend: float | None) -> Array:
        jitter = _JITTER * normal_draws(keys, _FIRST_DRAW, self.dim)
        return self.read(table, components, blend) + jitter
