"""Each reader and writer, beside the fastest library that does the same job."""

import argparse
import json
import subprocess
import tempfile
from functools import partial
from pathlib import Path

import igraph
import networkit
import networkx as nx
import numpy as np
import openpyxl
import polars as pl
import pyarrow as pa
import pyarrow.csv
import pyarrow.parquet as pq
import scipy.io
import scipy.sparse as sp

import graphfield as gf
from benchmarks.graphs import blocks
from benchmarks.table import print_header, print_row
from benchmarks.timing import GRAPHFIELD, run_process, warm_time


def undirected(matrix):
    matrix = sp.csr_array(matrix)
    return matrix.maximum(matrix.T)


def from_columns(table):
    sources, targets, weights = (np.asarray(column) for column in table.columns)
    size = 1 + max(sources.max(), targets.max())
    return undirected(sp.coo_array((weights, (sources, targets)), (size, size)))


def write_workbook(path, rows):
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet()
    for row in [("source", "target", "weight"), *rows]:
        sheet.append(row)
    book.save(path)


def readers(network):
    """Each file's name, how a peer writes it, and the peers that read it into a graph."""
    rows = list(network.edges(data="weight"))
    table = pa.table(list(zip(*rows, strict=True)), ["source", "target", "weight"])
    plain = networkit.graphio.EdgeListReader(" ", 0)
    named = nx.relabel_nodes(network, "user_{}".format)
    return {
        "integers.txt": (
            partial(nx.write_edgelist, network, data=False),
            {"NetworKit": plain.read, "igraph": igraph.Graph.Read_Edgelist},
        ),
        "names.txt": (
            partial(nx.write_weighted_edgelist, named),
            {"igraph": igraph.Graph.Read_Ncol, "networkx": nx.read_weighted_edgelist},
        ),
        "weights.csv": (
            partial(pyarrow.csv.write_csv, table),
            {"Polars, SciPy": lambda p: from_columns(pl.read_csv(p).to_arrow())},
        ),
        "g.parquet": (
            partial(pq.write_table, table),
            {"PyArrow, SciPy": lambda p: from_columns(pq.read_table(p))},
        ),
        "g.xlsx": (
            partial(write_workbook, rows=rows),
            {"openpyxl": lambda p: list(openpyxl.load_workbook(p, read_only=True).active.values)},
        ),
        "g.mtx": (
            lambda p: scipy.io.mmwrite(p, nx.to_scipy_sparse_array(network), symmetry="symmetric"),
            {"SciPy": lambda p: undirected(scipy.io.mmread(p))},
        ),
        "g.graphml": (
            partial(nx.write_graphml, network),
            {"igraph": igraph.Graph.Read_GraphML, "networkx": nx.read_graphml},
        ),
        "g.gexf": (partial(nx.write_gexf, network), {"networkx": nx.read_gexf}),
        "g.gml": (
            partial(nx.write_gml, network),
            {"igraph": igraph.Graph.Read_GML, "networkx": nx.read_gml},
        ),
        "g.net": (
            partial(nx.write_pajek, network),
            {"igraph": igraph.Graph.Read_Pajek, "networkx": nx.read_pajek},
        ),
        "g.dot": (
            lambda p: igraph.Graph(
                rows and [r[:2] for r in rows], edge_attrs={"weight": table["weight"].to_pylist()}
            ).write_dot(p),
            {"Graphviz": lambda p: subprocess.run(["gc", p], capture_output=True, check=True)},
        ),
        "g.json": (
            lambda p: Path(p).write_text(json.dumps(nx.node_link_data(network))),
            {"networkx": lambda p: nx.node_link_graph(json.loads(Path(p).read_text()))},
        ),
    }


def writers(network, drawing):
    """Each file's name, our options, and the peers that write the same."""
    placed = network.copy()
    for node, (x, y) in zip(drawing.nodes, drawing.positions.tolist(), strict=True):
        placed.nodes[node].update(x=x, y=y)
    c_graph = igraph.Graph.from_networkx(placed)
    del c_graph.vs["_nx_name"]
    table = pa.table([drawing.nodes, *drawing.positions.T], ["id", "x", "y"])

    def dumping(make):
        return lambda path: Path(path).write_text(json.dumps(make()))

    as_dict = dumping(lambda: dict(zip(drawing.nodes, drawing.positions.tolist(), strict=True)))
    return {
        "p.csv": ({}, {"PyArrow": partial(pyarrow.csv.write_csv, table)}),
        "p.json": ({}, {"json": as_dict}),
        "p.parquet": ({}, {"PyArrow": partial(pq.write_table, table)}),
        "p.npy": ({}, {"NumPy": partial(np.save, arr=drawing.positions)}),
        "w.graphml": (
            {},
            {"igraph": c_graph.write_graphml, "networkx": partial(nx.write_graphml, placed)},
        ),
        "w.gexf": ({}, {"networkx": partial(nx.write_gexf, placed)}),
        "w.dot": ({}, {"igraph": c_graph.write_dot}),
        "d3.json": ({"dialect": "d3"}, {"networkx": dumping(partial(nx.node_link_data, placed))}),
        "w.cyjs": ({}, {"networkx": dumping(partial(nx.cytoscape_data, placed))}),
        "graphology.json": ({"dialect": "graphology"}, {}),
    }


def report(job, edges, ours, command, peers, path):
    seconds = warm_time(ours)
    ratios = [
        f"{name} {warm_time(partial(peer, path)) / seconds:.2g}" for name, peer in peers.items()
    ]
    print_row([job, edges, seconds, run_process([*GRAPHFIELD, *command])[0], "; ".join(ratios)])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("nodes", nargs="*", type=int, default=[1000, 50_000])
    parser.add_argument("--only", nargs="+", help="parts of file names")
    asked = parser.parse_args()
    print_header(["job", "edges", "Python s", "command s", "peer's time over ours"])
    for size in asked.nodes:
        network = nx.empty_graph(size)
        network.add_weighted_edges_from(
            (u, v, 1 + (u + v) % 7 / 4) for u, v in blocks(size).tolist()
        )
        drawing, edges = gf.layout(network, effort="fast"), network.number_of_edges()
        with tempfile.TemporaryDirectory() as folder:
            inputs = f"{folder}/in.txt", f"{folder}/in.npy"
            nx.write_weighted_edgelist(network, inputs[0]), drawing.save(inputs[1])
            for name, (make, peers) in readers(network).items():
                if any(part in name for part in asked.only or [""]):
                    make(path := f"{folder}/{name}")
                    report(
                        f"read {name}",
                        edges,
                        partial(gf.read_graph, path),
                        ["info", path],
                        peers,
                        path,
                    )
            for name, (options, peers) in writers(network, drawing).items():
                if any(part in name for part in asked.only or [""]):
                    path, flags = f"{folder}/{name}", [f"--{k}={v}" for k, v in options.items()]
                    command = ["draw", *inputs, "-q", "-o", path, *flags]
                    report(
                        f"write {name}",
                        edges,
                        partial(drawing.save, path, **options),
                        command,
                        peers,
                        path,
                    )


if __name__ == "__main__":
    main()
