"""networkx's `spring_layout` and `kamada_kawai_layout`, with the same arguments and results.

>>> import networkx as nx
>>> from graphfield.networkx import spring_layout
>>> list(spring_layout(nx.path_graph("abc"), seed=1))
['a', 'b', 'c']
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import networkx as nx
import numpy as np

from graphfield.api import layout, remove_overlaps
from graphfield.arrays import Array
from graphfield.checks import check_choice, check_range
from graphfield.errors import GraphfieldError
from graphfield.graph import EdgeTable, Graph
from graphfield.io.assembly import assemble
from graphfield.io.node_values import positions_for
from graphfield.io.objects import networkx_edges
from graphfield.pipeline.methods import choose_solver
from graphfield.pipeline.run import lay_out
from graphfield.runtime.progress import drive
from graphfield.runtime.threads import use_threads
from graphfield.solvers.fr.raw import mean_strength
from graphfield.solvers.stress import solver as stress
from graphfield.structure.components import label_components

__all__ = ["fruchterman_reingold_layout", "kamada_kawai_layout", "spring_layout"]

_FORCE_METHOD_NODES = 500  # below this, networkx's "auto" means "force"
_EVEN_SPACING = 0.6
_ZERO_LENGTH = 1e-3  # of the shortest other


def spring_layout(
    G: Any,
    k: float | None = None,
    pos: Mapping[Any, Any] | None = None,
    fixed: Iterable[Any] | None = None,
    iterations: int = 50,
    threshold: float = 1e-4,
    weight: Any = "weight",
    scale: float | None = 1,
    center: Any = None,
    dim: int = 2,
    seed: Any = None,
    store_pos_as: str | None = None,
    *,
    method: str = "auto",
    gravity: float = 1.0,
) -> dict[Any, Array]:
    """{node: position} by Fruchterman-Reingold. Components are packed, so `gravity` is unused."""
    check_range("iterations", iterations, -(10**9), 10**9, whole=True)
    check_choice("method", method, ("auto", "force", "energy"))
    G, center = _graph_and_center(G, center, dim)
    random = nx.utils.create_random_state(seed)
    fixed = None if fixed is None else list(fixed)
    if fixed is not None and (pos is None or any(node not in pos for node in fixed)):
        raise GraphfieldError("nodes are fixed without positions given")
    if len(G) < 2 and not (fixed and set(fixed) & set(G)):
        return _result(G, np.tile(center, (len(G), 1)), store_pos_as)

    table, data = networkx_edges(G)
    weights = _attribute(data, weight)
    by_force = method == "force" or (method == "auto" and len(G) < _FORCE_METHOD_NODES)
    weights = np.maximum(weights, 0) if by_force else np.abs(weights)
    graph, start = _graph_of(table, weights, "weight"), _start(G, pos, dim)
    options: dict[str, Any] = {"rounds": max(iterations, 0)}
    keeps_size, usual_k = fixed is not None or scale is None, len(G) ** -0.5
    if keeps_size:
        domain = max((max(point) for point in pos.values()), default=0) if pos and fixed else 1
        # Our weights have mean 1; heavier ones would draw the graph smaller.
        balanced = ((abs(domain) or 1) * usual_k if k is None else k) / np.cbrt(
            mean_strength(graph)
        )
        options |= {"k": balanced, "tolerance": max(threshold, 0)}
    elif start is not None and (iterations <= 0 or not _is_connected(graph)):
        options["k"] = usual_k * (float(np.nanmax(start) - np.nanmin(start)) or 1)
    drawing = layout(
        graph,
        "fr",
        dim=dim,
        seed=int(random.random() * 2**53),
        init=start,
        fixed=[node for node in fixed or () if node in G] or None,
        progress=False,
        **options,
    )
    if keeps_size:
        return _result(G, drawing.positions, store_pos_as)
    if k is not None and k > usual_k and iterations > 0:
        # At a balance k only sets the size, but people raise it to part crowded nodes.
        even = _EVEN_SPACING * np.ptp(drawing.positions, axis=0).max() / len(G) ** (1 / dim)
        drawing = remove_overlaps(drawing, even * (1 - usual_k / k), progress=False)
    return _result(G, _rescaled(drawing.positions, scale) + center, store_pos_as)


fruchterman_reingold_layout = spring_layout


def kamada_kawai_layout(
    G: Any,
    dist: Mapping[Any, Mapping[Any, float]] | None = None,
    pos: Mapping[Any, Any] | None = None,
    weight: Any = "weight",
    scale: float = 1,
    center: Any = None,
    dim: int = 2,
    store_pos_as: str | None = None,
) -> dict[Any, Array]:
    """{node: position} by stress. A pair that `dist` leaves out is as far as the way round."""
    G, center = _graph_and_center(G, center, dim)
    if not len(G):
        return {}
    table, lengths = _edge_lengths(G, weight) if dist is None else _given_lengths(G, dist)
    table, lengths = _among(table, lengths != np.inf), lengths[lengths != np.inf]
    if not (lengths >= 0).all():
        raise GraphfieldError("a length is negative or NaN; to ignore weights, pass weight=None")
    lengths[lengths == 0] = _ZERO_LENGTH * lengths[lengths > 0].min(initial=1)
    solver = choose_solver("stress", {})
    if dist is not None:
        solve = partial(stress.solve, edges_are_exact=True)
        solver = solver._replace(method=solver.method._replace(solve=solve))
    with use_threads():
        graph, start = _graph_of(table, lengths, "length"), _start(G, pos, dim)
        # Components would be left where `pos` has them, which is often on top of each other.
        usable = start is not None and _is_connected(graph)
        given = positions_for(graph, start, "pos", dim) if usable else None
        positions = drive(lay_out(graph, solver, dim, 0, given, np.zeros(len(G), bool), {}), False)
    return _result(G, _rescaled(positions, scale) + center, store_pos_as)


def _graph_and_center(G: Any, center: Any, dim: int) -> tuple[Any, Array]:
    if dim not in (2, 3):
        raise GraphfieldError(f"graphfield can only handle 2 or 3 dimensions, not {dim!r}")
    center = np.zeros(dim) if center is None else np.asarray(center)
    if len(center) != dim:
        raise GraphfieldError("length of center coordinates must match dimension of layout")
    return G if isinstance(G, nx.Graph) else nx.empty_graph(list(G)), center


def _start(G: Any, pos: Mapping[Any, Any] | None, dim: int) -> Any:
    """Rows in node order, since networkx matches ids by equality alone."""
    if pos is None or not any(node in pos for node in G):
        return None
    return _numbers([pos[node] if node in pos else [np.nan] * dim for node in G], "pos")


def _edge_lengths(G: Any, weight: Any) -> tuple[EdgeTable, Array]:
    table, data = networkx_edges(G)
    if callable(weight):  # as in networkx's shortest paths, None hides an edge
        given = (weight(u, v, G[u][v]) for u, v in G.edges())
        return table, _numbers([np.inf if length is None else length for length in given], weight)
    return table, _attribute(data, weight)


def _given_lengths(G: Any, dist: Mapping[Any, Mapping[Any, float]]) -> tuple[EdgeTable, Array]:
    places = dict(zip(G, range(len(G)), strict=True))
    rows = [
        (places[u], places[v], length)
        for u in G
        if u in dist
        for v, length in dist[u].items()
        if v in places
    ]
    sources, targets, lengths = _numbers(rows, "dist").reshape(-1, 3).T
    return EdgeTable(list(G), sources.astype(np.int32), targets.astype(np.int32)), lengths.copy()


def _attribute(data: list[dict[Any, Any]], name: Any) -> Array:
    values = [None if name is None else edge.get(name) for edge in data]
    return _numbers([1 if value is None else value for value in values], name)


def _is_connected(graph: Graph) -> bool:
    return len(label_components(graph.indptr, graph.indices)[1]) == 1


def _among(table: EdgeTable, kept: Array) -> EdgeTable:
    return EdgeTable(table.ids, table.sources[kept], table.targets[kept])


def _numbers(values: list[Any], name: Any) -> Array:
    try:
        return np.array(values, float)
    except (TypeError, ValueError) as error:
        raise GraphfieldError(f"the values of {name!r} must be numbers ({error})") from None


def _graph_of(table: EdgeTable, values: Array, role: str) -> Graph:
    weight, length = (role, None) if role == "weight" else (None, role)
    return assemble(replace(table, attributes={role: values}), weight, length, {}, keep=False)


def _rescaled(positions: Array, scale: Any) -> Array:
    centred = positions - positions.mean(axis=0)
    return np.asarray(centred / (np.abs(centred).max() or 1) * scale)


def _result(G: Any, positions: Array, store_pos_as: str | None) -> dict[Any, Array]:
    by_node = dict(zip(G, positions, strict=True))
    if store_pos_as is not None:
        nx.set_node_attributes(G, by_node, store_pos_as)
    return by_node
