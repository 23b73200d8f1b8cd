"""A fitted map, which new nodes can join."""

import contextlib
import copy
import threading
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.checks import check_range
from graphfield.drawing import Drawing
from graphfield.errors import GraphfieldError
from graphfield.fields.session import torch_session
from graphfield.graph import Graph, id_at, ids_at
from graphfield.io.source import PathLike
from graphfield.io.spelling import NO_MATCH
from graphfield.models.edges import EdgeList, edge_list, graph_of
from graphfield.models.family import Family
from graphfield.models.fitting import draw_unseen
from graphfield.models.growth import grow
from graphfield.models.inputs import AS_FITTED, fitted_attributes, read_like_fitted
from graphfield.models.roll import Nodes
from graphfield.models.state import State
from graphfield.models.store import write_model
from graphfield.runtime.threads import use_threads


class Model:
    """Made by `fit` or `load_model`. Calls from several threads take turns.

    In `place`, `add` and `draw`, `weight` and `length` default to the fitted graph's attributes.
    """

    def __init__(self, state: State) -> None:
        self._state, self._lock = state, threading.RLock()
        self._layout: Drawing | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return Model, (self._state,)

    def __copy__(self) -> "Model":
        return copy.deepcopy(self)

    @contextlib.contextmanager
    def _working(self) -> Iterator[State]:
        with self._lock, use_threads(), torch_session():
            yield self._state

    @property
    def method(self) -> str:
        return self._state.recipe.method

    @property
    def attributes(self) -> dict[str, Hashable]:
        """The `weight` and `length` that the fitted graph was read with."""
        return fitted_attributes(self._state.recipe)

    @property
    def layout(self) -> Drawing:
        """The drawing of the fitted graph, and of all that `add` has been given since."""
        with self._working() as state:
            if self._layout is None:
                self._layout = self._whole(state, None)
            return self._layout

    def at(self, blend: float) -> Drawing:
        """A fling-blend model's drawing at λ, from stress at 0 to neighbour embedding at 1."""
        with self._working() as state:
            return self._whole(state, self._checked(blend))

    def _whole(self, state: State, blend: float | None) -> Drawing:
        rows = np.arange(state.roll.count)
        if state.recipe.blend is None:
            return Drawing(state.roll.graph(), state.roll.column("positions", rows))
        return self._blended(state.roll.graph(), state.roll.all_nodes(), blend, None)

    def _blended(
        self, graph: Graph, nodes: Nodes, blend: float | None, new: Array | None
    ) -> Drawing:
        own = self._checked(self._state.recipe.blend or 0)
        family = Family(
            self._state.field, nodes, own, own if blend is None else self._checked(blend)
        )
        return Drawing(graph, family.at(family.blend), new=new, family=family)

    def place(
        self,
        graph: Any,
        *,
        weight: Hashable = AS_FITTED,
        length: Hashable = AS_FITTED,
        blend: float | None = None,
    ) -> Drawing:
        """Draw a later version of the graph. Known nodes stay put, and the model is not changed."""
        with self._working() as state:
            loaded = read_like_fitted(graph, state.recipe, weight, length)
            rows = state.roll.find(loaded.ids)
            is_new = rows == NO_MATCH
            if loaded.n_nodes and state.roll.count and is_new.all():
                raise GraphfieldError(
                    f"the model knows no node of this graph: it has ids like "
                    f"{id_at(state.roll.graph().ids, 0)!r}, the graph has ids like "
                    f"{id_at(loaded.ids, 0)!r}; for another graph, use draw (--unseen)"
                )
            new = grow(state, loaded.ids, rows, self._edges_of(loaded)).nodes
            if blend is None and state.recipe.blend is None:
                positions = state.roll.column("positions", rows)
                positions[is_new] = new.positions
                return Drawing(loaded, positions, new=np.flatnonzero(is_new))
            nodes = state.roll.take(rows)
            for column, values in zip(nodes, new, strict=True):
                column[is_new] = values
            return self._blended(loaded, nodes, blend, np.flatnonzero(is_new))

    def add(
        self, edges: Any, *, weight: Hashable = AS_FITTED, length: Hashable = AS_FITTED
    ) -> Drawing:
        """Add (id, id) pairs, or any graph, to the model. Returns a drawing of the new nodes."""
        with self._working() as state:
            loaded = read_like_fitted(edges, state.recipe, weight, length)
            rows, links = state.roll.find(loaded.ids), self._edges_of(loaded)
            is_new, growth = rows == NO_MATCH, grow(state, loaded.ids, rows, links)
            ids, places = ids_at(loaded.ids, np.flatnonzero(is_new)), np.cumsum(is_new) - 1
            among_new = links.among(is_new[links.sources] & is_new[links.targets])
            graph = graph_of(ids, among_new.renumbered(places))
            drawing = Drawing(graph, growth.nodes.positions, new=np.arange(len(ids)))
            rows[is_new] = state.roll.count + places[is_new]
            state.shelf, self._layout = growth.shelf, None
            state.roll.extend(ids, growth.nodes, links.renumbered(rows))
            return drawing

    def draw(
        self,
        graph: Any,
        *,
        weight: Hashable = AS_FITTED,
        length: Hashable = AS_FITTED,
        blend: float | None = None,
    ) -> Drawing:
        """Draw an unseen graph, of the same population as the fitted ones, with no training."""
        with self._working() as state:
            loaded = read_like_fitted(graph, state.recipe, weight, length)
            recipe = (
                state.recipe if blend is None else state.recipe._replace(blend=self._checked(blend))
            )
            return Drawing(loaded, draw_unseen(loaded, state.field.weights, recipe))

    def save(self, path: PathLike) -> None:
        """Write the file whole or not at all. `load_model` reads it."""
        with self._working() as state:
            write_model(path, state)

    def _edges_of(self, graph: Graph) -> EdgeList:
        recipe = self._state.recipe
        columns = recipe.weight is not None, recipe.length is not None
        return edge_list(graph).with_columns(*columns, recipe.gauge)

    def _checked(self, blend: float) -> float:
        if self._state.recipe.blend is None:
            raise GraphfieldError(f"only a fling-blend model has a λ; this one is {self.method}")
        check_range("blend", blend, 0, 1)
        return float(blend)

    def __repr__(self) -> str:
        return f"<Model of {self._state.roll.count:,} nodes, fitted by {self.method}>"
