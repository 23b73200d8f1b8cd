"""The attributes of nodes or edges: a mapping from names to columns.

A column is a NumPy array, a chunked Arrow array or a list. None or NaN is a missing value.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import chain, repeat
from typing import Any

import numpy as np

from graphfield.io import arrow

Attributes = Mapping[Any, Any]
Row = dict[Any, Any]

_ROWS_AT_ONCE = 20_000
_PLAIN = {str, int, bool}


class Rows(Mapping[Any, Any]):
    """Attributes kept as a dict for each item, which stays small however many names there are."""

    def __init__(self, rows: list[Row]) -> None:
        self.rows = rows

    @cached_property
    def _names(self) -> dict[Any, None]:
        return dict.fromkeys(chain.from_iterable(self.rows))

    def __getitem__(self, name: Any) -> list[Any]:
        if name not in self._names:
            raise KeyError(name)
        return [row.get(name) for row in self.rows]

    def __iter__(self) -> Iterator[Any]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


class Deferred(Mapping[Any, Any]):
    """Columns that are made on first use, which for most is never. Each is a column or a call."""

    def __init__(self, columns: dict[Any, Any]) -> None:
        self._columns = columns

    def __getitem__(self, name: Any) -> Any:
        if callable(column := self._columns[name]):
            column = self._columns[name] = column()
        return column

    def __iter__(self) -> Iterator[Any]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)


def values_of(column: Any) -> list[Any]:
    if isinstance(column, np.ndarray):
        return list(column.astype(str) if column.dtype.kind in "mM" else column.tolist())
    return column if isinstance(column, list) else column.to_pylist()


def rows_of(attributes: Attributes, count: int) -> Iterator[Row]:
    """A new dict for each item, with names as text and values as `plain_value` makes them."""
    rows: Any = repeat((), count)
    if isinstance(attributes, Rows):
        rows = map(dict.items, attributes.rows)
    elif attributes:
        rows = map(zip, repeat(list(attributes)), _transposed(attributes, count))
    for row in rows:
        yield {
            str(name): plain
            for name, value in row
            if (plain := value if type(value) in _PLAIN else plain_value(value)) is not None
        }


def _transposed(attributes: Attributes, count: int) -> Iterator[tuple[Any, ...]]:
    for first in range(0, count, _ROWS_AT_ONCE):
        pieces = (column[first : first + _ROWS_AT_ONCE] for column in attributes.values())
        yield from zip(*map(values_of, pieces), strict=True)


def plain_value(value: Any) -> Any:
    """A value that JSON has a type for, or None if it is missing."""
    if isinstance(value, float | np.floating):
        return None if value != value else float(value)
    if value is None or type(value) in _PLAIN:
        return value
    if isinstance(value, np.number | np.bool_ | np.ndarray):
        return plain_value(value.tolist())
    if isinstance(value, list | tuple | set | frozenset):
        return list(map(plain_value, value))
    if isinstance(value, Mapping):
        return {str(name): plain_value(inner) for name, inner in value.items()}
    return None if type(value).__name__ in ("NAType", "NaTType") else str(value)


def directions_in(attributes: Attributes, otherwise: bool = True) -> Any:
    """Gephi's tables say in a column called Type which edges are undirected."""
    name = next((name for name in attributes if str(name).lower() == "type"), None)
    if name is None:
        return otherwise
    return np.array(
        [str(kind).lower() != "undirected" for kind in values_of(attributes[name])], bool
    )


def number_or_nan(value: Any) -> float:
    try:
        return np.nan if isinstance(value, complex | np.complexfloating) else float(value)
    except (TypeError, ValueError, OverflowError):
        return np.nan


def numbers_of(column: Any) -> np.ndarray:
    """NaN for whatever is not a number."""
    if not isinstance(column, np.ndarray | list) and arrow.are_numbers(column):
        return np.concatenate([np.empty(0), *map(arrow.to_numpy, column.chunks)])
    values = column if isinstance(column, np.ndarray) else values_of(column)
    try:
        if np.iscomplexobj(values):
            raise TypeError
        return np.ascontiguousarray(values, float).reshape(len(values))
    except (TypeError, ValueError, OverflowError):
        return np.fromiter(map(number_or_nan, values), float, len(values))
