"""CSV and its relatives, with any delimiter.

Well-formed stretches go to polars. Whatever it would refuse or misread (ragged rows, stray
quotes, old Mac line ends) goes to the standard library's slower and more forgiving reader.
"""

import codecs
import csv
import re
from collections.abc import Collection, Iterable, Iterator
from io import StringIO
from itertools import islice

import numpy as np
import polars as pl

from brierbook.errors import UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.tables.source import Bytes, Source
from brierbook.formats.tables.table import (
    HEADER_SEARCH_ROWS,
    Table,
    assemble,
    column_names,
    find_header,
    plain,
)
from brierbook.model.columns import Ints
from brierbook.model.intake import Note
from brierbook.model.wording import count

CHUNK_BYTES = 1 << 24
_BATCH_ROWS = 1 << 18
# To a wrong delimiter a whole line is one cell, so `assemble` applies the exact limit.
_HEAD_BYTES = 2 * limits.CELL_BYTES
_DELIMITERS = ",;\t|"
_LONE_RETURN = re.compile(rb"\r(?!\n)")
_QUOTE, _CACHED_BYTES = ord('"'), 1 << 17

_Record = tuple[int, int, list[str] | None]
"""Its first line and the line after it, from 0, and its cells unless a quote is never closed."""


def read_delimited(source: Source, known: Collection[str], marks: Collection[str] = ()) -> Table:
    """Read a table. One with `marks` in its header is an export, whose reader wants plain text."""
    start = len(codecs.BOM_UTF8) if source.starts_with(codecs.BOM_UTF8) else 0
    head = _lines(source.data[start : start + _HEAD_BYTES].decode(errors="ignore"))
    # An export as its product wrote it needs no search, which adds up over a folder of them.
    searched = 1 if head and _is_marked(head[0].split(","), marks) else HEADER_SEARCH_ROWS * 4
    delimiter, (first, after, header) = _layout(source.name, head[:searched], known, marks)
    if len("".join(head[first:after]).encode()) > limits.CELL_BYTES:
        raise limits.too_large(source.name, "its header", limits.CELL_BYTES, "bytes")
    reader = _Reader(source.name, delimiter, column_names(header or [], source.name))
    body = start + len("".join(head[:after]).encode())
    coded = not _is_marked(reader.schema, marks)
    table = assemble(source.name, reader.pieces(source.data, body, line=after + 1), coded=coded)
    table.broken, table.delimiter = reader.broken, delimiter
    cells = _unfinished(source.data, delimiter)
    if 0 < cells < len(reader.schema) and len(table.lines):
        last_broken = max((line for line, _ in reader.broken), default=0)
        table.cut_at = cells - 1 if last_broken < table.lines[-1] else None
    if any(line.strip() for line in head[:first]):
        table.notes.append(Note("header", f"The header is on line {first + 1}."))
    return table


def _is_marked(header: Iterable[str], marks: Collection[str]) -> bool:
    return sum(plain(name) in marks for name in header) >= 2


def _unfinished(data: Bytes, delimiter: str) -> int:
    """Count the cells of a last record that no line end follows, or return 0."""
    if data[-1:] in b"\r\n":
        return 0
    lines = _lines(data[-limits.CELL_BYTES :].decode(errors="ignore"))
    quotes = 0
    for first in reversed(range(len(lines))):
        if (quotes := quotes + lines[first].count('"')) % 2 == 0:
            *_, (_, _, cells) = _records("", lines[first:], delimiter)
            return len(cells or []) if any(cell.strip() for cell in cells or []) else 0
    return 0


def _lines(text: str) -> list[str]:
    return StringIO(text, newline="").readlines()


def _layout(
    name: str, head: list[str], known: Collection[str], marks: Collection[str]
) -> tuple[str, _Record]:
    """Find the delimiter and the header: the pair that shows the most known column names."""
    # Any other sign that the first lines all hold may be the delimiter too.
    filled = [line for line in head[:HEADER_SEARCH_ROWS] if line.strip()]
    if not filled:
        raise UnreadableError(f"{name} is empty.")
    others = sorted(set(re.findall(r"[^\w\"\r\n\x80-\U0010ffff]", filled[0])) - set(_DELIMITERS))

    def attempt(delimiter: str) -> tuple[tuple[bool, int, int], str, _Record]:
        records = list(islice(_records(name, head, delimiter), HEADER_SEARCH_ROWS))
        index, found = find_header([cells or [] for *_, cells in records], known)
        usual = delimiter in _DELIMITERS
        # An unusual delimiter must prove itself, or a title's words would pass for columns.
        merit = (found, len(records[index][2] or [])) if usual else (found * (found > 1), 0)
        return (
            (usual and _is_marked(records[index][2] or [], marks), *merit),
            delimiter,
            records[index],
        )

    return max(map(attempt, [*_DELIMITERS, *others]), key=lambda tried: tried[0])[1:]


