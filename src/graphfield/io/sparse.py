"""Graphs from SciPy sparse matrices: row i is node i, and the stored values are the weights."""

from typing import Any

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Graph
from graphfield.io.assembly import assemble, check_size
from graphfield.io.columns import DEFAULT_WEIGHT, Choices, choose_values
from graphfield.structure.rows import NO_VALUES, are_clean_rows

_REPORT = {"format": "sparse matrix"}


def is_sparse(source: Any) -> bool:
    return hasattr(source, "tocoo") and hasattr(source, "nnz")


def from_sparse(matrix: Any, choices: Choices) -> Graph:
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise GraphfieldError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    check_size(matrix.shape[0])
    ids = np.arange(matrix.shape[0])
    weight, length = (
        None if at is None else DEFAULT_WEIGHT for at in choose_values([DEFAULT_WEIGHT], choices)
    )
    if matrix.format in ("csr", "csc") and not length and (graph := _as_it_is(matrix, ids, weight)):
        return graph
    entries = matrix.tocoo()
    if matrix.dtype == bool and entries.data.all():
        weight = None  # True twice is still True
    table = EdgeTable(ids, entries.row, entries.col, {DEFAULT_WEIGHT: entries.data})
    return assemble(table, weight, length, _REPORT, keep=False)


def _as_it_is(matrix: Any, ids: np.ndarray, weight: str | None) -> Graph | None:
    """A symmetric matrix with sorted rows needs only to be copied."""
    weights, data = None, matrix.data[: matrix.nnz]
    if weight and len(data):
        if data.dtype.kind == "c" or not 0 <= (low := data.min()) <= (high := data.max()) < np.inf:
            return None
        if not low == high == 1:
            weights = data.astype(float)
    indptr, indices = matrix.indptr.astype(np.int64), matrix.indices[: matrix.nnz].astype(np.int32)
    if not are_clean_rows(indptr, indices, NO_VALUES if weights is None else weights):
        return None
    return Graph(ids, indptr, indices, weights, chosen=(weight, None), report=_REPORT)
