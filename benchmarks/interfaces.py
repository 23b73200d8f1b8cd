"""Each method, score, picture and `place`, through Python, the command and the server."""

import argparse
import contextlib
import subprocess
import tempfile
import urllib.request
from functools import partial
from pathlib import Path

import numpy as np

import graphfield as gf
from benchmarks.graphs import SHAPES
from benchmarks.table import print_header, print_row
from benchmarks.timing import GRAPHFIELD, best_of, run_process, warm_time
from graphfield.fields.options import FIELD_METHODS
from graphfield.metrics.scores import SCORES
from graphfield.pipeline.methods import METHODS

_ROWS = {"plain": "{} {}\n", "named": "user_{} user_{}\n", "weighted": "{} {} {}\n"}


def write_graph(path, edges, kind):
    path.write_text("".join(_ROWS[kind].format(u, v, 1 + (u + v) % 7) for u, v in edges.tolist()))


@contextlib.contextmanager
def server(*arguments):
    """Gives a function that posts a file."""
    command = [*GRAPHFIELD, "serve", "--port=0", "--max-seconds=600", *arguments]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        address = next(line.split()[-1] for line in process.stderr if line.startswith("listening"))
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            yield lambda route, file: opener.open(address + route, Path(file).read_bytes()).read()
        finally:
            process.terminate()


def command_time(*arguments):
    return best_of(lambda: (None, run_process([*GRAPHFIELD, *arguments])[0]))[0]


def measure(folder, spec, fields):
    """Rows of a job and its times. In Python, only methods and `place` read the file."""
    shape, size, kind = [*spec.split(":"), "plain"][:3]
    edges, file, grown = SHAPES[shape](int(size)), folder / "g.txt", folder / "grown.txt"
    write_graph(file, edges, kind)
    newcomers = np.arange(100) + edges.max() + 1
    write_graph(
        grown, np.vstack([edges, np.column_stack([np.resize(edges, 100), newcomers])]), kind
    )
    out, model_file = folder / "out.csv", folder / "map.gfm"
    gf.fit(file, steps=20).save(model_file)
    with server("--model", model_file) as post:
        for method in [*METHODS, *(FIELD_METHODS if fields else ())]:
            python = warm_time(partial(gf.layout, file, method, progress=False))
            served = method in METHODS and warm_time(
                partial(post, f"/layout?method={method}", file)
            )
            yield (
                method,
                python,
                command_time("layout", file, "-q", "-o", out, "--method", method),
                served or None,
            )
        python = warm_time(partial(gf.load_model(model_file).place, grown))
        command = command_time("place", model_file, grown, "-q", "-o", folder / "placed.csv")
        yield "place 100 nodes", python, command, warm_time(partial(post, "/place", grown))
    drawing = gf.layout(file, progress=False)
    drawing.save(out)
    labels = np.arange(len(drawing.positions)) % 10
    for score in SCORES:
        yield score, warm_time(partial(gf.score, drawing, labels, only=[score])), None, None
    yield (
        "all scores",
        warm_time(partial(gf.score, drawing)),
        command_time("score", file, out),
        None,
    )
    for suffix in ("png", "svg", "pdf", "html"):
        picture = folder / f"out.{suffix}"
        yield (
            suffix,
            warm_time(partial(drawing.save, picture)),
            command_time("draw", file, out, "-q", "-o", picture),
            None,
        )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ["blocks:1000", "blocks:100000:named"]
    parser.add_argument("graphs", nargs="*", default=usual, help="SHAPE:NODES[:named or :weighted]")
    parser.add_argument("--fields", action="store_true", help="the Fling methods too")
    asked = parser.parse_args()
    print_header(["graph", "job", "Python s", "command s", "server s"])
    for spec in asked.graphs:
        with tempfile.TemporaryDirectory() as folder:
            for row in measure(Path(folder), spec, asked.fields):
                print_row([spec, *row])


if __name__ == "__main__":
    main()
