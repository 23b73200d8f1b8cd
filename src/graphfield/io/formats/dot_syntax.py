"""Parse Graphviz's DOT language into statements. pydot's parser takes minutes on a large file."""

import functools
import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import lark

from graphfield.io.attributes import Row
from graphfield.io.source import Source
from graphfield.io.spelling import number_or_text

_WORD = r"[a-zA-Z_\x80-\U0010ffff][a-zA-Z_0-9\x80-\U0010ffff]*+"
_NUMERAL = r"-?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?"
_QUOTED = r'"(?:[^"\\]++|\\.)*+"'
_HTML = r"<(?:[^<>]|<[^<>]*>)*+>"
_BLANK = r"\s++|(?:\/\/|#)[^\n]*+|\/\*.*?\*\/"
_NAME = rf"{_WORD}|{_NUMERAL}|{_HTML}|{_QUOTED}(?:\s*\+\s*{_QUOTED})*"
_PAIR = rf"(?:[;,]|{_BLANK})*+({_NAME})(?:(?:{_BLANK})*+=(?:{_BLANK})*+({_NAME}))?"
_PAIRS = re.compile(_PAIR + rf"(?:[;,]|{_BLANK})*+", re.DOTALL)
# A list of attributes is one token, since lark's time goes by the token.
_GRAMMAR = rf"""
start: [STRICT] (GRAPH | DIGRAPH) [_name] "{{" statements CLOSE
statements: (statement ";"?)*
?statement: (GRAPH | NODE | EDGE) ATTRIBUTES -> defaults
          | _name "=" _name -> setting
          | end (_ARROW end)* [ATTRIBUTES] -> chain
end: _name port* ("," _name port*)* -> nodes
   | ("subgraph"i [_name])? "{{" statements "}}" -> subgraph
port: ":" _name
_name: WORD | NAME

STRICT: "strict"i
GRAPH: "graph"i
DIGRAPH: "digraph"i
NODE: "node"i
EDGE: "edge"i
CLOSE: "}}"
_ARROW: "->" | "--"
WORD: /{_WORD}/i
NAME: /{_NAME.removeprefix(_WORD + "|")}/s
ATTRIBUTES: /(?:\[(?>{_PAIR})*+(?:[;,]|{_BLANK})*+\]\s*)+/s
%ignore /{_BLANK}/s
"""


class Defaults(NamedTuple):
    owner: str  # graph, node or edge
    row: Row


class Subgraph(NamedTuple):
    name: str | None
    statements: list[Any]


class Chain(NamedTuple):
    """Nodes, a subgraph, or several of those with edges between them."""

    ends: list[list[str] | Subgraph]
    row: Row


class Document(NamedTuple):
    is_strict: bool
    is_directed: bool
    statements: list[Any]
    closing: int  # where the last brace is


def _text(name: str) -> str:
    if name[0] != '"':
        return str(name[1:-1] if name[0] == "<" else name)
    # A pair of backslashes stays a pair, and shields what follows it.
    parts = "".join(piece[1:-1] for piece in re.findall(_QUOTED, name, re.DOTALL)).split("\\\\")
    return "\\\\".join(part.replace('\\"', '"').replace("\\\n", "") for part in parts)


def _row(pairs: Iterable[tuple[str, str]]) -> Row:
    """Graphviz has the empty text for a missing value."""
    return {
        _text(name): _text(value) or None if value[0] in '"<' else number_or_text(value)
        for name, value in ((name, value or "true") for name, value in pairs)
    }


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, Document]):
    def start(self, strict: Any, kind: Any, *rest: Any) -> Document:
        *_name, statements, closing = rest
        return Document(bool(strict), kind.type == "DIGRAPH", statements, closing.start_pos)

    def statements(self, *statements: Any) -> list[Any]:
        return list(statements)

    def defaults(self, owner: str, attributes: str) -> Defaults:
        return Defaults(owner.lower(), _row(_PAIRS.findall(attributes)))

    def setting(self, name: str, value: str) -> Defaults:
        return Defaults("graph", _row([(name, str(value))]))

    def chain(self, *parts: Any) -> Chain:
        return Chain(list(parts[:-1]), _row(_PAIRS.findall(parts[-1])) if parts[-1] else {})

    def port(self, _: str) -> None:
        return None

    def nodes(self, *names: str | None) -> list[str]:
        return [_text(name) for name in names if name]

    def subgraph(self, *parts: Any) -> Subgraph:
        return Subgraph(_text(parts[0]) if parts[:-1] and parts[0] else None, parts[-1])


@functools.cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", transformer=_Builder())


def parse(source: Source, text: str) -> Document:
    try:
        parsing, token = _parser().parse_interactive(text), None
        for token in parsing.iter_parse():  # noqa: B007
            source.check()
        return parsing.feed_eof(token)  # type: ignore[no-any-return, no-untyped-call]
    except lark.UnexpectedInput as error:
        is_cut = getattr(getattr(error, "token", None), "type", None) == "$END"
        seen = text[error.pos_in_stream or 0 :][:30].partition("\n")[0]
        message = "the file is cut short" if is_cut else f"this is not valid DOT, at {seen!r}"
        raise source.error(message, max(error.line or 1, 1)) from None
