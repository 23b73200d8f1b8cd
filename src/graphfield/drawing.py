"""A graph with a position for each node."""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from graphfield.arrays import Array
from graphfield.checks import make_options
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, id_list, ids_at
from graphfield.io.source import PathLike
from graphfield.outputs import options_of, save
from graphfield.runtime.threads import use_threads


@dataclass(frozen=True, eq=False, repr=False)
class Drawing:
    """`positions` is an (n, 2) or (n, 3) array, with a row for each of `nodes`."""

    graph: Graph
    positions: Array
    #: What the method chose by the size of the graph, such as exact or approximate repulsion.
    report: Mapping[str, str] = field(default_factory=dict)
    #: The places of the nodes that a model has placed since it was fitted.
    new: Array | None = None
    #: From a fling-blend model: the drawings for other λ, which the viewer's slider shows.
    family: Any = None

    @property
    def nodes(self) -> list[Any]:
        """The node ids, in order."""
        return self.graph.nodes

    @property
    def new_nodes(self) -> list[Any]:
        """The ids of the nodes that `Model.place` or `Model.add` has placed."""
        return [] if self.new is None else id_list(ids_at(self.graph.ids, self.new))

    def to_dict(self) -> dict[Any, Array]:
        """{id: position}, as `networkx.draw` takes it."""
        return dict(zip(self.nodes, self.positions.copy(), strict=True))

    def save(self, path: PathLike, **options: Any) -> None:
        """Write the file whole or not at all. The suffix picks the format and its options."""
        if "family" in options_of(path):
            own = {"title": Path(path).stem, "family": self.family, "new_nodes": self.new_nodes}
            options = own | options
        with use_threads():
            save(path, self.graph, self.positions, **options)

    def plot(self, ax: Any = None, **options: Any) -> Any:
        """Draw on a matplotlib axis, by default the current one, with the options of a picture."""
        from graphfield.render.figure import plot
        from graphfield.render.style import Style

        style = make_options("plot", Style, options)
        if ax is None:
            from matplotlib import pyplot

            ax = pyplot.gca()
        with use_threads():
            plot(ax, self.graph, self.positions, style)
        return ax

    def _repr_png_(self) -> tuple[bytes, dict[str, int]] | None:
        """For notebooks, at twice the size shown, so that it is sharp on any screen."""
        from graphfield.render.raster import write_png
        from graphfield.render.style import Style

        stream = io.BytesIO()
        try:
            with use_threads():
                write_png(stream, self.graph, self.positions, Style(size=1280))
        except GraphfieldError:  # its edges are on a cluster
            return None
        return stream.getvalue(), {"width": int.from_bytes(stream.getvalue()[16:20]) // 2}

    def __repr__(self) -> str:
        return f"<Drawing of {self.graph.n_nodes:,} nodes in {self.positions.shape[1]}-D>"
