"""Where each service is, and one way to ask any of them."""

import json
import os
from collections.abc import Collection, Mapping
from contextlib import suppress
from decimal import Decimal, InvalidOperation
from functools import partial
from typing import Annotated, NamedTuple, TypeAlias, TypeVar
from urllib.parse import urlencode, urlsplit

from pydantic import AfterValidator, TypeAdapter

from brierbook.errors import ServiceError, UnsetError, UsageError
from brierbook.model.wording import quote
from brierbook.services.guard import Guard
from brierbook.services.pace import Pace
from brierbook.services.web import BUSY, LOOPBACK, Reply, fetch, origin

_T = TypeVar("_T")
MOST_BYTES = 16 << 20
MOST_PAGES = 200
"""A service that pages for ever must not keep a run for ever."""
_MOST_DIGITS = 400  # Any double fits.


def _number(written: str | Decimal) -> Decimal:
    """Refuse the likes of 1e9999999, which takes many minutes to become a whole number."""
    with suppress(InvalidOperation):
        number = Decimal(written)
        if max(abs(number.adjusted()), len(str(number))) <= _MOST_DIGITS:
            return number
    raise ServiceError(f"A service sent {quote(written)}, which has too many digits to use.")


Number: TypeAlias = Annotated[Decimal, AfterValidator(_number)]
"""For a figure of a series, which may come as text."""


class _Known(NamedTuple):
    title: str
    url: str
    seconds: float
    """Between requests: its stated limit, the usual report of one, or else a courtesy."""


KNOWN = {
    "fred": _Known("FRED", "https://api.stlouisfed.org", 0.55),
    "worldbank": _Known("The World Bank", "https://api.worldbank.org", 0.5),
    "ecb": _Known("Frankfurter", "https://api.frankfurter.dev", 0.5),
    "yahoo": _Known("Yahoo Finance", "https://query2.finance.yahoo.com", 1),
    "manifold": _Known("Manifold", "https://api.manifold.markets", 0.15),
    "polymarket": _Known("Polymarket", "https://gamma-api.polymarket.com", 0.05),
    "polymarket_data": _Known("Polymarket", "https://data-api.polymarket.com", 0.05),
    "searxng": _Known("SearXNG", "", 1),
    "trials": _Known("ClinicalTrials.gov", "https://clinicaltrials.gov", 1.25),
}


class Service:
    def __init__(self, title: str, url: str, pace: Pace) -> None:
        self.title, self._url, self._pace = title, url.rstrip("/"), pace

    def link(self, path: str, query: Mapping[str, object]) -> str:
        """Write a request as it may be stored: without the password of the base URL."""
        base = origin(self._url) + urlsplit(self._url).path
        return f"{base}{path}?{urlencode(query)}".rstrip("?")

    def get(
        self,
        path: str,
        query: Mapping[str, object],
        *,
        explained: Collection[int] = (),
        key: str | None = None,
    ) -> Reply:
        """Return a success, or an error whose status is one that the caller can explain."""
        if key and self._url.startswith("http:") and urlsplit(self._url).hostname not in LOOPBACK:
            raise ServiceError(f"The key of {self.title} is sent only over https, or to localhost.")
        sent = urlencode({**query, "api_key": key} if key else query)
        url, expect = f"{self._url}{path}?{sent}".rstrip("?"), {200, *explained, *BUSY}
        return self._pace.call(partial(fetch, url, most=MOST_BYTES, expect=expect))

    def read(self, reply: Reply, shape: type[_T]) -> _T:
        """Read JSON of a shape, with its numbers exactly as they were written."""
        try:
            return TypeAdapter(shape).validate_python(json.loads(reply.body, parse_float=_number))
        except (ValueError, RecursionError):
            what = "something other than its data" if reply.body.strip() else "an empty page"
            raise ServiceError(
                f"{self.title} answered with {what} (HTTP {reply.status})."
            ) from None

    def endless(self) -> ServiceError:
        return ServiceError(f"{self.title} sent more than {MOST_PAGES} pages.")


class Outside:
    """The services as the environment sets them, for the length of one run."""

    def __init__(self) -> None:
        self._services: dict[str, Service] = {}
        self.guard = Guard()

    def setting(self, name: str) -> str:
        return os.environ.get(f"BRIERBOOK_{name.upper()}", "").strip()

    def __getitem__(self, name: str) -> Service:
        if name not in self._services:
            known, variable = KNOWN[name], f"BRIERBOOK_{name.upper()}_URL"
            if not (url := self.setting(f"{name}_url") or known.url):
                raise UnsetError(f"{known.title} has no address. Set {variable}.")
            try:
                origin(url)
            except UsageError:
                raise ServiceError(f"Write {variable} like https://HOST/PATH.") from None
            self._services[name] = Service(known.title, url, Pace(known.title, known.seconds))
        return self._services[name]
