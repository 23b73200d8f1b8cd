"""Read a source as text in UTF-8: whole, or in blocks of whole lines."""

import re
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from graphfield.errors import GraphfieldError
from graphfield.io.source import BLOCK_BYTES, Source

MAX_LINE_BYTES = 1 << 20
_OPENING_BYTES = 1 << 16


class Block(NamedTuple):
    data: bytes
    file: str
    first_line: int

    def after(self, lines: int) -> "Block":
        return Block(self.data.split(b"\n", lines)[-1], self.file, self.first_line + lines)

    def error(self, line_in_block: int, message: str) -> GraphfieldError:
        return GraphfieldError(f"{self.file}, line {self.first_line + line_in_block}: {message}")


def read_blocks(source: Source) -> Iterator[Block]:
    """Every line ends in a line feed."""
    rest = b""
    for chunk in _utf8_chunks(source):
        if b"\0" in chunk:
            raise GraphfieldError(
                f"{source.name} is not a text file; if it is an archive, unpack it"
            )
        is_last, line = len(chunk) < BLOCK_BYTES, source.lines_read + 1
        data = with_line_feeds(rest + chunk + b"\n" if is_last else rest + chunk)
        _check_line_lengths(Block(data, source.name, line))
        end = len(data) if is_last else _end_of_rows(data)
        yield Block(data[:end], source.name, line)
        source.lines_read += int(np.count_nonzero(np.frombuffer(data, np.uint8, end) == ord("\n")))
        rest = data[end:]


def whole_text(source: Source) -> str:
    return with_line_feeds(to_utf8(source, source.whole()) + b"\n").decode()


def opening_text(source: Source) -> str:
    """Enough to tell the format by, without reading on."""
    head = source.head[:_OPENING_BYTES]
    # Formats open in ASCII, so byte-order marks and the zeros of UTF-16 can simply go.
    return re.sub(rb"[\0\x80-\xff]", b"", head).replace(b"\r", b"\n").decode()


def _utf8_chunks(source: Source) -> Iterator[bytes]:
    """The last chunk, and no other, is shorter than BLOCK_BYTES."""
    chunks = source.chunks()
    for chunk in chunks:
        if chunk.isascii():
            yield chunk
        else:  # only the whole of the rest can tell its encoding
            text = to_utf8(source, b"".join(chain([chunk], chunks)))
            yield from (text[at : at + BLOCK_BYTES] for at in range(0, len(text) + 1, BLOCK_BYTES))


def to_utf8(source: Source, data: bytes) -> bytes:
    if data.isascii():
        return data
    from bs4.dammit import EncodingDetector, UnicodeDammit

    declared = EncodingDetector.find_declared_encoding(data)
    # A file that an editor has saved anew may still declare what it once was.
    tried = ["utf-8", *([declared] if declared and "utf" not in declared else []), "windows-1252"]
    decoded = UnicodeDammit(data, user_encodings=tried)
    if decoded.unicode_markup is None or decoded.contains_replacement_characters:
        raise source.error("this is not a text file in an encoding that can be told; save as UTF-8")
    return decoded.unicode_markup.encode()


def with_line_feeds(data: bytes) -> bytes:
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
