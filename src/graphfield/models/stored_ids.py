"""Ids in a model file: an array of integers, or JSON in which a list stands for a tuple."""

import json
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Ids


def pack_ids(ids: Ids) -> Array:
    if isinstance(ids, np.ndarray):
        return ids.astype(np.int64, copy=False)
    return np.frombuffer(json.dumps(list(map(_storable, ids))).encode(), np.uint8)


def unpack_ids(packed: Array) -> Ids:
    return (
        packed if packed.dtype == np.int64 else list(map(_restored, json.loads(packed.tobytes())))
    )


def _storable(name: Any) -> Any:
    if isinstance(name, tuple):
        return list(map(_storable, name))
    if isinstance(name, str):
        return name
    if isinstance(name, int | np.integer) and not isinstance(name, bool):
        return int(name)
    if isinstance(name, float) and name.is_integer():  # equal to the int, so it finds the same node
        return int(name)
    raise GraphfieldError(
        f"a model file holds ids that are ints, strings or tuples of them, not {name!r:.60}; "
        "give the model its nodes under such ids"
    )


def _restored(name: Any) -> Any:
    return tuple(map(_restored, name)) if isinstance(name, list) else name
