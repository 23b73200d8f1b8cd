"""What runs in a process of its own, so that each contender's peak memory is its own."""

import pickle
import resource
from pathlib import Path

from benchmarks.timing import best_of, megabytes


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
    seconds, positions = best_of(run)
    peaks = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    measured = {"seconds": seconds, "peak MB": max(map(megabytes, peaks))}

    import graphfield as gf

    drawing = gf.drawing_of(matrix, np.array(positions, float))
    return measured | gf.score(drawing, labels, only=scores)
