"""How kernels are compiled and cached."""

import contextlib
import functools
import re
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core import event
from numba.core.caching import FunctionCache
from numba.core.types import unliteral

Function = TypeVar("Function", bound=Callable[..., Any])

# Sums may be reordered so that loops vectorise; NaN and infinity keep their meaning.
_FAST_MATH = {"reassoc", "contract", "arcp", "nsz"}
_IMPORT = re.compile(r"^from (graphfield[.\w]*) import", re.MULTILINE)
_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}


@functools.cache
def _stamp(module: str) -> frozenset[tuple[str, int]]:
    """When a module last changed, and each of ours that it imports from."""
    source = Path(sys.modules[module].__file__ or "")
    imported = _IMPORT.findall(source.read_text("utf-8"))
    return frozenset({(module, source.stat().st_mtime_ns)}).union(*map(_stamp, imported))


class _KernelCache(FunctionCache):  # type: ignore[misc]
    """numba's disk cache, but aware of inlined helpers in other files, and of full disks."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file._source_stamp = _stamp(function.__module__)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        with contextlib.suppress(OSError):
            super().save_overload(signature, compiled)


def _compile_cached(function: Function, fastmath: set[str] | bool) -> Function:
    compiled = numba.njit(nogil=True, fastmath=fastmath, **_COMMON)(function)
    with contextlib.suppress(RuntimeError):  # raised where no cache folder is writable
        compiled._cache = _KernelCache(function)
    return cast(Function, compiled)


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It runs without the GIL."""
    return _compile_cached(function, _FAST_MATH)


def exact_kernel(function: Function) -> Function:
    """A kernel whose floating-point arithmetic is done just as written."""
    return _compile_cached(function, False)


def inline(function: Function) -> Function:
    """Compile a helper into the kernels that call it, under their floating-point rules."""
    helper = numba.njit(forceinline=True, no_cpython_wrapper=True, **_COMMON)(function)
    # numba would compile it anew for each constant that a caller passes.
    typed_for = helper.get_call_template
    helper.get_call_template = lambda types, named: typed_for(tuple(map(unliteral, types)), named)
    return cast(Function, helper)


def awaits_compiling(function: Any) -> bool:
    """Whether a kernel has never been compiled, and there is a disk cache to put it in."""
    cache = function._cache
    is_new = isinstance(cache, _KernelCache) and not function.signatures
    return is_new and not cache._cache_file._load_index()


class _FirstCompile(event.Listener):  # type: ignore[misc]
    def __init__(self, notify: Callable[[], None]) -> None:
        self.notify_once = functools.cache(notify)

    def on_start(self, _: Any) -> None:
        self.notify_once()

    def on_end(self, _: Any) -> None:
        pass


@contextlib.contextmanager
def on_first_compile(notify: Callable[[], None]) -> Iterator[None]:
    """Call `notify` once if anything in the block is not in the cache and has to be compiled."""
    with event.install_listener("numba:compile", _FirstCompile(notify)):
        yield
