"""What a prediction market charged for Yes at some time. A market never settles a question."""

from collections.abc import Callable
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from typing import Annotated, TypeAlias

from pydantic import BaseModel, ConfigDict, Field, Json
from pydantic.alias_generators import to_camel

from brierbook.errors import ServiceError
from brierbook.model.criteria import Market, MarketName
from brierbook.model.instants import SECOND
from brierbook.model.wording import quote
from brierbook.services.public.outside import Outside

_Chance: TypeAlias = Annotated[Decimal, Field(ge=0, le=1)]
_BETS = 1000
_BUSIEST: dict[str, tuple[str, dict[str, object]]] = {
    "manifold": ("/v0/search-markets", {"filter": "open", "contractType": "BINARY", "limit": 1}),
    "polymarket": ("/markets", {"closed": "false", "order": "volume24hr", "ascending": "false"}),
}


@dataclass(frozen=True, slots=True)
class Price:
    chance: float
    link: str
    is_settled: bool
    """Whether the market has been resolved by now."""


class _Camel(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Contract(_Camel):
    id: str
    outcome_type: str
    is_resolved: bool


class _Bet(_Camel):
    created_time: int
    prob_before: _Chance
    prob_after: _Chance
    limit_prob: Decimal | None = None


class _Listed(_Camel):
    slug: str
    outcomes: Json[list[str]]
    clob_token_ids: Json[list[str]]
    uma_resolution_status: str | None = None


class _Named(BaseModel):
    slug: str
    outcomes: Json[list[str]] | None = None


class _Point(BaseModel):
    timestamp: int
    price: _Chance


class _History(BaseModel):
    data: list[_Point]


Quoting: TypeAlias = Callable[[Market], Price]


def quoting(outside: Outside, at: int) -> Quoting:
    """Ask for each market once, however many questions it prices."""
    return cache(partial(price, outside, at=at))


def busiest(outside: Outside, service: MarketName) -> Market:
    """Name some open market of yes or no, with which to check the service."""
    path, query = _BUSIEST[service]
    if not (found := outside[service].read(outside[service].get(path, query), list[_Named])):
        raise ServiceError(f"{outside[service].title} lists no market.")
    is_binary = (each for each in found if each.outcomes in (None, ["Yes", "No"]))
    return Market(service, next(is_binary, found[0]).slug)


def price(outside: Outside, market: Market, at: int) -> Price:
    return _ADAPTERS[market.service](outside, market.slug, at)


def _manifold(outside: Outside, slug: str, at: int) -> Price:
    manifold, milliseconds = outside["manifold"], at // 1000
    reply = manifold.get(f"/v0/slug/{slug}", {}, explained=[404])
    if reply.status == 404:
        raise ServiceError(f"Manifold has no market {quote(slug)}.")
    if (contract := manifold.read(reply, _Contract)).outcome_type != "BINARY":
        raise ServiceError(f"The market {quote(slug)} is not one of yes or no.")
    query = {"contractId": contract.id, "beforeTime": milliseconds, "limit": _BETS}
    bets = manifold.read(manifold.get("/v0/bets", query), list[_Bet])
    # A limit order that moved nothing when it was placed may have been filled much later.
    trades = (b for b in bets if b.limit_prob is None or b.prob_after != b.prob_before)
    earlier = [bet for bet in trades if bet.created_time <= milliseconds]
    if not earlier:
        raise ServiceError(f"The market {quote(slug)} had no trade by then.")
    last = max(earlier, key=lambda bet: bet.created_time)
    return Price(float(last.prob_after), manifold.link("/v0/bets", query), contract.is_resolved)


def _polymarket(outside: Outside, slug: str, at: int) -> Price:
    gamma, data = outside["polymarket"], outside["polymarket_data"]
    listed = gamma.read(gamma.get("/markets", {"slug": slug}), list[_Listed])
    if not (market := next((each for each in listed if each.slug == slug), None)):
        raise ServiceError(f"Polymarket has no market {quote(slug)}.")
    tokens = dict(zip(map(str.lower, market.outcomes), market.clob_token_ids, strict=False))
    if tokens.keys() != {"yes", "no"}:
        raise ServiceError(f"The market {quote(slug)} is not one of yes or no.")
    path, query = "/v2/prices-history", {"token_id": tokens["yes"], "as_of": at // SECOND}
    points = data.read(data.get(path, query), _History).data
    if not (earlier := [point for point in points if point.timestamp * SECOND <= at]):
        raise ServiceError(f"The market {quote(slug)} had no trade by then.")
    last = max(earlier, key=lambda point: point.timestamp)
    is_settled = market.uma_resolution_status == "resolved"
    return Price(float(last.price), data.link(path, query), is_settled)


_ADAPTERS: dict[str, Callable[[Outside, str, int], Price]] = {
    "manifold": _manifold,
    "polymarket": _polymarket,
}
