"""Time a call, or a whole process."""

import os
import subprocess
import sys
import time

_REPEAT_SECONDS = 1.5
GRAPHFIELD = [sys.executable, "-m", "graphfield"]


def best_of(call, most=5):
    """The least time of a few runs, and the last result. A call may time itself, in a tuple."""
    times, began = [], time.perf_counter()
    while not times or (len(times) < most and time.perf_counter() - began < _REPEAT_SECONDS):
        before = time.perf_counter()
        result = call()
        result, seconds = result if type(result) is tuple else (result, None)
        times.append(seconds or time.perf_counter() - before)
    return min(times), result


def warm_time(call):
    call()
    return best_of(call)[0]


def megabytes(usage):
    return usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e6 / 1024)


def run_process(command, **options):
    """Its seconds and its peak megabytes.

    A child's peak is never less than what its parent held, so a small process starts it.
    """
    helper = [sys.executable, __file__, *map(str, command)]
    done = subprocess.run(helper, stdout=subprocess.PIPE, check=True, **options)
    return [float(figure) for figure in done.stdout.split()]


if __name__ == "__main__":
    began = time.perf_counter()
    _, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
    print(time.perf_counter() - began, megabytes(usage))
    sys.exit(status != 0)
