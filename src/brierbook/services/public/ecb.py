"""The European Central Bank's reference rates, through Frankfurter."""

from collections import defaultdict
from datetime import date
from decimal import Context, Decimal
from typing import Annotated

from pydantic import BaseModel, Field

from brierbook.errors import ServiceError
from brierbook.model.series import Observation, Series
from brierbook.model.wording import quote
from brierbook.services.public.outside import Number, Outside

_PATH, _EURO = "/v2/rates", "EUR"
_DIGITS = Context(prec=12)


class _Row(BaseModel):
    date: date
    base: str
    quote: str
    rate: Annotated[Number, Field(gt=0)]


def series(outside: Outside, name: str, since: date, today: date) -> Series:
    """Read a pair such as EUR/USD, which is dollars for a euro.

    The bank quotes against the euro, so any other pair is divided here, where nothing rounds it.
    """
    frankfurter, (base, quoted) = outside["ecb"], name.split("/")
    others = ",".join(sorted({base, quoted} - {_EURO}))
    # Without the provider, the rates are a blend of many banks'.
    query = {"from": since, "to": today, "base": _EURO, "quotes": others, "providers": "ECB"}
    reply = frankfurter.get(_PATH, query, explained=[404, 422])
    if reply.status != 200:
        raise ServiceError(f"Frankfurter has no ECB rates for {quote(name)} (HTTP {reply.status}).")
    days: dict[date, dict[str, Decimal]] = defaultdict(lambda: {_EURO: Decimal(1)})
    for row in frankfurter.read(reply, list[_Row]):
        if row.base == _EURO:
            days[row.date][row.quote] = row.rate  # Its own date, which may not be one asked for.
    found = [
        Observation(day, _DIGITS.divide(rates[quoted], rates[base]), day)
        for day, rates in days.items()
        if {base, quoted} <= rates.keys()
    ]
    return Series(frankfurter.link(_PATH, query), found, reply.body, months=0)
