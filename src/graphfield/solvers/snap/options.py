"""The options of snap-tfdp."""

from dataclasses import dataclass

from graphfield.checks import check_choice, check_range


@dataclass(frozen=True)
class SnapOptions:
    """None leaves a value to the schedule, which sets it by the effort and the graph."""

    effort: str = "full"
    epochs: int | None = None
    samples: int | None = None
    attraction: float = 1.0
    repulsion: float | None = None
    softness: float = 1.0

    def __post_init__(self) -> None:
        check_choice("effort", self.effort, ("full", "fast"))
        if self.epochs is not None:
            check_range("epochs", self.epochs, 0, 1_000_000_000, whole=True)
        if self.samples is not None:
            check_range("samples", self.samples, 1, 10_000, whole=True)
        if self.repulsion is not None:
            check_range("repulsion", self.repulsion, 0.001, 1000)
        check_range("attraction", self.attraction, 0.001, 1000)
        check_range("softness", self.softness, 0.001, 1000)
