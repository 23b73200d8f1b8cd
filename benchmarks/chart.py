"""Draw time against quality, from a table that `benchmarks.layouts` printed to standard input."""

import sys

from matplotlib.figure import Figure
from matplotlib.ticker import FormatStrFormatter

_OURS = {"snap-tfdp": "snap-tfdp (default)", "snap-tfdp-fast": "snap-tfdp, fast", "fr": "fr"}


def main():
    names, _, *lines = ([cell.strip() for cell in line.split("|")[1:-1]] for line in sys.stdin)
    graphs = {}
    for row in (dict(zip(names, cells, strict=True)) for cells in lines):
        graphs.setdefault(f"{row['graph']}, {row['edges']} edges", []).append(row)
    figure = Figure((4.4 * len(graphs), 3.6), layout="constrained")
    for axis, (title, rows) in zip(
        figure.subplots(1, len(graphs), squeeze=False)[0], graphs.items(), strict=True
    ):
        for row in rows:
            point, name = (float(row["seconds"].replace(",", "")), float(row["np2"])), row["method"]
            colour = "#2f6fb7" if name in _OURS else "#777d87"
            axis.scatter(*point, color=colour)
            axis.annotate(
                _OURS.get(name, name),
                point,
                (4, -13 if "fast" in name else 4),
                textcoords="offset points",
                color=colour,
                size=9,
            )
        axis.set(
            title=title,
            xscale="log",
            xlabel="seconds on two cores",
            ylabel="neighbourhoods kept (np2)",
        )
        axis.set_xlim(right=axis.get_xlim()[1] * 6)
        axis.set_ylim(0, axis.get_ylim()[1] * 1.08)
        axis.xaxis.set_major_formatter(FormatStrFormatter("%g"))
        axis.spines[["top", "right"]].set_visible(False)
    figure.savefig(sys.argv[1], dpi=110)


if __name__ == "__main__":
    main()