def _records(name: str, lines: list[str], delimiter: str) -> Iterator[_Record]:
    csv.field_size_limit(max(csv.field_size_limit(), _HEAD_BYTES))
    first = 0
    while first < len(lines):
        rest = map(lines.__getitem__, range(first, len(lines)))
        reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True, strict=True)
        offset = first
        try:
            for cells in reader:
                yield first, offset + reader.line_num, cells
                first = offset + reader.line_num
        except csv.Error:
            # Trust no quote beyond this line, so that a stray one swallows nothing after it.
            line = lines[first]
            if len(line) > _HEAD_BYTES:
                raise limits.too_large(name, "a cell", limits.CELL_BYTES, "bytes") from None
            lenient = csv.reader([line], delimiter=delimiter, skipinitialspace=True)
            yield first, first + 1, None if line.count('"') % 2 else next(lenient)
            first += 1


class _Reader:
    def __init__(self, name: str, delimiter: str, columns: list[str]) -> None:
        self.name, self.delimiter = name, delimiter
        self.schema = dict.fromkeys(columns, pl.String)
        self.broken: list[tuple[int, str]] = []

    def pieces(self, data: Bytes, start: int, line: int) -> Iterator[tuple[pl.DataFrame, Ints]]:
        if start >= len(data):
            yield pl.DataFrame(schema=self.schema), np.empty(0, np.int32)
        while start < len(data):
            chunk = _next_chunk(data, start)
            if not self._is_well_quoted(chunk):
                # Where its records end is unknown, so the rest cannot be cut into chunks.
                yield from self._forgiving(data[start:], line)
                return
            try:
                frame = pl.read_csv(
                    chunk, has_header=False, separator=self.delimiter, schema=self.schema
                )
            except pl.exceptions.PolarsError:
                yield from self._forgiving(chunk, line)
                line += chunk.count(b"\n")
            else:
                heights = _heights(frame, chunk)
                yield frame, line + np.cumsum(heights, dtype=np.int32) - heights
                line += int(heights.sum())
            start += len(chunk)

    def _is_well_quoted(self, chunk: bytes) -> bool:
        """Tell whether quotes only ever enclose whole cells, and every line ends in a line feed."""
        if self.delimiter == " " or (b"\r" in chunk and _LONE_RETURN.search(chunk)):
            return False
        if b'"' not in chunk:
            return True
        text = np.frombuffer(b"\n" + chunk + b"\n", np.uint8)
        is_edge = np.zeros(256, np.bool_)
        is_edge[list(f'{self.delimiter}"\r\n'.encode())] = True
        inside = 0
        # In steps that stay in the cache, since a file may quote every cell.
        for start in range(1, len(text) - 1, _CACHED_BYTES):
            quotes = np.flatnonzero(text[start : start + _CACHED_BYTES] == _QUOTE)
            before = text[start - 1 :].take(quotes[inside::2])
            after = text[start + 1 :].take(quotes[1 - inside :: 2])
            if not (is_edge.take(before).all() and is_edge.take(after).all()):
                return False
            inside ^= len(quotes) % 2
        return not inside

    def _forgiving(self, data: bytes, line: int) -> Iterator[tuple[pl.DataFrame, Ints]]:
        width = len(self.schema)
        records = _records(self.name, _lines(data.decode()), self.delimiter)
        while batch := list(islice(records, _BATCH_ROWS)):
            rows, lines = [], []
            for first, _, cells in batch:
                if cells is None:
                    self.broken.append((line + first, "a quotation mark is never closed"))
                elif any(cell.strip() for cell in cells[width:]):
                    reason = f"it has {count(len(cells), 'cell')} and the header has {width}"
                    self.broken.append((line + first, reason))
                else:
                    rows.append(cells[:width] + [""] * (width - len(cells)))
                    lines.append(line + first)
            yield pl.DataFrame(rows, schema=self.schema, orient="row"), np.array(lines, np.int32)


def _next_chunk(data: Bytes, start: int) -> bytes:
    """Cut at a line feed that is outside quotes, if there is one within a cell's reach."""

    def line_end(at: int) -> int:
        return data.find(b"\n", at) + 1 or len(data)

    end = line_end(start + CHUNK_BYTES)
    chunk = data[start:end]
    inside = b'"' in chunk and _count(chunk, _QUOTE) % 2 == 1
    while inside and end < min(len(data), start + len(chunk) + limits.CELL_BYTES):
        begin, end = end, line_end(end)
        inside ^= data[begin:end].count(b'"') % 2 == 1
    return chunk if end == start + len(chunk) else data[start:end]


def _count(chunk: bytes, byte: int) -> int:
    """Count a common byte, several times faster than `bytes.count`."""
    text = np.frombuffer(chunk, np.uint8)
    steps = (text[start : start + _CACHED_BYTES] for start in range(0, len(text), _CACHED_BYTES))
    return sum(int(np.count_nonzero(step == byte)) for step in steps)


def _heights(frame: pl.DataFrame, chunk: bytes) -> Ints:
    """Return how many lines each row takes."""
    heights = np.ones(frame.height, np.int32)
    if b'"' in chunk and _count(chunk, ord("\n")) + (not chunk.endswith(b"\n")) > frame.height:
        for column in frame:
            heights += column.str.count_matches("\n", literal=True).fill_null(0).to_numpy()
    return heights
