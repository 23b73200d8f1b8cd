"""Determinism, threads, forks, progress and interruption."""

import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from helpers import python

import graphfield as gf
from benchmarks.graphs import blocks, clique, mesh
from graphfield.pipeline.methods import METHODS


def positions_of(seed):
    return gf.layout(blocks(10_000, count=20), seed=seed, effort="fast").positions


@pytest.mark.parametrize("method", METHODS)
def test_the_thread_count_does_not_change_the_result(method):
    small = (20_000 + 4 * np.arange(3000)[:, None, None] + clique(4)).reshape(-1, 2)
    edges = np.vstack([blocks(20_000, count=20), small, mesh(1500) + 32_000])
    one, two, four = (gf.layout(edges, method, threads=n).positions for n in (1, 2, 4))
    assert one.tobytes() == two.tobytes() == four.tobytes()


def test_a_new_process_gives_the_same_result(file):
    edges = file("".join(f"n{u},n{v}\n" for u, v in mesh(500)))
    script = (
        "import graphfield as gf, sys; print(gf.layout(sys.argv[1], seed=3).positions.tolist())"
    )
    printed = python("-c", script, edges, env={**os.environ, "PYTHONHASHSEED": "1"}).stdout
    assert printed.strip() == str(gf.layout(edges, seed=3).positions.tolist())


def test_seeds_differ():
    assert np.abs(positions_of(0) - positions_of(1)).max() > 1


def test_calls_from_several_threads_are_independent():
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(positions_of, range(4)))
    assert all((result == positions_of(seed)).all() for seed, result in enumerate(results))


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
def test_a_forked_child_can_lay_out():
    expected = positions_of(0)
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert (pool.apply_async(positions_of, [0]).get(120) == expected).all()


@pytest.mark.parametrize("method", METHODS)
def test_progress_rises_to_one(method):
    shares = []
    gf.layout(np.vstack([mesh(2000), clique(5) + 2000]), method, progress=shares.append)
    assert (np.diff(shares) > -1e-9).all()
    assert shares[0] >= 0
    assert shares[-1] == 1


def test_the_bar_shows_the_time_left(capsys):
    gf.layout(mesh(100), progress=True)
    assert "left" in capsys.readouterr().err


@pytest.mark.skipif(sys.platform == "win32", reason="sends a signal")
def test_ctrl_c_ends_an_endless_run_and_leaves_the_old_file(file):
    edges, output = file("".join(f"{u} {v}\n" for u, v in mesh(3000))), file("old", "out.csv")
    arguments = ["-m", "graphfield", "layout", edges, "-o", output, "--epochs", "1000000000"]
    with subprocess.Popen([sys.executable, *arguments], stderr=subprocess.PIPE, text=True) as run:
        while "read 3,000 nodes" not in (line := run.stderr.readline()):
            assert line
        with pytest.raises(subprocess.TimeoutExpired):
            run.wait(1)
        run.send_signal(signal.SIGINT)
        assert run.wait(60) == 130
        assert "Traceback" not in run.stderr.read()
    assert output.read_text() == "old"
    assert sorted(os.listdir(output.parent)) == ["graph.csv", "out.csv"]  # noqa: PTH208
