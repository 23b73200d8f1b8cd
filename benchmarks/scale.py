"""Whole commands: the first run, and time and memory from a text file to CSV as graphs grow."""

import argparse
import os
import sys
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.graphs import social, social_in_chunks
from benchmarks.layouts import in_new_process
from benchmarks.table import print_header, print_row
from benchmarks.timing import GRAPHFIELD, run_process

_MOST_EDGES_AT_ONCE = 50_000_000


def write_social(path, edges):
    nodes = int(edges / 8.625)
    chunks = (
        social_in_chunks(nodes, edges) if edges > _MOST_EDGES_AT_ONCE else social(nodes, edges)[:1]
    )
    with Path(path).open("wb") as stream:
        for chunk in chunks:
            pl.DataFrame(chunk, orient="row").write_csv(stream, include_header=False, separator=" ")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("edges", nargs="*", type=int, default=[3_450_000, 34_500_000])
    asked = parser.parse_args()
    print_header(["job", "seconds", "peak MB"])
    with tempfile.TemporaryDirectory() as folder:
        file, out = Path(folder, "graph.txt"), Path(folder, "out.csv")
        layout = [*GRAPHFIELD, "layout", file, "-q", "-o", out]
        print_row(
            [
                "import numba",
                *min(run_process([sys.executable, "-c", "import numba"]) for _ in range(5)),
            ]
        )
        write_social(file, 10_000)
        uncompiled = os.environ | {"NUMBA_CACHE_DIR": f"{folder}/cache"}
        for title in ("first layout, compiling", "second layout"):
            print_row([f"10,000 edges: {title}", *run_process(layout, env=uncompiled)])
        for edges in asked.edges:
            in_new_process(write_social, file, edges)
            jobs = {"to CSV": layout, "to CSV, fast": [*layout, "--effort=fast"]}
            jobs["CSV to PNG"] = [
                *GRAPHFIELD,
                "draw",
                file,
                out,
                "-q",
                "-o",
                out.with_suffix(".png"),
            ]
            for title, command in jobs.items():
                runs = [
                    run_process(command) for _ in range(1 if edges > _MOST_EDGES_AT_ONCE else 2)
                ]
                print_row([f"{edges:,} edges: {title}", *min(runs)])


if __name__ == "__main__":
    main()
