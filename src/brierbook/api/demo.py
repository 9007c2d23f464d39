"""Fill a new ledger with a synthetic year on a site. Nobody and nothing in it is real."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial
from random import Random
from typing import Any

from brierbook.api import demo_claims, demo_foresight, demo_panel
from brierbook.api.member import Member
from brierbook.arena import agents, founding, roles, tournaments
from brierbook.arena.access import accounts, preferences
from brierbook.arena.catalogue import KINDS
from brierbook.arena.resolver import conclusions
from brierbook.arena.tournaments import Terms
from brierbook.ledger.locations import Location, database_at
from brierbook.ledger.store import Store, real_clock
from brierbook.model.agents import Makeup
from brierbook.model.attempts import Conclusion, Exhibit
from brierbook.model.panel import Purpose
from brierbook.model.records import AccountKind, Question
from brierbook.rules.loading import amended, default_rulebook

_DAYS, _QUESTIONS, _SEASON = 420, 60, 24
_TITLES = {
    "weather": "Will it rain at station {} on the closing day?",
    "sport": "Will the home side win match {}?",
    "work": "Will release {} ship on time?",
}
_GAUGE = "https://gauge.invalid/rain.csv"
_DRINKS = ("Tea", "Coffee", "Juice")
_REASONS = (
    "Starting from the base rate, and moving a little for the latest report.",
    "The last three went the other way, but that is a small sample.",
    "Most of the doubt is about timing.",
)


@dataclass(frozen=True, slots=True)
class _Style:
    name: str
    noise: float
    boldness: float = 1
    follows: float = 0.3
    """How far it moves toward the crowd."""
    kind: AccountKind = "human"


_STYLES = (
    _Style("Careful", 0.4),
    _Style("Specialist", 0.3, follows=0.1),
    _Style("Overconfident", 0.9, boldness=2.2, follows=0),
    _Style("Timid", 0.6, boldness=0.4),
    _Style("Copycat", 1.8, follows=0.95),
    _Style("Steady", 0.8),
    _Style("Dart-thrower", 8, boldness=0.15),
    _Style("Outside bot", 0.7, follows=0, kind="external_agent"),
    _Style("House bot", 0.9, boldness=0.8, follows=0, kind="house_agent"),
)


def fill(location: Location | None) -> str:
    """Make the ledger, and return where it is. One that exists is refused."""
    play = _Play(location)
    try:
        play.run()
    finally:
        play.store.close()
    return play.store.database.name


class _Play:
    def __init__(self, location: Location | None) -> None:
        self._end, self._random = real_clock(), Random(11)
        self._now = self._start = self._end - timedelta(_DAYS)
        self.store = Store(database_at(location), KINDS, lambda: self._now)
        self.store.create(founding.intentions(timezone="UTC", shared=True))
        self._last: dict[tuple[_Style, str], float] = {}
        self._steps: list[tuple[datetime, Callable[[], object]]] = []
        self._cast = dict(
            zip(_STYLES, map(partial(Member, self.store), self._enrol()), strict=True)
        )
        self._editor, self._checker = self._cast[_STYLES[0]], self._cast[_STYLES[5]]

    def run(self) -> None:
        first = self._tournament("Season one (synthetic)", blind=False)
        second = self._tournament("Season two, blind (synthetic)", blind=True)
        for number in range(1, _QUESTIONS + 1):
            tournament = first if number <= _SEASON else second if number % 4 else None
            self._plan(number, tournament, blind=tournament == second)
        later = Makeup(model="synthetic-2", tools=["dice", "search"], notes="A synthetic upgrade.")
        self._at(self._end - timedelta(200), partial(self._cast[_STYLES[-2]].declare, None, later))
        self._at(self._end - timedelta(100), partial(self._editor.freeze_tournament, first))
        desk = (self._cast[_STYLES[place]].claims for place in (1, 2, 3))
        for when, step in demo_claims.steps(self._start, *desk):
            self._at(when, step)
        lab = self._editor.foresight, self._checker.foresight
        for when, step in demo_foresight.steps(self._start, *lab):
            self._at(when, step)
        for days, ratios in ((30, (0.5, 1.5, 2)), (20, (0.67, 2, 1)), (8, (1, 2, 0.2))):
            self._at(self._end - timedelta(days), partial(self._narrate, ratios))
        for when, step in sorted(self._steps, key=lambda pair: pair[0]):
            self._now = when
            step()

    def _at(self, when: datetime, step: Callable[[], object]) -> None:
        if when < self._end:
            self._steps.append((when, step))

    def _enrol(self) -> list[int]:
        with founding.recording(self.store) as writer:
            ids = [accounts.enrol(writer, style.name) for style in _STYLES if style.kind == "human"]
            for operator, style in zip(ids[-2:], _STYLES[len(ids) :], strict=True):
                makeup = Makeup(model="synthetic-1", cutoff=self._start.date(), tools=["dice"])
                house = style.kind == "house_agent"
                ids.append(agents.register(writer, style.name, operator, makeup, house=house))
            roles.grant(writer, ids[0], ["author"])
            roles.grant(writer, ids[5], ["reviewer"])
            for who, role in zip(ids[1:4], ("coder", "coder", "resolver"), strict=True):
                roles.grant(writer, who, [role])
            roles.verify_expert(writer, ids[1], expert=True, reason="Synthetic, like the rest.")
            notice = "A demonstration. Every person, question, claim and outcome is synthetic."
            preferences.save(writer, preferences.Preferences(notice=notice, public=True))
        return ids

    def _tournament(self, name: str, *, blind: bool) -> int:
        rulebook = amended(default_rulebook(), {"tournament.prize_pool": 1000})
        terms = Terms(
            name=name,
            description="Two teams, and invented questions.",
            rulebook=rulebook,
            entrants="all",
        )
        with self._editor.writing() as (writer, gate):
            at = tournaments.create(writer, terms, private=False, blind=blind)
            for place, member in enumerate(self._cast.values()):
                team = ("Red", "Blue")[place % 2]
                tournaments.place(
                    writer, tournaments.find(gate, at), member.person, team, is_in=True
                )
        return at

    def _plan(self, number: int, tournament: int | None, *, blind: bool) -> None:
        random, slug, odds = self._random, f"synthetic-{number}", self._random.gauss(0, 1.7)
        opens = self._start + timedelta((_DAYS - 6) * (number / _QUESTIONS) ** 0.8)
        life = timedelta(random.choice([6, 25, 45]) if number <= _QUESTIONS - 8 else 60)
        title, terms, outcome = self._question(number, odds)
        terms |= {"slug": slug, "closes": (opens + life).date(), "tournament": tournament}
        # The resolver is left nothing to fetch, so only a question that will be over has one.
        if terms["domain"] == "weather" and "type" not in terms and number <= _QUESTIONS - 12:
            terms["criterion"] = f"url {_GAUGE} > 0 on {terms['closes']}"
        self._at(opens, partial(self._editor.ask, title, **terms))
        if "type" not in terms and number > _QUESTIONS - 22 and number % 2:
            self._at(opens + life * 0.01, partial(self._convene, slug, odds, "forecast"))
            self._at(opens + life * 0.3, partial(self._convene, slug, odds, "update"))
        for style in _STYLES:
            for share in (random.uniform(0.02, 0.4), random.uniform(0.45, 0.7))[
                : random.choice([1, 2])
            ]:
                self._at(opens + life * share, partial(self._forecast, style, slug, odds, terms))
            if style.follows and blind and "type" not in terms:
                self._at(opens + life * 0.8, partial(self._follow, style, slug))
        self._at(opens + life * 0.75, partial(self._discuss, slug, blind=blind))
        self._at(opens + life + timedelta(2), partial(self._resolve, slug, outcome, number))

    def _question(self, number: int, odds: float) -> tuple[str, dict[str, Any], str]:
        domain = list(_TITLES)[number % len(_TITLES)]
        terms: dict[str, Any] = {"domain": domain, "source": "A seeded random number"}
        terms["criteria"] = "This question is **synthetic**. A random draw decides it."
        if number % 10 == 7:
            title = f"Which drink will sell most in week {number}?"
            return (
                title,
                terms | {"type": "choice", "options": _DRINKS},
                _DRINKS[odds + self._random.gauss(0, 1) < 0],
            )
        if number % 10 == 4:
            orders = round(50 + 8 * odds + self._random.gauss(0, 6))
            terms |= {"type": "numeric", "range_min": 0, "range_max": 100, "open_upper": True}
            return f"How many orders will come in week {number}?", terms, str(orders)
        happens = self._random.random() < _chance(odds)
        return _TITLES[domain].format(number), terms, "yes" if happens else "no"

    def _forecast(self, style: _Style, slug: str, odds: float, terms: dict[str, Any]) -> None:
        member, random = self._cast[style], self._random
        view, kind = random.gauss(odds, style.noise), terms.get("type", "binary")
        chance = min(max(round(_chance(style.boldness * view), 2), 0.02), 0.98)
        middle, reach = round(min(max(50 + 8 * view, 25), 75)), round(min(11 / style.boldness, 22))
        said: dict[str, Any] = {
            "binary": chance,
            "choice": [round(share, 3) for share in (0.9 * chance, 0.9 - 0.9 * chance, 0.1)],
            "numeric": {0.1: middle - reach, 0.5: middle, 0.9: middle + reach},
        }
        self._last[style, slug] = chance
        reasoning = random.choice(_REASONS) if random.random() < 0.2 else None
        member.forecast(slug, said[kind], reasoning=reasoning, assisted=random.random() < 0.15)

    def _follow(self, style: _Style, slug: str) -> None:
        member, own = self._cast[style], self._last[style, slug]
        crowd = member.reveal(slug).crowd.values[0] or 0
        member.forecast(slug, round(own + style.follows * (crowd - own), 2))

    def _convene(self, slug: str, odds: float, purpose: Purpose) -> None:
        demo_panel.sit(self.store, self._editor.show(slug).position, _chance(odds), purpose)

    def _narrate(self, ratios: Sequence[float]) -> None:
        own = self._editor.storylines
        if not own.all():
            told = ["Luck", "A change in the climate", "A faulty gauge"]
            wet = [q for q in self._editor.questions() if q.domain == "weather"]
            own.add("Why has it rained so much? (synthetic)", told, questions=wet[-2:])
        own.weigh(own.all()[0].position, ratios, evidence="A synthetic report.")

    def _discuss(self, slug: str, *, blind: bool) -> None:
        writer, *readers = self._random.sample([self._cast[s] for s in _STYLES[:7]], 4)
        comment = writer.comment(slug, self._random.choice(_REASONS))
        for reader in () if blind else readers:
            reader.vote(comment, self._random.choice([1, 1, 1, -1]))

    def _resolve(self, slug: str, outcome: str, number: int) -> None:
        if (asked := self._editor.show(slug)).criterion:
            proposal = self._measure(asked, outcome)
        else:
            proposal = self._editor.resolve(slug, outcome, evidence="The synthetic draw.").position
        if self._end - self._now < timedelta(12):
            return  # This leaves something in the review queue.
        self._checker.approve(proposal)
        if number == _SEASON + 8:
            self._checker.approve(
                self._cast[_STYLES[3]].dispute(slug, reason="The gauge was broken.")
            )

    def _measure(self, asked: Question, outcome: str) -> int:
        """Log what the resolver would have, and return its proposal."""
        day, rain = asked.closes_on, 4 * (outcome == "yes")
        shown = [Exhibit(link=_GAUGE, published=day, excerpt=f"{day} {rain}")]
        note = f"The synthetic value for {day} is {rain}."
        with founding.recording(self.store, None) as writer:
            found = Conclusion("proposed", note, shown, outcome, day, "high")
            return conclusions.log(writer, asked.position, "url", found) + 1


def _chance(odds: float) -> float:
    return 1 / (1 + math.exp(-odds))
