"""An open input: a file, standard input or bytes, gzipped or not."""

import contextlib
import gzip
import io
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from graphfield.errors import GraphfieldError

PathLike = str | os.PathLike[str]

BLOCK_BYTES = 1 << 23
MAX_DOCUMENT_BYTES = 1 << 31
MAX_IMPLIED = 20_000_000  # nodes or edges that a file calls for without listing them


class Allowance(NamedTuple):
    """What reading may cost."""

    most_bytes: int | None = None  # unpacked
    most_implied: int = MAX_IMPLIED
    #: Slow parsers call this often. It raises to stop them.
    check: Callable[[], object] = lambda: None


class Source:
    """It is read once. `head`, its first chunk, can be looked at before that."""

    def __init__(self, name: str, stream: Any, allowance: Allowance | None = None) -> None:
        self.name = name
        self.most_bytes, self.most_implied, self.check = allowance or Allowance()
        self._stream, self._bytes_read, self.lines_read = stream, 0, 0
        if stream.peek(2)[:2] == b"\x1f\x8b":
            self._stream = gzip.GzipFile(fileobj=stream)
        self.head = self._read()

    @staticmethod
    def of_bytes(name: str, data: bytes, allowance: Allowance | None = None) -> "Source":
        return Source(name, io.BufferedReader(io.BytesIO(data)), allowance)

    def chunks(self) -> Iterator[bytes]:
        """The last chunk, and no other, is shorter than BLOCK_BYTES."""
        chunk, self.head = self.head, b""
        yield chunk
        while len(chunk) == BLOCK_BYTES:
            yield (chunk := self._read())

    def whole(self) -> bytes:
        """For formats that are parsed in one piece."""
        self.most_bytes = self.most_bytes or MAX_DOCUMENT_BYTES
        self.check_size(self._bytes_read)
        if isinstance(self._stream, io.BufferedReader) and self._stream.seekable():
            here = self._stream.tell()
            self.check_size(self._stream.seek(0, os.SEEK_END))
            self._stream.seek(here)
        return b"".join(self.chunks())

    def check_size(self, size: int) -> None:
        self.check()
        if self.most_bytes is not None and size > self.most_bytes:
            raise self.error(f"unpacked, it is over the limit of {self.most_bytes:,} bytes")

    def error(self, message: str, line: int | None = None) -> GraphfieldError:
        return GraphfieldError(f"{self.name}{f', line {line}' if line else ''}: {message}")

    def check_implied(self, count: int, what: str) -> None:
        """A few bytes must not call for all the memory there is."""
        self.check()
        if count > (most := self.most_implied) + self._bytes_read:
            raise self.error(f"it calls for {count:,} {what} unlisted; the limit is {most:,}")

    def _read(self) -> bytes:
        try:
            chunk: bytes = self._stream.read(BLOCK_BYTES)
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            place = f"{self.name}, after line {self.lines_read}"
            raise GraphfieldError(f"{place}: the file is cut short or damaged ({error})") from None
        self._bytes_read += len(chunk)
        self.check_size(self._bytes_read)
        return chunk


@contextlib.contextmanager
def open_source(path: PathLike) -> Iterator[Source]:
    """`-` is standard input."""
    try:
        if path == "-":
            yield Source("standard input", sys.stdin.buffer)
        else:
            with Path(path).expanduser().open("rb") as stream:
                yield Source(os.fspath(path), stream)
    except OSError as error:
        raise GraphfieldError(f"cannot read {path}: {error.strerror or error}") from None
