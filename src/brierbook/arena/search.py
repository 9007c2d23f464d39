"""Find a page of questions, without reading the others."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from sqlalchemy import ColumnElement, exists, false, func, select, union

from brierbook.arena import tournaments
from brierbook.arena.agenda import agenda
from brierbook.arena.cuts import Cut
from brierbook.arena.tables import forecasts, questions, revisions
from brierbook.gate.gate import Gate
from brierbook.ledger.schema import texts
from brierbook.model.records import QuestionType

Stage: TypeAlias = Literal["open", "upcoming", "running", "overdue", "decided"]
"""Running is open or upcoming."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Filter:
    """Nothing here depends on what anyone forecast, so no order or filter can leak that."""

    stage: Stage | None = None
    words: str | None = None
    domain: str | None = None
    types: Collection[QuestionType] | None = None
    tournament: int | None = None
    round: str | None = None
    author: int | None = None
    answered: bool | None = None
    """By the viewer."""
    has_forecasts: bool = False
    closes_by: int | None = None
    asked_after: int | None = None
    """In time, as is `asked_before`. An imported question was asked when it opened."""
    asked_before: int | None = None
    answered_by: int | None = None
    among: Collection[int] | None = None
    before: int | None = None
    """A position."""
    newest: bool = False
    """Otherwise the undecided come first, and those of one stage in the order of their close."""


def find(gate: Gate, wanted: Filter, *, most: int, skip: int = 0) -> list[int]:
    order = [agenda.c.position.desc()]
    if wanted.stage == "decided" and not wanted.newest:
        order.insert(0, agenda.c.closes_at.desc())
    elif wanted.stage and not wanted.newest:
        order = [agenda.c.closes_at.asc(), agenda.c.position.asc()]
    rows = (
        select(agenda.c.position)
        .join(questions, questions.c.position == agenda.c.position)
        .where(gate.shows(agenda.c.position), *_stage(gate, wanted.stage), *_others(gate, wanted))
    )
    rows, read = rows.order_by(*order), gate.view.connection.scalars
    if wanted.stage or wanted.newest:
        return list(read(rows.limit(most).offset(skip)))
    # Ordering by both would sort every question.
    found: list[int] = []
    for part in (agenda.c.decided == false(), agenda.c.decided.is_not(False)):
        found += read(rows.where(part).limit(skip + most - len(found)))
    return found[skip:]


def domains(gate: Gate) -> list[str]:
    holders = (
        (questions.c.position, questions.c.position),
        (revisions.c.position, revisions.c.question),
    )
    named = (
        select(texts.c.text)
        .join(holder.table, holder == texts.c.position)
        .where(
            texts.c.field == "domain", gate.shows(question), question.in_(select(agenda.c.position))
        )
        for holder, question in holders
    )
    return sorted(gate.view.connection.scalars(union(*named)), key=str.casefold)


def _stage(gate: Gate, stage: Stage | None) -> list[ColumnElement[bool]]:
    if stage is None:
        return []
    now, opens_at, closes_at = gate.view.now, questions.c.opens_at, agenda.c.closes_at
    when = {
        "open": [closes_at >= now, opens_at.is_(None) | (opens_at <= now)],
        "upcoming": [closes_at >= now, opens_at > now],
        "running": [closes_at >= now],
        "overdue": [closes_at < now],
    }
    return [agenda.c.decided == (stage == "decided"), *when.get(stage, ())]


def _others(gate: Gate, wanted: Filter) -> list[ColumnElement[bool]]:
    field, text = texts.c.field, texts.c.text
    found = [
        _has_text(
            field.in_(["title", "slug", "criteria", "domain"])
            & text.icontains(word, autoescape=True)
        )
        for word in (wanted.words or "").split()[:8]
    ]
    if wanted.domain:
        found.append(_has_text((field == "domain") & (text == wanted.domain)))
    asked_at = func.coalesce(questions.c.witnessed_at, questions.c.opens_at)
    tests: list[tuple[Any, Callable[[Any], ColumnElement[bool]]]] = [
        (wanted.types, questions.c.type.in_),
        (wanted.author, questions.c.author.__eq__),
        (wanted.closes_by, agenda.c.closes_at.__le__),
        (wanted.asked_after, asked_at.__gt__),
        (wanted.asked_before, asked_at.__lt__),
        (wanted.among, agenda.c.position.in_),
        (wanted.before, agenda.c.position.__lt__),
        (wanted.answered_by, _is_answered_by),
    ]
    found += [test(given) for given, test in tests if given is not None]
    if wanted.tournament:
        at = tournaments.find(gate, wanted.tournament).position
        rounds = tournaments.listed(gate.view, Cut.of(gate.view), at)
        found.append(
            agenda.c.position.in_([q for q in rounds if wanted.round in (None, rounds[q])])
        )
    if wanted.has_forecasts:
        found.append(exists().where(forecasts.c.question == agenda.c.position))
    if wanted.answered is not None:
        answered = _is_answered_by(gate.viewer.forecaster or 0)
        found.append(answered if wanted.answered else ~answered)
    return found


def _is_answered_by(forecaster: int) -> ColumnElement[bool]:
    own = forecasts.c.forecaster == forecaster
    return exists().where(forecasts.c.question == agenda.c.position, own)


def _has_text(matches: ColumnElement[bool]) -> ColumnElement[bool]:
    def has_it(entry: ColumnElement[int]) -> ColumnElement[bool]:
        """Given a join, SQLite would go through every text to find the few revisions."""
        return exists().where(texts.c.position == entry, matches)

    revised = select(revisions.c.question).where(has_it(revisions.c.position))
    return has_it(agenda.c.position) | agenda.c.position.in_(revised)
