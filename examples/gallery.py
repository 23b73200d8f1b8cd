"""Make the pictures of docs/gallery.md, by its own commands. Needs networkx."""

import contextlib
import re
import shutil
import sys
import tempfile
from pathlib import Path

import networkx as nx
import numpy as np

from graphfield.cli.app import run

ROOT = Path(__file__).resolve().parents[1]
sys.path.append(str(ROOT))


def write_inputs(social_nodes):
    from benchmarks.graphs import social

    nx.write_graphml(nx.les_miserables_graph(), "novel.graphml")
    names = ["research", "design", "sales", "support", "finance"]
    teams = nx.random_partition_graph([110, 50, 90, 70, 40], 0.06, 0.0015, seed=1)
    teams.remove_nodes_from(list(nx.isolates(teams)))
    nx.write_edgelist(teams, "teams.csv", delimiter=",", data=False)
    years = np.random.default_rng(0).geometric(0.25, 400)
    rows = [f"{node},{names[block]},{years[node]}\n" for node, block in teams.nodes("block")]
    Path("people.csv").write_text("id,team,years\n" + "".join(rows))
    np.savetxt("social.txt", social(social_nodes, 8 * social_nodes, seed=2)[0], "%d")
    torus = nx.convert_node_labels_to_integers(nx.grid_2d_graph(18, 60, periodic=True))
    nx.write_edgelist(torus, "torus.txt", data=False)


def make_gallery(destination, social_nodes=200_000):
    commands = re.findall(
        r"^    graphfield (.*)", (ROOT / "docs/gallery.md").read_text("utf-8"), re.M
    )
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_inputs(social_nodes)
        for command in commands:
            if run(command.split()):
                raise SystemExit(f"failed: {command}")
        for picture in Path().glob("*.png"):
            shutil.copy(picture, destination)


if __name__ == "__main__":
    make_gallery(ROOT / "docs/pictures")
