"""Kernels that add ink to a sheet: for each pixel, the sums of ink times colour, and of ink.

Each call inks only the rows from `top` to `bottom`, so threads share a sheet without locks.
"""

from typing import Any, NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import uniform
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import ONE, ZERO, Point, minus, plus_times, row

_XY, _RGB = (0, 1), (0, 1, 2)
_HALF = np.float32(0.5)


class Pen(NamedTuple):
    """All are float32, in pixels."""

    width: Any
    fade_length: Any  # longer edges are fainter, or they would hide everything else
    sure_length: Any  # longer edges are sampled, and inked more heavily to make up for it


@inline
def _add(sheet: Array, x: int, y: int, colour: Point, ink: Any) -> None:
    column, line = np.uint64(x), np.uint64(y)
    sheet[line, column, 0] += ink * colour[0]
    sheet[line, column, 1] += ink * colour[1]
    sheet[line, column, 2] += ink * colour[2]
    sheet[line, column, 3] += ink


@inline
def _colour(colours: Array, node: int) -> Point:
    red, green, blue = row(colours, node, _RGB)
    return np.float32(red), np.float32(green), np.float32(blue)


@inline
def _cover(pixel: int, centre: Any, half_width: Any) -> Any:
    return min(np.float32(pixel + 1), centre + half_width) - max(
        np.float32(pixel), centre - half_width
    )


@kernel
def ink_edges(
    top: int,
    bottom: int,
    nodes: tuple[int, int],
    indptr: Array,
    indices: Array,
    points: Array,
    colours: Array,
    pen: Pen,
    sheet: Array,
) -> None:
    for u in range(nodes[0], nodes[1]):
        a = row(points, u, _XY)
        for arc in range(indptr[u + 1] - 1, indptr[u] - 1, -1):
            v = indices[arc]
            if v < u:
                break
            b = row(points, v, _XY)
            length = np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2)
            chance = min(ONE, pen.sure_length / (length + pen.width))
            if uniform(0, arc) < chance and length > 0:
                ink = np.sqrt(min(ONE, pen.fade_length / length)) / chance
                _line(
                    top,
                    bottom,
                    a,
                    b,
                    _colour(colours, u),
                    _colour(colours, v),
                    pen.width,
                    ink,
                    sheet,
                )


@inline
def _line(
    top: int,
    bottom: int,
    a: Point,
    b: Point,
    tint_a: Point,
    tint_b: Point,
    width: Any,
    ink: Any,
    sheet: Array,
) -> None:
    """A step for each pixel along the longer axis, smoothed across the other."""
    steep = abs(b[1] - a[1]) > abs(b[0] - a[0])
    if max(a[1], b[1]) + width < top or min(a[1], b[1]) - width > bottom:
        return
    if steep:
        a, b = (a[1], a[0], ZERO), (b[1], b[0], ZERO)
    if a[0] > b[0]:
        a, b, tint_a, tint_b = b, a, tint_b, tint_a
    run, change = b[0] - a[0], minus(tint_b, tint_a)
    slope = (b[1] - a[1]) / run
    half = _HALF * width * np.sqrt(ONE + slope * slope)
    along_low, along_high = (top, bottom) if steep else (0, sheet.shape[1])
    across_low, across_high = (0, sheet.shape[1]) if steep else (top, bottom)
    for step in range(max(int(a[0]), along_low), min(int(b[0]) + 1, along_high)):
        gone = np.float32(step) + _HALF - a[0]
        centre, amount = a[1] + slope * gone, ink * _cover(step, a[0] + _HALF * run, _HALF * run)
        colour = plus_times(tint_a, min(max(gone / run, ZERO), ONE), change)
        for side in range(
            max(int(centre - half), across_low), min(int(centre + half) + 1, across_high)
        ):
            x, y = (side, step) if steep else (step, side)
            _add(sheet, x, y, colour, amount * _cover(side, centre, half))


@kernel
def ink_dots(
    top: int, bottom: int, points: Array, radii: Array, colours: Array, sheet: Array
) -> None:
    for node in range(len(points)):
        x, y, _ = row(points, node, _XY)
        half = max(radii[node], _HALF)
        for line in range(max(int(y - half), top), min(int(y + half) + 1, bottom)):
            for column in range(max(int(x - half), 0), min(int(x + half) + 1, sheet.shape[1])):
                ink = _cover(line, y, half) * _cover(column, x, half)
                _add(sheet, column, line, _colour(colours, node), ink)


@kernel
def develop(
    top: int,
    bottom: int,
    sheet: Array,
    opacities: Array,
    shades: Array,
    per_step: float,
    page: Array,
) -> None:
    """Lay the sheet's mean colours over the page, by tables over the root of the ink; wipe it."""
    for y in range(top, bottom):
        for x in range(sheet.shape[1]):
            ink = sheet[y, x, 3]
            if ink > 0:
                step = min(int(np.sqrt(ink) * per_step), len(opacities) - 1)
                for channel in range(3):
                    colour = min(sheet[y, x, channel] / ink * shades[step], 255)
                    under = page[y, x, channel]
                    page[y, x, channel] = under + opacities[step] * (colour - under) + _HALF
                    sheet[y, x, channel] = 0
                sheet[y, x, 3] = 0


@kernel
def paint_discs(
    top: int,
    bottom: int,
    order: Array,
    points: Array,
    radii: Array,
    colours: Array,
    rim: Array,
    page: Array,
) -> None:
    """Opaque discs, each with a thin rim that sets it off from those below."""
    for node in order:
        x, y, _ = row(points, node, _XY)
        inner = radii[node]
        outer = inner + min(max(ZERO, 0.25 * (inner - 1.5)), 0.12 * inner)
        for line in range(max(int(y - outer - 1), top), min(int(y + outer + 2), bottom)):
            for column in range(max(int(x - outer - 1), 0), min(int(x + outer + 2), page.shape[1])):
                distance = np.sqrt((column + 0.5 - x) ** 2 + (line + 0.5 - y) ** 2)
                filled = min(max(inner + 0.5 - distance, 0.0), 1.0)
                rimmed = min(max(outer + 0.5 - distance, 0.0), 1.0)
                for channel in range(3):
                    value = page[line, column, channel] * (1 - rimmed) + rim[channel] * (
                        rimmed - filled
                    )
                    page[line, column, channel] = value + colours[node, channel] * filled + 0.5
