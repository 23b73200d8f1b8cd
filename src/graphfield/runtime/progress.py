"""Drive a run that yields the share of its work that is done."""

import contextlib
import sys
import time
from collections.abc import Callable, Generator, Iterator
from typing import Any, TypeVar

from graphfield.errors import GraphfieldError

Result = TypeVar("Result")
Progress = bool | Callable[[float], object] | None

_QUIET_SECONDS = 0.5
_BAR_FORMAT = "laying out {percentage:3.0f}%|{bar}| {elapsed} gone, {remaining} left"


def part_of(
    run: Generator[float, None, Result], before: float, share: float
) -> Generator[float, None, Result]:
    """Report `run` as the given share of a longer run."""
    while True:
        try:
            done = next(run)
        except StopIteration as stop:
            return stop.value  # type: ignore[no-any-return]
        yield before + share * done


def drive(run: Generator[float, None, Result], progress: Progress) -> Result:
    """Run to the end. Python is in control between steps, so Ctrl-C needs nothing more."""
    with _reporter(progress) as report:
        while True:
            try:
                done = next(run)
            except StopIteration as stop:
                report(1.0)
                return stop.value  # type: ignore[no-any-return]
            report(min(done, 1.0))


@contextlib.contextmanager
def _reporter(progress: Progress) -> Iterator[Callable[[float], object]]:
    if callable(progress):
        yield progress
    elif progress not in (True, False, None):
        raise GraphfieldError(f"progress must be True, False, None or a function, not {progress!r}")
    elif progress or (progress is None and sys.stderr is not None and sys.stderr.isatty()):
        with contextlib.closing(_Bar(0 if progress else _QUIET_SECONDS)) as bar:
            yield bar.show
    else:
        yield lambda _: None


class _Bar:
    """A bar on standard error that appears, and is imported, only once a run has lasted a while."""

    def __init__(self, delay: float) -> None:
        self.due = time.monotonic() + delay
        self.bar: Any = None

    def show(self, done: float) -> None:
        if self.bar is not None:
            self.bar.update(done - self.bar.n)
        elif time.monotonic() >= self.due:
            from tqdm import tqdm

            self.bar = tqdm(
                total=1.0, initial=done, bar_format=_BAR_FORMAT, leave=False, miniters=0
            )

    def close(self) -> None:
        if self.bar is not None:
            self.bar.close()
