"""Coarsen on the card. The processor only numbers the clusters."""

from typing import Any

import cupy
import numpy as np
from cupyx import jit

from graphfield.arrays import Array
from graphfield.cuda import card, runs
from graphfield.cuda.batch import CardBatch, Rows
from graphfield.runtime.hashing import uniform
from graphfield.runtime.points import ZERO
from graphfield.structure.contraction import contract, longest_row, thin
from graphfield.structure.pairing import best_partner, partners_in


def pick_partners(
    count: int,
    indptr: Array,
    indices: Array,
    weights: Array,
    degrees: Array,
    key: int,
    partners: Array,
) -> None:
    node = jit.grid(1)
    if node < count:
        partners[node] = best_partner(node, indptr, indices, weights, degrees, key)


def sum_runs(count: int, values: Array, bounds: Array, sums: Array) -> None:
    run = jit.grid(1)
    if run < count:
        total = ZERO
        for at in range(bounds[run], bounds[run + 1]):
            total += values[at]
        sums[run] = total


def thin_rows(
    count: int, indptr: Array, indices: Array, weights: Array, most: int, key: int, sizes: Array
) -> None:
    row = jit.grid(1)
    if row < count:  # noqa: SIM102  # CuPy's `and` evaluates both sides
        if sizes[row] > most:
            sizes[row] = thin(
                indices, weights, indptr[row], indptr[row + 1], most, uniform(key + 1, row)
            )


@partners_in.register
def _partners_in(batch: CardBatch, key: int) -> Array:
    partners = cupy.empty(batch.n_nodes, np.int32)
    card.launch(
        pick_partners, batch.n_nodes, *batch.rows, cupy.asarray(batch.degrees), key, partners
    )
    return np.asarray(cupy.asnumpy(partners))


@contract.register
def _contract(batch: CardBatch, clusters: Array, bounds: Array, key: int) -> CardBatch:
    total = int(bounds[-1])
    indptr, indices, weights = _merged(batch, cupy.asarray(clusters), total)
    sizes = indptr[1:] - indptr[:-1]
    most = longest_row(batch.n_arcs, total, lambda rows: cupy.asnumpy(sizes[cupy.asarray(rows)]))
    card.launch(thin_rows, total, indptr, indices, weights, most, key, sizes)
    owners = runs.run_numbers(indptr, len(indices))
    kept = cupy.arange(len(indices)) < (indptr[:-1] + sizes)[owners]
    rows = Rows(runs.bounds_of(sizes), indices[kept], weights[kept])
    degrees = cupy.asnumpy(_sums(rows.weights, rows.indptr))
    return CardBatch.of(rows, cupy.asnumpy(rows.indptr), degrees, bounds)


def _merged(batch: CardBatch, clusters: Any, total: int) -> Rows:
    """One sort brings together the arcs between each two clusters."""
    indptr, indices, weights = batch.rows
    sources, targets = clusters[runs.run_numbers(indptr, len(indices))], clusters[indices]
    leaves = sources != targets
    pairs = sources[leaves].astype(np.int64) << 32 | targets[leaves]
    del sources, targets
    order = cupy.argsort(pairs, kind="stable")
    pairs = pairs[order]
    weights = weights[leaves][order] if len(weights) else cupy.ones(len(order), np.float32)
    del order
    is_bound = cupy.ones(len(pairs) + 1, bool)
    is_bound[1:-1] = pairs[1:] != pairs[:-1]
    bounds = cupy.flatnonzero(is_bound)
    pairs = pairs[bounds[:-1]]
    new_indptr = cupy.searchsorted(pairs, cupy.arange(total + 1, dtype=np.int64) << 32)
    return Rows(new_indptr, pairs.astype(np.int32), _sums(weights, bounds))


def _sums(values: Any, bounds: Any) -> Any:
    sums = cupy.empty(len(bounds) - 1, np.float32)
    card.launch(sum_runs, len(sums), values, bounds, sums)
    return sums
