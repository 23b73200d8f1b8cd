"""Adam and Muon.

PyTorch's optimiser classes import its compiler, which takes longer than a small fit. Its Muon also
works in bfloat16, which many processors only emulate.
"""

import torch
from torch import Tensor
from torch.optim.adam import adam

_MOMENTUM = 0.9
_QUINTIC = 3.4445, -4.775, 2.0315  # Muon's coefficients (Jordan et al., 2024)
_ITERATIONS = 4


class Adam:
    def __init__(self, weights: list[Tensor]) -> None:
        self.weights = weights
        self.means, self.squares = ([torch.zeros_like(w) for w in weights] for _ in range(2))
        self.counts = [w.new_zeros(()) for w in weights]

    def step(self, gradients: list[Tensor], rate: float) -> None:
        with torch.no_grad():
            adam(
                self.weights,
                gradients,
                self.means,
                self.squares,
                [],
                self.counts,
                fused=True,
                amsgrad=False,
                beta1=_MOMENTUM,
                beta2=0.99,
                lr=rate,
                weight_decay=0,
                eps=1e-12,
                maximize=False,
            )


class Muon:
    """Momentum with its singular values evened out, so that faint patterns are learned as fast."""

    def __init__(self, weights: list[Tensor]) -> None:
        self.weights, self.means = weights, [torch.zeros_like(w) for w in weights]

    def step(self, gradients: list[Tensor], rate: float) -> None:
        with torch.no_grad():
            for weight, mean, gradient in zip(self.weights, self.means, gradients, strict=True):
                mean.lerp_(gradient, 1 - _MOMENTUM)
                weight.sub_(_evened(gradient.lerp(mean, _MOMENTUM)), alpha=rate)


def _evened(matrix: Tensor) -> Tensor:
    first, third, fifth = _QUINTIC
    matrix = matrix / (torch.linalg.norm(matrix) + 1e-20)
    for _ in range(_ITERATIONS):
        gram = matrix @ matrix.T
        matrix = matrix.addmm(gram.addmm(gram, gram, beta=third, alpha=fifth), matrix, beta=first)
    return matrix
