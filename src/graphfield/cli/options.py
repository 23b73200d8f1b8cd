"""Options that several commands share, in groups."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any

from typer import Argument, Option

FIELDS = "fling-stress, fling, fling-vis or fling-blend"
FORMATS = "edgelist, xlsx, parquet, mtx, graphml, gexf, gml, pajek, dot or json"

GraphFile = Annotated[
    str, Argument(metavar="GRAPH", help="A graph file, plain or gzipped; - is standard input.")
]
PositionsFile = Annotated[
    str | None, Argument(metavar="[POSITIONS]", help="A file with positions. [default: GRAPH]")
]
OUTPUT = Option(
    "--output",
    "-o",
    metavar="FILE",
    help="Positions (.csv .json .parquet .npy), the graph (.graphml .gexf .dot .cyjs) or a picture "
    "(.png .svg .pdf .html). Repeat for more.",
)
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Quiet = Annotated[bool, Option("--quiet", "-q", help="Print no progress and no summary.")]
Dim = Annotated[int, Option(help="2 or 3.")]
Seed = Annotated[int, Option(help="One seed gives one drawing.")]
Device = Annotated[str, Option(help="cpu, or cuda for snap-tfdp and Fling.")]
Blend = Annotated[float | None, Option(help="fling-blend: from stress at 0 to clusters at 1.")]
Threads = Annotated[int | None, Option(help="How many to use. [default: all cores]")]


def _column(text: str) -> Any:
    return Option(metavar="COLUMN", help=f"{text}, by name or by number from 1.")


def _shown(default: str) -> Any:
    text = f"An attribute of the nodes, community, degree or none. [default: {default}]"
    return Option(metavar="NAME", help=text)


@dataclass(frozen=True)
class Group:
    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


@dataclass(frozen=True)
class Reading(Group):
    format: Annotated[str | None, Option(help=f"{FORMATS}. [default: as the file looks]")] = None
    sheet: Annotated[str | None, Option(help="A workbook's sheet of edges.")] = None
    nodes: Annotated[
        str | None, Option(metavar="TABLE", help="Attributes of nodes, and nodes without edges.")
    ] = None
    source: Annotated[str | None, _column("The edges' first ends")] = None
    target: Annotated[str | None, _column("The edges' second ends")] = None
    weight: Annotated[str | None, _column("The edges' strengths")] = None
    length: Annotated[str | None, _column("The edges' lengths")] = None
    no_weights: Annotated[bool, Option("--no-weights", help="Count every edge as 1.")] = False
    header: Annotated[bool | None, Option(help="Whether the first row names the columns.")] = None
    comments: Annotated[bool | None, Option(help="Whether # and % begin comment lines.")] = None


@dataclass(frozen=True)
class Solving(Group):
    effort: Annotated[str | None, Option(help="snap-tfdp: full or fast. [default: full]")] = None
    epochs: Annotated[int | None, Option(help="snap-tfdp, stress: passes over the graph.")] = None
    samples: Annotated[int | None, Option(help="snap-tfdp: nodes that repel each node.")] = None
    attraction: Annotated[float | None, Option(help="snap-tfdp: the pull of edges.")] = None
    repulsion: Annotated[float | None, Option(help="snap-tfdp: the push between nodes.")] = None
    softness: Annotated[float | None, Option(help="snap-tfdp: the reach of the push.")] = None
    k: Annotated[float | None, Option("--k", help="fr: the length of a lone edge.")] = None
    rounds: Annotated[int | None, Option(help="fr: steps on the whole graph.")] = None
    temperature: Annotated[float | None, Option(help="fr: the longest first step.")] = None
    theta: Annotated[float | None, Option(help="fr: 0 is exact; more is faster.")] = None
    tolerance: Annotated[float | None, Option(help="fr: stop when moves are this small.")] = None
    pivots: Annotated[int | None, Option(help="stress, MDS: nodes to measure from.")] = None


@dataclass(frozen=True)
class Training(Group):
    steps: Annotated[int | None, Option(help="Fling: training steps.")] = None
    learning_rate: Annotated[float | None, Option(help="Fling: the size of a step.")] = None
    train_nodes: Annotated[int | None, Option(help="Fling: fit on so many nodes only.")] = None
    clearance: Annotated[float | None, Option(help="fling-vis: against nodes on edges.")] = None
    crossings: Annotated[float | None, Option(help="fling-vis: against crossings.")] = None
    blend: Blend = None


@dataclass(frozen=True)
class Writing(Group):
    dialect: Annotated[
        str | None, Option(help="JSON with the whole graph: d3, networkx, cytoscape or graphology.")
    ] = None
    scale: Annotated[float | None, Option(help="Multiply the positions in graph files.")] = None
    size: Annotated[int | None, Option(help="A picture's longer side. [default: 1600]")] = None
    color_by: Annotated[str | None, _shown("community")] = None
    size_by: Annotated[str | None, _shown("degree")] = None
    label_by: Annotated[
        str | None, Option(metavar="NAME", help="An attribute, or id. [default: label, name or id]")
    ] = None
    max_labels: Annotated[int | None, Option(help="Label at most so many nodes.")] = None
    legend: Annotated[bool | None, Option(help="[default: if a --*-by is given]")] = None
    theme: Annotated[str | None, Option(help="light or dark. [default: light]")] = None
    highlight: Annotated[
        list[str] | None, Option(metavar="ID", help="A node to ring. Repeat for more.")
    ] = None
    font: Annotated[str | None, Option(metavar="FILE", help="A font for labels.")] = None
    escape_formulas: Annotated[
        bool | None, Option(help="In CSV, put ' before ids like =1+1. [default: on]")
    ] = None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer each field of a Group parameter as an option of its own."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        n: p.annotation for n, p in parameters.items() if dataclasses.is_dataclass(p.annotation)
    }
    flat = [parameter for name, parameter in parameters.items() if name not in groups]
    for group in groups.values():
        flat += inspect.signature(group).parameters.values()

    @functools.wraps(command)
    def grouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(*(values.pop(field.name) for field in dataclasses.fields(group)))
        command(**values)

    named = [parameter.replace(kind=parameter.KEYWORD_ONLY) for parameter in flat]
    grouped.__signature__ = inspect.Signature(named)  # type: ignore[attr-defined]
    grouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return grouped
