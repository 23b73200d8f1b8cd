"""Which columns of a table of edges are the endpoints, the weight and the length."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from numbers import Integral
from typing import Any, NamedTuple

from graphfield.errors import GraphfieldError
from graphfield.io.delimited.header import named_ends, plain

DEFAULT_WEIGHT = "weight"
IGNORE_WEIGHTS = "; to ignore weights, pass weight=None or --no-weights"
_WEIGHT_NAMES = ("weight", "weights", "edgeweight", "value", "strength", "combinedscore")


class Preferred(str):
    """The name of a weight that, like the default, need not be there."""


def usual_weight(name: Hashable) -> Hashable:
    """A column that would be found by itself may have another of the usual names next time."""
    return name if name is None or _default_weight([name]) is None else Preferred(name)


def is_optional(weight: Hashable) -> bool:
    return weight == DEFAULT_WEIGHT or isinstance(weight, Preferred)


@dataclass(frozen=True)
class Choices:
    """What the user said about reading the edges. Columns go by name, or by number from 1."""

    weight: Hashable = DEFAULT_WEIGHT
    length: Hashable = None
    source: Hashable = None
    target: Hashable = None
    header: bool | None = None
    comments: bool | None = None
    format: str | None = None
    sheet: str | None = None
    nodes: Any = None  # the path of a table with a row for each node

    def __post_init__(self) -> None:
        for role in ("weight", "length", "source", "target"):
            if not isinstance(name := getattr(self, role), str | Integral | None) or isinstance(
                name, bool
            ):
                raise GraphfieldError(f"{role} must be the name of an attribute, not {name!r:.60}")
        if (self.source is None) != (self.target is None):
            raise GraphfieldError("give both source and target, or neither")


class Unread(NamedTuple):
    """A path with what the user said about it, for whoever is to read it."""

    path: str
    choices: Choices


@dataclass(frozen=True)
class Columns:
    source: int
    target: int
    weight: int | None
    length: int | None


def choose_columns(names: Sequence[Any], choices: Choices) -> Columns:
    weight, length = choose_values(names, choices)
    texts = [str(name) for name in names]
    if choices.source is not None:
        ends = find_column(names, choices.source), find_column(names, choices.target)
        if ends[0] == ends[1]:
            raise GraphfieldError("source and target must be different columns")
    else:
        taken = {_default_weight(names), weight, length}
        ends = named_ends(texts) or _first_two(texts, taken)
    return Columns(*ends, None if weight in ends else weight, length)


def choose_values(names: Sequence[Any], choices: Choices) -> tuple[int | None, int | None]:
    """The weight and the length. The default weight is used only where present, and not twice."""
    length = None if choices.length is None else find_column(names, choices.length)
    if is_optional(choices.weight) and choices.weight not in names:
        weight = _default_weight(names)
    else:
        weight = None if choices.weight is None else find_column(names, choices.weight)
    return None if weight == length else weight, length


def chosen_names(names: Sequence[Any], choices: Choices) -> tuple[Any, Any]:
    weight, length = (None if at is None else names[at] for at in choose_values(names, choices))
    return weight, length


def find_column(names: Sequence[Any], wanted: Hashable) -> int:
    for spell in (str, lambda name: plain(str(name))):
        spelled = list(map(spell, names))
        if spell(wanted) in spelled:
            return spelled.index(spell(wanted))
    if str(wanted).isdecimal() and 1 <= int(str(wanted)) <= len(names):
        return int(str(wanted)) - 1
    raise missing_column(wanted, names)


def missing_column(wanted: Hashable, names: Sequence[Any]) -> GraphfieldError:
    found = ", ".join(repr(name) for name in names[:20]) or "none"
    return GraphfieldError(f"the edges have no column or attribute {wanted!r}; they have {found}")


def unnamed_columns(width: int, third_is_weight: bool) -> list[str]:
    names = [f"column {number}" for number in range(1, width + 1)]
    return [*names[:2], DEFAULT_WEIGHT, *names[3:]] if third_is_weight else names


def distinct_names(names: Sequence[str]) -> list[str]:
    """A column without a name, or with that of an earlier one, gets its number."""
    firsts = {name: at for at, name in reversed(list(enumerate(names)))}
    return [
        name if name and firsts[name] == at else f"{name or 'column'} {at + 1}"
        for at, name in enumerate(names)
    ]


def _default_weight(names: Sequence[Any]) -> int | None:
    spelled = [plain(str(name)) for name in names]
    return next((spelled.index(name) for name in _WEIGHT_NAMES if name in spelled), None)


def _first_two(names: list[str], taken: set[int | None]) -> tuple[int, int]:
    free = [at for at in range(len(names)) if at not in taken]
    if len(free) > 2 and plain(names[free[0]]) in ("", "id", "index", "edgeid", "unnamed0"):
        del free[0]  # a spreadsheet's or a data frame's row numbers
    if len(free) < 2:
        raise GraphfieldError(f"edges need two columns of node ids, but the columns are {names}")
    return free[0], free[1]
