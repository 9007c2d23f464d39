"""Read a series from a CSV or JSON document that was fetched."""

import json
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import zip_longest
from typing import Any
from urllib.parse import unquote

from brierbook.errors import UnreadableError
from brierbook.formats.cells.text import NOT_GIVEN, as_text
from brierbook.formats.tables.loading import Loader
from brierbook.formats.tables.records import from_records
from brierbook.formats.tables.source import Source
from brierbook.formats.tables.table import Table, plain, spelt
from brierbook.formats.texts.documents import read_day
from brierbook.model.series import Observation, Period
from brierbook.model.wording import listing, quote

_NAME = "The document"
_DATES = ("date", "observationdate", "timeperiod", "day", "period", "month", "year", "time")
_VALUES = ("value", "obsvalue")
_NUMBER = re.compile(r"[-+]?([0-9]{1,40}(\.[0-9]{0,40})?|\.[0-9]{1,40})([eE][-+]?[0-9]{1,2})?")


def read_series(
    body: bytes, *, pointer: str, column: str | None, dated_by: str | None, days: Period
) -> list[Observation]:
    """Return the rows of periods that ended by the last of `days`. A later one may yet change.

    `pointer` is a JSON Pointer to records or columns. A row counts as published on its last day.
    One that cannot be read may be the one that matters, so from the first day on it is an error.
    """
    table = _table(body, pointer, [*filter(None, [column, dated_by])])
    if table.broken or table.cut_at is not None:
        raise UnreadableError(f"{_NAME} is cut off, or has a line that cannot be split.")
    headers = table.frame.columns
    dates = _header(headers, dated_by, _DATES, "dated by")
    values = _header([name for name in headers if name != dates], column, _VALUES, "column")
    return list(_rows(table, dates, values, days))


def _table(body: bytes, pointer: str, named: list[str]) -> Table:
    if not body.strip() or body.lstrip()[:1] == b"<":
        raise UnreadableError(f"{_NAME} is {'a web page' if body.strip() else 'empty'}, not data.")
    if body.startswith((b"PK\x03\x04", b"PAR1")):  # These unpack to far more than was fetched.
        raise UnreadableError(f"{_NAME} is neither CSV nor JSON.")
    if not pointer:
        return Loader({*_DATES, *_VALUES, *map(plain, named)}).read_file(Source(_NAME, body))[0]
    try:
        part: Any = json.loads(body, parse_float=str)
        for step in unquote(pointer).removeprefix("/").split("/"):
            key = step.replace("~1", "/").replace("~0", "~")
            part = part[int(key) if isinstance(part, list) else key]
    except (ValueError, LookupError, TypeError, RecursionError):
        raise UnreadableError(f"{_NAME} is not JSON with a part {quote(pointer)}.") from None
    if isinstance(part, dict) and part and all(isinstance(own, list) for own in part.values()):
        part = [dict(zip(part, row, strict=True)) for row in zip_longest(*part.values())]
    return from_records(_NAME, part if isinstance(part, list) else [part])


def _header(headers: list[str], named: str | None, usual: tuple[str, ...], word: str) -> str:
    known = {spelt(name): name for name in reversed(headers)}
    found = [known[name] for name in ([spelt(named)] if named else usual) if name in known]
    if found or (len(headers) == 1 and not named and word == "column"):
        return (found or headers)[0]
    wanted = f"column {quote(named)}" if named else f"obvious column for “{word}”"
    raise UnreadableError(
        f"{_NAME} has no {wanted}. It has {listing(map(quote, headers)) or 'none'}."
    )


def _rows(table: Table, dates: str, values: str, days: Period) -> Iterator[Observation]:
    cells = (as_text(table.frame[name]).fill_null("").str.strip_chars() for name in (dates, values))
    for line, when, number in zip(table.lines.tolist(), *cells, strict=True):
        period = Period.read(when) or ((day := read_day(when)) and Period(day, day))
        if not period:
            raise UnreadableError(f"{_NAME}, line {line}: {quote(when)} is no clear date.")
        if period.last > days.last:
            continue
        value = Decimal(number) if _NUMBER.fullmatch(number) else None
        if value is None and number.lower() not in (*NOT_GIVEN, ".") and period.last >= days.first:
            raise UnreadableError(
                f"{_NAME}, line {line}: {quote(number)} in {quote(values)} is no plain number."
            )
        yield Observation(period.first, value, period.last)
