"""The panel's file: who sits on it, what it reads, and what it may spend."""

import tomllib
from collections import Counter
from dataclasses import dataclass
from importlib.resources import files
from os import PathLike
from typing import Annotated, Any, TypeAlias

from brierbook.errors import RulebookError
from brierbook.rules.checking import checked, from_toml, overlaid
from brierbook.rules.rulebook import Must, between


def _text(most: int) -> Must:
    return Must(f"from 1 to {most:,} characters", lambda text: 0 < len(text.strip()) <= most)


_Name: TypeAlias = Annotated[str, _text(60)]
_Feed: TypeAlias = Annotated[
    str, Must("an http or https address", lambda url: url.startswith(("http://", "https://")))
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Seat:
    name: _Name
    prompt: Annotated[str, _text(3_000)]
    model: _Name | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Analyst(Seat):
    sectors: tuple[_Name, ...]
    pair: _Name | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Evidence:
    feeds: tuple[_Feed, ...] = ()
    days: Annotated[int, between(1, 365)]
    pieces: Annotated[int, between(1, 50)]


@dataclass(frozen=True, slots=True, kw_only=True)
class Limits:
    concurrency: Annotated[int, between(1, 256)]
    calls: Annotated[int, between(0, 10**9)]
    tokens: Annotated[int, between(0, 10**12)]
    price: Annotated[float, between(0, 10**6)]
    drafts: bool


@dataclass(frozen=True, slots=True, kw_only=True)
class Roster:
    evidence: Evidence
    run: Limits
    arbiter: Seat
    skeptic: Seat
    analysts: tuple[Analyst, ...]

    @property
    def seats(self) -> tuple[Seat, ...]:
        """The arbiter is first, since an operator's first agent is the one in a board's pool."""
        return (self.arbiter, *self.analysts, self.skeptic)


def default_text() -> str:
    return (files("brierbook.rules") / "panel.toml").read_text("utf-8")


def load_roster(path: str | PathLike[str] | None) -> Roster:
    return from_toml(path, "panel", _built) if path else _built({})


def _built(changes: dict[str, Any]) -> Roster:
    roster: Roster = checked(overlaid(tomllib.loads(default_text()), changes), Roster, "")
    [(name, seats)] = Counter(seat.name.casefold() for seat in roster.seats).most_common(1)
    if seats > 1:
        raise RulebookError(f"{seats} seats have the name {name!r}")
    for pair, size in Counter(each.pair for each in roster.analysts if each.pair).items():
        if size != 2:
            raise RulebookError(f"the pair {pair!r} must have two analysts, and has {size}")
    return roster
