"""The table of output formats."""

import dataclasses
import pkgutil
from pathlib import Path
from typing import Any

from graphfield.arrays import Array
from graphfield.checks import make_options
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io.atomic import write_atomically
from graphfield.io.positions_csv import CsvOptions
from graphfield.io.text import PathLike
from graphfield.render.style import Style


@dataclasses.dataclass(frozen=True)
class NoOptions:
    pass


# Each suffix's options, and its `write(stream, graph, positions, options)`, imported when used.
WRITERS: dict[str, tuple[type[Any], str]] = {
    ".csv": (CsvOptions, "io.positions_csv:write_csv"),
    ".json": (NoOptions, "io.positions_json:write_json"),
    ".png": (Style, "render.raster:write_png"),
}


def _format_of(path: PathLike) -> tuple[type[Any], str]:
    found = WRITERS.get(Path(path).suffix.lower())
    if found is None:
        raise GraphfieldError(f"cannot write {path}: the name must end in {', '.join(WRITERS)}")
    return found


def options_of(path: PathLike) -> list[str]:
    return [field.name for field in dataclasses.fields(_format_of(path)[0])]


def checked_options(path: PathLike, options: dict[str, Any]) -> Any:
    return make_options(str(path), _format_of(path)[0], options)


def save(path: PathLike, graph: Graph, positions: Array, **options: Any) -> None:
    checked = checked_options(path, options)
    write = pkgutil.resolve_name(f"graphfield.{_format_of(path)[1]}")
    with write_atomically(path) as stream:
        write(stream, graph, positions, checked)
