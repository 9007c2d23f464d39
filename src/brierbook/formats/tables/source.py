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
        source = Source(name, _drain(sys.stdin.buffer, name) if path == "-" else _map(Path(path)))
        if source.starts_with(b"\x1f\x8b"):
            with gzip.GzipFile(fileobj=BytesIO(source.data)) as packed:
                source = Source(name, _drain(packed, name))
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise UnreadableError(f"{name} is a damaged gzip file: {error}.") from error
    except OSError as error:
        raise UnreadableError(f"Cannot read {name}: {error.strerror}.") from error
    return source


def _map(path: Path) -> Bytes:
    with path.open("rb") as file:
        status = os.fstat(file.fileno())
        if status.st_size > limits.FILE_BYTES:
            raise limits.too_large(str(path), "its size", limits.FILE_BYTES, "bytes")
        if stat.S_ISREG(status.st_mode) and status.st_size > _STEP:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return _drain(file, str(path))


def _drain(stream: IO[bytes] | BufferedIOBase, name: str) -> bytes:
    gathered = BytesIO()
    while piece := stream.read(_STEP):
        gathered.write(piece)
        if gathered.tell() > limits.FILE_BYTES:
            raise limits.too_large(name, "its content", limits.FILE_BYTES, "bytes")
    return gathered.getvalue()
