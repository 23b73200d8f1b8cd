"""Time, peak memory and quality of each method and installed peer, on each graph."""

import argparse
import multiprocessing
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks import worker
from benchmarks.contenders import CONTENDERS
from benchmarks.table import print_header, print_row


def in_new_process(function, *arguments):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def graphs_in(name: str) -> list[str]:
    if not Path(name).is_dir():
        return [name]
    files = [f for f in Path(name).iterdir() if not {".labels", ".md"} & set(f.suffixes)]
    return [str(file) for file in sorted(files, key=lambda file: file.stat().st_size)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("graphs", nargs="+", help="folders, files, or shapes such as grid:10000")
    parser.add_argument("--only", nargs="+", choices=CONTENDERS, help="ratios are to the first")
    parser.add_argument("--scores", nargs="+", default=["stress", "np1", "np2", "silhouette"])
    parser.add_argument("--nodes", nargs=2, type=int, default=[0, 2**31], help="least and most")
    parser.add_argument("--patient", action="store_true", help="run slow peers on large graphs")
    asked = parser.parse_args()
    names = [name for name in asked.only or CONTENDERS if CONTENDERS[name].is_installed()]

    print_header(["graph", "edges", "method", "time ratio", "seconds", "peak MB", *asked.scores])
    with tempfile.TemporaryDirectory() as folder:
        store = Path(folder, "graph")
        for graph in (graph for name in asked.graphs for graph in graphs_in(name)):
            nodes, edges = in_new_process(worker.prepare, graph, store)
            if not asked.nodes[0] <= nodes <= asked.nodes[1]:
                continue
            first = None
            for name in names:
                most = nodes if asked.patient else CONTENDERS[name].most_nodes
                if CONTENDERS[name].least_nodes <= nodes <= most:
                    try:
                        found = in_new_process(worker.measure, name, store, asked.scores)
                    except RuntimeError as error:  # some peers take only connected graphs
                        print(f"{name} fails on {graph}: {error}", file=sys.stderr)
                        continue
                    first = first or found["seconds"]
                    title = Path(graph).name.split(".")[0]
                    print_row([title, edges, name, found["seconds"] / first, *found.values()])


if __name__ == "__main__":
    main()
