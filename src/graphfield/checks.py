"""Checks of what users ask for: the values of options, and features that need an extra."""

import contextlib
import dataclasses
from collections.abc import Collection, Iterator, Mapping
from numbers import Integral, Real
from typing import Any

from graphfield.errors import GraphfieldError


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if not isinstance(value, str | Integral) or value not in choices:
        raise GraphfieldError(f"{name} must be {' or '.join(map(repr, choices))}, not {value!r}")


def check_range(name: str, value: Any, low: float, high: float, *, whole: bool = False) -> None:
    is_number = isinstance(value, Integral if whole else Real) and not isinstance(value, bool)
    if not (is_number and low <= value <= high):
        kind = "a whole number" if whole else "a number"
        raise GraphfieldError(f"{name} must be {kind} from {low:,} to {high:,}, not {value!r}")


@contextlib.contextmanager
def needing_extra(extra: str, feature: str) -> Iterator[None]:
    """Wrap the imports of an optional feature."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise GraphfieldError(
            f"{feature} needs {error.name}; install it with: pip install 'graphfield[{extra}]'"
        ) from None


def make_options(owner: str, kind: type[Any], given: Mapping[str, Any]) -> Any:
    """Fill a dataclass of options, which checks their values itself."""
    known = [field.name for field in dataclasses.fields(kind)]
    for name in given.keys() - known:
        raise GraphfieldError(
            f"{owner} has no option {name!r}; it has {', '.join(known) or 'none'}"
        )
    return kind(**given)
