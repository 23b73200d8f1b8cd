"""Groups of new nodes that the field cannot draw. Forces draw them, and they are set on whole."""

import numpy as np

from graphfield.arrays import Array, bounds_of, per_item, run_means, run_numbers
from graphfield.graph import Graph
from graphfield.pipeline.methods import choose_solver
from graphfield.pipeline.run import lay_out
from graphfield.runtime.progress import drive
from graphfield.structure.arcs import Arcs, restricted
from graphfield.structure.components import label_components

_FEWEST_IN_PENDANT = 12


def label_groups(arcs: Arcs, is_new: Array) -> Array:
    """A number for each connected group of new nodes, and for each old node."""
    kept = per_item(is_new, arcs.indptr) & is_new[arcs.indices]
    return label_components(*restricted(arcs, np.ones(len(is_new), bool), kept)[:2])[0]


def in_large_pendant(arcs: Arcs, is_new: Array, groups: Array) -> Array:
    """Behind a single old node, all paths to the landmarks are alike, and so are the features."""
    n, sources = len(groups), run_numbers(arcs.indptr)
    holds = is_new[sources] & ~is_new[arcs.indices]
    held = np.unique(groups[sources[holds]].astype(np.int64) * n + arcs.indices[holds]) // n
    is_pendant = np.bincount(held, minlength=n) == 1
    return np.asarray(
        (is_pendant & (np.bincount(groups, minlength=n) >= _FEWEST_IN_PENDANT))[groups]
    )


def draw_by_forces(arcs: Arcs, chosen: Array, dim: int, key: int) -> Array:
    """The chosen nodes and the edges among them, with components packed."""
    kept = per_item(chosen, arcs.indptr) & chosen[arcs.indices]
    indptr, indices, lengths = restricted(arcs, chosen, kept)
    graph = Graph(np.arange(len(indptr) - 1), indptr, indices, lengths=lengths)
    solver = choose_solver("snap-tfdp", {"effort": "fast"})
    return drive(lay_out(graph, solver, dim, key, None, np.zeros(graph.n_nodes, bool), {}), False)


def set_on(
    arcs: Arcs, order: Array, groups: Array, chances: Array, positions: Array, headings: Array
) -> None:
    """Move each group of the nodes in `order` so that it leads away from its first node's anchors.

    A heading is the way outward at a node. These nodes get one, to pass on to later arrivals.
    """
    firsts, places = np.unique(groups[order], return_index=True, return_inverse=True)[1:]
    roots, is_root = order[firsts], np.zeros(len(groups), bool)
    is_root[roots] = True
    sources = run_numbers(arcs.indptr)
    holds = is_root[sources] & (groups[sources] != groups[arcs.indices])
    anchors, group_of = arcs.indices[holds], np.searchsorted(groups[roots], groups[sources[holds]])

    outward = unit_vectors(_means(headings[anchors], group_of))
    ways = unit_vectors(outward + 0.8 * chances[roots])
    steps = _means(arcs.lengths()[holds, None], group_of) / np.sqrt(np.bincount(group_of))[:, None]
    offsets = positions[order] - positions[roots][places]
    # A reflection in this mirror turns the way from the root to the group's centre into `ways`.
    mirrors = unit_vectors(unit_vectors(_means(offsets, places)) - ways)[places]
    offsets -= 2 * np.einsum("nd,nd->n", offsets, mirrors)[:, None] * mirrors
    offsets += (steps * ways)[places]
    positions[order] = _means(positions[anchors], group_of)[places] + offsets
    headings[order] = unit_vectors(outward[places] + 0.5 * unit_vectors(offsets))


def unit_vectors(vectors: Array) -> Array:
    return np.asarray(vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-12))


def _means(values: Array, groups: Array) -> Array:
    return run_means(values[np.argsort(groups, kind="stable")], bounds_of(np.bincount(groups)))
