"""The `graphfield` command."""

import gc
import os
import sys


def main() -> None:
    # A short process makes few cycles, and looking for them takes a fifth of the start-up time.
    gc.disable()
    # Idle BLAS threads spin for a while after start-up, on the cores that the kernels need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    try:
        from graphfield.cli.app import run

        status = run(sys.argv[1:])
    except KeyboardInterrupt:
        status = 130
    gc.freeze()
    sys.exit(status)


if __name__ == "__main__":
    main()
