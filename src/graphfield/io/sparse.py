"""Graphs from SciPy sparse matrices: row i is node i, and the stored values are the weights."""

from typing import Any

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Graph
from graphfield.io.assembly import check_size
from graphfield.io.columns import DEFAULT_WEIGHT, Choices, chosen_names
from graphfield.io.contents import Contents
from graphfield.runtime.threads import even_bundles, run_bundles
from graphfield.structure.rows import NO_VALUES, are_clean_rows

_REPORT = {"format": "sparse matrix"}


def is_sparse(source: Any) -> bool:
    return hasattr(source, "tocoo") and hasattr(source, "nnz")


def _checked(matrix: Any, choices: Choices) -> tuple[np.ndarray, str | None, str | None]:
    """The ids, and whether the values are the weights or the lengths."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise GraphfieldError(f"an adjacency matrix must be square, not of shape {matrix.shape}")
    check_size(matrix.shape[0])
    return np.arange(matrix.shape[0]), *chosen_names([DEFAULT_WEIGHT], choices)


def from_sparse(matrix: Any, choices: Choices) -> Contents:
    ids, weight, length = _checked(matrix, choices)
    entries = matrix.tocoo(copy=True)
    if matrix.dtype == bool and entries.data.all():
        weight = None  # True twice is still True
    table = EdgeTable(ids, entries.row, entries.col, {DEFAULT_WEIGHT: entries.data})
    return Contents(table, weight, length, dict(_REPORT))


def as_it_is(matrix: Any, choices: Choices) -> Graph | None:
    """A symmetric matrix with sorted rows needs only to be copied."""
    ids, weight, length = _checked(matrix, choices)
    if matrix.format not in ("csr", "csc") or length or choices.nodes is not None:
        return None
    weights, data = None, matrix.data[: matrix.nnz]
    if weight and len(data):
        if data.dtype.kind == "c" or not 0 <= (low := data.min()) <= (high := data.max()) < np.inf:
            return None
        if not low == high == 1:
            weights = data.astype(float)
    indptr, indices = matrix.indptr.astype(np.int64), np.empty(matrix.nnz, np.int32)
    run_bundles(_copy, even_bundles(len(indices), 0.2), matrix.indices, indices)
    if not are_clean_rows(indptr, indices, NO_VALUES if weights is None else weights):
        return None
    return Graph(ids, indptr, indices, weights, chosen=(weight, None), report=_REPORT)


def _copy(begin: int, end: int, source: np.ndarray, target: np.ndarray) -> None:
    target[begin:end] = source[begin:end]
