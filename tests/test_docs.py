"""The manual's Python examples run, and its links lead somewhere."""

import re
from pathlib import Path

import pyarrow.csv
import pyarrow.parquet
import pytest

from benchmarks.graphs import mesh
from examples.gallery import make_gallery

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
EXAMPLE = re.compile(r"```python\n(.*?)```", re.DOTALL)


@pytest.mark.parametrize(
    "page", [p for p in PAGES if EXAMPLE.search(p.read_text("utf-8"))], ids=lambda p: p.stem
)
def test_the_examples_run(page, file, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rows = "source,target\n" + "".join(f"n{u},n{v}\n" for u, v in mesh(80))
    file(rows, "edges.csv"), file(rows + "n0,new\n", "grown.csv")
    pyarrow.parquet.write_table(pyarrow.csv.read_csv("edges.csv"), "edges.parquet")
    names = {}
    exec("\n".join(EXAMPLE.findall(page.read_text("utf-8"))), names)
    assert {"drawing", "positions", "after"} & names.keys()


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_gallerys_commands_make_its_pictures(tmp_path):
    make_gallery(tmp_path, social_nodes=2000)
    shown = re.findall(r"pictures/([\w-]+\.png)", (ROOT / "docs/gallery.md").read_text("utf-8"))
    assert sorted(picture.name for picture in tmp_path.iterdir()) == sorted(shown)
