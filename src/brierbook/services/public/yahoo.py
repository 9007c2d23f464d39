"""Daily closes from Yahoo Finance, whose API is unofficial and for personal use only."""

from datetime import UTC, date, datetime, time, tzinfo
from decimal import Context
from typing import Annotated
from urllib.parse import quote as escape

from pydantic import AfterValidator, BaseModel, Field

from brierbook.errors import ServiceError, UnsetError, UsageError
from brierbook.model.instants import read_zone
from brierbook.model.series import Observation, Series
from brierbook.model.wording import quote
from brierbook.services.public.outside import Number, Outside

_HUNDREDTHS = ("GBp", "ZAc", "ILA")
_DIGITS = Context(prec=7)  # A price has been a 32-bit float, so further digits are noise.
_Seconds = Annotated[int, Field(ge=-(2**32), le=2**36)]


def _zone(name: str) -> str:
    try:
        return str(read_zone(name))
    except UsageError:
        raise ValueError(name) from None


class _About(BaseModel):
    currency: str | None = None
    zone: Annotated[str, Field(alias="exchangeTimezoneName"), AfterValidator(_zone)]
    step: Annotated[str, Field(alias="dataGranularity")]


class _Prices(BaseModel):
    close: list[Number | None] = []


class _Indicators(BaseModel):
    quote: Annotated[list[_Prices], Field(min_length=1)]


class _Split(BaseModel):
    date: _Seconds


class _Events(BaseModel):
    splits: dict[str, _Split] = {}


class _Chart(BaseModel):
    meta: _About
    timestamp: list[_Seconds] = []
    indicators: _Indicators
    events: _Events = _Events()


class _Charts(BaseModel):
    result: list[_Chart] | None


class _Document(BaseModel):
    chart: _Charts


def series(outside: Outside, symbol: str, since: date, now: datetime) -> Series:
    """Read closes that are not adjusted for dividends. Today's still moves, and is left out."""
    if outside.setting("yahoo") != "on":
        raise UnsetError(
            "Yahoo Finance is off, as its data is for personal use only. "
            "BRIERBOOK_YAHOO=on turns it on."
        )
    yahoo, path = outside["yahoo"], f"/v8/finance/chart/{escape(symbol, safe='')}"
    start = int(datetime.combine(since, time(), UTC).timestamp())
    query = {
        "period1": start,
        "period2": int(now.timestamp()),
        "interval": "1d",
        "events": "splits",
    }
    reply = yahoo.get(path, query, explained=[404])
    if reply.status == 404 or not (charts := yahoo.read(reply, _Document).chart.result):
        raise ServiceError(f"Yahoo Finance has no chart of {quote(symbol)}.")
    chart, zone = charts[0], read_zone(charts[0].meta.zone)
    closes, today = chart.indicators.quote[0].close, now.astimezone(zone).date()
    if chart.meta.step != "1d" or len(closes) != len(chart.timestamp):
        raise ServiceError("Yahoo Finance sent something other than a close for each day.")
    found = [
        Observation(day, close and _DIGITS.plus(close), day)
        for seconds, close in zip(chart.timestamp, closes, strict=True)
        if (day := _day(seconds, zone)) < today
    ]
    doubts = [
        f"a split on {_day(split.date, zone)} has changed the earlier prices"
        for split in chart.events.splits.values()
    ]
    if chart.meta.currency in _HUNDREDTHS:
        doubts.append(f"the prices are in hundredths ({chart.meta.currency})")
    link = yahoo.link(path, query)
    return Series(link, found, reply.body, may_keep=False, doubts=doubts, months=0)


def _day(seconds: int, zone: tzinfo) -> date:
    return datetime.fromtimestamp(seconds, zone).date()
