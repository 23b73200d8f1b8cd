"""What the commands print."""

import json
import sys
from collections.abc import Mapping
from typing import Any


def say(message: str) -> None:
    """One line on standard error. A file's text in it cannot steer the terminal."""
    print(_printable(message), file=sys.stderr, flush=True)


def show(facts: Mapping[str, Any], as_json: bool) -> None:
    if as_json:
        print(json.dumps(facts, indent=2))
        return
    width = max(map(len, facts), default=0)
    for name, value in facts.items():
        print(_printable(f"{name.replace('_', ' '):{width}}  {_worded(value)}"))


def how_read(report: Mapping[str, Any]) -> str:
    parts = [report["format"]]
    if "sheet" in report:
        parts.append(f"sheet {report['sheet']}")
    if "separator" in report:
        parts.append(f"parted by {report['separator']}")
    if "header" in report:
        parts.append("with a header" if report["header"] else "no header")
    if "ends" in report:
        parts.append(f"ends {report['ends']}")
    if "source" in report:
        parts.append(f"edges from {report['source']} to {report['target']}")
    parts.append(f"weights from {report['weight']}" if report.get("weight") else "no weights")
    if report.get("length"):
        parts.append(f"lengths from {report['length']}")
    if "node_table" in report:
        parts.append(f"nodes from {report['node_table']} by {report['node_ids']}")
    for name in ("title_rows", "nodes_without_edges_added", "self_loops_dropped", "repeats_merged"):
        if report.get(name):
            parts.append(f"{name.replace('_', ' ')}: {report[name]:,}")
    return ", ".join(parts)


def _worded(value: Any) -> str:
    if value is None or isinstance(value, bool):
        return {None: "none", True: "yes", False: "no"}[value]
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:.4f}"
    return str(value)


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
