"""The options of fr."""

from dataclasses import dataclass

from graphfield.checks import check_range

_EXACT_NODES = 600  # beyond this the tree is faster
_THETAS = {2: 1.1, 3: 0.85}  # by dimension; these keep the error well under 2%


def check_k(k: float) -> None:
    check_range("k", k, 1e-12, 1e30)


def check_theta(theta: float) -> None:
    check_range("theta", theta, 0, 1.5)


@dataclass(frozen=True)
class FrOptions:
    """None leaves a value to the solver. `temperature` and `tolerance` are in the unit of k."""

    k: float | None = None
    rounds: int | None = None
    temperature: float | None = None
    theta: float | None = None
    tolerance: float = 0.0

    def __post_init__(self) -> None:
        if self.k is not None:
            check_k(self.k)
        if self.rounds is not None:
            check_range("rounds", self.rounds, 0, 1_000_000_000, whole=True)
        if self.temperature is not None:
            check_range("temperature", self.temperature, 0, 1e30)
        if self.theta is not None:
            check_theta(self.theta)
        check_range("tolerance", self.tolerance, 0, 1e30)

    def theta_for(self, nodes: int, dim: int) -> float:
        if self.theta is not None:
            return float(self.theta)
        return 0.0 if nodes <= _EXACT_NODES else _THETAS[dim]
