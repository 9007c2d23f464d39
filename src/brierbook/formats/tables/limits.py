"""Limits on input, far above real use, so that a wrong or hostile file fails quickly."""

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


def too_large(name: str, what: str, limit: int, unit: str) -> TooLargeError:
    if unit == "bytes":
        limit, unit = (limit >> 30, "GiB") if limit >= 1 << 30 else (limit >> 20, "MiB")
    return TooLargeError(
        f"{name}: {what} is over the limit of {limit:,} {unit}. "
        "Check that it is the right file, or split it."
    )
