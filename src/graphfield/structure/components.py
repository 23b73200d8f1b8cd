"""Connected components, by union-find."""

from itertools import pairwise

import numpy as np

from graphfield.arrays import Array, Int, frozen
from graphfield.runtime.jit import inline, kernel
from graphfield.runtime.threads import bundles_by_work

_FIRST_LINKS = 2


def label_components(indptr: Array, indices: Array) -> tuple[Array, Array]:
    """Each node's component, numbered in order of first node, and each component's size.

    After two links from each node, one tree holds most of a typical graph. Its members' other arcs
    are skipped, since any that leave it are seen from the other end (Sutton et al., Afforest).
    """
    parents = np.arange(len(indptr) - 1, dtype=np.int32)
    if not len(parents):
        return parents, np.empty(0, np.int64)
    _link(0, len(parents), indptr, indices, parents, np.zeros(len(parents), bool), _FIRST_LINKS)
    labels = _number_trees(parents)
    settled = labels == np.bincount(labels[:: 1 + len(labels) // 1024]).argmax()
    cuts = bundles_by_work(indptr)
    for begin, end in pairwise(cuts):
        _link(begin, end, indptr, indices, parents, settled, len(parents))
    labels = _number_trees(parents)
    return labels, np.bincount(labels)


def forest_of(indptr: Array, indices: Array, parents: Array | None = None) -> Array:
    """Each node's parent, once all these arcs are linked. They need not be there both ways."""
    n = len(indptr) - 1
    parents = np.arange(n, dtype=np.int32) if parents is None else parents
    _link(0, n, frozen(indptr), frozen(indices), parents, np.zeros(n, bool), n)
    return parents


def label_forests(forests: list[Array]) -> tuple[Array, Array]:
    """As `label_components`, from the forests of some parts of the arcs."""
    parents, one_each = forests[0].copy(), np.arange(len(forests[0]) + 1)
    for forest in forests[1:]:
        forest_of(one_each, forest, parents)
    labels = _number_trees(parents)
    return labels, np.bincount(labels)


@inline
def _root(parents: Array, node: Int) -> Int:
    while parents[node] != node:
        parents[node] = parents[parents[node]]
        node = parents[node]
    return node


@kernel
def _link(
    begin: int, end: int, indptr: Array, indices: Array, parents: Array, skip: Array, most: int
) -> None:
    for node in range(begin, end):
        if not skip[node]:
            for arc in range(indptr[node], min(indptr[node + 1], indptr[node] + most)):
                a, b = _root(parents, node), _root(parents, np.int64(indices[arc]))
                parents[max(a, b)] = min(a, b)


@kernel
def _number_trees(parents: Array) -> Array:
    """One pass does, as a parent always comes before its child."""
    labels, count = np.empty(len(parents), np.int32), 0
    for node in range(len(parents)):
        if parents[node] == node:
            labels[node] = count
            count += 1
        else:
            labels[node] = labels[parents[node]]
    return labels
