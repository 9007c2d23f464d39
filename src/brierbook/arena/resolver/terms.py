"""A question's criterion, the market that prices it, and whether it is a crisis."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Any

from sqlalchemy import exists, select, true

from brierbook.arena import roles
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.resolver.tables import resolver_terms
from brierbook.arena.states import State, present
from brierbook.arena.wording import checked_name
from brierbook.errors import ConflictError, ForbiddenError, UsageError, about
from brierbook.formats.typed.criteria import read_criterion, read_market
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model import criteria
from brierbook.model.criteria import Criterion, Market, Search
from brierbook.proofs.entries import Draft, Entry


@dataclass(frozen=True, slots=True)
class Terms:
    """What has had a text erased is `None`."""

    criterion: Criterion | None = None
    market: Market | None = None
    crisis: bool = False


def of_questions(view: View, cut: Cut, among: Collection[int] | None = None) -> dict[int, Terms]:
    """Return the terms of those questions that have any."""
    own = true() if among is None else resolver_terms.c.question.in_(among)
    rows = select(resolver_terms.c.position).where(own, cut.keeps(resolver_terms))
    found: dict[int, Terms] = {}
    for entry in view.entries(view.connection.scalars(rows).all()):
        term: Any = entry.kind == "crisis" or (
            None if entry.missing else criteria.read(entry.value, entry.texts)
        )
        question = entry.ids["question"]
        found[question] = replace(found.get(question, Terms()), **{entry.kind: term})
    return found


def any_kept(view: View) -> bool:
    return bool(view.connection.scalar(select(exists(resolver_terms.select()))))


def of_question(view: View, question: int) -> Terms:
    return of_questions(view, Cut.of(view), [question]).get(question, Terms())


def change(
    writer: Writer, question: State, criterion: str | None, market: str | None, crisis: bool
) -> None:
    """Record those of the terms that are given."""
    if criterion:
        _set_criterion(writer, question, criterion)
    if market:
        _set_market(writer, question, market)
    if crisis and not of_question(writer, question.position).crisis:
        _mark_crisis(writer, question)


def _set_criterion(writer: Writer, question: State, typed: str) -> None:
    roles.require_being(writer, question.author, "its author")
    with about("criterion"):
        criterion = read_criterion(checked_name("criterion", typed, 2_500))
        if not _is_in_time(question, writer.now, writer.entry(question.position)):
            raise ConflictError("A criterion is fixed when the question opens, and this one has.")
        if fault := _misfit(question, criterion):
            raise UsageError(fault)
    value, texts = criteria.written(criterion)
    writer.add(Draft("criterion", value, {"question": question.position}, texts))


def _set_market(writer: Writer, question: State, typed: str) -> None:
    roles.require_being(writer, question.author, "its author")
    with about("market"):
        market = read_market(checked_name("market", typed))
        if question.type != "binary":
            raise UsageError("Only a question of yes or no can have a market's price.")
    value, texts = criteria.written(market)
    writer.add(Draft("market", value, {"question": question.position}, texts))


def _mark_crisis(writer: Writer, question: State) -> None:
    """It only ever calls for a person, so it cannot be taken back."""
    if not _may_mark(writer, writer.recorder, question):
        raise ForbiddenError("Only its author or a reviewer can mark a question as a crisis.")
    writer.add(Draft("crisis", {}, {"question": question.position}))


def _misfit(question: State, criterion: Criterion) -> str | None:
    is_yes_or_no = isinstance(criterion, Search) or criterion.comparison is not None
    if question.type == "binary":
        return None if is_yes_or_no else "A question of yes or no needs a comparison, like >= 4.5."
    if question.type in ("numeric", "discrete"):
        return "A number needs a series, without a comparison." if is_yes_or_no else None
    return f"A {question.type} question cannot have a criterion."


def _is_in_time(question: State, now: int, asked: Entry) -> bool:
    """One that opens at once gets its criterion in the same transaction."""
    is_live = asked.envelope["timing"] == "witnessed"
    return is_live and question.opens_at is not None and now <= question.opens_at


def _may_mark(view: View, who: int | None, question: State) -> bool:
    return roles.stands_for(view, who, question.author) or roles.has(view, who, "reviewer")


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        at, by = entry.ids["question"], entry.recorded_by
        question = present(writer, at)
        insist(question, entry, "it is about no question")
        assert question
        if entry.kind == "crisis":
            insist(_may_mark(writer, by, question), entry, "no author or reviewer marked it")
        else:
            insist(roles.stands_for(writer, by, question.author), entry, "it is not the author's")
        if entry.kind == "criterion":
            in_time = _is_in_time(question, entry.recorded_at, writer.entry(at))
            insist(in_time, entry, "its question had opened")
        writer.insert(resolver_terms, [(*provenance_of(entry), at, entry.kind)])


KINDS = tuple(Kind(name, _project, {"question"}) for name in ("criterion", "market", "crisis"))
