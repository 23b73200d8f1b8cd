"""Hand a solver's jobs to the card."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

import cupy

from graphfield.cuda import coarsening, stepper  # noqa: F401  # they register their versions
from graphfield.cuda.batch import to_card
from graphfield.errors import GraphfieldError
from graphfield.solvers.job import Job


@contextlib.contextmanager
def using_card() -> Iterator[None]:
    try:
        cupy.cuda.Device().use()
    except RuntimeError as error:
        raise GraphfieldError(
            f"no usable NVIDIA card was found ({error}); use device cpu"
        ) from None
    try:
        yield
    except cupy.cuda.memory.OutOfMemoryError as error:
        raise GraphfieldError(f"the card has too little memory ({error}); use device cpu") from None
    finally:
        cupy.get_default_memory_pool().free_all_blocks()


def on_card(job: Job) -> Job:
    return replace(job, batch=to_card(job.batch))
