"""What the JSON dialects share: parsing, ids, and writing a long document piece by piece."""

import json
from collections.abc import Iterable, Iterator
from typing import Any

from graphfield.io.attributes import Row
from graphfield.io.listing import batches
from graphfield.io.source import Source

_DEEPEST = 1000  # Python's limit on recursion


def parse(source: Source, text: str) -> Any:
    try:
        return json.loads(text)
    except RecursionError:
        raise source.error(f"it is nested beyond the limit of about {_DEEPEST:,} levels") from None
    except ValueError as error:
        reason, line = getattr(error, "msg", error), getattr(error, "lineno", None)
        raise source.error(f"this is not valid JSON: {reason}", line) from None


def spelled_id(source: Source, value: Any, what: str, owner: Any) -> str:
    """A list is spelled as the tuple that networkx made it from."""
    if type(value) is str:
        return value
    if value is None or isinstance(value, dict):
        raise source.error(f"there is no {what} in {owner!r:.100}")
    if type(value) is float and value.is_integer():
        return str(int(value))
    return str(tuple(value) if type(value) is list else value)


def objects(source: Source, items: Any, what: str) -> list[Row]:
    if not isinstance(items, list) or not set(map(type, items)) <= {dict}:
        raise source.error(f"the {what} must be a list of objects")
    return items


def dumps(value: Any) -> str:
    """Infinity and NaN, which JavaScript would refuse, become text."""
    try:
        return json.dumps(value, allow_nan=False)
    except ValueError:
        return json.dumps(json.loads(json.dumps(value), parse_constant=str))


def pieces(document: Any) -> Iterator[str]:
    """The text of a document in which iterators stand for long lists."""
    if isinstance(document, dict):
        yield "{"
        for at, (name, value) in enumerate(document.items()):
            yield f"{', ' if at else ''}{dumps(name)}: "
            yield from pieces(value)
        yield "}"
    elif isinstance(document, Iterator):
        yield from joined("[", batches(document), "]")
    else:
        yield dumps(document)


def joined(opening: str, parts: Iterable[Any], closing: str) -> Iterator[str]:
    """One list or object, from several."""
    yield opening
    yield from (f"{', ' if at else ''}{dumps(part)[1:-1]}" for at, part in enumerate(parts))
    yield closing
