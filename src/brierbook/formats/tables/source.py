"""Get the bytes of a file, a pipe or standard input."""

import gzip
import mmap
import os
import stat
import sys
import zlib
from dataclasses import dataclass
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import IO, TypeAlias

from brierbook.errors import UnreadableError
from brierbook.formats.tables import limits

Bytes: TypeAlias = bytes | mmap.mmap

_STEP = 1 << 24


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    data: Bytes

    def starts_with(self, *prefixes: bytes) -> bool:
        return self.data[:16].startswith(prefixes)


def open_source(path: str | os.PathLike[str]) -> Source:
    """Open a path, or standard input for `-`, and unpack it if it is gzip."""
    name = "standard input" if path == "-" else os.fspath(path)
    try:
        data = _drain(sys.stdin.buffer, limits.FILE_BYTES) if path == "-" else _map(Path(path))
    except OSError as error:
        raise UnreadableError(f"Cannot read {name}: {error.strerror}.") from error
    source = unpacked(Source(name, data), limits.FILE_BYTES)
    if max(len(data), len(source.data)) > limits.FILE_BYTES:
        raise limits.too_large(name, "its content", limits.FILE_BYTES, "bytes")
    return source


def unpacked(source: Source, most: int) -> Source:
    """Unpack a source if it is gzip, and stop soon after `most` bytes."""
    if not source.starts_with(b"\x1f\x8b") or len(source.data) > most:
        return source
    try:
        with gzip.GzipFile(fileobj=BytesIO(source.data)) as packed:
            return Source(source.name, _drain(packed, most, is_packed=True))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadableError(f"{source.name} is a damaged gzip file: {error}.") from error


def _map(path: Path) -> Bytes:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size > limits.FILE_BYTES:
            raise limits.too_large(str(path), "its size", limits.FILE_BYTES, "bytes")
        if stat.S_ISREG(status.st_mode) and status.st_size > _STEP:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return _drain(file, limits.FILE_BYTES)


def _drain(stream: IO[bytes] | BufferedIOBase, most: int, *, is_packed: bool = False) -> bytes:
    gathered = BytesIO()
    while gathered.tell() <= most and (piece := stream.read(_STEP)):
        if is_packed:
            limits.take_room(size=len(piece))
        gathered.write(piece)
    return gathered.getvalue()
