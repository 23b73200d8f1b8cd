"""The public functions: they check what the caller gave, and hand it to the layers below."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from graphfield.arrays import Array
from graphfield.checks import check_choice, check_range, needing_extra
from graphfield.drawing import Drawing
from graphfield.errors import GraphfieldError
from graphfield.fields.options import FIELD_METHODS
from graphfield.graph import Graph, id_at
from graphfield.io.columns import Choices
from graphfield.io.load import load_graph
from graphfield.io.node_values import labels_for, nodes_among, positions_for, sizes_for
from graphfield.io.objects import is_dict
from graphfield.io.source import PathLike
from graphfield.machines import check_machine, set_up
from graphfield.pipeline.methods import choose_solver, method_options
from graphfield.pipeline.run import lay_out
from graphfield.runtime.hashing import derive_key
from graphfield.runtime.progress import Progress, drive
from graphfield.runtime.threads import use_threads

if TYPE_CHECKING:
    from graphfield.models.model import Model


def read_graph(
    path: Any,
    /,
    *,
    weight: Hashable = "weight",
    length: Hashable = None,
    source: Hashable = None,
    target: Hashable = None,
    header: bool | None = None,
    comments: bool | None = None,
    format: str | None = None,
    sheet: str | None = None,
    nodes: PathLike | None = None,
) -> Graph:
    """Read a file, or convert anything else that `layout` takes, once for many layouts.

    `weight`, `length`, `source` and `target` are columns, by name or by number from 1. `header`
    and `comments` settle a file that could be read in two ways, `format` one that is not
    recognised, and `sheet` a workbook. `nodes` is a table with a row of attributes for each node.

    >>> read_graph([("a", "b"), ("b", "c"), ("c", "b")])
    <Graph of 3 nodes and 2 edges>
    """
    choices = Choices(weight, length, source, target, header, comments, format, sheet, nodes)
    with use_threads():
        return load_graph(path, choices)


def layout(
    graph: Any,
    method: str = "snap-tfdp",
    *,
    dim: int = 2,
    seed: int = 0,
    weight: Hashable = "weight",
    length: Hashable = None,
    init: Any = None,
    fixed: Any = None,
    sizes: Any = None,
    threads: int | None = None,
    device: str = "cpu",
    client: Any = None,
    progress: Progress = None,
    **options: Any,
) -> Drawing:
    """Give each node a position.

    Args:
        graph: A Graph, a path, a networkx or igraph graph, a SciPy sparse matrix, a data frame,
            or an array or list of edges.
        method: The layout method. `options` belong to it.
        dim: 2 or 3.
        seed: One seed gives one drawing, on any number of threads.
        weight: The attribute read as an edge's strength, where present. None ignores it.
        length: The attribute read as an edge's length.
        init: Where to start: {id: position}, an array in node order, a drawing, or a file or
            Graph that has positions. The result is in the same frame.
        fixed: The ids that keep their position in `init`, or {id: position}.
        sizes: The nodes' diameters, if they must not overlap. See `remove_overlaps`.
        threads: All cores by default.
        device: "cpu", or "cuda" for snap-tfdp and the Fling methods.
        client: A dask.distributed Client, for snap-tfdp. Its workers read a Parquet path.
        progress: True or False for a bar, or a function to call with the share that is done. By
            default a bar shows on a terminal.

    >>> layout([("a", "b"), ("b", "c")]).positions.shape
    (3, 2)
    """
    _check_run(method, dim, seed, device, client)
    if method in FIELD_METHODS:
        options |= {"init": init, "fixed": fixed}
        options |= {"weight": weight, "length": length, "threads": threads, "progress": progress}
        drawing = fit(graph, method, dim=dim, seed=seed, device=device, **options).layout
        with use_threads(threads):
            return drawing if sizes is None else remove_overlaps(drawing, sizes, progress=progress)
    solver = choose_solver(method, options)
    choices = Choices(weight, length)
    with use_threads(threads), set_up(graph, choices, solver, device, client) as setup:
        loaded, solver, parts = setup
        given, pinned = _start(loaded, init, fixed, dim)
        diameters = None if sizes is None else sizes_for(loaded, sizes)
        report: dict[str, str] = {}
        run = lay_out(loaded, solver, int(dim), int(seed), given, pinned, report, parts)
        drawing = Drawing(loaded, drive(run, progress), report)
        if diameters is None:
            return drawing
        return _parted(drawing, diameters, pinned, given is None, progress)


def remove_overlaps(
    drawing: Drawing, sizes: Any, *, fixed: Any = None, progress: Progress = None
) -> Drawing:
    """A drawing in which no two nodes overlap, unless both are `fixed`.

    `sizes` are diameters, in the drawing's unit: one number, {id: size}, a sequence in node order,
    or a file. Without `fixed`, a drawing that is crowded all over is first scaled up.

    >>> apart = remove_overlaps(drawing_of([(0, 1)], [[0, 0], [1, 0]]), 2, fixed=[0]).positions
    >>> apart[0].tolist(), bool(apart[1, 0] >= 2)
    ([0.0, 0.0], True)
    """
    _check_drawing(drawing, "remove_overlaps")
    with use_threads():
        given, pinned = _start(drawing.graph, drawing.positions, fixed, drawing.positions.shape[1])
        drawing = Drawing(drawing.graph, cast(Array, given), drawing.report)
        return _parted(drawing, sizes_for(drawing.graph, sizes), pinned, not pinned.any(), progress)


def _parted(
    drawing: Drawing, sizes: Array, pinned: Array, may_swell: bool, progress: Progress
) -> Drawing:
    from graphfield.structure.overlaps import part_overlaps

    run = part_overlaps(drawing.positions.copy(), sizes / 2, pinned, may_swell, derive_key("part"))
    positions = np.where(pinned[:, None], drawing.positions, drive(run, progress))
    return Drawing(drawing.graph, positions, drawing.report)


def _check_drawing(drawing: Any, taker: str) -> None:
    if not isinstance(drawing, Drawing):
        raise GraphfieldError(
            f"{taker} takes a drawing; make one with drawing_of(graph, positions)"
        )


def fit(
    graph: Any,
    method: str = "fling-stress",
    *,
    dim: int = 2,
    seed: int = 0,
    weight: Hashable = "weight",
    length: Hashable = None,
    threads: int | None = None,
    device: str = "cpu",
    progress: Progress = None,
    **options: Any,
) -> "Model":
    """Fit a neural field to a graph, or to a list of graphs. The arguments are as in `layout`.

    >>> model = fit([("a", "b"), ("b", "c")], steps=20)
    >>> model.add([("c", "d")]).nodes
    ['d']
    """
    check_choice("the method of a fit", method, FIELD_METHODS)
    _check_run(method, dim, seed, device, None)
    init, fixed = options.pop("init", None), options.pop("fixed", None)
    if init is not None or fixed is not None:
        raise GraphfieldError(
            f"{method} takes no init or fixed; to keep a map, use fit and then place"
        )
    checked = method_options(method, options)
    with needing_extra("neural", method):
        from graphfield.fields.session import torch_session
        from graphfield.models.fitting import fit_state
        from graphfield.models.inputs import read_for_fit
        from graphfield.models.model import Model

    with use_threads(threads), torch_session(device):
        loaded, is_union = read_for_fit(graph, Choices(weight, length))
        run = fit_state(loaded, is_union, method, checked, int(dim), int(seed), device)
        return Model(drive(run, progress))


def load_model(path: PathLike) -> "Model":
    """Read a file that `Model.save` wrote."""
    with needing_extra("neural", "a model"):
        from graphfield.fields.session import torch_session
        from graphfield.models.model import Model
        from graphfield.models.store import read_model

    with use_threads(), torch_session():
        return Model(read_model(path))


def _check_run(method: str, dim: int, seed: int, device: str, client: Any) -> None:
    check_choice("dim", dim, (2, 3))
    check_range("seed", seed, -(2**63), 2**64, whole=True)
    check_machine(method, device, client)


def _start(graph: Graph, init: Any, fixed: Any, dim: int) -> tuple[Array | None, Array]:
    """The given positions, with NaN for the rest, and which of them are pinned."""
    given = None if init is None else positions_for(graph, init, "init", dim)
    if fixed is None:
        return given, np.zeros(graph.n_nodes, bool)
    pinned = nodes_among(graph, fixed, "fixed")
    if is_dict(fixed):
        pins = positions_for(graph, fixed, "fixed", dim)
        given = pins if given is None else np.where(pinned[:, None], pins, given)
    unplaced = pinned if given is None else pinned & np.isnan(given[:, 0])
    if unplaced.any():
        node = id_at(graph.ids, int(unplaced.argmax()))
        raise GraphfieldError(f"the fixed node {node!r} has no position; give it one in init")
    return given, pinned


def drawing_of(graph: Any, positions: Any) -> Drawing:
    """Join a graph and positions from elsewhere: {id: position}, an array, or a file."""
    with use_threads():
        loaded = load_graph(graph, Choices())
        points = positions_for(loaded, positions, "positions")
    if (missing := np.isnan(points[:, 0])).any():
        node = id_at(loaded.ids, int(missing.argmax()))
        raise GraphfieldError(f"{missing.sum():,} of the nodes have no position, such as {node!r}")
    return Drawing(loaded, points)


def score(
    drawing: Drawing, labels: Any = None, *, only: Iterable[str] | None = None
) -> dict[str, float | None]:
    """Stress, np1, np2, crossings and occlusion; with `labels`, also their silhouette.

    `labels` is {id: label}, a sequence in node order, or a file. `only` names the scores to take.
    A score is None where it means nothing, such as crossings in 3-D.

    >>> score(drawing_of([(0, 1), (1, 2)], [[0, 0], [1, 0], [2, 0]]), only=["stress", "np1"])
    {'stress': 0.0, 'np1': 1.0}
    """
    from graphfield.metrics.scores import SCORES, take_scores

    _check_drawing(drawing, "score")
    if only is None:
        only = [name for name in SCORES if name != "silhouette" or labels is not None]
    with use_threads():
        classes = None if labels is None else labels_for(drawing.graph, labels)
        names = [only] if isinstance(only, str) else only
        return take_scores(drawing.graph, drawing.positions, classes, names)
