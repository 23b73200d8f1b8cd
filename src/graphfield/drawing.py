"""A graph with a position for each node."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.io.save import save
from graphfield.io.source import PathLike
from graphfield.runtime.threads import use_threads


@dataclass(frozen=True, eq=False, repr=False)
class Drawing:
    """`positions` is an (n, 2) or (n, 3) array, with a row for each of `nodes`."""

    graph: Graph
    positions: Array
    #: What the method chose by the size of the graph, such as exact or approximate repulsion.
    report: Mapping[str, str] = field(default_factory=dict)

    @property
    def nodes(self) -> list[Any]:
        """The node ids, in order."""
        return self.graph.nodes

    def to_dict(self) -> dict[Any, Array]:
        """{id: position}, as `networkx.draw` takes it."""
        return dict(zip(self.nodes, self.positions.copy(), strict=True))

    def save(self, path: PathLike, **options: Any) -> None:
        """Write the file whole or not at all. The suffix picks the format and its options."""
        with use_threads():
            save(path, self.graph, self.positions, **options)

    def __repr__(self) -> str:
        return f"<Drawing of {self.graph.n_nodes:,} nodes in {self.positions.shape[1]}-D>"
