"""A batch whose arcs are on the card."""

from typing import Any, NamedTuple

import cupy
import numpy as np

from graphfield.arrays import Array, frozen
from graphfield.structure.batch import Batch, arcs_at, gathered, outline


class Rows(NamedTuple):
    indptr: Any
    indices: Any
    weights: Any  # empty if all are 1


class CardBatch(Batch):
    rows: Rows

    @staticmethod
    def of(rows: Rows, indptr: Array, degrees: Array, bounds: Array) -> "CardBatch":
        batch = CardBatch(*outline(indptr, degrees, bounds))
        batch.rows = rows
        return batch


def to_card(batch: Batch) -> CardBatch:
    rows = Rows(*map(cupy.asarray, batch[:3]))
    return CardBatch.of(rows, batch.indptr, batch.degrees, batch.bounds)


@arcs_at.register
def _arcs_at(batch: CardBatch, arcs: Array) -> tuple[Array, Array]:
    chosen, (_, indices, weights) = cupy.asarray(arcs), batch.rows
    own = cupy.asnumpy(weights[chosen]) if len(weights) else np.ones(len(arcs), np.float32)
    return cupy.asnumpy(indices[chosen]), own


@gathered.register
def _gathered(batch: CardBatch) -> Batch:
    indices, weights = (frozen(cupy.asnumpy(values)) for values in batch.rows[1:])
    return Batch(batch.indptr, indices, weights, batch.degrees, batch.bounds)
