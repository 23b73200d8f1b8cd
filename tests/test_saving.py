import csv
import json
import os
import stat

import numpy as np
import pytest
from helpers import python
from hypothesis import given
from hypothesis import strategies as st

import graphfield as gf
from benchmarks.graphs import grid

AWKWARD = ["007", "7", "NA", "9007199254740993", "São Paulo", "a,b"]


def rows_of(path):
    with path.open(newline="", encoding="utf-8") as stream:
        return list(csv.reader(stream))


def test_awkward_ids_are_spelled_the_same_in_every_output(file, tmp_path):
    drawing = gf.layout(file('source,target\n007,7\nNA,9007199254740993\nSão Paulo,"a,b"\n'))
    drawing.save(tmp_path / "out.csv")
    drawing.save(tmp_path / "out.json")
    assert [row[0] for row in rows_of(tmp_path / "out.csv")] == ["id", *AWKWARD]
    assert json.loads((tmp_path / "out.json").read_text()) == dict(
        zip(AWKWARD, drawing.positions.tolist(), strict=True)
    )


@pytest.mark.parametrize("suffix", ["csv", "json"])
@given(
    ids=st.lists(
        st.text("ab7 ,;\"'=+-@#é\n", min_size=1, max_size=5).filter(lambda s: s == s.strip()),
        min_size=2,
        max_size=8,
        unique=True,
    ),
    dim=st.sampled_from([2, 3]),
)
def test_positions_read_back_bit_for_bit(tmp_path, suffix, ids, dim):
    drawing = gf.layout([(ids[0], other) for other in ids[1:]], dim=dim, epochs=1)
    drawing.save(tmp_path / f"out.{suffix}")
    again = gf.drawing_of(drawing.graph, tmp_path / f"out.{suffix}")
    assert again.positions.tobytes() == drawing.positions.tobytes()


def test_formulas_are_text_in_a_spreadsheet_unless_told_otherwise(tmp_path):
    drawing, path = gf.layout([("=1+1", "-5"), ("@a", "-5")]), tmp_path / "out.csv"
    drawing.save(path)
    assert [row[0] for row in rows_of(path)[1:]] == ["'=1+1", "-5", "'@a"]
    drawing.save(path, escape_formulas=False)
    assert [row[0] for row in rows_of(path)[1:]] == ["=1+1", "-5", "@a"]


def test_a_full_disk_leaves_the_old_file_and_nothing_else(file):
    pytest.importorskip("resource")
    output = file("old", "out.csv")
    script = (
        "import graphfield as gf, numpy as np, resource, sys\n"
        "drawing = gf.layout(np.arange(4000).reshape(-1, 2))\n"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))\n"
        "drawing.save(sys.argv[1])"
    )
    assert "GraphfieldError: cannot write" in python("-c", script, output).stderr
    assert output.read_text() == "old"
    assert list(output.parent.iterdir()) == [output]


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_overwriting_keeps_a_link_and_a_private_mode(file, tmp_path):
    target = file("old", "private.csv")
    target.chmod(0o600)
    (tmp_path / "link.csv").symlink_to(target)
    gf.layout(grid(4)).save(tmp_path / "link.csv")
    assert np.shape(rows_of(target)) == (5, 3)
    assert stat.S_IMODE(target.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("name", "options", "message"),
    [
        ("a.doc", {}, ".csv"),
        ("no/a.csv", {}, "does not exist"),
        ("a.csv", {"size": 9}, "no option"),
    ],
)
def test_a_wrong_destination_is_refused(tmp_path, name, options, message):
    with pytest.raises(gf.GraphfieldError, match=message):
        gf.layout(grid(4)).save(tmp_path / name, **options)
