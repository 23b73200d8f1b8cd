"""The options of a picture."""

from dataclasses import dataclass

from graphfield.checks import check_range

MAX_SIZE = 8000


@dataclass(frozen=True)
class Style:
    size: int = 1600

    def __post_init__(self) -> None:
        check_range("size", self.size, 64, MAX_SIZE, whole=True)
