"""What GraphML and GEXF share: safe parsing, typed values and escaping."""

import io
import re
from collections.abc import Callable, Iterator
from typing import Any, BinaryIO

from lxml import etree

from graphfield.errors import GraphfieldError
from graphfield.io.contents import too_deep
from graphfield.io.listing import Listing, write_text
from graphfield.io.source import Source
from graphfield.io.text import to_utf8

DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
TYPE_NAMES: dict[type, str] = {bool: "boolean", int: "long", float: "double", str: "string"}

_SAFELY: dict[str, Any] = {"resolve_entities": False, "no_network": True, "encoding": "utf-8"}
_DEEPEST = 256  # libxml2's limit
_TRUTHS = {"true": True, "1": True, "false": False, "0": False}
_PARSERS: dict[str, Callable[[str], Any]] = {
    **dict.fromkeys(["int", "integer", "long", "short", "byte", "biginteger"], int),
    **dict.fromkeys(["float", "double", "bigdecimal"], float),
    "boolean": lambda text: _TRUTHS[text.strip().lower()],
}
_SPECIAL = re.compile('[&<>"\x00-\x1f\ud800-\udfff\ufffe\uffff]')
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;"}
_ESCAPES |= {blank: f"&#{ord(blank)};" for blank in "\t\n\r"}


def read_document(source: Source) -> bytes:
    return to_utf8(source, source.whole()).lstrip()


def walk(source: Source, data: bytes, root: str, tags: list[str]) -> Iterator[tuple[str, Any]]:
    """The elements of these tags, each once it is whole. Nodes and edges are emptied after that."""
    parsed = etree.iterparse(
        io.BytesIO(data), tag=[f"{{*}}{tag}" for tag in tags], remove_comments=True, **_SAFELY
    )
    try:
        for count, (_, element) in enumerate(parsed):
            if not count:
                _check_top(source, element.getroottree(), root)
            tag = tag_of(element)
            yield tag, element
            if tag in ("node", "edge"):
                element.clear()
        _check_top(source, parsed.root.getroottree(), root)
    except etree.XMLSyntaxError as error:
        if "depth" in error.msg:
            raise too_deep(source, _DEEPEST) from None
        if "XML_PARSE_HUGE" in error.msg or "too long" in error.msg:
            raise source.error("a text in it is over the limit of 10 MB", error.lineno) from None
        raise source.error(f"this is not well-formed XML ({error.msg})", error.lineno) from None


def _check_top(source: Source, tree: Any, root: str) -> None:
    if tree.docinfo.internalDTD is not None and tree.docinfo.internalDTD.entities():
        raise source.error("it declares XML entities, which are not read")
    if tag_of(tree.getroot()) != root:
        raise source.error(f"it holds <{tag_of(tree.getroot())}>, not <{root}>")


def tag_of(element: Any) -> str:
    return str(element.tag).rpartition("}")[2]


def required(source: Source, element: Any, name: str) -> str:
    value: str | None = element.get(name)
    if value is None:
        raise source.error(f"this <{tag_of(element)}> has no {name}", element.sourceline)
    return value


def ends_of(source: Source, edge: Any) -> tuple[str, str]:
    return required(source, edge, "source"), required(source, edge, "target")


def typed(text: str | None, type_name: str) -> Any:
    """Text that does not fit its declared type stays text."""
    if text is None or type_name not in _PARSERS:
        return text
    try:
        return _PARSERS[type_name](text)
    except (KeyError, ValueError):
        return text if text.strip() else None


def escaped(text: str) -> str:
    """For the inside of an element, or of double quotes."""
    if not _SPECIAL.search(text):
        return text
    try:
        return _SPECIAL.sub(lambda match: _ESCAPES[match[0]], text)
    except KeyError:
        raise GraphfieldError(
            f"XML cannot hold the control character in {text!r:.80}; write JSON instead"
        ) from None


def write(
    stream: BinaryIO,
    listing: Listing,
    kind: str,
    with_positions: Callable[[Any, Listing], Any],
    lines: Callable[[Listing], Iterator[str]],
) -> None:
    """The file that the graph came from, if it was of this kind; or else a new one."""
    if original := listing.original(kind):
        root = etree.fromstring(original, etree.XMLParser(strip_cdata=False, **_SAFELY))
        tree = with_positions(root, listing).getroottree()
        tree.write(stream, encoding="UTF-8", xml_declaration=True)
    else:
        write_text(stream, lines(listing))
