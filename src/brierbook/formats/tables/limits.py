"""Limits on input, far above real use, so that a wrong or hostile file fails quickly."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from math import inf

from brierbook.errors import TooLargeError

FILE_BYTES = 4 << 30
"""A file, and what a gzip file or standard input holds."""
DOCUMENT_BYTES = 1 << 30
"""JSON, and what a workbook or a zip unpacks to, which take many times that in memory."""
FILES = 100_000
"""The tables in a folder or a zip."""
ROWS = 200_000_000
COLUMNS = 10_000
SHEET_CELLS = 50_000_000
CELL_BYTES = 1 << 20
NESTING = 32
UPLOAD_BYTES, UPLOAD_ROWS = 100 << 20, 2_000_000
"""What the files of one upload unpack to. A server has other callers to keep its memory for."""

_room = ContextVar("room", default=(inf, inf))


@contextmanager
def for_upload() -> Iterator[None]:
    before = _room.set((UPLOAD_BYTES, UPLOAD_ROWS))
    try:
        yield
    finally:
        _room.reset(before)


def take_room(*, size: int = 0, cells: int = 0, rows: int = 0) -> None:
    """Count what a file will become. The cells of a grid take memory even if they are empty."""
    bytes_left, rows_left = _room.get()
    _room.set(left := (bytes_left - size - 16 * cells, rows_left - rows))
    if min(left) < 0:
        raise TooLargeError(
            f"An upload may unpack to {UPLOAD_BYTES >> 20} MB and {UPLOAD_ROWS:,} rows, and this "
            "is more. Split it, or give it to the brierbook command."
        )


def too_large(name: str, what: str, limit: int, unit: str) -> TooLargeError:
    if unit == "bytes":
        limit, unit = (limit >> 30, "GiB") if limit >= 1 << 30 else (limit >> 20, "MiB")
    return TooLargeError(
        f"{name}: {what} is over the limit of {limit:,} {unit}. "
        "Check that it is the right file, or split it."
    )
