"""Model files: safetensors, with a checksum and a JSON description. Nothing in one is run."""

import json
import shutil
import zlib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import safetensors.numpy
import torch

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.fields.features import Charts
from graphfield.fields.field import Field
from graphfield.fields.framing import Frames
from graphfield.io.atomic import check_destination, write_atomically
from graphfield.io.source import PathLike
from graphfield.models.edges import EdgeList, edge_list, graph_of
from graphfield.models.roll import Nodes, Roll
from graphfield.models.shelf import Shelf
from graphfield.models.soundness import check_soundness
from graphfield.models.state import Recipe, State
from graphfield.models.stored_ids import pack_ids, unpack_ids
from graphfield.structure.arcs import Gauge

# Raise this with any change to the arrays, the features or the network, and keep reading the old.
VERSION = 1
_KEY = "graphfield"


def write_model(path: PathLike, state: State) -> None:
    graph, field = state.roll.graph(), state.field
    groups: dict[str, dict[str, Any]] = {
        "network": {name: weight.cpu().numpy() for name, weight in field.weights.items()},
        "charts": field.charts._asdict(),
        "frames": field.frames._asdict(),
        "nodes": state.roll.all_nodes()._asdict(),
        "edges": edge_list(graph)._asdict(),
        "map": {"ids": pack_ids(graph.ids), "shelf": np.array(state.shelf)},
    }
    arrays = {
        f"{group}/{name}": np.ascontiguousarray(array)
        for group, members in groups.items()
        for name, array in members.items()
        if array is not None
    }
    recipe = state.recipe._asdict()
    about = {"version": VERSION, "recipe": recipe, "checksum": _checksum(arrays, recipe)}
    folder = check_destination(path).parent
    # safetensors writes only to a path of its own, or to bytes that would triple the memory.
    with (
        write_atomically(path) as stream,
        TemporaryDirectory(".tmp", ".graphfield-", folder) as spare,
    ):
        try:
            safetensors.numpy.save_file(arrays, Path(spare, "model"), {_KEY: json.dumps(about)})
        except safetensors.SafetensorError as error:
            raise GraphfieldError(f"cannot write {path}: {error}") from None
        with Path(spare, "model").open("rb") as written:
            shutil.copyfileobj(written, stream)


def read_model(path: PathLike) -> State:
    file = Path(path).expanduser()
    try:
        file.open("rb").close()  # for the system's own words if it cannot be read
        with safetensors.safe_open(file, "numpy") as opened:
            about = json.loads((opened.metadata() or {})[_KEY])
            if about["version"] <= VERSION:
                return _state_of({name: opened.get_tensor(name) for name in opened.keys()}, about)  # noqa: SIM118
    except OSError as error:
        raise GraphfieldError(f"cannot read {path}: {error.strerror or error}") from None
    except (safetensors.SafetensorError, LookupError, RuntimeError, TypeError, ValueError):
        raise GraphfieldError(f"{path} is damaged, or is not a graphfield model") from None
    raise GraphfieldError(
        f"{path} has format version {about['version']}, which is newer than this graphfield's "
        f"{VERSION}; upgrade graphfield"
    )


def _state_of(arrays: dict[str, Array], about: dict[str, Any]) -> State:
    if about["checksum"] != _checksum(arrays, about["recipe"]):
        raise ValueError("wrong checksum")

    def group(prefix: str) -> dict[str, Array]:
        return {n.removeprefix(prefix): a for n, a in arrays.items() if n.startswith(prefix)}

    weights = {name: torch.from_numpy(array) for name, array in group("network/").items()}
    field = Field(weights, Charts(**group("charts/")), Frames(**group("frames/")))
    recipe = Recipe(**about["recipe"] | {"gauge": Gauge(*about["recipe"]["gauge"])})
    ids, nodes = unpack_ids(arrays["map/ids"]), Nodes(**group("nodes/"))
    edges = EdgeList(**group("edges/"))
    check_soundness(recipe, field, ids, nodes, edges)
    shelf = Shelf(*arrays["map/shelf"].tolist())
    return State(recipe, field, Roll(graph_of(ids, edges), nodes), shelf)


def _checksum(arrays: dict[str, Array], recipe: dict[str, Any]) -> int:
    total = zlib.crc32(json.dumps(recipe).encode())
    for name, array in sorted(arrays.items()):
        total = zlib.crc32(f"{name} {array.dtype.name} {array.shape}".encode(), total)
        total = zlib.crc32(array.reshape(-1).view(np.uint8).data, total)
    return total
