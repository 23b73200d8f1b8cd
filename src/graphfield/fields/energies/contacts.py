"""The geometry of clutter: a node against an edge, and an edge against an edge.

Either comes down to a point's distance from a line, so one rule gives both gradients.
"""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array, Float, Int
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.points import (
    ONE,
    ORIGIN,
    ZERO,
    Axes,
    Point,
    dot,
    minus,
    plus_times,
    row,
    set_row,
    squared,
)

_TINY = np.float32(1e-12)
_XY = (0, 1)


class Contact(NamedTuple):
    distance: Float
    normal: Point  # the way in which the node must move for the distance to grow
    share: Float  # of the way from start to end, where the node is nearest


@inline
def gap(node: Point, start: Point, end: Point) -> Contact:
    along, offset = minus(end, start), minus(node, start)
    share = min(max(dot(offset, along) / (squared(along) + _TINY), ZERO), ONE)
    offset = plus_times(offset, -share, along)
    distance = np.sqrt(squared(offset) + _TINY)
    return Contact(distance, plus_times(ORIGIN, ONE / distance, offset), share)


@inline
def _overhang(points: Array, a: Int, b: Int, start: Int, end: Int) -> tuple[Contact, Int]:
    """How far the edge ab reaches across a line, and with which end. Negative if it falls short."""
    origin = row(points, start, _XY)
    along = minus(row(points, end, _XY), origin)
    to_a, to_b = minus(row(points, a, _XY), origin), minus(row(points, b, _XY), origin)
    square = squared(along) + _TINY
    normal = plus_times(ORIGIN, ONE / np.sqrt(square), (-along[1], along[0], ZERO))
    if abs(dot(to_a, normal)) > abs(dot(to_b, normal)):
        a, to_a, to_b = b, to_b, to_a
    normal = plus_times(ORIGIN, -ONE if dot(to_b, normal) > 0 else ONE, normal)
    return Contact(dot(to_a, normal), normal, dot(to_a, along) / square), a


@inline
def depth(points: Array, a: Int, b: Int, c: Int, d: Int) -> tuple[Contact, Int, Int, Int]:
    """The least move that would part edges ab and cd, and the node and edge that it concerns."""
    first, tip = _overhang(points, a, b, c, d)
    second, other_tip = _overhang(points, c, d, a, b)
    return (first, tip, c, d) if first.distance < second.distance else (second, other_tip, a, b)


@inline
def _add_slope(
    gradient: Array, slope: Float, contact: Contact, node: Int, start: Int, end: Int, axes: Axes
) -> None:
    for at, part in ((node, 1.0), (start, contact.share - 1.0), (end, 0.0 - contact.share)):
        set_row(
            gradient, at, plus_times(row(gradient, at, axes), slope * part, contact.normal), axes
        )


@kernel
def clearance(
    points: Array, triples: Array, room: float, weight: float, gradient: Array, axes: Axes
) -> float:
    """The sum of relu(1 - gap / room)² over (node, start, end). Adds its gradient."""
    total = 0.0
    for at in range(len(triples)):
        node, start, end = triples[at, 0], triples[at, 1], triples[at, 2]
        contact = gap(row(points, node, axes), row(points, start, axes), row(points, end, axes))
        lack = 1 - contact.distance / room
        if lack > 0:
            total += weight * lack * lack
            _add_slope(gradient, -2 * weight * lack / room, contact, node, start, end, axes)
    return total


@kernel
def crossings(points: Array, quads: Array, blur: float, weight: float, gradient: Array) -> float:
    """The sum of a smooth step of depth / blur over pairs of edges in 2-D. Adds its gradient."""
    total = 0.0
    for at in range(len(quads)):
        contact, node, start, end = depth(
            points, quads[at, 0], quads[at, 1], quads[at, 2], quads[at, 3]
        )
        crossed = 1 / (1 + np.exp(-contact.distance / blur))
        total += weight * crossed
        _add_slope(
            gradient, weight * crossed * (1 - crossed) / blur, contact, node, start, end, _XY
        )
    return total
