"""What the viewer is given. Arrays and long texts are deflated, and spelled in base 64."""

import base64
import json
import zlib
from dataclasses import dataclass
from itertools import islice, pairwise
from typing import Any, Protocol

import numpy as np

from graphfield.arrays import Array
from graphfield.graph import Graph, id_list
from graphfield.io.attributes import rows_of
from graphfield.io.formats.json_text import dumps
from graphfield.io.node_values import nodes_among
from graphfield.render.colouring import Colouring, chosen_colouring, colouring_of
from graphfield.render.projection import flattened
from graphfield.render.sizing import chosen_sizing, typical_radius
from graphfield.render.style import THEMES, Look
from graphfield.render.variables import Names, communities, degrees, variable
from graphfield.runtime.threads import bundles_by_work

_MOST_EDGES = 2_500_000
_MOST_COLOURINGS = 24
_FRAMES_BY_NODES = (100_000, 500_000), (11, 3)


class Family(Protocol):
    """Drawings of one graph, for λ from 0 to 1."""

    @property
    def blend(self) -> float: ...

    def at(self, blend: float) -> Array: ...


@dataclass(frozen=True)
class ViewerOptions(Look):
    title: str = "graphfield"
    family: Family | None = None
    new_nodes: Any = None  # ids, which are highlighted unless others are asked for


def page_data(graph: Graph, positions: Array, options: ViewerOptions) -> dict[str, Any]:
    theme, n = THEMES[options.theme], graph.n_nodes
    sizing, names = chosen_sizing(graph, options.size_by), Names(graph, options.label_by)
    blends, frames = _frames(positions, options.family)
    marked = (options.new_nodes or ()) if options.highlight is None else options.highlight
    rows = (dumps(_exact(row)) for row in rows_of(graph.node_attributes, n))
    return {
        "title": str(options.title),
        "nodes": n,
        "edges": graph.n_edges,
        "theme": {"background": f"#{theme.background}", "text": f"#{theme.text}"},
        "radius": typical_radius(n),
        "blends": blends,
        "blend": options.family and options.family.blend,
        "hasNames": n > 0 and not names.are_numbers,
        "frames": [_packed(frame.astype("<f4")) for frame in frames],
        "sizes": _packed(np.rint(sizing.factors * 64).astype(np.uint8)),
        "degrees": _packed(np.diff(graph.indptr).astype("<u4")),
        "marked": _packed(np.flatnonzero(nodes_among(graph, marked, "highlight")).astype("<u4")),
        "markedAreNew": options.highlight is None,
        **_edges(graph),
        "ids": _packed(json.dumps(list(map(str, id_list(graph.ids))), separators=(",", ":"))),
        "labels": names.values is not None and _packed(json.dumps(names.of(np.arange(n)))),
        "rows": bool(graph.node_attributes) and _packed("\n".join(rows)),
        "colourings": list(map(_described, _colourings(graph, options))),
    }


def _exact(row: dict[str, Any]) -> dict[str, Any]:
    """JavaScript would round long integers."""
    return {name: str(value) if type(value) is int else value for name, value in row.items()}


def _packed(content: Array | str) -> str:
    """All first bytes of an array's items go first, and so on, which deflates better."""
    if isinstance(content, str):
        data = content.encode()
    else:
        data = content.reshape(-1, 1).view(np.uint8).T.tobytes()
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _frames(positions: Array, family: Family | None) -> tuple[list[float], list[Array]]:
    """Each is centred, and spans at most 1."""
    blends, drawings = [0.0], [positions]
    if family is not None:
        count = round(np.interp(len(positions), *_FRAMES_BY_NODES))
        blends = sorted({*np.linspace(0, 1, count).round(3).tolist(), family.blend})
        drawings = [positions if at == family.blend else family.at(at) for at in blends]
    frames = list(map(flattened, drawings))
    if not len(positions):
        return blends, frames
    low = np.min([frame.min(axis=0) for frame in frames], axis=0)
    high = np.max([frame.max(axis=0) for frame in frames], axis=0)
    return blends, [(frame - (low + high) / 2) / ((high - low).max() or 1) for frame in frames]


def _edges(graph: Graph) -> dict[str, str]:
    """How many edges each node has to later nodes, and those nodes; of a sample, if need be."""
    chance, random = _MOST_EDGES / max(graph.n_edges, 1), np.random.default_rng(0)
    counts, targets = np.zeros(graph.n_nodes, "<u4"), [np.empty(0, np.int32)]
    for begin, end in pairwise(bundles_by_work(graph.indptr)):
        lower, upper = graph.edge_ends(begin, end)
        kept = random.random(len(lower)) < chance
        counts[begin:end] = np.bincount(lower[kept] - begin, minlength=end - begin)
        targets.append(upper[kept])
    return {"counts": _packed(counts), "targets": _packed(np.concatenate(targets).astype("<u4"))}


def _colourings(graph: Graph, options: ViewerOptions) -> list[Colouring]:
    """The chosen one comes first."""
    theme = THEMES[options.theme]
    chosen = chosen_colouring(graph, options.color_by, theme)
    names = (name for name in graph.node_attributes if isinstance(name, str))
    others = [variable(graph, name, "color_by") for name in islice(names, _MOST_COLOURINGS)]
    others += [degrees(graph)] + ([] if options.color_by is None else [communities(graph)])
    return [chosen] + [colouring_of(one, theme) for one in others if one.title != chosen.title]


def _described(colouring: Colouring) -> dict[str, Any]:
    codes, palette = _packed(colouring.codes.astype("<u2")), colouring.palette.tolist()
    return colouring._asdict() | {"codes": codes, "palette": palette}
