"""Print rows of a Markdown table as they are measured."""

from collections.abc import Sequence
from typing import Any


def print_header(names: Sequence[str]) -> None:
    print_row(names)
    print_row(["---"] * len(names))


def print_row(cells: Sequence[Any]) -> None:
    print("|", " | ".join(map(_spelled, cells)), "|", flush=True)


def _spelled(cell: Any) -> str:
    if cell is None or isinstance(cell, str):
        return cell or ""
    return f"{cell:,.0f}" if isinstance(cell, int) or abs(cell) >= 100 else f"{cell:.3g}"
