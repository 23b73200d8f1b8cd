"""Run Python kernels on the card. They call the same `inline` helpers that numba compiles."""

import contextlib
import functools
import inspect
import types
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import cupy
import numpy as np
from cupyx import jit

from graphfield.errors import GraphfieldError

_BLOCK = 128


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


@functools.cache
def translated(function: Any, is_helper: bool = False) -> Any:
    """CuPy's version of a function, in which `np` is CuPy and each helper is translated too."""
    function = getattr(function, "py_func", function)
    names = inspect.getclosurevars(function).globals
    swapped = {name: cupy for name, value in names.items() if value is np}
    swapped |= {name: translated(v, True) for name, v in names.items() if hasattr(v, "py_func")}
    twin = types.FunctionType(function.__code__, function.__globals__ | swapped, function.__name__)
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # it is experimental
        return jit.rawkernel(device=is_helper)(twin)


@contextlib.contextmanager
def translating() -> Iterator[None]:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Decorator inline")
        yield


def launch(kernel: Callable[..., None], count: int, *arguments: Any) -> None:
    """Run `kernel(count, *arguments)` on at least `count` threads."""
    # CuPy would take a small Python int for 32 bits, and compile again for a large one.
    typed = [np.int64(one) if isinstance(one, int) else one for one in (count, *arguments)]
    if count:
        with translating():
            translated(kernel)((-(-count // _BLOCK),), (_BLOCK,), tuple(typed))


def bounds_of(sizes: Any) -> Any:
    """As in `arrays`, on the card."""
    return cupy.concatenate([cupy.zeros(1, np.int64), cupy.cumsum(sizes, dtype=np.int64)])


def run_numbers(bounds: Any, total: int) -> Any:
    """As in `arrays`, on the card."""
    return (cupy.searchsorted(bounds, cupy.arange(total), side="right") - 1).astype(np.int32)
