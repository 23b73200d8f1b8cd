"""Parse Graphviz's DOT language into statements. pydot's parser takes minutes on a large file."""

import functools
from typing import Any, NamedTuple

import lark

from graphfield.io.attributes import Row
from graphfield.io.source import Source
from graphfield.io.spelling import number_or_text

_GRAMMAR = r"""
start: [STRICT] (GRAPH | DIGRAPH) [name] "{" statements CLOSE
statements: (statement ";"?)*
?statement: (GRAPH | NODE | EDGE) attributes -> defaults
          | name "=" name -> setting
          | end (_ARROW end)* [attributes] -> chain
node: name (":" name)*
?end: node ("," node)* -> nodes
    | ("subgraph"i [name])? "{" statements "}" -> subgraph
attributes: ("[" (pair (";" | ",")?)* "]")+
pair: name ["=" name]
?name: WORD | NUMERAL | HTML | QUOTED ("+" QUOTED)* -> quoted

STRICT: "strict"i
GRAPH: "graph"i
DIGRAPH: "digraph"i
NODE: "node"i
EDGE: "edge"i
CLOSE: "}"
_ARROW: "->" | "--"
WORD: /[a-z_\x80-\U0010ffff][a-z_0-9\x80-\U0010ffff]*/i
NUMERAL: /-?(?:\.[0-9]+|[0-9]+\.?[0-9]*)(?:[eE][-+]?[0-9]+)?/
QUOTED: /"(?:[^"\\]++|\\.)*+"/s
HTML: /<(?:[^<>]|<[^<>]*>)*>/
%ignore /\s+|(?:\/\/|#)[^\n]*|\/\*.*?\*\//s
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


def _text(name: Any) -> str:
    return str(name[1:-1] if getattr(name, "type", None) == "HTML" else name)


@lark.v_args(inline=True)
class _Builder(lark.Transformer[Any, Document]):
    def start(self, strict: Any, kind: Any, _: Any, statements: Any, closing: Any) -> Document:
        return Document(bool(strict), kind.type == "DIGRAPH", statements, closing.start_pos)

    def statements(self, *statements: Any) -> list[Any]:
        return list(statements)

    def defaults(self, owner: str, row: Row) -> Defaults:
        return Defaults(owner.lower(), row)

    def setting(self, name: Any, value: Any) -> Defaults:
        return Defaults("graph", dict([self.pair(name, value)]))

    def chain(self, *parts: Any) -> Chain:
        return Chain(list(parts[:-1]), parts[-1] or {})

    def node(self, name: Any, *_ports: Any) -> str:
        return _text(name)

    def nodes(self, *names: str) -> list[str]:
        return list(names)

    def subgraph(self, *parts: Any) -> Subgraph:
        return Subgraph(_text(parts[0]) if parts[:-1] and parts[0] else None, parts[-1])

    def attributes(self, *pairs: tuple[str, Any]) -> Row:
        return {name: None if value == "" else value for name, value in pairs}

    def pair(self, name: Any, value: Any) -> tuple[str, Any]:
        if getattr(value, "type", None) == "NUMERAL":
            return _text(name), number_or_text(str(value))
        return _text(name), "true" if value is None else _text(value)

    def quoted(self, *pieces: str) -> str:
        # A pair of backslashes stays a pair, and shields what follows it.
        parts = "".join(piece[1:-1] for piece in pieces).split("\\\\")
        return "\\\\".join(part.replace('\\"', '"').replace("\\\n", "") for part in parts)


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
