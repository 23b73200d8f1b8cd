"""Scale and pack the network's drawings of components, and keep the result as a rule."""

from typing import NamedTuple

import numpy as np

from graphfield.arrays import Array
from graphfield.fields.features import Survey
from graphfield.fields.network import Weights, evaluate, is_blended
from graphfield.structure.batch import Batch, Part
from graphfield.structure.packing import box_shifts
from graphfield.structure.scale import corners, edge_lengths, log_lengths

_BLEND_KNOTS = 9


class Frames(NamedTuple):
    """position = output · scale + shift. The knots are evenly spaced values of λ, or just one."""

    scales: Array  # [knot, component]
    shifts: Array  # [knot, component, axis]
    corners: Array  # of a box that holds the drawing at every knot

    def apply(self, outputs: Array, components: Array, blend: float | None) -> Array:
        last = len(self.scales) - 1
        before, share = divmod((blend or 0) * last, 1)
        knots = np.array([[int(before)], [min(int(before) + 1, last)]])
        scales, shifts = self.scales[knots, components], self.shifts[knots, components]
        positions = outputs * scales[..., None] + shifts
        return np.asarray(positions[0] + share * (positions[1] - positions[0]))


def fit_frames(weights: Weights, survey: Survey, parts: list[Part]) -> Frames:
    """A component keeps one place at every λ, so that a slider does not shuffle them."""
    blends = np.linspace(0, 1, _BLEND_KNOTS).tolist() if is_blended(weights) else [None]
    dim = len(weights["last.bias"])
    if not parts:
        return Frames(np.ones((1, 0)), np.zeros((1, 0, dim)), np.zeros((2, dim)))
    wanted, scales, boxes = _wanted_edges(parts), [], []
    for blend in blends:
        outputs = evaluate(weights, survey.table, blend)
        drawn = [(part.batch, outputs[part.nodes]) for part in parts]
        edges = np.concatenate([_typical_edges(*one) for one in drawn])
        scales.append(np.divide(wanted, edges, out=np.ones_like(edges), where=edges > 0))
        box = np.hstack([corners(points, batch.bounds) for batch, points in drawn])
        boxes.append(box * scales[-1][:, None])
    lows, highs = np.stack(boxes, axis=1)
    reaches = (highs - lows).max(axis=0) / 2
    centres = box_shifts(-reaches, reaches, len(survey.table), 1.0)
    whole = np.array([(centres - reaches).min(axis=0), (centres + reaches).max(axis=0)])
    return Frames(np.array(scales), centres - (lows + highs) / 2, whole)


def _typical_edges(batch: Batch, points: Array) -> Array:
    """The median, unless that is between twins that the network cannot tell apart."""
    return np.maximum(edge_lengths(batch, points), 0.02 * edge_lengths(batch, points, 0.999))


def _wanted_edges(parts: list[Part]) -> Array:
    """Each component's typical edge length, over that of the whole graph."""
    means = np.concatenate([log_lengths(part.batch, part.values) for part in parts])
    arcs = np.concatenate([np.diff(part.batch.indptr[part.batch.bounds]) for part in parts])
    return np.asarray(np.exp(means - means @ arcs / max(arcs.sum(), 1)))
