"""Check each outside service through the adapter that uses it."""

from collections.abc import Callable, Collection, Sized
from datetime import datetime, timedelta
from itertools import islice
from typing import Literal

from pydantic import BaseModel

from brierbook.api.models import ModelOptions, Models, models
from brierbook.errors import BrierbookError, ServiceError, UnsetError
from brierbook.ledger.store import real_clock
from brierbook.model.criteria import MarketName
from brierbook.model.instants import instant
from brierbook.model.lookup import check_choice
from brierbook.model.records import Check
from brierbook.model.series import Series
from brierbook.model.wording import count
from brierbook.services.language import Prompt
from brierbook.services.public import ecb, fred, markets, searxng, trials, worldbank, yahoo
from brierbook.services.public.outside import Outside


class _Colour(BaseModel):
    colour: Literal["red", "green", "blue"]


def examine(
    wanted: Collection[str], options: ModelOptions, progress: Callable[[str], object]
) -> list[Check]:
    with models(options) as model:
        probes = _probes(Outside(), model, real_clock())
        for name in wanted:
            check_choice("service", name, list(probes))
        checks = []
        for name in dict.fromkeys(wanted or probes):
            progress(f"Asking {name}")
            try:
                checks.append(Check(name, "passed", probes[name]()))
            except BrierbookError as error:
                is_unused = isinstance(error, UnsetError) and not wanted
                checks.append(Check(name, "unchecked" if is_unused else "failed", str(error)))
    return checks


def _probes(outside: Outside, model: Models, now: datetime) -> dict[str, Callable[[], str]]:
    since, today = (now - timedelta(120)).date(), now.date()

    def price(service: MarketName) -> str:
        market = markets.busiest(outside, service)
        return f"{market.slug} is at {markets.price(outside, market, instant(now)).chance:.0%}."

    def colour() -> str:
        answer = model().ask(Prompt("doctor", "Name the text's colour.", _Colour), {"text": "red"})
        return f"{answer.provenance.model} kept to a JSON schema."

    return {
        "fred": lambda: _latest("UNRATE", fred.series(outside, "UNRATE", since)),
        "worldbank": lambda: _latest(
            "WLD/SP.POP.TOTL", worldbank.series(outside, "WLD/SP.POP.TOTL")
        ),
        "ecb": lambda: _latest("EUR/USD", ecb.series(outside, "EUR/USD", since, today)),
        "yahoo": lambda: _latest("^GSPC", yahoo.series(outside, "^GSPC", since, now)),
        "manifold": lambda: price("manifold"),
        "polymarket": lambda: price("polymarket"),
        "searxng": lambda: _some(searxng.search(outside, "weather"), "result"),
        "trials": lambda: _some([*islice(trials.records(outside, "semaglutide"), 10)], "record"),
        "model": colour,
    }


def _latest(name: str, series: Series) -> str:
    if not (given := [row for row in series.observations if row.value is not None]):
        raise ServiceError(f"It answered, but with no value of {name}.")
    last = max(given, key=lambda row: row.day)
    return f"{name} is {last.value:f} for {last.day}."


def _some(found: Sized, noun: str) -> str:
    if not len(found):
        raise ServiceError(f"It answered, but without a {noun}.")
    return f"It gave {count(len(found), noun)}."
