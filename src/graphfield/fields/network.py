"""The network: features in, a position out, in units of the component's radius."""

import math

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import gelu, linear

from graphfield.arrays import Array
from graphfield.fields.columns import DEGREE, POTENTIALS, SIZE

Weights = dict[str, Tensor]

HIDDEN = 128
_BLEND_HIDDEN, _BLEND_WAVES = 32, (1, 2, 4, 8)
_QUIET_START = 0.1
_LEAST_SPREAD, _LEAST_POTENTIAL_SPREAD = 0.02, 0.5  # so that rare values do not become huge
_MARGIN = 0.25  # in spreads
ROWS_AT_ONCE = 8192
CONSTANTS = (
    "low",
    "high",
    "mean",
    "whitening",
    "least_size",
)  # set from the features, and not trained


def new_layer(
    name: str, inputs: int, outputs: int, random: np.random.Generator, gain: float = 1.0
) -> Weights:
    bound = gain / math.sqrt(inputs)
    shapes = {f"{name}.weight": (outputs, inputs), f"{name}.bias": (outputs,)}
    return {key: _tensor(random.uniform(-bound, bound, shape)) for key, shape in shapes.items()}


def apply_layer(weights: Weights, name: str, values: Tensor) -> Tensor:
    return linear(values, weights[f"{name}.weight"], weights[f"{name}.bias"])


def new_network(
    examples: Array,
    dim: int,
    damping: float,
    detail: float,
    blends: bool,
    random: np.random.Generator,
) -> Weights:
    """The less `damping`, the more the faint patterns in the features are brought out.

    `detail` scales the features that can change abruptly from a node to the next.
    """
    weights = {
        **_standardiser(examples, damping, detail),
        **new_layer("first", examples.shape[1], HIDDEN, random),
        **new_layer("second", HIDDEN, HIDDEN, random),
        **new_layer("last", HIDDEN, dim, random, _QUIET_START),
        "zoom": _tensor(np.zeros(1)),
        "least_size": _tensor(np.zeros(1)),  # of a component whose start is corrected
    }
    if blends:
        weights |= new_layer("blend_in", 2 * len(_BLEND_WAVES), _BLEND_HIDDEN, random)
        weights |= new_layer("blend_out", _BLEND_HIDDEN, 4 * HIDDEN + 2, random, gain=0)
    return weights


def is_blended(weights: Weights) -> bool:
    return "blend_in.weight" in weights


def _standardiser(examples: Array, damping: float, detail: float) -> Weights:
    floors = np.full(examples.shape[1], _LEAST_SPREAD)
    floors[POTENTIALS] = _LEAST_POTENTIAL_SPREAD
    examples = examples if len(examples) else np.zeros((1, len(floors)))
    mean, spread = examples.mean(axis=0, dtype=float), examples.std(axis=0, dtype=float)
    scales = _tensor(np.where(spread > 1e-6, 1 / np.maximum(spread, floors), 0))
    scales[DEGREE] *= detail
    scales[POTENTIALS.start :] *= detail
    standard = _tensor(examples - mean) * scales
    variances, patterns = torch.linalg.eigh((standard.T @ standard).double() / len(standard))
    gains = (variances.clamp_min(0) + damping).rsqrt()
    gains /= (variances * gains**2).mean().clamp_min(0.01).sqrt()
    whitening = (patterns * gains @ patterns.T).float() * scales
    # On a large graph, the few nodes with values that training never met would be flung far away.
    low, high = examples.min(axis=0) - _MARGIN * spread, examples.max(axis=0) + _MARGIN * spread
    return {
        "low": _tensor(low),
        "high": _tensor(high),
        "mean": _tensor(mean),
        "whitening": whitening,
    }


def forward(weights: Weights, features: Tensor, blend: Tensor | None = None) -> Tensor:
    """[node, dim], or with `blend`, [λ, node, dim].

    The start goes straight to the output, so the layers learn only a correction.
    """
    first = weights["first.weight"] @ weights["whitening"]
    inputs = features.clamp(weights["low"], weights["high"]).sub_(weights["mean"])
    hidden = linear(inputs, first, weights["first.bias"])
    direct, zoom = features[:, : len(weights["last.bias"])], weights["zoom"]
    if blend is None:
        hidden = gelu(apply_layer(weights, "second", gelu(hidden)))
    else:
        angles = blend[:, None, None] * blend.new_tensor(_BLEND_WAVES) * math.pi
        waves = torch.cat([angles.sin(), angles.cos()], dim=2)
        tuning = apply_layer(weights, "blend_out", gelu(apply_layer(weights, "blend_in", waves)))
        scale1, shift1, scale2, shift2, whole = tuning.split(HIDDEN, dim=2)
        hidden = apply_layer(weights, "second", gelu(torch.addcmul(shift1, hidden, 1 + scale1)))
        hidden = gelu(torch.addcmul(shift2, hidden, 1 + scale2))
        direct, zoom = direct * (1 + whole[..., :1]), zoom + whole[..., 1:]
    is_corrected = features[:, SIZE, None] > weights["least_size"]
    return (direct + is_corrected * apply_layer(weights, "last", hidden)) * zoom.exp()


def evaluate(weights: Weights, table: Array, blend: float | None) -> Array:
    """The forward pass over any number of rows, in float64."""
    like = weights["mean"]
    tuned = None if blend is None else like.new_tensor([blend])
    positions = np.empty((len(table), len(weights["last.bias"])))
    with torch.no_grad():
        for first in range(0, len(table), ROWS_AT_ONCE):
            rows = torch.from_numpy(table[first : first + ROWS_AT_ONCE]).to(like.device)
            positions[first : first + len(rows)] = forward(weights, rows, tuned).cpu().numpy()
    return positions


def _tensor(values: Array) -> Tensor:
    return torch.from_numpy(values.astype(np.float32))
