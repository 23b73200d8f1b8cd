"""From a request's query and body to positions. No value of a request is ever taken as a path."""

import io
import time
from collections.abc import Callable
from typing import Any

from starlette.datastructures import QueryParams

import graphfield as gf
from graphfield.checks import check_choice
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph
from graphfield.io.columns import Choices
from graphfield.io.formats import json_graph
from graphfield.io.load import load_graph
from graphfield.io.source import Allowance, Source
from graphfield.io.spelling import number_or_text
from graphfield.pipeline.methods import METHODS, method_options
from graphfield.runtime.threads import use_threads
from graphfield.server.settings import Limits

_READING = ("format", "sheet", "source", "target", "weight", "length")
_TRUTHS = {"true": True, "false": False}
_WORK_PER_SECOND = 2e9  # meetings of two nodes; no machine does much more, on the cores of one job
_STEP_WORK = 20_000  # what a step costs on the smallest graph
_MOST_DISTANCES = 200_000_000


class Task:
    """A request that is being worked on."""

    def __init__(
        self, query: QueryParams, body: bytes, limits: Limits, is_wanted: Callable[[], bool]
    ) -> None:
        self.query, self.body, self.limits, self.is_wanted = query, body, limits, is_wanted
        self.deadline = time.monotonic() + limits.max_seconds

    def check(self, done: float = 0) -> None:
        if not self.is_wanted():
            raise Abandoned
        if done < 1 and time.monotonic() > self.deadline:
            raise _too_long(self.limits.max_seconds)


class Abandoned(Exception):
    """The client has gone, or the server is stopping."""


def lay_out(task: Task) -> bytes:
    asked = dict(task.query)
    method = asked.pop("method", "snap-tfdp")
    check_choice("method", method, METHODS)
    graph, has_init = _graph(asked, task, {}), _truth(asked, "init")
    fixed = task.query.getlist("fixed") if asked.pop("fixed", None) is not None else None
    options: dict[str, Any] = {name: number_or_text(text) for name, text in asked.items()}
    common = {name: options.pop(name) for name in ("dim", "seed", "device") if name in options}
    method_options(method, options)
    _check_work(graph, options, task.limits)
    start = graph if has_init or fixed else None
    drawing = gf.layout(
        graph, method, init=start, fixed=fixed, progress=task.check, **common, **options
    )
    return _as_json(drawing)


def place(model: Any, task: Task) -> bytes:
    asked = dict(task.query)
    graph = _graph(asked, task, model.attributes)
    blend = number_or_text(asked.pop("blend")) if "blend" in asked else None
    for name in asked:
        raise GraphfieldError(f"place has no option {name!r}")
    return _as_json(model.place(graph, blend=blend))


def _truth(asked: dict[str, str], name: str) -> bool | None:
    if name not in asked:
        return None
    check_choice(name, asked[name], _TRUTHS)
    return _TRUTHS[asked.pop(name)]


def _graph(asked: dict[str, str], task: Task, defaults: dict[str, Any]) -> Graph:
    """Takes the options of reading out of `asked`."""
    body, limits = task.body, task.limits
    if not body.strip():
        raise GraphfieldError("the body is empty; send a graph file in it")
    choices: dict[str, Any] = {name: asked.pop(name) or None for name in _READING if name in asked}
    choices |= {name: _truth(asked, name) for name in ("header", "comments")}
    source = Source.of_bytes(
        "the body", body, Allowance(limits.max_bytes, limits.max_nodes, task.check)
    )
    with use_threads():
        graph = load_graph(source, Choices(**defaults | choices))
    sizes = ("nodes", graph.n_nodes, limits.max_nodes), ("edges", graph.n_edges, limits.max_edges)
    for what, count, most in sizes:
        if count > most:
            raise GraphfieldError(
                f"the graph has {count:,} {what}; the limit is {most:,} (--max-{what})"
            )
    return graph


def _check_work(graph: Graph, options: dict[str, Any], limits: Limits) -> None:
    """Refuse at once what could not finish. The deadline stops the rest, between two steps."""
    n, pivots = graph.n_nodes, min(options.get("pivots", 0), graph.n_nodes)
    tree_partners = min(n, 30 / (options["theta"] ** 2 + 1e-9)) if "theta" in options else 0
    partners = max(min(options.get("samples", 0), n), 4 * pivots, tree_partners)
    steps = options.get("epochs", options.get("rounds", 30))
    work = steps * (_STEP_WORK + 2 * graph.n_edges + n * (20 + partners))
    if work > _WORK_PER_SECOND * limits.max_seconds or n * pivots > _MOST_DISTANCES:
        raise _too_long(limits.max_seconds)


def _too_long(seconds: float) -> GraphfieldError:
    return GraphfieldError(
        f"this is more work than the limit of {seconds:g} s allows (--max-seconds); "
        "send a smaller graph, or ask for fewer steps"
    )


def _as_json(drawing: "gf.Drawing") -> bytes:
    stream = io.BytesIO()
    json_graph.write(stream, drawing.graph, drawing.positions, json_graph.JsonOptions())
    return stream.getvalue()
