"""On first use, a second process compiles the epoch's kernels while this one compiles the rest."""

import contextlib
import gc
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from graphfield.runtime.jit import awaits_compiling
from graphfield.runtime.threads import thread_count
from graphfield.solvers.snap.epoch import Setting, move_tiles
from graphfield.solvers.snap.stepper import Stepper
from graphfield.structure.batch import UNWEIGHTED, Batch, make_batch


@contextlib.contextmanager
def rehearsing(batch: Batch, dim: int, is_crowded: bool) -> Iterator[None]:
    """By the end of the block they are in the disk cache. If not, they compile when called."""
    is_python = Path(sys.executable or "").name.lower().startswith("python")  # and no host program
    if not (
        is_python and type(batch) is Batch and thread_count() > 1 and awaits_compiling(move_tiles)
    ):
        yield
        return
    command = [sys.executable, "-P", "-m", __name__, str(dim), str(int(is_crowded))]
    silent = subprocess.DEVNULL
    with subprocess.Popen(command, stdin=silent, stdout=silent, stderr=silent) as process:
        try:
            yield
            process.wait()
        finally:
            process.kill()


def _rehearse(dim: int, is_crowded: bool) -> None:
    pair = make_batch(np.arange(3), np.array([1, 0], np.int32), UNWEIGHTED, np.array([0, 2]))
    stepper = Stepper(pair, np.eye(2, dim, dtype=np.float32), np.ones(2, np.float32), 1)
    if is_crowded:
        stepper.begin_crowding()
        stepper.line_up(0)
    stepper.step(Setting._make(np.ones(5, np.float32)), 0)


if __name__ == "__main__":
    gc.disable()
    _rehearse(*map(int, sys.argv[1:]))  # type: ignore[arg-type]
