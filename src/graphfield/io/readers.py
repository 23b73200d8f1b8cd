"""The table of input formats, and how a file is matched to one."""

import pkgutil
import re
from pathlib import Path
from typing import NamedTuple

from graphfield.checks import check_choice
from graphfield.io.columns import Choices
from graphfield.io.contents import Contents
from graphfield.io.source import Source
from graphfield.io.text import opening_text


class Format(NamedTuple):
    module: str  # has `read(source, choices, keep)`, and is imported when used
    suffixes: str
    opening: str  # how its text begins, after any comments


_PROLOGUE = r"(?:<[?!](?:--.*?--|[^>\[]*+(?:\[.*?\]\s*)?)>\s*)*+<(?:\w+:)?"
READERS = {
    "edgelist": Format("delimited.edge_list", "", "(?!)"),
    "xlsx": Format("formats.xlsx", ".xlsx .xlsm", "PK\x03\x04"),
    "parquet": Format("formats.parquet", ".parquet .pq", "PAR1[\x00-\x08\x0e-\x1f]"),
    "mtx": Format("formats.matrix_market", ".mtx", "%?%MatrixMarket"),
    "graphml": Format("formats.graphml", ".graphml", _PROLOGUE + r"graphml[\s>]"),
    "gexf": Format("formats.gexf", ".gexf", _PROLOGUE + r"gexf[\s>]"),
    "gml": Format("formats.gml", ".gml", r"(?:(?:creator|version|comment)\s[^\n]*\s*)*+graph\s*\["),
    "pajek": Format("formats.pajek", ".paj .pajek", r"\*(?:vertices|network)\s"),
    "dot": Format(
        "formats.dot", ".dot .gv", r'(?:strict\s+)?(?:di)?graph\s*(?:"[^"]*"|[\w.]*)\s*(?:\{|/[/*])'
    ),
    "json": Format("formats.json_graph", ".json .cyjs", r'\{\s*"[^"]*"\s*:|\[\s*[\[{]'),
}
_COMMENTS = r"(?:\s+|(?:#|//|%(?!%?MatrixMarket))[^\n]*|/\*.*?\*/)*+"
_ALIASES = {"csv": "edgelist", "tsv": "edgelist", "txt": "edgelist", "net": "pajek", "gv": "dot"}
# Several of these would pass for an edge list, with wrong edges.
_UNREAD_SUFFIXES = ".adjlist .cx .cx2 .cys .gdf .gephi .lgl .ods .sif .tgf .xgmml"
# Old Excel, as `opening_text` leaves it; other XML and HTML; GDF; UCINET.
_UNREAD_OPENING = r"\x11\x1a|<[?!]\w|<html|nodedef>|dl[ ,\n]+n\s*="


def format_of(source: Source, asked: str | None) -> str:
    """What a file holds counts for more than what it is called."""
    if asked is not None:
        name = _ALIASES.get(str(asked).lower(), str(asked).lower())
        check_choice("format", name, READERS)
        return name
    suffix = Path(source.name.lower().removesuffix(".gz")).suffix
    text = opening_text(source)
    text = text[re.match(_COMMENTS, text, re.DOTALL).end() :]  # type: ignore[union-attr]
    if suffix not in _UNREAD_SUFFIXES.split():
        for name, known in READERS.items():
            if re.match(known.opening, text, re.IGNORECASE | re.DOTALL):
                return name
        for name, known in READERS.items():
            if suffix in known.suffixes.split():
                return name
        if not re.match(_UNREAD_OPENING, text, re.IGNORECASE):
            return "edgelist"
    raise source.error(f"this format cannot be read; export the graph as {', '.join(READERS)}")


def read_contents(source: Source, choices: Choices, keep: bool) -> Contents:
    """Without `keep`, a reader may leave out the attributes that the layout does not need."""
    name = format_of(source, choices.format)
    if choices.sheet is not None and name != "xlsx":
        raise source.error("only a workbook has sheets")
    read = pkgutil.resolve_name(f"graphfield.io.{READERS[name].module}:read")
    return read(source, choices, keep)  # type: ignore[no-any-return]
