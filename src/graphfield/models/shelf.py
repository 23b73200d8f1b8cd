"""Free space beside a map, for components that arrive later."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array

_GAP = 1.5  # in edges
_GAP_IN_HEIGHTS = 0.01
_ASPECT = 1.3


class Shelf(NamedTuple):
    """Boxes are stacked upward in a column to the right of the map. A full one starts another."""

    left: float
    bottom: float
    right: float
    top: float
    column_left: float
    column_top: float

    @staticmethod
    def beside(corners: Array) -> "Shelf":
        (left, bottom), (right, top) = corners[:, :2].tolist()
        return Shelf(left, bottom, right, top, right, np.inf)

    def covering(self, points: Array) -> "Shelf":
        """The map has grown by these points, perhaps into the open column."""
        if not len(points):
            return self
        (left, bottom), (right, top) = points[:, :2].min(axis=0), points[:, :2].max(axis=0)
        return Shelf(
            float(min(left, self.left)),
            float(min(bottom, self.bottom)),
            float(max(right, self.right)),
            float(max(top, self.top)),
            self.column_left,
            np.inf if right > self.column_left else self.column_top,
        )

    def stow(self, points: Array) -> tuple["Shelf", Array]:
        """The points, moved together to a free place."""
        low, (width, height) = points[:, :2].min(axis=0), np.ptp(points[:, :2], axis=0)
        room = max(self.top - self.bottom, (self.right - self.left) / _ASPECT)
        gap = max(_GAP, _GAP_IN_HEIGHTS * room)
        column_left, bottom = self.column_left, self.column_top + gap
        if bottom + height > self.bottom + room:
            column_left, bottom = self.right, self.bottom
        moved = points.copy()
        moved[:, :2] += np.array([column_left + gap, bottom]) - low
        right, top = max(self.right, column_left + gap + width), max(self.top, bottom + height)
        return Shelf(self.left, self.bottom, right, top, column_left, bottom + height), moved
