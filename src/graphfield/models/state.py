"""All that a model holds."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

from graphfield.fields.field import Field
from graphfield.models.roll import Roll
from graphfield.models.shelf import Shelf
from graphfield.structure.arcs import Gauge


class Recipe(NamedTuple):
    """The settings of a fit that still matter after it."""

    method: str
    key: int
    is_population: bool  # whether it was fitted on a list of graphs
    blend: float | None  # the λ of the model's own drawing
    gauge: Gauge
    weight: Hashable  # the attributes that the fitted graph's edges were read from, or None
    length: Hashable


@dataclass
class State:
    recipe: Recipe
    field: Field
    roll: Roll
    shelf: Shelf
