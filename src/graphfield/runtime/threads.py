"""Run a kernel on several threads, a bundle of items at a time.

Kernels release the GIL and write only their own items, so plain Python threads do, and the result
does not depend on how the items are bundled. Each public call has its own pool: concurrent callers
and forked children share nothing.
"""

import contextlib
import os
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextvars import ContextVar
from itertools import pairwise
from numbers import Integral
from typing import Any

import numpy as np

from graphfield.arrays import Array
from graphfield.errors import GraphfieldError

MAX_THREADS = 1024
IMPORTING_PROCESS = os.getpid()  # any other is a fork
# Work is counted in arcs visited, which take a nanosecond or a few.
_LEAST_WORK = 60_000  # less than this takes longer to hand over than to do
_MOST_WORK = 4_000_000  # Ctrl-C is noticed between bundles

_team: ContextVar[tuple[int, ThreadPoolExecutor] | None] = ContextVar("team", default=None)


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextlib.contextmanager
def use_threads(count: int | None = None) -> Iterator[None]:
    """Run the block on `count` threads. None keeps the enclosing choice, or takes all cores."""
    if count is not None and not (isinstance(count, Integral) and 1 <= count <= MAX_THREADS):
        raise GraphfieldError(f"threads must be a whole number from 1 to {MAX_THREADS}: {count!r}")
    if count is None and _team.get():
        yield
        return
    count = int(count or available_cores())
    with ThreadPoolExecutor(max(count - 1, 1), "graphfield") as pool:
        token = _team.set((count, pool))
        try:
            yield
        finally:
            _team.reset(token)


def thread_count() -> int:
    team = _team.get()
    return team[0] if team else 1


def _bundle_count(work: float) -> int:
    busy = int(max(1, min(thread_count(), work // _LEAST_WORK)))
    return busy * int(1 + work // (busy * _MOST_WORK))


def bundles_by_work(work_before: Array, cost: float = 1) -> list[int]:
    """Cuts that share out items evenly, given the work before each item and after the last."""
    total, items = int(work_before[-1]), len(work_before) - 1
    count = _bundle_count(total * cost)
    cuts = np.searchsorted(work_before, np.arange(1, count) * total // count)
    return [0, *cuts.tolist(), items]


def even_bundles(items: int, work_each: float = 1) -> list[int]:
    count = max(1, min(_bundle_count(items * work_each), items))
    return [items * bundle // count for bundle in range(count + 1)]


def run_bundles(kernel: Callable[..., Any], cuts: list[int], *arguments: Any) -> list[Any]:
    """The results of `kernel(begin, end, *arguments)` for each bundle between two cuts."""
    team = _team.get()
    if team is None or team[0] == 1 or len(cuts) == 2:
        return [kernel(begin, end, *arguments) for begin, end in pairwise(cuts)]
    waiting = deque(enumerate(pairwise(cuts)))
    results: list[Any] = [None] * len(waiting)

    def work() -> None:
        try:
            while (bundle := _take(waiting)) is not None:
                place, (begin, end) = bundle
                results[place] = kernel(begin, end, *arguments)
        finally:
            waiting.clear()  # after an error or Ctrl-C, the other threads stop too

    count, pool = team
    helpers = [pool.submit(work) for _ in range(min(count, len(results)) - 1)]
    work()
    for helper in helpers:
        if not helper.cancel():
            helper.result()
    return results


def _take(waiting: deque[Any]) -> Any:
    try:
        return waiting.popleft()
    except IndexError:
        return None
