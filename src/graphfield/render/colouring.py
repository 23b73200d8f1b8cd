"""Colours for the values of a variable, and the legend that explains them."""

import re
from collections import Counter
from typing import Any, NamedTuple

import numpy as np
from PIL import ImageColor

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.io.attributes import number_or_nan
from graphfield.render.style import Theme
from graphfield.render.variables import Variable, communities, is_nothing, variable

_COMMUNITY_COLOURS = 12  # the most distinct of a palette; communities beyond these reuse them
_FEW_CLASSES = 12
_CLASS_TITLE = re.compile(
    "class|group|communit|cluster|type|categor|partition|label|component", re.I
)
_RAMP_STEPS = 64
_SKEW = 20  # the largest value over the median, beyond which a ramp is logarithmic


class Colouring(NamedTuple):
    title: str
    codes: Array  # each node's row of the palette
    palette: Array  # RGB bytes
    entries: list[tuple[str, int]]  # of the legend: a text and its code
    is_ramp: bool = False

    def colours(self) -> Array:
        return self.palette.take(self.codes, axis=0)


def rgb(hexes: str) -> Array:
    return np.frombuffer(bytes.fromhex(hexes), np.uint8).reshape(-1, 3).copy()


def chosen_colouring(graph: Graph, asked: Any, theme: Theme) -> Colouring:
    if is_nothing(asked):
        return Colouring("none", np.zeros(graph.n_nodes, np.uint8), rgb(theme.palette), [])
    shown = communities(graph) if asked is None else variable(graph, asked, "color_by")
    return colouring_of(shown, theme)


def colouring_of(shown: Variable, theme: Theme) -> Colouring:
    if shown.is_detected:
        return _by_community(shown, theme)
    numbers = shown.numbers()
    if numbers is None or _are_classes(shown, np.unique(numbers[~np.isnan(numbers)])):
        return _by_class(shown, theme)
    return _by_ramp(shown.title, numbers, theme)


def _are_classes(shown: Variable, distinct: Array) -> bool:
    if len(distinct) < 2:
        return True
    is_whole = (distinct == np.rint(distinct)).all() and not isinstance(shown.values, np.ndarray)
    return bool(is_whole and (len(distinct) <= _FEW_CLASSES or _CLASS_TITLE.search(shown.title)))


def _by_community(shown: Variable, theme: Theme) -> Colouring:
    labels = np.asarray(shown.values)
    sizes, palette = np.bincount(labels), rgb(f"{theme.palette} {theme.background}")
    entries = [(f"{at + 1}  ({n:,} nodes)", at) for at, n in enumerate(sizes[:_COMMUNITY_COLOURS])]
    if len(sizes) > len(entries):
        entries.append((f"{len(sizes) - len(entries):,} more reuse these", len(palette) - 1))
    codes = (labels % _COMMUNITY_COLOURS).astype(np.uint8)
    return Colouring(shown.title, codes, palette, entries)


def _by_class(shown: Variable, theme: Theme) -> Colouring:
    """The commonest classes get a colour each. Values like red or #1f77b4 stand as they are."""
    texts = [None if value is None else str(value) for value in shown.values]
    counts = Counter(text for text in texts if text is not None)
    own = _as_colours(list(counts)) if 0 < len(counts) < 2**16 else None
    palette, are_colours = rgb(theme.palette) if own is None else own, own is not None
    classes = (
        list(counts) if are_colours else [text for text, _ in counts.most_common(len(palette))]
    )
    places: dict[str | None, int] = {text: at for at, text in enumerate(classes)}
    codes = np.fromiter((places.get(text, len(palette)) for text in texts), np.uint16, len(texts))
    listed = sorted(classes, key=_natural)
    entries = [(text, places[text]) for text in listed]
    if len(counts) > len(classes):
        entries.append((f"{len(counts) - len(classes):,} others", len(palette)))
    elif None in texts:
        entries.append(("no value", len(palette)))
    palette = np.vstack([palette, rgb(theme.muted)])
    return Colouring(shown.title, codes, palette, [] if are_colours else entries)


def _by_ramp(title: str, numbers: Array, theme: Theme) -> Colouring:
    low, high = np.nanmin(numbers), np.nanmax(numbers)
    ticks, is_whole = np.linspace(low, high, 5), not np.nansum(numbers % 1)
    knee = np.median(numbers[numbers > 0]) if low >= 0 else np.inf
    if high > _SKEW * knee:
        low, high, numbers = (np.log1p(values / knee) for values in (low, high, numbers))
        ticks = np.expm1(np.linspace(low, high, 5)) * knee
    if is_whole and ticks[-1] - ticks[0] >= 4:
        ticks = np.rint(ticks)
    last = _RAMP_STEPS - 1
    steps = np.rint((numbers - low) / (high - low) * last)
    stops, along = rgb(theme.ramp), np.linspace(0, 1, _RAMP_STEPS)
    ramp = [np.interp(along, np.linspace(0, 1, len(stops)), channel) for channel in stops.T]
    palette = np.vstack([np.column_stack(ramp).astype(np.uint8), rgb(theme.muted)])
    entries = [(text, round(at * last / 4)) for at, text in enumerate(short_numbers(ticks))]
    codes = np.nan_to_num(steps, nan=_RAMP_STEPS).astype(np.uint8)
    return Colouring(title, codes, palette, entries, is_ramp=True)


def short_numbers(values: Array) -> list[str]:
    """With as few digits as tell them apart."""
    for digits in range(3, 18):
        texts = [f"{v:.0f}" if 10**digits <= abs(v) < 1e7 else f"{v:.{digits}g}" for v in values]
        if len(set(texts)) == len(set(values.tolist())):
            break
    return texts


def _natural(text: str) -> tuple[float, list[str]]:
    """So that 10 follows 9, and c10 follows c9."""
    number = number_or_nan(text)
    return (
        (number, [])
        if number == number
        else (np.inf, [p.zfill(20) if p.isdigit() else p for p in re.split(r"(\d+)", text)])
    )


def _as_colours(texts: list[str]) -> Array | None:
    try:
        return np.array([ImageColor.getrgb(text)[:3] for text in texts], np.uint8)
    except ValueError:
        return None
