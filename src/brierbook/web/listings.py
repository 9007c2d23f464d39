"""Lists that several pages show: questions with their consensus, entries, and ranked people."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from brierbook.arena import history, showing
from brierbook.arena.cohorts import cohorts
from brierbook.model.figures import Crowd, Group
from brierbook.model.records import Event, Question
from brierbook.reports import documents, frames, sentences, standings
from brierbook.reports.leagues import League
from brierbook.reports.page import rankings
from brierbook.reports.page.figures import Figure
from brierbook.reports.page.rankings import Ranking
from brierbook.web import readouts
from brierbook.web.paging import Paged
from brierbook.web.phrases import labelled
from brierbook.web.replies import Records
from brierbook.web.viewing import Viewing
from brierbook.web.visits import Visit, address

_T = TypeVar("_T")
PAGE, _LONGEST = 30, 2_000
_SCORES = ("forecaster", "brier", "baseline", "peer", "coverage", "wis", "had_peers")


def paged(visit: Visit, fetch: Callable[[int, int], Sequence[_T]], size: int = PAGE) -> Paged[_T]:
    return Paged.fetched(fetch, visit.number("page") or 1, size)


def page_of(visit: Visit, items: Sequence[_T], size: int = PAGE) -> Paged[_T]:
    return Paged.of(items, visit.number("page") or 1, size)


def domain_choices(visit: Visit) -> dict[str, str]:
    return {"": "Any domain"} | {name: name for name in readouts.domains(visit)}


@dataclass(frozen=True, slots=True)
class Card:
    question: Question
    consensus: Crowd | None
    """`None` while it is withheld, or nobody has forecast."""
    beliefs: Mapping[str, Crowd] = field(default_factory=dict)

    def record(self) -> dict[str, Any]:
        own = documents.as_dict(self.question)
        del own["history"]
        return own | {"consensus": self.consensus and documents.as_dict(self.consensus)}


def cards(visit: Viewing, positions: Sequence[int]) -> list[Card]:
    found = {q.position: q for q in showing.questions(visit.gate, visit.cut, positions)}
    beliefs, everyone = readouts.beliefs_on(visit, found), cohorts(visit.view)[0].key
    held = ((found[at], beliefs.get(at, {})) for at in positions if at in found)
    return [Card(question, own.get(everyone), own) for question, own in held]


def records_of(found: Iterable[Card]) -> Callable[[], Records]:
    return lambda: [card.record() for card in found]


def events(visit: Viewing, positions: Collection[int]) -> list[Event]:
    """Return the entries whose values the visitor may see, the newest first."""
    found = history.events(visit.gate, visit.cut, positions)
    return [event for event in reversed(found) if not event.withheld]


def questions_of(visit: Visit, found: Iterable[Event]) -> dict[int, Question]:
    """Return, by entry, the question that each is about."""
    about = {
        e.position: history.question_of(e) or 0
        for e in visit.gate.entries([e.position for e in found])
    }
    asked = {q.position: q for q in showing.questions(visit.gate, visit.cut, set(about.values()))}
    return {at: asked[question] for at, question in about.items() if question in asked}


def scores_on(visit: Viewing, question: int) -> Records:
    """Return everyone's scores on a question, the best first."""
    if (story := readouts.story(visit, question)) is None:
        return []
    best = (
        story[1]
        .select(_SCORES)
        .sort("baseline", "forecaster", descending=[True, False], nulls_last=True)
    )
    return with_populations(visit, best.to_dicts(), "forecaster")


def with_populations(visit: Viewing, records: Iterable[dict[str, Any]], *keys: str) -> Records:
    """Set a population after each name, as the page does."""

    def widened(record: dict[str, Any]) -> Iterable[tuple[str, Any]]:
        for key, item in record.items():
            yield key, item
            if key in keys:
                person = visit.named(item)
                yield (
                    "population" if key == keys[0] else f"{key}_population",
                    person and person.population,
                )

    return [dict(widened(record)) for record in records]


@dataclass(frozen=True, slots=True)
class Standings:
    """A league as a page shows it."""

    league: League
    finding: str
    rankings: dict[str, Ranking]
    records: Callable[[], Records]
    is_cut: bool
    links: Sequence[str | None]
    """For each standing that is shown: the address of the rows behind it."""

    @property
    def tables(self) -> dict[str, Callable[[], Records]]:
        return dict.fromkeys(self.rankings, self.records)

    @property
    def figures(self) -> dict[str, Figure]:
        return {name: ranking.figure for name, ranking in self.rankings.items() if ranking.figure}


def standings_of(
    visit: Visit,
    league: League,
    name: str,
    *,
    most: int,
    mixed: bool,
    scope: Mapping[str, object] | None = None,
) -> Standings:
    """Where populations are `mixed`, each name in a sentence or a chart carries its own.

    `scope` is the query that finds this board's contributions, if it has any.
    """
    label: Callable[[str], str] = str
    if mixed:
        label = lambda own: labelled(person) if (person := visit.named(own)) else own  # noqa: E731
    rulebook, found, is_long = league.rulebook, {}, "all" in visit.query
    most = _LONGEST if is_long else most
    if board := league.board:
        top = tuple(replace(s, name=label(s.name)) for s in board.standings[: rankings.CHARTED])
        finding = standings.summary(
            replace(board, standings=top + board.standings[len(top) :]), rulebook
        )
        if board.standings:
            found[name] = rankings.timed(board, rulebook, most=most, label=label)
    else:
        leaders = [replace(card, name=label(card.name)) for card in league.cards[:5]]
        assert league.counts
        finding = sentences.board_summary([*leaders, *league.cards[5:]], league.counts, rulebook)
        if league.horizon and league.counts.scored and not league.cards:
            finding = f"No scored forecast was made {league.horizon} before its close."
        if any(card.brier for card in league.cards):
            found[name] = rankings.brier(league.cards, rulebook, most=most, label=label)
        if numeric := rankings.numeric(league.cards, rulebook, most=most, label=label):
            found[f"{name}-numeric"] = numeric

    def records() -> Records:
        frame = (
            frames.boards([board]) if board else frames.scorecards([Group({}, tuple(league.cards))])
        )
        return with_populations(visit, frame.to_dicts(), "name" if board else "forecaster")

    size = len(board.standings if board else league.cards)
    links = []
    if board and scope:
        people = (visit.named(standing.name) for standing in board.standings[:most])
        links = [
            address(f"/people/{p.position}/contributions", scope) if p else None for p in people
        ]
    return Standings(league, finding, found, records, size > most and not is_long, links)
