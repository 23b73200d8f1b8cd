"""Blank out the parts of an edge list that are not edges, keeping the line numbers."""

import re

from graphfield.io.delimited.cells import Shape
from graphfield.io.delimited.dialect import split_line
from graphfield.io.text import Block

# Patterns begin at a line feed, which the regex engine finds much faster than "^".
_COMMENT_LINE = re.compile(rb"\n[ \t]*([#%][^\n]*)")
_COMMENT_AFTER_EDGE = re.compile(rb"[ \t]#[ \t][^\n]*")
_LIKE_AN_ID = re.compile(rb"[#%][^\s#%]")


def without_comments(block: Block, separator: str) -> Block:
    if b"#" not in block.data and b"%" not in block.data:
        return block
    data = _COMMENT_LINE.sub(b"\n", b"\n" + block.data)[1:]
    if separator == " " and b"#" in data and b'"' not in data:
        data = _COMMENT_AFTER_EDGE.sub(b"", data)
    return block._replace(data=data)


def without_remarks(lines: list[str], separator: str) -> list[str]:
    """The lines without the comments that follow edges. Whole comment lines may hold a header."""
    block = Block("\n".join(lines).encode(), "", 1)
    bare = without_comments(block, separator).data.decode().split("\n")
    return [stripped or line for stripped, line in zip(bare, lines, strict=False)]


def comment_like_an_edge(block: Block, shape: Shape) -> int | None:
    """The first line that could as well be an edge from a hashtag."""
    if b"#" in block.data or b"%" in block.data:
        for match in _COMMENT_LINE.finditer(b"\n" + block.data):
            cells = split_line(match[1].decode(), shape.separator)
            if _LIKE_AN_ID.match(match[1]) and len(cells) == shape.width:
                return block.data.count(b"\n", 0, match.start())
    return None


def without_line(block: Block, line: str) -> Block:
    """Files that were joined end to end repeat their header."""
    unwanted = b"\n" + line.encode() + b"\n"
    if not line or unwanted not in b"\n" + block.data:
        return block
    return block._replace(data=(b"\n" + block.data).replace(unwanted, b"\n\n")[1:])
