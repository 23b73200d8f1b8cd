"""Read a command's graph and write its outputs."""

import contextlib
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

import graphfield as gf
from graphfield.arrays import Array
from graphfield.cli.options import Reading, Writing
from graphfield.cli.report import how_read, say
from graphfield.errors import GraphfieldError
from graphfield.graph import Graph, id_at
from graphfield.io.atomic import check_destination
from graphfield.io.columns import Choices, Unread
from graphfield.io.formats.positions_csv import CsvOptions, write_csv
from graphfield.io.load import load_graph
from graphfield.io.node_values import positions_for
from graphfield.outputs import checked_options, lists_edges, options_of
from graphfield.runtime.jit import on_first_compile
from graphfield.runtime.threads import use_threads


@contextlib.contextmanager
def working(threads: int | None = None, quiet: bool = False) -> Iterator[None]:
    def notify() -> None:
        if not quiet:
            say("compiling for this machine; this happens only on first use")

    with use_threads(threads), on_first_compile(notify):
        yield


def read(
    path: str, reading: Reading, quiet: bool = True, keep: bool = False, **defaults: Any
) -> Graph:
    """`keep` holds on to the edges as they were given."""
    graph = load_graph(path, choices_of(reading, **defaults), keep=keep)
    report_reading(graph, quiet)
    return graph


def choices_of(reading: Reading, **defaults: Any) -> Choices:
    choices = reading.given()
    if choices.pop("no_weights"):
        if "weight" in choices:
            raise GraphfieldError("give --weight or --no-weights, not both")
        choices["weight"] = None
    return Choices(**defaults | choices)


def report_reading(graph: Graph, quiet: bool) -> None:
    if not quiet:
        say(f"read {graph.n_nodes:,} nodes and {graph.n_edges:,} edges ({how_read(graph.report)})")


def positions_from(path: str | None, graph_path: str, graph: Graph) -> Any:
    """The graph's own file is not read twice, which standard input would not allow."""
    return graph if path == graph_path else path


def read_drawing(
    path: str, positions: str | None, reading: Reading, quiet: bool = True, keep: bool = False
) -> "gf.Drawing":
    graph = read(path, reading, quiet, keep or positions in (None, path))
    return gf.drawing_of(graph, positions_from(positions or path, path, graph))


def pins_in(path: str, graph: Graph) -> dict[Any, Array]:
    positions = positions_for(graph, path, path)
    return {
        id_at(graph.ids, at): positions[at] for at in np.flatnonzero(~np.isnan(positions[:, 0]))
    }


def left_to_workers(
    path: str, reading: Reading, outputs: "Outputs", pins: str | None
) -> Unread | None:
    """A cluster's workers read Parquet themselves."""
    from graphfield.io.formats.parquet import is_parquet

    if not is_parquet(path):
        return None
    if pins or outputs.need_edges:
        raise GraphfieldError(
            "the edges stay on the cluster, so write positions and then use graphfield draw; "
            "for pins, use --init and --fixed"
        )
    return Unread(path, choices_of(reading))


class Outputs:
    """Checked before the work begins, so that a slip of the hand does not waste a long run."""

    def __init__(self, paths: list[str] | None, writing: Writing, *inputs: str | None) -> None:
        self.paths, given = ["-"] if paths is None else paths, writing.given()
        self.options, self.list_edges, self.need_edges = {}, False, False
        for path in self.paths:
            like = "standard output.csv" if path == "-" else path
            self.options[path] = {name: given[name] for name in options_of(like) if name in given}
            checked_options(like, self.options[path])
            self.list_edges |= lists_edges(like, self.options[path])
            self.need_edges |= self.list_edges or "color_by" in options_of(like)
            if path != "-":
                check_output(path, inputs)
        for name in given.keys() - set().union(*self.options.values()):
            raise GraphfieldError(f"--{name.replace('_', '-')} applies to none of the outputs")

    def check_shown(self, graph: Graph) -> None:
        """Once the graph is read, a misspelled attribute can be told too."""
        for options in self.options.values():
            for option in options.keys() & {"color_by", "size_by", "label_by"}:
                from graphfield.render.variables import check_name

                check_name(graph, options[option], option)

    def write(self, drawing: "gf.Drawing", quiet: bool) -> None:
        for path, options in self.options.items():
            if path == "-":
                write_csv(
                    sys.stdout.buffer, drawing.graph, drawing.positions, CsvOptions(**options)
                )
            else:
                drawing.save(path, **options)
                if not quiet:
                    say(f"wrote {path}")


def check_output(path: str, others: Iterable[str | None]) -> None:
    if path == "-":
        raise GraphfieldError("a model cannot go to standard output; name a file")
    target = check_destination(path)
    for other in (Path(name).expanduser() for name in others if name):
        if (
            target.samefile(other)
            if target.exists() and other.exists()
            else target == other.resolve()
        ):
            raise GraphfieldError(
                f"{path} is also this command's graph, table or model; name another file"
            )
