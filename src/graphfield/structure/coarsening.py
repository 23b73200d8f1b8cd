"""Ever smaller versions of a graph."""

from collections.abc import Generator

import numpy as np

from graphfield.arrays import Array
from graphfield.runtime.hashing import derive_key
from graphfield.structure.batch import Batch
from graphfield.structure.contraction import contract
from graphfield.structure.pairing import pair_up

_COARSEST_NODES = 100, 1500  # an eighth of a component, within these bounds


def coarsen(batch: Batch, key: int) -> Generator[float, None, tuple[list[Batch], list[Array]]]:
    """The levels from fine to coarse, and for each but the last, its nodes' places in the next."""
    levels, clusters = [batch], []
    components = len(batch.bounds) - 1
    coarsest = components * np.clip(batch.n_nodes / components / 8, *_COARSEST_NODES)
    while batch.n_nodes > coarsest:
        level_key = derive_key(key, "coarsen", len(levels))
        labels, bounds = pair_up(batch, level_key)
        if bounds[-1] > 0.9 * batch.n_nodes:  # thinning has left little to merge along
            break
        batch = contract(batch, labels, bounds, level_key)
        levels.append(batch)
        clusters.append(labels)
        yield 1 - 0.5 ** len(clusters)
    return levels, clusters
