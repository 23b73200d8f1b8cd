"""Read a file, gzipped or not, as blocks of whole lines in UTF-8."""

import contextlib
import gzip
import os
import sys
import zlib
from collections.abc import Callable, Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import Any, NamedTuple

from graphfield.errors import GraphfieldError

PathLike = str | os.PathLike[str]

BLOCK_BYTES = 1 << 23
MAX_LINE_BYTES = 1 << 20


class Block(NamedTuple):
    data: bytes
    file: str
    first_line: int

    def after(self, lines: int) -> "Block":
        return Block(self.data.split(b"\n", lines)[-1], self.file, self.first_line + lines)

    def error(self, line_in_block: int, message: str) -> GraphfieldError:
        return GraphfieldError(f"{self.file}, line {self.first_line + line_in_block}: {message}")


def read_blocks(path: PathLike) -> Iterator[Block]:
    """Every line ends in a line feed. `-` is standard input."""
    name = "standard input" if path == "-" else os.fspath(path)
    line, rest = 1, b""
    with _open(path, lambda: f"{name}, after line {line - 1}") as stream:
        for chunk in _utf8_chunks(stream):
            if b"\0" in chunk:
                raise GraphfieldError(f"{name} is not a text file")
            data = _line_feeds(rest + chunk if len(chunk) == BLOCK_BYTES else rest + chunk + b"\n")
            _check_line_lengths(Block(data, name, line))
            end = _end_of_rows(data) if len(chunk) == BLOCK_BYTES else len(data)
            yield Block(data[:end], name, line)
            line, rest = line + data.count(b"\n", 0, end), data[end:]


def read_text(path: PathLike) -> str:
    with _open(path, lambda: os.fspath(path)) as stream:
        return b"".join(_utf8_chunks(stream)).decode()


@contextlib.contextmanager
def _open(path: PathLike, place: Callable[[], str]) -> Iterator[BufferedIOBase]:
    try:
        with contextlib.ExitStack() as stack:
            stream: Any = (
                sys.stdin.buffer
                if path == "-"
                else stack.enter_context(Path(path).expanduser().open("rb"))
            )
            yield gzip.GzipFile(fileobj=stream) if stream.peek(2)[:2] == b"\x1f\x8b" else stream
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise GraphfieldError(f"{place()}: the file is cut short or damaged ({error})") from None
    except OSError as error:
        raise GraphfieldError(f"cannot read {path}: {error.strerror or error}") from None


def _utf8_chunks(stream: BufferedIOBase) -> Iterator[bytes]:
    """The last chunk, and no other, is shorter than BLOCK_BYTES."""
    while (chunk := stream.read(BLOCK_BYTES)).isascii():
        yield chunk
        if len(chunk) < BLOCK_BYTES:
            return
    text = _to_utf8(chunk + stream.read())  # only the whole of the rest can tell its encoding
    yield from (text[at : at + BLOCK_BYTES] for at in range(0, len(text) + 1, BLOCK_BYTES))


def _to_utf8(data: bytes) -> bytes:
    from bs4.dammit import UnicodeDammit

    return (
        UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""
    ).encode()


def _line_feeds(data: bytes) -> bytes:
    if b"\r" not in data:
        return data
    held = b"\r" if data.endswith(b"\r") else b""  # it may be half of a pair
    return data.removesuffix(held).replace(b"\r\n", b"\n").replace(b"\r", b"\n") + held


def _check_line_lengths(block: Block) -> None:
    begin = 0
    while len(block.data) - begin > MAX_LINE_BYTES:
        end = block.data.rfind(b"\n", begin, begin + MAX_LINE_BYTES)
        if end < 0:
            line = block.data.count(b"\n", 0, begin)
            raise block.error(
                line, f"this row is longer than the limit of {MAX_LINE_BYTES:,} bytes"
            )
        begin = end + 1


def _end_of_rows(data: bytes) -> int:
    end = data.rfind(b"\n") + 1
    if b'"' in data and data.count(b'"', 0, end) % 2:
        # A quoted cell may run over several lines: stop before the row in which it opens.
        earlier = end
        while earlier and len(data) - earlier < MAX_LINE_BYTES // 2:
            earlier, later = data.rfind(b"\n", 0, earlier - 1) + 1, earlier
            if data.count(b'"', earlier, later) % 2:
                return earlier
    return end
