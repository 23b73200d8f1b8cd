"""Run Python kernels on the card. They call the same `inline` helpers that numba compiles."""

import functools
import inspect
import types
import warnings
from collections.abc import Callable
from typing import Any

import cupy
import numpy as np
from cupyx import jit

_BLOCK = 128
# CuPy reads a helper's source, and warns of the decorator that it finds there.
warnings.filterwarnings("ignore", "Decorator inline may not supported in JIT")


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


def launch(kernel: Callable[..., None], count: int, *arguments: Any) -> None:
    """Run `kernel(count, *arguments)` on at least `count` threads."""
    # CuPy would take a small Python int for 32 bits, and compile again for a large one.
    typed = [np.int64(one) if isinstance(one, int) else one for one in (count, *arguments)]
    if count:
        translated(kernel)((-(-count // _BLOCK),), (_BLOCK,), tuple(typed))
