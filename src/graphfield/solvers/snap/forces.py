"""The force laws, the samples and the size of a step, for one node on any machine.

A law is a coefficient that multiplies the offset between two nodes.
"""

from typing import Any

import numpy as np

from graphfield.runtime.hashing import GOLDEN_STEP, mix, scaled_down
from graphfield.runtime.jit import inline
from graphfield.runtime.points import ONE, ZERO

_T_PULL = np.float32(0.8)
_STRETCH = 4096
_CORE = np.float32(0.05)
_LEAST_STIFFNESS = np.float32(0.1)  # per unit of degree
_LEASH = np.float32(1.25)
_TINY = np.float32(1e-30)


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


@inline
def negative(key: Any, tile_first: Any, turn: Any, met: Any, size: Any) -> Any:
    """A tile's walk round its component: every node in turn, or an even random spread."""
    stride = ((1 << 32) + size - 1) // size if met == size else GOLDEN_STEP
    # In one epoch, all tiles join one walk within a short stretch, whose nodes stay in the cache.
    joined = np.uint64(scaled_down(mix(key, tile_first), _STRETCH) * stride)
    phase = np.uint64(0) if met == size else mix(key, size) + joined
    return scaled_down(phase + np.uint64(turn * stride), size)


@inline
def push_gain(repulsion: Any, met: Any, squared_push: Any, stiffness: Any, stretch: Any) -> Any:
    """The factor on the sum of a node's pushes, given its sums of pull, and of pull times d².

    At a balance the push is no greater than the edges' tension. Far more than that is sampling
    noise, which would tangle short edges, so the leash cuts it off.
    """
    allowed = _LEASH * np.sqrt(stiffness * stretch / (squared_push + _TINY))
    return min(repulsion / np.float32(2 * met), allowed)


@inline
def firmness(stiffness: Any, degree: Any) -> Any:
    """What the force on a node is divided by."""
    return stiffness + _LEAST_STIFFNESS * degree + _TINY
