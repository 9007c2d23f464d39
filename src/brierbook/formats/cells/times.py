"""Columns of dates and times, with one order of day and month for each."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, tzinfo

import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.cells.dates import read_clock, read_day, read_offset
from brierbook.formats.cells.text import NOT_GIVEN, as_text, distinct, fold, is_coded
from brierbook.formats.options import DateOrder
from brierbook.model.book import DAY_SECONDS
from brierbook.model.columns import Bools, Floats, Labels, constant
from brierbook.model.instants import FIRST_YEAR, LAST_YEAR
from brierbook.model.intake import Note
from brierbook.model.parallel import in_parallel, stretches
from brierbook.model.wording import quote

# A bare deadline is its day's last microsecond, so that the next day's forecasts come after it.
_END_OF_DAY = DAY_SECONDS - 1e-6
_EARLIEST = datetime(FIRST_YEAR, 1, 1, tzinfo=UTC).timestamp()
_LATEST = datetime(LAST_YEAR, 12, 31, tzinfo=UTC).timestamp()
_SPREADSHEET_EPOCH = 25_569

_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:([T ])\d\d:\d\d:\d\d(\.\d+)?(Z|\+00:00| UTC)?)?")
_PARTS = (
    r"^(?<day>.*?)(?:(?:t|,? (?:at )?)"
    r"(?<clock>\d\d?(?::\d\d?){1,2}(?:[.,]\d+)?(?: ?[ap]\.?m\.?)?|\d\d? ?[ap]\.?m\.?)"
    r" ?(?<zone>.+)?)?$"
)


@dataclass(frozen=True, slots=True)
class _Parts:
    """Cells taken apart. The day is NaN in an empty or unreadable cell."""

    day_first: Floats
    month_first: Floats
    """The clock's reading under each order, as seconds since 1970."""
    offset: Floats
    """NaN where the cell names no zone."""
    bare: Bools
    empty: Bools
    counted_days: bool = False


class TimeColumn:
    """A column of times that is read in two steps, since other columns may settle its order."""

    def __init__(self, column: pl.Series, order: DateOrder | None = None) -> None:
        self.name: str = column.name
        self._cells = distinct(column) if is_coded(column) else None
        self._values = column if self._cells is None else self._cells.names
        self._parts = _machine_written(self._values) or _typed(as_text(self._values), order)

    def has_a_time(self) -> bool:
        return not (np.isnan(self._parts.day_first) & np.isnan(self._parts.month_first)).all()

    def proofs(self) -> dict[DateOrder, str]:
        """Return, for each order, a cell that can only be read that way."""
        parts = self._parts
        if parts.day_first is parts.month_first:
            return {}
        no_day, no_month = np.isnan(parts.day_first), np.isnan(parts.month_first)
        found: dict[DateOrder, str | None] = {
            "day-first": self._example(no_month & ~no_day),
            "month-first": self._example(no_day & ~no_month),
        }
        return {order: cell for order, cell in found.items() if cell}

    def doubt(self) -> str | None:
        """Return a cell that means another day under each order."""
        parts = self._parts
        if parts.day_first is parts.month_first:
            return None
        return self._example(np.abs(parts.day_first - parts.month_first) > 0)

    def notes(self) -> list[Note]:
        text = f"Read the numbers in {quote(self.name)} as a spreadsheet's count of days."
        return [Note("dates", text)] if self._parts.counted_days else []

    def read(self, order: DateOrder, zone: tzinfo, *, deadline: bool) -> tuple[Floats, Bools]:
        """Return the times and which cells are unreadable. A bare `deadline` is its day's end."""
        parts = self._parts
        times = parts.day_first if order == "day-first" else parts.month_first
        ends = deadline and bool(parts.bare.any())
        if ends:
            times = times + parts.bare * DAY_SECONDS
        local = np.isnan(parts.offset)
        if zone is not UTC and local.any():
            times = np.where(local, _from_local(times, zone), times - parts.offset)
        elif parts.offset.any(where=~local):
            times = np.where(local, times, times - parts.offset)
        if ends:
            times = times - parts.bare * (DAY_SECONDS - _END_OF_DAY)
        unreadable = np.isnan(times) & ~parts.empty
        if self._cells is None:
            return times, unreadable
        return self._cells.spread(times, np.nan), self._cells.spread(unreadable, False)

    def _example(self, among: Bools) -> str | None:
        cells = self._values.filter(among)
        return str(cells.min()).strip() if len(cells) else None


