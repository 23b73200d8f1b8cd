"""The commands that fit a Fling model and use one."""

import time
from typing import Annotated, Any

from typer import Argument, Option

import graphfield as gf
from graphfield.checks import check_choice
from graphfield.cli.options import (
    FIELDS,
    OUTPUT,
    Blend,
    Device,
    Dim,
    GraphFile,
    Quiet,
    Reading,
    Seed,
    Threads,
    Training,
    Writing,
)
from graphfield.cli.report import say
from graphfield.fields.options import FIELD_METHODS


def fit(
    *,
    graphs: Annotated[
        list[str], Argument(metavar="GRAPH...", help="A graph file, or several of one population.")
    ],
    model: Annotated[str, Option(metavar="FILE", help="Where to write the model.")],
    output: Annotated[list[str] | None, OUTPUT] = None,
    method: Annotated[str, Option(help=f"{FIELDS}.")] = "fling-stress",
    dim: Dim = 2,
    seed: Seed = 0,
    threads: Threads = None,
    device: Device = "cpu",
    quiet: Quiet = False,
    training: Training,
    reading: Reading,
    writing: Writing,
) -> None:
    """Fit a map that new nodes can join later."""
    from graphfield.cli import files
    from graphfield.pipeline.methods import method_options

    check_choice("--method", method, FIELD_METHODS)
    method_options(method, training.given())
    files.check_output(model, graphs)
    outputs = files.Outputs(output or [], writing, *graphs, model, reading.nodes)
    with files.working(threads, quiet):
        loaded = [files.read(graph, reading, quiet, outputs.list_edges) for graph in graphs]
        began = time.perf_counter()
        fitted = gf.fit(
            loaded if len(loaded) > 1 else loaded[0],
            method,
            dim=dim,
            seed=seed,
            device=device,
            progress=False if quiet else None,
            **training.given(),
        )
        fitted.save(model)
        if not quiet:
            say(f"fitted {method} in {time.perf_counter() - began:.2f} s, and wrote {model}")
        outputs.write(fitted.layout, quiet)


def place(
    *,
    model: Annotated[str, Argument(metavar="MODEL", help="A file that fit wrote.")],
    graph: GraphFile,
    output: Annotated[list[str] | None, OUTPUT] = None,
    save_model: Annotated[
        str | None, Option(metavar="FILE", help="Write the model with the new nodes added.")
    ] = None,
    unseen: Annotated[
        bool, Option("--unseen", help="GRAPH is another graph, not a later version.")
    ] = False,
    blend: Blend = None,
    threads: Threads = None,
    quiet: Quiet = False,
    reading: Reading,
    writing: Writing,
) -> None:
    """Draw a later version of a fitted graph. The nodes that the model knows stay put."""
    from graphfield.cli import files

    if save_model and unseen:
        raise gf.GraphfieldError("give --save-model or --unseen, not both")
    if save_model:
        files.check_output(save_model, [graph])
    outputs = files.Outputs(output, writing, graph, model, save_model, reading.nodes)
    with files.working(threads, quiet):
        fitted = gf.load_model(model)
        loaded = files.read(graph, reading, quiet, outputs.list_edges, **fitted.attributes)
        roles = zip(("weight", "length"), loaded.chosen, strict=True)
        named: dict[str, Any] = {role: name for role, name in roles if getattr(reading, role)}
        drawing = (fitted.draw if unseen else fitted.place)(loaded, blend=blend, **named)
        if save_model:
            added = fitted.add(loaded)
            fitted.save(save_model)
            if not quiet:
                say(f"wrote {save_model}, with {added.graph.n_nodes:,} new nodes")
        outputs.write(drawing, quiet)
