"""The commands. Each imports the library when it runs, so that help is instant."""

import time
from typing import Annotated, Any

import typer
from typer import Option

import graphfield as gf
from graphfield.cli.options import (
    FIELDS,
    OUTPUT,
    AsJson,
    Device,
    Dim,
    GraphFile,
    PositionsFile,
    Quiet,
    Reading,
    Seed,
    Solving,
    Threads,
    Training,
    Writing,
)
from graphfield.cli.report import say, show


def graphfield(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    """Fast graph layout, from ten nodes to tens of millions."""
    if version or context.invoked_subcommand is None:
        print(f"graphfield {gf.__version__}" if version else context.get_help())
        raise typer.Exit


def layout(
    *,
    graph: GraphFile,
    output: Annotated[list[str] | None, OUTPUT] = None,
    method: Annotated[
        str, Option(help=f"snap-tfdp, fr, stress, pivot-mds, landmark-mds, {FIELDS}.")
    ] = "snap-tfdp",
    dim: Dim = 2,
    seed: Seed = 0,
    init: Annotated[str | None, Option(metavar="FILE", help="Positions to start from.")] = None,
    fixed: Annotated[
        list[str] | None, Option(metavar="ID", help="A node that stays where --init has it.")
    ] = None,
    pins: Annotated[str | None, Option(metavar="FILE", help="Positions that nodes keep.")] = None,
    node_size: Annotated[
        float | None, Option(help="Keep nodes of this diameter from overlapping.")
    ] = None,
    node_sizes: Annotated[
        str | None, Option(metavar="FILE", help="The same, with a diameter for each node.")
    ] = None,
    threads: Threads = None,
    device: Device = "cpu",
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="snap-tfdp: a Dask cluster to run on.")
    ] = None,
    quiet: Quiet = False,
    solving: Solving,
    training: Training,
    reading: Reading,
    writing: Writing,
) -> None:
    """Give each node a position. Without -o, CSV goes to standard output."""
    from graphfield.cli import files
    from graphfield.machines import check_machine, connected
    from graphfield.pipeline.methods import method_options

    if fixed and pins:
        raise gf.GraphfieldError("give --fixed or --pins, not both")
    if node_sizes and node_size is not None:
        raise gf.GraphfieldError("give --node-size or --node-sizes, not both")
    options = solving.given() | training.given()
    method_options(method, options)
    outputs = files.Outputs(output, writing, graph, reading.nodes)
    check_machine(method, device, scheduler)
    unread = files.left_to_workers(graph, reading, outputs, pins) if scheduler else None
    with files.working(threads, quiet), connected(scheduler) as client:
        loaded: Any = unread or files.read(
            graph, reading, quiet, outputs.list_edges or init == graph
        )
        outputs.check_shown(loaded)
        began = time.perf_counter()
        drawing = gf.layout(
            loaded,
            method,
            dim=dim,
            seed=seed,
            init=files.positions_from(init, graph, loaded),
            fixed=files.pins_in(pins, loaded) if pins else fixed,
            sizes=node_sizes or node_size,
            device=device,
            client=client,
            progress=False if quiet else None,
            **options,
        )
        files.report_reading(drawing.graph, quiet or not unread)
        if not quiet:
            chosen = "".join(f" ({what}: {how})" for what, how in drawing.report.items())
            say(f"laid out with {method}{chosen} in {time.perf_counter() - began:.2f} s")
        outputs.write(drawing, quiet)


def info(*, graph: GraphFile, as_json: AsJson = False, reading: Reading) -> None:
    """Count nodes, edges and components, and say how the file was read."""
    from graphfield.cli import files
    from graphfield.structure.components import label_components

    with files.working():
        loaded = files.read(graph, reading)
        sizes = label_components(loaded.indptr, loaded.indices)[1]
    counts = {
        "nodes": loaded.n_nodes,
        "edges": loaded.n_edges,
        "components": len(sizes),
        "largest_component": int(sizes.max(initial=0)),
        "weighted": loaded.weights is not None,
    }
    show({**counts, **loaded.report}, as_json)


def score(
    *,
    graph: GraphFile,
    positions: PositionsFile = None,
    labels: Annotated[
        str | None, Option(metavar="FILE", help="The nodes' classes, for the silhouette.")
    ] = None,
    as_json: AsJson = False,
    threads: Threads = None,
    reading: Reading,
) -> None:
    """Score a drawing: stress, neighbourhood preservation, crossings and occlusion."""
    from graphfield.cli import files

    with files.working(threads):
        show(gf.score(files.read_drawing(graph, positions, reading), labels), as_json)


def draw(
    *,
    graph: GraphFile,
    positions: PositionsFile = None,
    output: Annotated[list[str], OUTPUT],
    threads: Threads = None,
    quiet: Quiet = False,
    reading: Reading,
    writing: Writing,
) -> None:
    """Make a picture, or another file, from positions that you have."""
    from graphfield.cli import files

    outputs = files.Outputs(output, writing, graph, reading.nodes)
    with files.working(threads, quiet):
        drawing = files.read_drawing(graph, positions, reading, quiet, outputs.list_edges)
        outputs.write(drawing, quiet)
