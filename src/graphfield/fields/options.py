"""The options of the Fling methods. Nothing here needs PyTorch."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from graphfield.checks import check_range
from graphfield.errors import GraphfieldError


@dataclass(frozen=True)
class FieldOptions:
    """None leaves a value to the method."""

    steps: int | None = None
    learning_rate: float | None = None
    train_nodes: Any = None  # how many, or their ids

    def __post_init__(self) -> None:
        if self.steps is not None:
            check_range("steps", self.steps, 1, 1_000_000_000, whole=True)
        if self.learning_rate is not None:
            check_range("learning_rate", self.learning_rate, 1e-6, 0.1)


@dataclass(frozen=True)
class StressOptions(FieldOptions):
    energy: Callable[[Any], Any] | None = None  # the user's own, in place of stress

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.energy is not None and not callable(self.energy):
            raise GraphfieldError(f"energy must be a function of a minibatch, not {self.energy!r}")


@dataclass(frozen=True)
class VisOptions(FieldOptions):
    clearance: float = 1.0
    crossings: float = 1.0

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("clearance", self.clearance, 0, 100)
        check_range("crossings", self.crossings, 0, 100)


@dataclass(frozen=True)
class BlendOptions(FieldOptions):
    blend: float = 0.5  # the λ of `model.layout`

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("blend", self.blend, 0, 1)


# Each method's options, and its module in `energies`, which has `phases(learner, options)`.
FIELD_METHODS: dict[str, tuple[type[FieldOptions], str]] = {
    "fling": (FieldOptions, "majorisation"),
    "fling-stress": (StressOptions, "stress"),
    "fling-vis": (VisOptions, "vis"),
    "fling-blend": (BlendOptions, "blend"),
}
