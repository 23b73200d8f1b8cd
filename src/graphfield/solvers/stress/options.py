"""The options of stress."""

from dataclasses import dataclass

from graphfield.checks import check_range


@dataclass(frozen=True)
class StressOptions:
    """None leaves a value to the solver, which sets it by the size of a component."""

    epochs: int | None = None
    pivots: int | None = None

    def __post_init__(self) -> None:
        if self.epochs is not None:
            check_range("epochs", self.epochs, 0, 1_000_000_000, whole=True)
        if self.pivots is not None:
            check_range("pivots", self.pivots, 4, 20_000, whole=True)
