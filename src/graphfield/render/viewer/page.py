"""Put the page together."""

import json
import re
from importlib.resources import files
from typing import BinaryIO

from graphfield.arrays import Array
from graphfield.graph import Graph
from graphfield.render.viewer.data import ViewerOptions, page_data

_MODULES = ["data", "camera", "strokes", "painter", "overlay", "panel", "gestures", "main"]


def write_html(stream: BinaryIO, graph: Graph, positions: Array, options: ViewerOptions) -> None:
    def text(name: str) -> str:
        return files(__package__).joinpath(name).read_text("utf-8")

    # One inline script cannot import from another, so the modules are joined.
    script = "".join(text(f"{module}.js") for module in _MODULES)
    script = re.sub(r"^import .*\n|^export ", "", script, flags=re.MULTILINE)
    data = json.dumps(page_data(graph, positions, options)).replace("<", "\\u003c")
    parts = {"STYLE": text("page.css"), "SCRIPT": script, "DATA": data}
    for piece in re.split(r"\{\{(\w+)\}\}", text("page.html")):
        stream.write(parts.get(piece, piece).encode())
