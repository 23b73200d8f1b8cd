"""From a drawing's coordinates to a page's pixels."""

import numpy as np

from graphfield.arrays import Array

_TURN, _TILT = np.radians(25), np.radians(20)
_LEAST_ASPECT = 0.25


def flattened(positions: Array) -> Array:
    """Three dimensions are seen from a little above and to the side, so that depth shows."""
    if positions.shape[1] == 2:
        return positions
    across = np.array([np.cos(_TURN), 0, np.sin(_TURN)])
    up = np.array([np.sin(_TILT) * np.sin(_TURN), np.cos(_TILT), -np.sin(_TILT) * np.cos(_TURN)])
    return np.asarray(positions @ np.column_stack([across, up]))


def fit_to_page(points: Array, size: int, margin: float) -> tuple[Array, int, int]:
    """Pixel positions, with y down, and the page's width and height. The longer side is `size`."""
    if not len(points):
        return np.empty((0, 2), np.float32), size, size
    low, high = (np.array([end(points[:, axis]) for axis in (0, 1)]) for end in (np.min, np.max))
    longest = (high - low).max()
    shares = (high - low) / longest if longest else np.ones(2)
    page = np.ceil(np.maximum(shares, _LEAST_ASPECT) * (size - 2 * margin) + 2 * margin - 1e-6)
    pixels = ((points - (low + high) / 2) / (longest or 1)).astype(np.float32)
    pixels *= np.array([1, -1], np.float32) * np.float32(size - 2 * margin)
    pixels += (page / 2).astype(np.float32)
    return pixels, int(page[0]), int(page[1])
