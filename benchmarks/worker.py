"""What runs in a process of its own, so that each contender's peak memory is its own."""

import pickle
import resource
import sys
import time
from pathlib import Path

_REPEAT_SECONDS = 1.5


def prepare(name: str, store: Path) -> tuple[int, int]:
    from benchmarks.graphs import load

    matrix, labels = load(name)
    store.write_bytes(pickle.dumps((matrix, labels)))
    return matrix.shape[0], matrix.nnz // 2


def measure(contender: str, store: Path, scores: list[str]) -> dict[str, float | None]:
    import numpy as np

    from benchmarks.contenders import CONTENDERS

    matrix, labels = pickle.loads(store.read_bytes())
    run = CONTENDERS[contender].prepare(matrix)
    times, began = [], time.perf_counter()
    while not times or (len(times) < 5 and time.perf_counter() - began < _REPEAT_SECONDS):
        before = time.perf_counter()
        result = run()
        positions, seconds = result if type(result) is tuple else (result, None)
        times.append(seconds or time.perf_counter() - before)
    measured = {"seconds": min(times), "peak MB": peak_megabytes()}

    import graphfield as gf

    drawing = gf.drawing_of(matrix, np.array(positions, float))
    return measured | gf.score(drawing, labels, only=scores)


def peak_megabytes() -> float:
    who = resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN
    peak = max(resource.getrusage(one).ru_maxrss for one in who)
    return peak / (1e6 if sys.platform == "darwin" else 1e6 / 1024)
