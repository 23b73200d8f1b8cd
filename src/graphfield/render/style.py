"""The options of a picture."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from graphfield.checks import check_choice, check_range
from graphfield.errors import GraphfieldError

MAX_SIZE = 8000
MAX_LABELS = 5000


class Theme(NamedTuple):
    background: str
    text: str
    muted: str  # for nodes that have no value
    palette: str
    ramp: str  # from low to high


THEMES = {
    "light": Theme(
        "ffffff",
        "1d232b",
        "b9bec6",
        "2f6fb7 f08a24 2f9e55 d63e45 8659b5 16a5b5 e066ab 9a6a45 a3a825 34408f 7fb2e5 b02a72 "
        "0b6b5d e8bd2c 86c96b f59b93 b79be0 6e2f1f 5c6b1e 55606e",
        "f2c230 6fbf59 1f9e95 2f6fb7 43308f 3d0a4f",
    ),
    "dark": Theme(
        "0f1218",
        "e8ebf0",
        "4d5560",
        "5aa2f0 ffa040 4fd07a ff6068 b388f0 35d0e0 ff8ad0 cf9a6a d4d840 7f8cff b0d8ff e8509a "
        "2fb59c ffe066 a9f08c ffb8b0 dcc6ff c9654a 9bb04a aab4c2",
        "5b3fb0 3f7fe0 25b8b0 6fdc70 f2e640 fffbd0",
    ),
}


@dataclass(frozen=True)
class Look:
    """What pictures and the viewer share. A `_by` names an attribute, or has a value a node."""

    color_by: Any = None
    size_by: Any = None
    label_by: Any = None
    theme: str = "light"
    highlight: Any = None  # ids

    def __post_init__(self) -> None:
        check_choice("theme", self.theme, THEMES)


@dataclass(frozen=True)
class Style(Look):
    size: int = 1600
    max_labels: int | None = None  # by default, by the size of the graph
    legend: bool | None = None  # by default, of what `color_by` and `size_by` ask for
    font: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        check_range("size", self.size, 64, MAX_SIZE, whole=True)
        if self.legend not in (None, True, False):
            raise GraphfieldError(f"legend must be True, False or None, not {self.legend!r}")
        if self.max_labels is not None:
            check_range("max_labels", self.max_labels, 0, MAX_LABELS, whole=True)
