"""An epoch and a whole layout on threads, on Dask workers and, where there is one, on a card."""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
from distributed import Client, LocalCluster

import graphfield as gf
from benchmarks.graphs import social
from benchmarks.table import print_header, print_row
from graphfield.cluster.loading import load
from graphfield.cluster.team import Team
from graphfield.io.columns import Choices

_EPOCHS = 20


def measure(title, source, start, held="", **where):
    """An epoch is the median time between two reports of progress."""
    reports = []
    gf.layout(
        source,
        init=start,
        epochs=_EPOCHS,
        progress=lambda _: reports.append(time.perf_counter()),
        **where,
    )
    began = time.perf_counter()
    drawing = gf.layout(source, effort="fast", progress=False, **where)
    seconds = time.perf_counter() - began
    np2 = gf.score(gf.drawing_of(start.graph, drawing), only="np2")["np2"]
    print_row([title, float(np.median(np.diff(reports))), seconds, np2, held])


def count_arcs(shard):
    return len(shard.indices)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodes", nargs="?", type=int, default=4_000_000)
    parser.add_argument("--workers", nargs="*", type=int, default=[2, 4])
    parser.add_argument("--cuda", action="store_true")
    asked = parser.parse_args()
    edges = social(asked.nodes, int(8.625 * asked.nodes))[0]
    print_header(["on", "epoch s", "whole fast layout s", "np2", "shares of the edges"])
    with tempfile.TemporaryDirectory() as folder:
        for part, rows in enumerate(np.array_split(edges, 8)):
            pq.write_table(
                pa.table(list(rows.T), ["source", "target"]), Path(folder, f"{part}.parquet")
            )
        start = gf.layout(folder, effort="fast", progress=False)
        measure("2 threads", folder, start, threads=2)
        if asked.cuda:
            measure("the card, from memory", start.graph, start, device="cuda")
        for count in asked.workers:
            options = {
                "threads_per_worker": 1,
                "dashboard_address": "127.0.0.1:0",
                "silence_logs": 50,
            }
            with LocalCluster(n_workers=count, **options) as cluster, Client(cluster) as client:
                team = Team(client)
                arcs = team.gather(team.each(count_arcs, load(team, folder, Choices()).shards))
                held = ", ".join(f"{own / sum(arcs):.3f}" for own in arcs)
                measure(f"{count} workers", folder, start, held, client=client)


if __name__ == "__main__":
    main()
