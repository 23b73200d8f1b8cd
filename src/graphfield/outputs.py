"""The table of output formats."""

import dataclasses
import pkgutil
from pathlib import Path
from typing import Any, NamedTuple

from graphfield.arrays import Array
from graphfield.checks import make_options
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io.atomic import write_atomically
from graphfield.io.source import PathLike
from graphfield.runtime.memory import collector_paused


@dataclasses.dataclass(frozen=True)
class NoOptions:
    pass


class Writer(NamedTuple):
    """Both are imported when used."""

    write: str  # takes a stream, the graph, the positions and the options
    options: str = "outputs:NoOptions"
    lists_edges: bool = False  # as they were given


def _whole_graph(module: str, options: str = "io.listing:GraphOptions") -> Writer:
    return Writer(f"io.formats.{module}:write", options, lists_edges=True)


WRITERS = {
    ".csv": Writer("io.formats.positions_csv:write_csv", "io.formats.positions_csv:CsvOptions"),
    ".json": Writer("io.formats.json_graph:write", "io.formats.json_graph:JsonOptions"),
    ".parquet": Writer("io.formats.parquet:write"),
    ".npy": Writer("io.formats.npy:write"),
    ".graphml": _whole_graph("graphml"),
    ".gexf": _whole_graph("gexf"),
    ".dot": _whole_graph("dot"),
    ".gv": _whole_graph("dot"),
    ".cyjs": _whole_graph("json_graph", "io.formats.json_graph:CytoscapeOptions"),
    ".png": Writer("render.raster:write_png", "render.style:Style"),
    ".svg": Writer("render.figure:write_svg", "render.style:Style"),
    ".pdf": Writer("render.figure:write_pdf", "render.style:Style"),
    ".html": Writer("render.viewer.page:write_html", "render.viewer.data:ViewerOptions"),
}


def _writer_of(path: PathLike) -> Writer:
    found = WRITERS.get(Path(path).suffix.lower())
    if found is None:
        raise GraphfieldError(f"cannot write {path}: the name must end in {', '.join(WRITERS)}")
    return found


def _resolved(name: str) -> Any:
    return pkgutil.resolve_name(f"graphfield.{name}")


def options_of(path: PathLike) -> list[str]:
    return [field.name for field in dataclasses.fields(_resolved(_writer_of(path).options))]


def checked_options(path: PathLike, options: dict[str, Any]) -> Any:
    return make_options(str(path), _resolved(_writer_of(path).options), options)


def lists_edges(path: PathLike, options: dict[str, Any]) -> bool:
    return _writer_of(path).lists_edges or options.get("dialect", "positions") != "positions"


def save(path: PathLike, graph: Graph, positions: Array, **options: Any) -> None:
    checked, write = checked_options(path, options), _resolved(_writer_of(path).write)
    try:
        with write_atomically(path) as stream, collector_paused():
            write(stream, graph, positions, checked)
    except RecursionError:
        raise GraphfieldError(f"cannot write {path}: an attribute is nested too deeply") from None
