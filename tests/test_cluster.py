"""Dask clusters of separate processes, on loopback."""

import os
import signal
from itertools import chain

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from distributed import Client, LocalCluster
from helpers import python

import graphfield as gf
from benchmarks.graphs import blocks, mesh, triangles
from graphfield.cli.app import run
from graphfield.cluster.loading import load
from graphfield.cluster.team import Team
from graphfield.io.columns import Choices


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "threads_per_worker": 1}
    with (
        LocalCluster(n_workers=1, silence_logs=50, **options) as cluster,
        Client(cluster) as client,
    ):

        def of(workers):
            cluster.scale(workers)
            cluster.sync(cluster._correct_state)
            client.wait_for_workers(workers)
            assert len(client.nthreads()) == workers
            return client

        yield of


def write_parts(folder, edges, parts=3, **columns):
    table = pa.table({"source": edges[:, 0], "target": edges[:, 1], **columns})
    folder.mkdir()
    for part, rows in enumerate(np.array_split(np.arange(len(edges)), parts)):
        pq.write_table(table.take(rows), folder / f"part.{part}.parquet", row_group_size=700)
    return folder


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    folder, random = tmp_path_factory.mktemp("tables"), np.random.default_rng(0)
    mixed = np.vstack([blocks(1500), mesh(900) + 1500, triangles(30) + 2400, [(2500, 2500)]])
    mixed = random.permutation(2501)[random.permutation(mixed)]
    values = {"weight": random.integers(0, 9, len(mixed)), "far": 1 + random.random(len(mixed))}
    return {
        "plain": write_parts(folder / "plain", 3 * blocks(2000)),
        "mixed": write_parts(folder / "mixed", np.char.add("n", mixed.astype(str)), 2, **values),
        "large": write_parts(folder / "large", random.permutation(30_000)[blocks(30_000)]),
    }


@pytest.mark.parametrize("workers", [1, 2, 3])
def test_from_a_start_any_number_of_workers_give_one_machines_result(workers, cluster, files):
    for name, more in [("plain", {"dim": 3}), ("mixed", {"length": "far"})]:
        start = gf.layout(files[name], epochs=1, **more).to_dict()
        if name == "mixed":
            start = dict(list(start.items())[:2000])
            more["fixed"] = list(start)[:3]
        options = {"init": start, "epochs": 6, "seed": 5, **more}
        own = gf.layout(files[name], client=cluster(workers), **options)
        expected = gf.layout(files[name], **options)
        assert (own.nodes, own.graph.n_edges) == (expected.nodes, expected.graph.n_edges)
        assert np.quantile(np.abs(own.positions - expected.positions), 0.97) < 1e-3


def test_coarsening_on_the_workers_gives_one_machines_result_too(cluster, files):
    own = gf.layout(files["large"], client=cluster(3), effort="fast")
    assert (own.positions == gf.layout(files["large"], effort="fast").positions).all()


def test_each_worker_holds_its_share_of_the_edges(cluster, files):
    team = Team(cluster(3))
    graph, shards, _ = load(team, files["large"], Choices())
    held = [len(shard.indices) for shard in team.gather(shards)]
    assert held == pytest.approx([2 * graph.n_edges / 3] * 3, rel=0.02)
    assert sorted(chain(*team.client.who_has(shards).values())) == team.workers


@pytest.mark.parametrize("edges", [mesh(200), np.empty((0, 2), int), np.array([(0, 1)])])
def test_a_graph_in_memory(edges, cluster):
    own = gf.layout(edges, client=cluster(3), epochs=3)
    assert (own.positions == gf.layout(edges, epochs=3).positions).all()


def test_the_command_and_its_refusals(cluster, files, tmp_path, capsys):
    client, out = cluster(3), tmp_path / "out.npy"
    command = ["layout", str(files["plain"]), "--scheduler", client.scheduler.address, "--epochs=2"]
    assert python("-m", "graphfield", *command, "-o", out).returncode == 0
    assert (np.load(out) == gf.layout(files["plain"], epochs=2).positions).all()
    for more, message in [
        (["-o", str(tmp_path / "out.png")], "stay on the cluster"),
        (["--weight", "cost"], "no column or attribute 'cost'"),
        (["--method", "stress"], "only snap-tfdp"),
    ]:
        assert run([*command, *more]) == 1 and message in capsys.readouterr().err
    with pytest.raises(gf.GraphfieldError, match="on the cluster"):
        gf.layout(files["plain"], client=client, epochs=1).save(tmp_path / "out.gexf")


def test_ids_and_counts_are_one_machines_when_only_one_part_has_text(cluster, tmp_path):
    edges = np.vstack([mesh(30).astype(str), [("x", "1"), ("1", "1")]])
    path = write_parts(tmp_path / "parts", edges)
    own, expected = gf.layout(path, client=cluster(3), epochs=1).graph, gf.read_graph(path)
    assert (own.nodes, own.report) == (expected.nodes, expected.report)


def test_a_failed_run_leaves_nothing_on_the_workers(cluster, tmp_path):
    client = cluster(3)
    path = write_parts(tmp_path / "parts", triangles(9), weight=[1] * 8 + [-1])
    with pytest.raises(gf.GraphfieldError, match="weight -1") as kept:
        gf.layout(path, client=client)
    client.nthreads()  # futures are released on the client's own thread
    assert kept.traceback and not client.futures


def test_a_killed_worker_costs_only_time(cluster, files):
    client, killed = cluster(3), []

    def kill_one(done):
        if done > 0.8 and not killed:
            killed.append(min(client.run(os.getpid).values()))
            os.kill(killed[0], signal.SIGKILL)

    own = gf.layout(files["large"], client=client, effort="fast", progress=kill_one)
    assert killed and (own.positions == gf.layout(files["large"], effort="fast").positions).all()
