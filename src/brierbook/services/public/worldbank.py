"""The World Bank's indicators, as they stand on the day that they are read."""

from datetime import date
from typing import Annotated

from pydantic import BaseModel, Field

from brierbook.errors import ServiceError
from brierbook.model.series import Observation, Period, Series
from brierbook.model.wording import quote
from brierbook.services.public.outside import MOST_PAGES, Number, Outside


class _Message(BaseModel):
    key: str


class _Refusal(BaseModel):
    message: Annotated[list[_Message], Field(min_length=1)]


class _About(BaseModel):
    pages: int
    lastupdated: date | None = None


class _Country(BaseModel):
    id: str


class _Row(BaseModel):
    country: _Country
    countryiso3code: str = ""
    date: str
    value: Number | None


def series(outside: Outside, name: str) -> Series:
    """Read a series named like BRA/SP.POP.TOTL.

    It asks for every date, since a range of dates that has no data is ignored anyway.
    """
    bank, (country, indicator) = outside["worldbank"], name.split("/")
    path = f"/v2/country/{country}/indicator/{indicator}"
    query = {"format": "json", "per_page": 1000}
    found, replies, months = list[Observation](), b"", None
    for number in range(1, MOST_PAGES + 1):
        reply = bank.get(path, query | {"page": number})
        replies += reply.body
        page = bank.read(reply, tuple[_About, list[_Row] | None] | tuple[_Refusal])  # type: ignore[arg-type]
        if len(page) == 1:  # It comes with the status 200.
            why = quote(page[0].message[0].key)
            raise ServiceError(f"The World Bank refused {quote(name)}: {why}.")
        about, rows = page
        if not rows and 1 < about.pages >= number:
            raise ServiceError("The World Bank sent an empty page before the end of its data.")
        for row in rows or ():
            months = (period := _period(row, country)).months
            found.append(Observation(period.first, row.value, about.lastupdated))
        if number >= about.pages:
            return Series(
                bank.link(path, query), found, replies, months=months, is_roughly_dated=True
            )
    raise bank.endless()


def _period(row: _Row, country: str) -> Period:
    period = Period.read(row.date)
    if period is None or country not in (row.country.id, row.countryiso3code):
        raise ServiceError("The World Bank sent rows of another country, or without a date.")
    return period
