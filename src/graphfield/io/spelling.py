"""How ids are spelled in files, and how spelled ids find their nodes."""

import html
import re
import unicodedata
from collections.abc import Sequence
from itertools import repeat
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError
from graphfield.graph import Ids, id_at, id_list

_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?")
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,99}")
_ENTITY = re.compile(r"&#?\w{1,10};")

NO_MATCH = -1


def guard_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run."""
    return f"'{text}" if _FORMULA.match(text) and not _NUMBER.fullmatch(text) else text


def unguard_formula(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_formula(text[1:]) == text else text


def number_or_text(text: str) -> int | float | str:
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text) if _NUMBER.fullmatch(text) else text


def without_entities(text: str) -> str:
    """Only whole ones, such as &amp; and &#39;. HTML would also find one in a&copy=1."""
    return _ENTITY.sub(lambda match: html.unescape(match[0]), text) if "&" in text else text


def as_integers(ids: Ids) -> Array | None:
    if isinstance(ids, np.ndarray):
        return ids
    fit = set(map(type, ids)) == {int} and min(ids) >= -(2**63) and max(ids) < 2**63
    return np.array(ids, np.int64) if fit else None


def spellings(ids: Ids) -> list[str]:
    """The ids as text, for a file."""
    texts = list(map(str, id_list(ids)))
    if isinstance(ids, list) and len(set(texts)) < len(texts):
        seen: set[str] = set()
        twice = next(text for text in texts if text in seen or seen.add(text))  # type: ignore[func-returns-value]
        raise GraphfieldError(
            f"two nodes are both spelled {twice!r}, so a file cannot tell them apart"
        )
    return texts


def spelling(name: Any) -> str:
    """What two ids have in common if they look the same in a file."""
    return unicodedata.normalize("NFC", str(name).strip())


def find_nodes(ids: Ids, wanted: Sequence[Any] | Array) -> Array:
    """Each wanted id's node, by equality or else by spelling; NO_MATCH where there is none."""
    if isinstance(ids, np.ndarray) and isinstance(wanted, np.ndarray) and ids.dtype == wanted.dtype:
        if not len(ids):
            return np.full(len(wanted), NO_MATCH)
        order = np.argsort(ids, kind="stable")
        found = order[np.minimum(np.searchsorted(ids[order], wanted), len(ids) - 1)]
        return np.where(ids[found] == wanted, found, NO_MATCH)
    return Directory(ids).find(wanted)[0]


def match_nodes(ids: Ids, wanted: Ids, what: str) -> Array:
    """As `find_nodes`, but no match at all is an error."""
    nodes = find_nodes(ids, wanted)
    if len(nodes) and len(ids) and (nodes == NO_MATCH).all():
        raise GraphfieldError(
            f"no id in {what} is a node of the graph: it has ids like {id_at(wanted, 0)!r}, "
            f"the graph has ids like {id_at(ids, 0)!r}"
        )
    return nodes


class Directory:
    """Finds ids by equality, or else by spelling."""

    def __init__(self, ids: Ids) -> None:
        self._exact: dict[Any, int] = {}
        self._spelled: dict[str, int] = {}  # only those that the spelling does not lead to anyway
        self.extend(ids)

    def extend(self, ids: Ids) -> None:
        names, first = id_list(ids), len(self._exact)
        self._exact.update(zip(names, range(first, first + len(names)), strict=True))
        for node, name in enumerate(names if isinstance(ids, list) else (), first):
            if type(name) is not int and (text := spelling(name)) != name:
                self._spelled[text] = node

    def find(self, wanted: Sequence[Any] | Array) -> tuple[Array, Array]:
        """Each id's node or NO_MATCH, and whether it was found by equality."""
        asked = wanted.tolist() if isinstance(wanted, np.ndarray) else wanted
        try:
            nodes = np.fromiter(map(self._exact.get, asked, repeat(NO_MATCH)), np.int64, len(asked))
        except TypeError as error:
            raise GraphfieldError(f"that is not a node id ({error})") from None
        is_exact = nodes != NO_MATCH
        for at in np.flatnonzero(~is_exact).tolist():
            text = unicodedata.normalize("NFC", str(asked[at]))
            node = self._exact.get(int(text), NO_MATCH) if _INTEGER.fullmatch(text) else NO_MATCH
            nodes[at] = self._exact.get(text, self._spelled.get(text, node))
        return nodes, is_exact
