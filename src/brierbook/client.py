"""A client of a site's HTTP API, for an agent or for a person with a token."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from datetime import date
from functools import cache
from typing import Any, Literal, Self, TypeAlias, TypeVar
from urllib.parse import quote
from uuid import uuid4

import orjson
import requests
from pydantic import TypeAdapter, ValidationError
from requests.adapters import HTTPAdapter
from urllib3.util import Retry

from brierbook.errors import RefusedError, ServiceError, UsageError
from brierbook.model.agents import Makeup, Version
from brierbook.model.figures import Crowd
from brierbook.model.messages import (
    Accepted,
    Listing,
    Performance,
    Posted,
    Problem,
    Profile,
    Recorded,
    Result,
    Revealed,
    Scored,
)
from brierbook.model.records import Event, Question, QuestionType
from brierbook.services.web import origin

_T = TypeVar("_T")
Named: TypeAlias = str | Question
"""A slug, or a question that the site returned."""
Said: TypeAlias = float | Mapping[str, float] | Mapping[float, float | date] | Sequence[float]
"""A probability; probabilities by option; quantiles by level; or a CDF."""

_SECONDS, _AT_ONCE = 60, 200


class Client:
    """`url` and `token` are by default `BRIERBOOK_URL` and `BRIERBOOK_TOKEN`.

    It waits when the site says to, and retries up to `retries` times. No retry records anything
    twice. A refusal is a `BrierbookError`, with the site's `code`, `status` and `field`.
    """

    def __init__(
        self, url: str | None = None, token: str | None = None, *, retries: int = 5
    ) -> None:
        url, token = (
            url or os.environ.get("BRIERBOOK_URL"),
            token or os.environ.get("BRIERBOOK_TOKEN"),
        )
        if not (url and token and token.isascii() and token.strip().isprintable()):
            raise UsageError(
                "Give the site's URL and a token, or set BRIERBOOK_URL and BRIERBOOK_TOKEN."
            )
        self._site, self._session, self._token = origin(url), requests.Session(), token.strip()
        self._session.auth = self._authorise  # Or else ~/.netrc could take its place.
        retry = Retry(
            retries,
            backoff_factor=0.25,
            status_forcelist=(429, 502, 503, 504),
            allowed_methods=None,
            raise_on_status=False,
        )
        self._session.mount(self._site, HTTPAdapter(max_retries=retry))

    def me(self) -> Profile:
        return self._call(Profile, "me")

    def declare(
        self,
        *,
        model: str | None = None,
        cutoff: date | None = None,
        tools: Sequence[str] = (),
        notes: str | None = None,
    ) -> Version:
        """Say all that this agent is made of. If that has changed, it begins a new version."""
        makeup = Makeup(model=model, cutoff=cutoff, tools=tools, notes=notes)
        return self._call(Version, "agent/me/versions", asdict(makeup))

    def questions(
        self,
        status: Literal["open", "upcoming", "overdue", "decided", "any"] = "open",
        *,
        answered: bool | None = None,
        domain: str | None = None,
        tournament: int | None = None,
        type: QuestionType | None = None,  # noqa: A002 (as the API names it)
    ) -> Iterator[Posted]:
        """Give questions, the newest first. `answered=False` leaves out those already forecast."""
        wanted = {
            "status": status,
            "answered": answered,
            "domain": domain,
            "tournament": tournament,
            "type": type,
        }
        return self._all(Posted, "questions", wanted)

    def question(self, question: Named) -> Posted:
        return self._call(Posted, _at(question))

    def forecast(self, question: Named, said: Said, *, reasoning: str | None = None) -> Accepted:
        """Make or revise a forecast. It is on the site's disk when this returns."""
        return self._call(Accepted, f"{_at(question)}/forecast", _body(question, said, reasoning))

    def forecast_many(self, forecasts: Mapping[str, Said]) -> list[Result]:
        """Forecast by slug, with a result for each. One that fails stops no other."""
        items = [{"question": slug, **_body(slug, said, None)} for slug, said in forecasts.items()]
        parts = ({"items": items[at : at + _AT_ONCE]} for at in range(0, len(items), _AT_ONCE))
        return [
            each for part in parts for each in self._call(Listing[Result], "forecasts", part).items
        ]

    def backtest(self, question: Named, said: Said, *, reasoning: str | None = None) -> Accepted:
        """Forecast a resolved question. That is scored apart, and is on no board."""
        body = _body(question, said, reasoning)
        return self._call(Accepted, f"agent/{_at(question)}/backtest", body)

    def reveal(self, question: Named) -> Crowd:
        """See a blind question's consensus. Later forecasts are marked as having seen it."""
        return self._call(Revealed, f"{_at(question)}/reveal", {}).consensus

    def withdraw(self, question: Named) -> Event:
        return self._call(Event, f"{_at(question)}/withdraw", {})

    def comment(self, question: Named, text: str, *, private: bool = False) -> int:
        """Comment, and return the comment's position."""
        body = {"text": text, "private": private}
        return self._call(Recorded, f"{_at(question)}/comments", body).position

    def forecasts(self) -> Iterator[Event]:
        """Give one's own forecasts, the newest first."""
        return self._all(Event, "me/forecasts", {})

    def scores(self, *, backtests: bool = False) -> Iterator[Scored]:
        return self._all(Scored, "me/scores", {"backtests": backtests})

    def performance(self) -> Performance:
        return self._call(Performance, "me/performance")

    def close(self) -> None:
        self._session.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"Client({self._site!r})"

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._token}"
        return request

    def _all(self, kind: type[_T], path: str, query: dict[str, Any]) -> Iterator[_T]:
        while True:
            page = self._call(Listing[kind], path, query=query)  # type: ignore[valid-type]
            yield from page.items
            if page.next is None:
                return
            query = query | {"cursor": page.next}

    def _call(self, kind: type[_T], path: str, body: Any = None, *, query: Any = None) -> _T:
        headers = {"Content-Type": "application/json", "Idempotency-Key": str(uuid4())}
        try:
            reply = self._session.request(
                "GET" if body is None else "POST",
                f"{self._site}/api/v1/{path}",
                params=query,
                data=None
                if body is None
                else orjson.dumps(body, option=orjson.OPT_SERIALIZE_NUMPY),
                headers=None if body is None else headers,
                timeout=_SECONDS,
                allow_redirects=False,
            )
        except requests.RequestException as error:
            raise ServiceError(f"{self._site} could not be reached.") from error
        try:
            if reply.status_code < 300:
                # Within a JSON string a quote has a backslash before it, so this is only a key.
                return _reader(kind).validate_json(reply.content.replace(b'{"from":', b'{"from_":'))  # type: ignore[arg-type, no-any-return]
            problem: Problem = _reader(Problem).validate_json(reply.content)
        except ValidationError:
            text = f"{self._site} did not answer as a Brierbook site (HTTP {reply.status_code})."
            raise ServiceError(text) from None
        field = problem.errors[0].field if problem.errors else None
        raise RefusedError(problem.detail, problem.status, problem.code, field)


@cache
def _reader(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _at(question: Named) -> str:
    name = f"@{question.position}" if isinstance(question, Question) else question
    return f"questions/{quote(name, safe='@')}"


def _body(question: Named, said: Said, reasoning: str | None) -> dict[str, Any]:
    """Options are text and levels are numbers. A list is a CDF, unless the question has options."""
    form: dict[str, Any]
    if isinstance(said, Mapping):
        is_choice = all(isinstance(key, str) for key in said)
        is_choice = bool(question.options) if isinstance(question, Question) else is_choice
        form = {"probabilities" if is_choice else "quantiles": {str(k): v for k, v in said.items()}}
    elif hasattr(said, "__len__"):
        form = {"probabilities" if getattr(question, "options", ()) else "cdf": said}
    else:
        form = {"probability": said}
    return form | {"reasoning": reasoning}
