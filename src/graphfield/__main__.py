"""The `graphfield` command."""

import gc
import logging
import os
import sys

from graphfield import __version__


def main(arguments: list[str] | None = None) -> None:
    # A short process makes few cycles, and looking for them takes a fifth of the start-up time.
    gc.disable()
    # Idle BLAS threads spin for a while after start-up, on the cores that the kernels need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "4")
    logging.getLogger("bs4").setLevel(logging.ERROR)  # it warns of what we report as an error
    try:
        from graphfield.cli.app import run

        status = run(sys.argv[1:] if arguments is None else arguments)
    except KeyboardInterrupt:
        status = 130
    gc.freeze()
    sys.exit(status)


def snap_tfdp() -> None:
    """`snap-tfdp --input GRAPH --output FILE` is `graphfield layout GRAPH --output FILE`."""
    import argparse

    about = "Lay out a graph. Any other option of `graphfield layout` can follow."
    parser = argparse.ArgumentParser("snap-tfdp", description=about, allow_abbrev=False)
    parser.add_argument("--input", "-i", required=True, metavar="GRAPH", help="a graph file, or -")
    parser.add_argument("--output", "-o", action="append", default=[], metavar="FILE")
    parser.add_argument("--version", action="version", version=f"graphfield {__version__}")
    known, others = parser.parse_known_args()
    main(["layout", *(f"--output={path}" for path in known.output), *others, "--", known.input])


if __name__ == "__main__":
    main()
