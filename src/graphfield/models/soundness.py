"""Check that a file's arrays fit together. The kernels trust every index that they are given."""

import numpy as np

from graphfield.fields.columns import CHART_WIDTH, LANDMARKS, PROBES
from graphfield.fields.field import Field
from graphfield.fields.network import evaluate, is_blended
from graphfield.graph import Ids
from graphfield.models.edges import EdgeList
from graphfield.models.roll import Nodes
from graphfield.models.state import Recipe


def check_soundness(recipe: Recipe, field: Field, ids: Ids, nodes: Nodes, edges: EdgeList) -> None:
    (radii, rows, bounds), (scales, shifts, _) = field.charts, field.frames
    n, width, sizes = len(ids), len(field.weights["mean"]), np.diff(bounds)
    wanted = [
        (nodes.table, np.float32, (n, width)),
        (nodes.components, np.int64, (n,)),
        (nodes.positions, np.float64, (n, field.dim)),
        (edges.sources, np.int32, (len(edges.targets),)),
        (edges.targets, np.int32, (len(edges.sources),)),
        (bounds, np.int64, (len(radii) + 1,)),
        (radii, np.float32, (len(radii),)),
        (rows, np.float32, (bounds[-1], CHART_WIDTH)),
        (scales, np.float64, (max(len(scales), 1), len(radii))),
        (shifts, np.float64, (*scales.shape, field.dim)),
    ]
    if not (
        all(array.dtype == kind and array.shape == shape for array, kind, shape in wanted)
        and width in (PROBES.start, PROBES.stop)
        and field.dim in (2, 3)
        and bounds[0] == 0
        and ((sizes > 0) & (sizes <= LANDMARKS)).all()
        and (nodes.components < len(radii)).all()
        and all(((ends >= 0) & (ends < n)).all() for ends in (edges.sources, edges.targets))
        and is_blended(field.weights) == (recipe.blend is not None)
        and 0 <= (recipe.blend or 0) <= 1
        and np.isfinite(evaluate(field.weights, nodes.table[:1], recipe.blend)).all()
    ):
        raise ValueError("the arrays do not fit together")