def settle_order(
    column: TimeColumn, others: Sequence[TimeColumn], given: DateOrder | None
) -> tuple[DateOrder, list[Note]]:
    """Decide a column's order from its own cells, or else from the other columns of the input."""
    if given:
        return given, []
    advice = "Say which with --date-order day-first or --date-order month-first."
    proofs, doubt = column.proofs(), column.doubt()
    if len(proofs) > 1:
        raise AmbiguousError(
            f"{quote(column.name)} has the day first in {quote(proofs['day-first'])} and the month "
            f"first in {quote(proofs['month-first'])}. {advice} The rest will be skipped."
        )
    if not proofs and doubt is None:
        return "day-first", []
    proofs = proofs or {order: cell for other in others for order, cell in other.proofs().items()}
    if not proofs and doubt and re.match(r"\d+\. ?\d+\.", doubt):
        proofs = {"day-first": doubt}  # No country writes the month first between full stops.
    if len(proofs) != 1:
        raise AmbiguousError(
            f"{quote(doubt)} in {quote(column.name)} could have the day or the month first. "
            + advice
        )
    [(order, cell)] = proofs.items()
    text = f"Read {quote(column.name)} with the {order.replace('-', ' ')}, as in {quote(cell)}."
    if re.match(r"\d\d\W\d\d?\W\d\d\b", cell):
        text += " If that starts with the year, add --date-order year-first."
    return order, [Note("dates", text)]


def read_deadline(text: str, zone: tzinfo, order: DateOrder | None, flag: str) -> float:
    """Read one time that a user typed."""
    column = TimeColumn(pl.Series(flag, [text]), order)
    [moment], _ = column.read(settle_order(column, [], order)[0], zone, deadline=True)
    if np.isnan(moment):
        raise UsageError(f"{flag} {quote(text)} is not a time. Write it like 2026-03-14 17:00.")
    return float(moment)


def _machine_written(values: pl.Series) -> _Parts | None:
    """Read typed columns, and those in one ISO 8601 form throughout, at polars' speed."""
    if values.dtype == pl.String:
        if (values == "").any():
            values = values.replace("", None)
        first = values.drop_nulls().head(1)
        if not (len(first) and (form := _ISO.fullmatch(first[0]))):
            return None
        clock = f"{form[1]}%H:%M:%S{'%.f' if form[2] else ''}{form[3] or ''}" if form[1] else ""
        zoned, bare = bool(form[3]), not form[1]
        parse = pl.first().str.to_datetime(f"%Y-%m-%d{clock}", strict=False, cache=False)
    elif values.dtype.is_temporal():
        zoned = getattr(values.dtype, "time_zone", None) is not None
        # Frames have no other way to hold dates than as midnights.
        bare = not zoned and values.dt.truncate("1d").equals(values)
        parse = pl.first()
    else:
        return None
    frame, times = values.to_frame(), np.empty(len(values))

    def convert(part: slice) -> None:
        times[part] = frame[part].select(parse.dt.epoch("us")).to_series().to_numpy() / 1e6

    in_parallel(convert, stretches(len(times)))
    empty = np.isnan(times)
    if empty.sum() > values.null_count() or ((times < _EARLIEST) | (times > _LATEST)).any():
        return None
    size = len(times)
    offset = constant(0.0 if zoned else np.nan, size)
    return _Parts(times, times, offset, constant(bare, size), empty)


def _typed(values: pl.Series, order: DateOrder | None) -> _Parts:
    """Take cells apart, and read each distinct day, time of day and zone once."""
    text = fold(values.fill_null(""))
    if order == "year-first":
        text = text.str.replace(r"^(\d\d[-/.])", "20$1")
    day, clock, zone = map(distinct, text.str.extract_groups(_PARTS).struct.unnest())
    days = np.array([read_day(name) for name in day.names]).reshape(-1, 2)
    since_midnight = _each(clock, read_clock, 0)
    offset = _each(zone, read_offset, np.nan)
    since_midnight = np.where(np.isnan(offset) & (zone.codes >= 0), np.nan, since_midnight)
    day_first, month_first = (day.spread(way, np.nan) + since_midnight for way in days.T)

    number = text.str.replace(",", ".").cast(pl.Float64, strict=False).to_numpy()
    serial = (number >= 10_000) & (number < 100_000)
    unix = (number >= 1e8) & (number < 1e14)
    counted = np.where(number < 1e11, number, number / 1000)
    counted[serial] = np.round((number[serial] - _SPREADSHEET_EPOCH) * DAY_SECONDS, 3)
    return _Parts(
        day_first=np.where(serial | unix, counted, day_first),
        month_first=np.where(serial | unix, counted, month_first),
        offset=np.where(unix, 0, offset),
        bare=np.where(serial, np.floor(number) == number, (clock.codes < 0) & ~unix),
        empty=text.is_in([*NOT_GIVEN, "tbd"]).to_numpy(),
        counted_days=bool(serial.any()),
    )


def _each(cells: Labels, read: Callable[[str], float], empty: float) -> Floats:
    return cells.spread(np.array([read(name) for name in cells.names], np.float64), empty)


def _from_local(times: Floats, zone: tzinfo) -> Floats:
    """Subtract the zone's offset. A repeated hour is its first, and a skipped one runs on."""
    # Offsets change on quarter hours, so few need looking up.
    quarters, which = np.unique(np.floor(np.nan_to_num(times) / 900), return_inverse=True)
    walls = (datetime.fromtimestamp(quarter * 900, UTC) for quarter in quarters.tolist())
    offsets = [wall.timestamp() - wall.replace(tzinfo=zone).timestamp() for wall in walls]
    return times - np.array(offsets, np.float64)[which]
