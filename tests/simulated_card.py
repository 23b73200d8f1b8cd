"""A card for machines without one.

Arrays are NumPy's, marked so that mixing them with the host's fails as it would in CuPy. Each
kernel is translated by CuPy and compiled for a real card by NVRTC. Then g++ runs that same code.
"""

import ctypes
import functools
import subprocess
from types import SimpleNamespace

import numpy as np
from cupy._core import core
from cupy.cuda.compiler import _NVRTCProgram
from cupyx.jit import _compile, _cuda_types
from helpers import program

# What the translated code takes from CUDA and from CuPy's headers.
PRELUDE = """
#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <tuple>
#define __device__ static
#define __global__
#define STD std
#define CUDART_NAN NAN
using std::isnan, std::max, std::min;
static struct { unsigned x; } threadIdx, blockIdx, blockDim = {128};
template <class T> T _floor_divide(T a, T b) { return a / b - (a % b && (a < 0) != (b < 0)); }
template <class T, int, bool, bool> struct CArray {
  T* data;
  long long sides[2];
  const long long* shape() const { return sides; }
  T& at(unsigned long long i, unsigned long long j) const {
    if (i >= sides[0] || j >= sides[1]) abort();
    return data[i * sides[1] + j];
  }
  T& operator[](long long i) const { return at(i, 0); }
  template <class P> T& _indexing(P p) const { return at(p.first, p.second); }
};
"""


class CardArray(np.ndarray):
    def __array_ufunc__(self, ufunc, method, *inputs, **options):
        if "out" in options:
            options["out"] = tuple(map(_unmarked, options["out"]))
        return _marked(getattr(ufunc, method)(*map(_unmarked, inputs), **options))

    def __setitem__(self, index, value):
        super().__setitem__(index, _unmarked(value))


def _marked(value):
    return value.view(CardArray) if isinstance(value, np.ndarray) else value


def _unmarked(value):
    assert type(value) is not np.ndarray, "an array of the host was used on the card"
    if isinstance(value, list):
        return list(map(_unmarked, value))
    return value.view(np.ndarray) if isinstance(value, CardArray) else value


class SimulatedCupy:
    cuda = SimpleNamespace(get_current_stream=lambda: SimpleNamespace(synchronize=lambda: None))

    def __init__(self):
        self.crossings = 0

    def asarray(self, values):
        assert type(values) is np.ndarray
        self.crossings += 1
        return _marked(values.copy())

    def asnumpy(self, values):
        self.crossings += 1
        return _unmarked(values).copy()

    def __getattr__(self, name):
        return lambda *given, **named: _marked(getattr(np, name)(*map(_unmarked, given), **named))


class SimulatedKernel:
    """Called as CuPy's `rawkernel` is."""

    def __init__(self, rawkernel, folder):
        self.function, self.folder = rawkernel._func, folder

    def __call__(self, grid, block, arguments):
        arguments = list(map(_unmarked, arguments))
        kinds = tuple((one.dtype, one.ndim) for one in arguments)
        assert all(one.flags.c_contiguous for one in arguments)
        held = [np.asarray(one) for one in arguments]
        views = [np.array([one.ctypes.data, *one.shape, 1, 1]) if one.ndim else one for one in held]
        addresses = (ctypes.c_void_p * len(views))(*(view.ctypes.data for view in views))
        _compiled(self.function, kinds, self.folder).run(grid[0] * block[0], addresses)


@functools.cache
def _compiled(function, kinds, folder):
    types = [
        _cuda_types.CArray(dtype, ndim, True, True) if ndim else _cuda_types.Scalar(dtype)
        for dtype, ndim in kinds
    ]
    result = _compile.transpile(function, ["__global__"], "cuda", types, _cuda_types.void)
    headers = "".join(f"#include <{name}>\n" for name in core._cupy_header_list)
    options = core.add_cupy_include_dirs(core.add_runtime_include_dirs(result.options))
    compiler = _NVRTCProgram(headers + result.code, "kernel.cu", method="cubin")
    assert compiler.compile((*options, "-arch=sm_90", "--device-as-default-execution-space"))[0]
    given = ", ".join(f"*({kind}*)given[{at}]" for at, kind in enumerate(types))
    driver = f"""extern "C" void run(int threads, void** given) {{
        while (threads--)
          blockIdx.x = threads / 128, threadIdx.x = threads % 128, {result.func_name}({given});
    }}"""
    body = "".join(line for line in result.code.splitlines(True) if not line.startswith("#include"))
    library = folder / f"{function.__name__}{abs(hash(kinds))}.so"
    command = [program("g++"), *"-x c++ -std=c++17 -O2 -w -shared -fPIC - -o".split(), library]
    subprocess.run(command, input=PRELUDE + body + driver, text=True, check=True)
    return ctypes.CDLL(str(library))
