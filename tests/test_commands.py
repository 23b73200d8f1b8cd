import json
import os

import pytest
from helpers import python
from PIL import Image

import graphfield as gf
from benchmarks.graphs import grid
from graphfield.cli.app import run


@pytest.fixture
def command(capfd, tmp_path, monkeypatch):
    """Run a command line beside graph.txt, for its status, output and messages."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "graph.txt").write_text("".join(f"{u} {v} 2\n" for u, v in grid(25)))
    return lambda line: (run(line.split()), *capfd.readouterr())


def test_layout_prints_csv_and_keeps_its_summary_apart(command):
    status, output, messages = command("layout graph.txt --seed 4")
    lines = output.splitlines()
    assert (status, lines[0], len(lines)) == (0, "id,x,y", 26)
    assert float(lines[1].split(",")[1]) == gf.layout("graph.txt", seed=4).positions[0, 0]
    assert "25 nodes and 40 edges" in messages
    assert "weights from column 3" in messages


def test_layout_draw_and_score_work_together(command):
    assert command("layout graph.txt -q -o a.csv -o a.json") == (0, "", "")
    assert command("draw graph.txt a.json -o a.png --size 300")[0] == 0
    assert max(Image.open("a.png").size) == 300
    scores = json.loads(command("score graph.txt a.csv --json")[1])
    assert scores == gf.score(gf.layout("graph.txt"))


def test_pins_hold(command, file):
    file("id,x,y\n3,10.5,20.25\n", "pins.csv")
    assert "\n3,10.5,20.25\n" in command("layout graph.txt --pins pins.csv")[1]
    assert "\n3,10.5,20.25\n" in command("layout graph.txt --init pins.csv --fixed 3")[1]


def test_info_counts_and_says_how_the_file_was_read(command, file):
    file("from;to\na;b\nb;a\nc;c\n")
    facts = json.loads(command("info graph.csv --json")[1])
    expected = {"nodes": 3, "edges": 1, "components": 2, "header": True, "source": "from"}
    assert facts.items() >= {**expected, "self_loops_dropped": 1, "repeats_merged": 1}.items()


@pytest.mark.parametrize(
    "line",
    [
        "layout missing.txt",
        "layout .",
        "layout graph.txt -o out.doc",
        "layout graph.txt -o no/out.csv",
        "layout graph.txt -o out.csv -o out.png --size 1",
        "layout graph.txt --method spring",
        "layout graph.txt --epochs many",
        "layout graph.txt --weight size",
        "layout graph.txt --colour-me",
        "score graph.txt graph.txt",
        "draw graph.txt",
        "paint",
    ],
)
def test_bad_input_gives_one_line_and_a_failing_status(command, line, tmp_path):
    status, output, messages = command(line)
    errors = [text for text in messages.splitlines() if not text.startswith("compiling")]
    assert (status > 0, output, len(errors)) == (True, "", 1)
    assert errors[0].startswith("graphfield: error: ")
    assert [path.name for path in tmp_path.iterdir()] == ["graph.txt"]


def test_the_graph_is_never_overwritten_by_its_positions(command, file):
    graph = file("a,b\n")
    assert command("layout graph.csv -o ./graph.csv")[0] == 1
    assert graph.read_text() == "a,b\n"


def test_only_the_first_run_says_that_it_is_compiling(tmp_path):
    fresh = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path)}
    runs = [python("-m", "graphfield", "info", "-", input="1 2\n", env=fresh) for _ in range(2)]
    assert ["compiling" in run.stderr for run in runs] == [True, False]


def test_the_default_method_loads_no_heavy_library(file):
    script = (
        "import sys, graphfield as gf; gf.layout(sys.argv[1]).save(sys.argv[1] + '.csv');"
        "print({'torch', 'pandas', 'networkx', 'matplotlib'} & set(sys.modules))"
    )
    assert python("-c", script, file("1 2\n2 3\n")).stdout == "set()\n"
