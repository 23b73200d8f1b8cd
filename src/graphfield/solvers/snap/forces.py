"""The force laws, each a coefficient that multiplies the offset between two nodes."""

from typing import Any

import numpy as np

from graphfield.runtime.jit import inline
from graphfield.runtime.points import ONE, ZERO

_T_PULL = np.float32(0.8)
_CORE = np.float32(0.05)


@inline
def pull(squared_distance: Any, spring: Any) -> Any:
    """Along an edge: a linear spring, and a Student-t force that fades with distance."""
    return spring + _T_PULL / (ONE + squared_distance)


@inline
def push(squared_distance: Any, hardness: Any) -> Any:
    """Between any two nodes. It is bounded, so a sampled close pair does no harm."""
    spread = ONE + squared_distance * hardness
    return ONE / (spread * spread)


@inline
def jostle(squared_share: Any) -> Any:
    """Between nodes that are within each other's room, by the share of the room between them."""
    return max(ZERO, ONE - squared_share) / (_CORE + squared_share)
