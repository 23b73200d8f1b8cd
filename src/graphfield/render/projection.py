"""From a drawing's coordinates to a page's pixels."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array

_TURN, _TILT = np.radians(25), np.radians(20)
_LEAST_ASPECT = 0.25
_FLIP = np.array([1, -1], np.float32)


def flattened(positions: Array) -> Array:
    """Three dimensions are seen from a little above and to the side, so that depth shows."""
    if positions.shape[1] == 2:
        return positions
    across = np.array([np.cos(_TURN), 0, np.sin(_TURN)])
    up = np.array([np.sin(_TILT) * np.sin(_TURN), np.cos(_TILT), -np.sin(_TILT) * np.cos(_TURN)])
    return np.asarray(positions @ np.column_stack([across, up]))


class Frame(NamedTuple):
    """A page, on which y runs down, and the part of the plane that it shows."""

    width: int
    height: int
    centre: Array
    scale: float  # pixels for one unit

    def pixels(self, points: Array) -> Array:
        pixels: Array = ((points - self.centre) * self.scale).astype(np.float32)
        pixels *= _FLIP
        pixels += np.array([self.width / 2, self.height / 2], np.float32)
        return pixels

    def coordinates(self, pixels: Array) -> Array:
        offsets = (pixels - np.array([self.width / 2, self.height / 2])) * _FLIP
        return np.asarray(self.centre + offsets / self.scale)


def fit_to_page(points: Array, most: tuple[int, int], margin: float, least_height: float) -> Frame:
    """The page has the drawing's proportions, and reaches the most width or the most height."""
    points = points if len(points) else np.zeros((1, 2))
    low, high = (np.array([end(points[:, axis]) for axis in (0, 1)]) for end in (np.min, np.max))
    spans = np.maximum(high - low, _LEAST_ASPECT * (high - low).max()) if (high > low).any() else 1
    scale = float(((np.array(most) - 2 * margin) / spans).min())
    width, height = np.ceil(np.maximum(spans * scale, (0, least_height)) + 2 * margin - 1e-6)
    return Frame(int(width), int(height), (low + high) / 2, scale)
