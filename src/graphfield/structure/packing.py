"""Pack boxes side by side."""

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.jit import kernel

_ASPECT = 1.3
_GAP_IN_EDGES = 1.5
_GAP_IN_SPACINGS = 0.5  # keeps small components visible beside a giant with very short edges
_GAP_IN_WIDTHS = 0.03


def box_shifts(lows: Array, highs: Array, nodes: int, edge: float) -> Array:
    """Moves that put the components' boxes side by side in x and y, around the origin."""
    sizes = (highs - lows)[:, :2]
    gap = max(_GAP_IN_EDGES * edge, _GAP_IN_SPACINGS * np.sqrt(sizes.prod(axis=1).sum() / nodes))
    sizes = sizes + gap + _GAP_IN_WIDTHS * sizes.max(axis=1, keepdims=True)
    corners = pack_boxes(sizes) if len(sizes) > 1 else -sizes / 2
    corners -= (corners.min(axis=0) + (corners + sizes).max(axis=0)) / 2
    moves = -(lows + highs) / 2
    moves[:, :2] += corners + sizes / 2
    return np.asarray(moves)


def pack_boxes(sizes: Array) -> Array:
    """A lower corner for each (width, height), such that no boxes overlap.

    Boxes go on shelves, tallest first. Short ones fill columns beside a tall one, row by row.
    """
    order = np.argsort(-sizes[:, 1], kind="stable")
    area = sizes.prod(axis=1).sum()
    widest, tallest = sizes.max(axis=0)
    # Lengthening the one shelf beside a giant wastes less than opening a second.
    width = max(
        widest, np.sqrt(_ASPECT * area), 1.5 * area / tallest if area < 1.5 * tallest**2 else 0
    )
    corners = np.empty(sizes.shape)
    _fill_shelves(np.ascontiguousarray(sizes), order, float(width), corners)
    return corners


@kernel
def _fill_shelves(sizes: Array, order: Array, width: float, corners: Array) -> None:
    shelf_top, shelf_height = 0.0, sizes[order[0], 1]
    column_left = column_width = row_top = row_width = row_height = 0.0
    for box in order:
        box_width, box_height = sizes[box, 0], sizes[box, 1]
        if row_width + box_width > column_width:
            row_top, row_width, row_height = row_top + row_height, 0.0, box_height
        if row_top + box_height > shelf_height:
            column_left += column_width
            column_width = row_top = 0.0
            if column_left + box_width / 2 > width:
                shelf_top, shelf_height, column_left = shelf_top - shelf_height, box_height, 0.0
        corners[box, 0], corners[box, 1] = column_left + row_width, shelf_top - row_top - box_height
        row_width += box_width
        column_width = max(column_width, row_width)
