"""Text and small marks on a page, and the font that they are measured in."""

import functools
import importlib.util
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError

_MOST_LETTERS = 40


class Text(NamedTuple):
    """It begins at x, and y is its baseline."""

    x: float
    y: float
    words: str
    size: float


class Mark(NamedTuple):
    x: float
    y: float
    radius: float
    colour: Array
    shape: str = "disc"  # or "square" or "ring"


def font_file(asked: str | None) -> str:
    """matplotlib's DejaVu Sans, found without the time that importing it takes."""
    if asked is not None:
        return str(Path(asked).expanduser())
    package = Path(importlib.util.find_spec("matplotlib").origin).parent  # type: ignore[union-attr, arg-type]
    return str(package / "mpl-data/fonts/ttf/DejaVuSans.ttf")


@functools.lru_cache(16)
def load_font(file: str, size: float) -> ImageFont.FreeTypeFont:
    try:
        return ImageFont.FreeTypeFont(file, size)
    except OSError as error:
        raise GraphfieldError(f"cannot read the font {file}: {error}") from None


def one_line(words: str) -> str:
    words = "".join(letter if letter.isprintable() else " " for letter in words[:200]).strip()
    return words if len(words) <= _MOST_LETTERS else words[: _MOST_LETTERS - 1] + "…"
