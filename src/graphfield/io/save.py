"""The table of output formats."""

import inspect
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io.atomic import write_atomically
from graphfield.io.positions_csv import write_csv
from graphfield.io.positions_json import write_json
from graphfield.io.text import PathLike


def write_png(stream: BinaryIO, graph: Graph, positions: Array, *, size: int = 1600) -> None:
    from PIL import Image  # these imports are spared to runs that draw nothing

    from graphfield.render.raster import paint
    from graphfield.render.scene import compose

    Image.fromarray(paint(compose(graph, positions, size))).save(stream, "PNG", compress_level=3)


# A writer's keyword-only parameters are the format's options.
WRITERS: dict[str, Callable[..., None]] = {
    ".csv": write_csv,
    ".json": write_json,
    ".png": write_png,
}


def writer_for(path: PathLike) -> Callable[..., None]:
    writer = WRITERS.get(Path(path).suffix.lower())
    if writer is None:
        raise GraphfieldError(f"cannot write {path}: the name must end in {', '.join(WRITERS)}")
    return writer


def options_of(path: PathLike) -> list[str]:
    return inspect.getfullargspec(writer_for(path)).kwonlyargs


def save(path: PathLike, graph: Graph, positions: Array, **options: Any) -> None:
    writer, known = writer_for(path), options_of(path)
    for name in options.keys() - known:
        raise GraphfieldError(
            f"{path} takes no option {name!r}; it takes {', '.join(known) or 'none'}"
        )
    with write_atomically(path) as stream:
        writer(stream, graph, positions, **options)
