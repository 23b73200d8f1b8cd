"""`networkx.write_edgelist` ends each line with a dict of attributes. Turn that into a column."""

import re

from graphfield.io.text import Block

_NETWORKX_DATA = re.compile(rb"\{(?:[^\n]*?'weight': (?:np\.\w+\()?([^,})\n]+))?[^\n]*\}(?=\n)")
_NETWORKX_LINE = re.compile(r"[ \t,;]\{('.*)?\}$")


def has_networkx_data(lines: list[str]) -> bool:
    lines = [line for line in lines if line and not line.startswith("#")]
    return bool(lines) and all(map(_NETWORKX_LINE.search, lines))


def data_as_column(block: Block, weighted: bool) -> Block:
    """An edge without a weight counts 1, as it does in networkx."""
    data = _NETWORKX_DATA.sub(rb"\1" if weighted else b"", block.data)
    return block._replace(data=re.sub(rb"(?<=[ \t,;])\n", b"1\n", data) if weighted else data)
