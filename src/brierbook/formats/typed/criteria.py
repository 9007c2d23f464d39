"""Read a criterion, such as "fred UNRATE >= 4.5 on 2031-03", or the name of a market."""

import re
from datetime import date
from decimal import Decimal
from typing import Any, get_args
from urllib.parse import urlsplit

from brierbook.errors import UsageError
from brierbook.formats.texts.links import holds_secret
from brierbook.model.criteria import Criterion, Market, Search, SeriesCriterion, ServiceName
from brierbook.model.series import Period
from brierbook.model.wording import listing, quote

_EXAMPLE = "fred UNRATE >= 4.5 on 2031-03"
_SERIES = {
    "fred": (r"\w{1,60}", "UNRATE"),
    "worldbank": (r"[A-Z0-9]{2,3}/\w[\w.-]{0,80}", "BRA/SP.POP.TOTL"),
    "ecb": (r"([A-Z]{3})/(?!\1)[A-Z]{3}", "EUR/USD"),
    "yahoo": (r"[\w^][\w.=&-]{0,30}", "^GSPC"),
}
_NAME = r'"([^"]+)"|([^\s<>=≤≥"]+)'
_NUMBER = r"[-+−]?(?:[0-9]{1,30}(?:\.[0-9]{1,30})?|\.[0-9]{1,30})(?:e[-+]?[0-9]{1,2})?"
_MARKET = re.compile(
    r"(?:https://(?:www\.)?)?(?P<service>manifold|polymarket)"
    r"(?:[ :]|\.(?:markets|com)/(?:[^/?#]+/)+)(?P<slug>\w[\w-]{0,200})/?(?:[?#]\S*)?",
    re.IGNORECASE | re.ASCII,
)


class _Words:
    def __init__(self, text: str) -> None:
        self.rest = " ".join(text.split())

    def take(self, pattern: str) -> list[str]:
        """Return the groups that matched at the start of what is left, and move past them."""
        if not (found := re.match(rf"(?:{pattern})(?: |$|(?=[<>=≤≥]))", self.rest, re.IGNORECASE)):
            return []
        self.rest = self.rest[found.end() :]
        return [group for group in found.groups() if group is not None]

    def lacking(self, what: str) -> UsageError:
        place = f"at {quote(self.rest)}" if self.rest else "at its end"
        return UsageError(f"The criterion needs {what} {place}. An example: {_EXAMPLE}")


def read_criterion(text: str) -> Criterion:
    """Read one. Its `str` reads back as the same.

    >>> print(read_criterion("ECB eur/usd>1.20 any from 2031-01 to 2031q2"))
    ecb EUR/USD > 1.20 any from 2031-01 to 2031-Q2
    """
    words, services = _Words(text), get_args(ServiceName)
    if not (named := words.take(f"({'|'.join(services)})")):
        raise UsageError(
            f"A criterion begins with {listing(services, last='or')}, as in: {_EXAMPLE}. "
            "Prose goes in the criteria."
        )
    if (service := named[0].lower()) == "search":
        if not words.rest:
            raise UsageError("Give the words to search for, as in: search harbour bridge opens")
        return Search(words=words.rest)
    terms: dict[str, Any] = _url(words) if service == "url" else _series(words, service)
    terms |= _comparison(words) | _when(words)
    if service == "fred" and not words.take("(first release)"):
        terms["as_of"] = _vintage(words, terms["end"])
    if re.match("first release|as of", words.rest, re.IGNORECASE) and service != "fred":
        raise UsageError("Only FRED keeps vintages. The others are taken as they stand when read.")
    if words.rest:
        raise UsageError(f"The criterion should end before {quote(words.rest)}.")
    if terms["over"] in (("highest", "lowest") if "threshold" in terms else ("any", "every")):
        raise UsageError("A comparison goes with any or every, and highest or lowest with none.")
    if terms["over"] == "on":
        _require_a_value(service, terms["start"])
    return SeriesCriterion(service=service, **terms)  # type: ignore[arg-type]


def read_market(text: str) -> Market:
    """Read a market's name or address.

    >>> print(read_market("https://manifold.markets/Maker/will-it-open?r=1"))
    manifold will-it-open
    """
    if not (found := _MARKET.fullmatch(" ".join(text.split()))):
        raise UsageError(
            "Give a market's address on Manifold or Polymarket, or write it like: manifold SLUG"
        )
    return Market(found["service"].lower(), found["slug"])  # type: ignore[arg-type]


def _require_a_value(service: str, period: Period) -> None:
    """A criterion cannot be changed later, so one that could never resolve is refused."""
    if service in ("ecb", "yahoo") and period.months:
        raise UsageError(f"{service} has a value for each day. Give a day, or a window.")
    if service == "ecb" and period.first.weekday() >= 5:
        raise UsageError(f"{period} is a {period.first:%A}, when the ECB publishes no rate.")
    if service == "worldbank" and not period.months:
        raise UsageError("The World Bank has no values for days. Give a year, such as 2031.")


def _series(words: _Words, service: str) -> dict[str, str]:
    pattern, example = _SERIES[service]
    name = "".join(words.take(r"([^\s<>=≤≥]+(?:=[A-Z])?)")).upper()
    if not name:
        raise words.lacking(f"a series, such as {example},")
    if not re.fullmatch(pattern, name, re.ASCII):
        raise UsageError(f"{quote(name)} is no series of {service}. Write it like {example}.")
    return {"series": name}


def _url(words: _Words) -> dict[str, str]:
    terms = {"series": "".join(words.take(r"(https?://[^\s<>]+)"))}
    try:
        if not urlsplit(terms["series"]).hostname:
            raise ValueError
    except ValueError:
        raise UsageError("After url comes an address that begins with https://.") from None
    if holds_secret(terms["series"]):
        raise UsageError("The URL seems to hold a key or a password, and a criterion is public.")
    for name in ("column", "dated_by", "column"):  # In either order.
        if given := words.take(f"{name.replace('_', ' ')} (?:{_NAME})"):
            terms[name] = given[0]
    return terms


def _comparison(words: _Words) -> dict[str, Any]:
    if not (found := words.take(rf"(>=|<=|[<>=≤≥]) ?({_NUMBER})")):
        if re.match("[<>=≤≥]|above|below|over|under|at ", words.rest, re.IGNORECASE):
            raise words.lacking("one of > >= < <= = and a plain number, with no unit or commas,")
        return {}
    sign = {"≥": ">=", "≤": "<="}.get(found[0], found[0])
    return {"comparison": sign, "threshold": Decimal(found[1].replace("−", "-"))}


def _when(words: _Words) -> dict[str, Any]:
    found = words.take(r"(on) (\S+)|(any|every|highest|lowest) from (\S+) to (\S+)")
    if not found:
        raise words.lacking("“on DATE”, or a window such as “any from DATE to DATE”,")
    start, end = _period(found[1]), _period(found[-1])
    if end.last < start.first:
        raise UsageError("The criterion's window ends before it begins.")
    return {"over": found[0].lower(), "start": start, "end": end}


def _vintage(words: _Words, end: Period) -> date | None:
    if not (found := words.take(r"as of (\S+)")):
        return None
    if (day := _period(found[0]).last) < end.last:
        raise UsageError(f"As of {day}, the period up to {end.last} cannot have been published.")
    return day


def _period(text: str) -> Period:
    if period := Period.read(text):
        return period
    raise UsageError(f"{quote(text)} is no date. Write 2031-03-14, 2031-03, 2031-Q1 or 2031.")
