"""Find out what a column of text holds: integers, numbers, truth values or just text."""

from typing import Any

import pyarrow as pa

_MISSING = "NA|N/A|NaN|nan|NULL|null|"
# Zeros in front, or more digits than a float keeps, mark a code and not a number.
_KINDS = [
    (pa.int64(), r"0|-?[1-9]\d{0,17}"),
    (pa.float64(), r"-?((0|[1-9]\d{0,14})([.,]\d*)?|\.\d+)|-?\d([.,]\d+)?[eE][-+]?\d+"),
    (pa.bool_(), "(?i:true|false)"),
]


def typed_column(blocks: list[Any], separator: str) -> Any:
    import pyarrow.compute as pc

    texts = pa.chunked_array(blocks, pa.string())

    def matching(column: Any, pattern: str) -> Any:
        return pc.match_substring_regex(column, f"^({pattern})$")

    def nulled(pattern: str) -> Any:
        return pc.if_else(matching(texts, pattern), pa.nulls(len(texts), pa.string()), texts)

    given = nulled(_MISSING)
    for kind, pattern in _KINDS:
        if all(
            pc.all(matching(part, pattern), min_count=0).as_py() for part in (given[:99], given)
        ):
            if given.null_count == len(given):
                break
            try:
                if all(pc.any(pc.match_substring(given, mark)).as_py() for mark in ".,"):
                    break  # one of them may part thousands
                dotted = pc.replace_substring(given, ",", ".") if separator == ";" else given
                return dotted.cast(kind)
            except pa.ArrowInvalid:
                break
    return nulled("")
