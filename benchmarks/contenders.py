"""Each way to lay out a graph that the benchmark knows.

A contender converts the matrix to its own input, untimed, and returns the call to time.
"""

import functools
import importlib.util
import json
import shutil
import subprocess
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Contender:
    prepare: Callable[[Any], Callable[[], Any]]
    needs: str = "graphfield"  # a module or a program
    most_nodes: float = float("inf")  # beyond this it takes many minutes
    least_nodes: int = 0

    def is_installed(self) -> bool:
        return bool(importlib.util.find_spec(self.needs) or shutil.which(self.needs))


def ours(method: str, needs: str = "graphfield", **options: Any) -> Contender:
    def prepare(matrix):
        import graphfield as gf

        # This loads or compiles the kernels.
        gf.layout(
            matrix, method, progress=False, **options, **{"steps": 20} if "fling" in method else {}
        )
        return lambda: gf.layout(matrix, method, progress=False, **options).positions

    return Contender(prepare, needs)


def _snap_baseline(matrix):
    from benchmarks.baselines import mds, snap

    if matrix.shape[0] < 1_000_000:
        start = mds.pivot_mds(matrix)
    else:  # the same start, many minutes sooner
        import graphfield as gf

        start = gf.layout(matrix, "pivot-mds", progress=False).positions
        start = (start - start.min(axis=0)) / (start.max(axis=0) - start.min(axis=0)).max()
    return lambda: snap.run(matrix, start)  # it times its epochs itself


def _fling_baseline(matrix):
    from benchmarks.baselines import fling

    fling.run(matrix, steps=2)  # PyTorch loads parts of itself on first use
    return lambda: fling.run(matrix)


def _pivot_mds(matrix):
    from benchmarks.baselines import mds

    return lambda: mds.pivot_mds(matrix)


def _sfdp(matrix):
    from benchmarks.graphs import edge_list

    nodes = "".join(f"{node};" for node in range(matrix.shape[0]))
    edges = "".join(f"{u}--{v};" for u, v in edge_list(matrix).tolist())
    source = f"graph{{overlap=true;splines=false;node[shape=point];{nodes}{edges}}}".encode()

    def run():
        drawn = subprocess.run(["sfdp", "-Tjson0"], input=source, capture_output=True, check=True)
        return [node["pos"].split(",") for node in json.loads(drawn.stdout)["objects"]]

    return run


def _igraph_fr(matrix):
    import igraph

    from benchmarks.graphs import edge_list

    graph = igraph.Graph(matrix.shape[0], edge_list(matrix).tolist())
    weights = _weights(matrix)
    return lambda: graph.layout_fruchterman_reingold(weights=weights).coords


def _weights(matrix):
    import scipy.sparse as sp

    weights = sp.triu(matrix).tocoo().data
    return weights.tolist() if weights.max() > 1 else None


def _networkit(make, matrix):
    import networkit

    from benchmarks.graphs import edge_list

    graph = networkit.GraphFromCoo(
        tuple(edge_list(matrix).T.astype("u8", order="C")), matrix.shape[0]
    )

    def run():
        layout = make(networkit.viz, graph)
        layout.run()
        return layout.getCoordinates()

    return run


def _fa2(matrix):
    from fa2 import ForceAtlas2

    return lambda: ForceAtlas2(verbose=False).forceatlas2(matrix.astype(float), iterations=200)


def _networkx_style(module, function, matrix, **options):
    import networkx as nx

    graph, layout = (
        nx.from_scipy_sparse_array(matrix),
        getattr(importlib.import_module(module), function),
    )
    layout(graph if module != "networkx" else nx.path_graph(3))  # loads what it needs
    return lambda: list(layout(graph, **options).values())


def _s_gd2(matrix):
    import s_gd2

    from benchmarks.graphs import edge_list

    ends = [column.copy() for column in edge_list(matrix).T]
    weights = _weights(matrix)
    options = {"V": weights and [weight ** (-1 / 3) for weight in weights], "random_seed": 1}
    if matrix.shape[0] <= 5000:
        return functools.partial(s_gd2.layout, *ends, **options)
    return functools.partial(s_gd2.layout_sparse, *ends, 200, **options)


CONTENDERS = {
    "snap-tfdp": ours("snap-tfdp"),
    "snap-tfdp-fast": ours("snap-tfdp", effort="fast"),
    "snap-baseline": Contender(_snap_baseline),
    **{method: ours(method) for method in ("fr", "stress", "pivot-mds", "landmark-mds")},
    "fling-stress": ours("fling-stress", "torch"),
    "fling": ours("fling", "torch"),
    "fling-vis": ours("fling-vis", "torch"),
    "fling-blend": ours("fling-blend", "torch"),
    "fling-baseline": Contender(_fling_baseline, "torch", 10_000, least_nodes=401),
    "pivot-mds-baseline": Contender(_pivot_mds),
    "networkit-pivot-mds": Contender(
        functools.partial(_networkit, lambda viz, graph: viz.PivotMDS(graph, 2, 64)), "networkit"
    ),
    "networkit-maxent": Contender(
        functools.partial(_networkit, lambda viz, graph: viz.MaxentStress(graph, 2, 1)),
        "networkit",
        30_000,
    ),
    "sfdp": Contender(_sfdp, "sfdp", 30_000),
    "igraph-fr": Contender(_igraph_fr, "igraph", 30_000),
    "fa2": Contender(_fa2, "fa2", 5000),
    **{
        f"{owner}-{name}": Contender(
            functools.partial(_networkx_style, module, f"{name}_layout", **options),
            "networkx",
            most,
        )
        for name, options in [("spring", {"seed": 0}), ("kamada_kawai", {})]
        for owner, module, most in [
            ("drop-in", "graphfield.networkx", 400_000),
            ("networkx", "networkx", 3000),
        ]
    },
    "s_gd2": Contender(_s_gd2, "s_gd2", 30_000),
}
