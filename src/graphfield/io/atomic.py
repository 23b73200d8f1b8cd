"""Write a file whole or not at all."""

import contextlib
import os
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from graphfield.errors import GraphfieldError
from graphfield.io.source import PathLike


def check_destination(path: PathLike) -> Path:
    """Where the file will go, through any link. Fails now if writing there is bound to."""
    target = Path(os.path.realpath(Path(path).expanduser()))
    if not target.parent.is_dir():
        raise GraphfieldError(f"cannot write {path}: the folder {target.parent} does not exist")
    if target.is_dir():
        raise GraphfieldError(f"cannot write {path}: it is a folder")
    if not os.access(target if target.exists() else target.parent, os.W_OK):
        raise GraphfieldError(f"cannot write {path}: permission denied")
    return target


@contextlib.contextmanager
def write_atomically(path: PathLike) -> Iterator[BinaryIO]:
    """A stream whose contents replace `path` once the block has ended without an error."""
    try:
        target = check_destination(path)
        if target.exists() and not target.is_file():  # a pipe or device must not be replaced
            with target.open("wb") as stream:
                yield stream
            return
        draft = target.with_name(f".graphfield-{os.urandom(8).hex()}.tmp")
        try:
            with draft.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, draft)
                yield stream
                stream.flush()
                os.fsync(stream.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise GraphfieldError(f"cannot write {path}: {error.strerror or error}") from None
