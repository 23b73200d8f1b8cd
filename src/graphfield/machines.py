"""Where a layout runs: on this machine's processor, on its card, or on a cluster."""

import contextlib
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from graphfield.checks import check_choice, needing_extra
from graphfield.errors import GraphfieldError
from graphfield.fields.options import FIELD_METHODS
from graphfield.graph import Graph
from graphfield.io.columns import Choices, Unread
from graphfield.io.load import load_graph
from graphfield.pipeline.methods import METHODS, Solver
from graphfield.structure.batch import Part


class Setup(NamedTuple):
    graph: Graph
    solver: Solver
    parts: Iterable[Part] | None = None  # if they are not to be found here


def check_machine(method: Any, device: str, client: Any) -> None:
    check_choice("device", device, ("cpu", "cuda"))
    check_choice("method", method, METHODS | FIELD_METHODS)
    travels = method in METHODS and METHODS[method].travels
    if client is not None and (device != "cpu" or not travels):
        raise GraphfieldError("a cluster runs only snap-tfdp, on its processors")
    if device == "cuda" and not (travels or method in FIELD_METHODS):
        raise GraphfieldError(f"{method} runs only on device cpu; snap-tfdp and Fling run on cuda")


@contextlib.contextmanager
def set_up(
    source: Any, choices: Choices, solver: Solver, device: str, client: Any
) -> Iterator[Setup]:
    if isinstance(source, Unread):
        source, choices = source
    if client is not None:
        with needing_extra("dask", "a cluster"):
            from graphfield.cluster.loading import load
            from graphfield.cluster.splitting import split_on
            from graphfield.cluster.team import Team
        team = Team(client)
        with team.working():
            loaded = load(team, source, choices)
            yield Setup(loaded.graph, solver, split_on(team, loaded))
    elif device == "cuda":
        with needing_extra("cuda", "device cuda"):
            from graphfield.cuda.layout import on_card, using_card
        with using_card():
            yield Setup(load_graph(source, choices), solver._replace(prepare=on_card))
    else:
        yield Setup(load_graph(source, choices), solver)


@contextlib.contextmanager
def connected(scheduler: str | None) -> Iterator[Any]:
    """A client of that Dask scheduler, if there is one."""
    if scheduler is None:
        yield None
        return
    with needing_extra("dask", "--scheduler"):
        from distributed import Client
    try:
        client = Client(scheduler, timeout=10, set_as_default=False)
    except (OSError, ValueError) as error:
        raise GraphfieldError(f"cannot reach the scheduler {scheduler}: {error}") from None
    with client:
        yield client
