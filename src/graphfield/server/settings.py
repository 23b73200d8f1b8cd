"""Whom the server answers, and how much it does for them."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from graphfield.checks import check_range
from graphfield.errors import GraphfieldError

LOOPBACK = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True)
class Limits:
    max_body_mb: float = 32
    max_nodes: int = 1_000_000
    max_edges: int = 5_000_000
    max_seconds: float = 60
    jobs: int = 2  # at work
    queue: int = 30  # waiting for those

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            check_range(name, value, 0 if name == "queue" else 0.001, 2**31 - 1)

    @property
    def max_bytes(self) -> int:
        return int(self.max_body_mb * 1e6)


@dataclass(frozen=True)
class Access:
    hosts: tuple[str, ...] = ()  # beside loopback
    origins: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "origins", tuple(map(_origin, self.origins)))

    def allows_host(self, header: str) -> bool:
        """A page elsewhere can point its own name at this machine, but then sends that name."""
        return _host_name(header) in {*LOOPBACK, *(_host_name(h) or h for h in self.hosts)}


def _host_name(address: str) -> str | None:
    try:
        return None if set(address) & set("@/?#") else urlsplit(f"//{address}").hostname
    except ValueError:
        return None


def _origin(text: str) -> str:
    """As a browser would send it."""
    scheme, _, address = text.lower().removesuffix("/").partition("://")
    if scheme not in ("http", "https") or "*" in address or not _host_name(address):
        raise GraphfieldError(f"an origin looks like http://localhost:3000, not {text!r}")
    return f"{scheme}://{address.removesuffix(':80' if scheme == 'http' else ':443')}"
