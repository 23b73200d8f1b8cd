"""Put labels beside nodes, the most important first, where they cover no other label."""

import numpy as np
from PIL import ImageFont

from graphfield.arrays import Array
from graphfield.render.lettering import Text, one_line

# Where a label's centre may go, in steps of its own half width and half height from the node's rim.
_SIDES = np.array([(1, 0), (-1, 0), (0, -1), (0, 1), (1, -1), (-1, -1), (1, 1), (-1, 1)])
_MOST_DISCS = 3000  # more than these cannot be kept clear of


def place_labels(
    names: dict[int, str],
    most: int,
    points: Array,
    radii: Array,
    page: tuple[float, float],
    font: ImageFont.FreeTypeFont,
) -> list[Text]:
    """Of a node's free sides, a label takes the one on which it hides the fewest nodes."""
    discs = slice(None) if len(points) <= _MOST_DISCS else list(names)[:most]
    disc_boxes = np.column_stack([points[discs], radii[discs], radii[discs]])
    taken, texts = np.empty((min(most, len(names)), 4)), list[Text]()
    for node, name in names.items():
        if len(texts) == most:
            break
        words = one_line(name)
        half = np.array([font.getlength(words) / 2 + 0.2 * font.size, 0.6 * font.size])
        rim = (radii[node] + 0.01) * _SIDES / np.linalg.norm(_SIDES, axis=1, keepdims=True)
        centres = points[node] + rim + _SIDES * half
        is_free = ((centres >= half) & (centres + half <= page)).all(axis=1)
        is_free &= ~_overlaps(centres, half, taken[: len(texts)]).any(axis=1)
        if words and is_free.any():
            hidden = _overlaps(centres, half, disc_boxes).sum(axis=1)
            x, y = centres[np.where(is_free, hidden, np.inf).argmin()]
            taken[len(texts)] = x, y, *half
            texts.append(
                Text(x - half[0] + 0.2 * font.size, y + 0.35 * font.size, words, font.size)
            )
    return texts


def _overlaps(centres: Array, half: Array, boxes: Array) -> Array:
    """A box is a centre, and half its width and height."""
    return np.asarray((np.abs(centres[:, None] - boxes[:, :2]) < half + boxes[:, 2:]).all(axis=2))
