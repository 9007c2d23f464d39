"""Make a forecast, and withdraw it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import tzinfo
from typing import Any

from sqlalchemy import ColumnElement, Table, desc, exists, func, select, true, union_all

from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.states import State, states
from brierbook.arena.tables import forecasts, reveals, withdrawals
from brierbook.arena.values import Mark, numbers_of
from brierbook.arena.wording import checked_text
from brierbook.errors import ClosedError, ConflictError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import in_words
from brierbook.proofs.entries import VALUE, Draft, Entry

_CLAIMED, _PROXY, _QUANTILES = map(int, (Mark.CLAIMED, Mark.PROXY, Mark.QUANTILES))
_SIGNS = {
    ("in_pool", False): int(Mark.OUT_OF_POOL),
    ("opted_out", True): int(Mark.OPTED_OUT),
    ("is_price", True): int(Mark.PRICE),
    ("assisted", True): int(Mark.ASSISTED),
    ("information", "blind"): int(Mark.BLIND),
    ("information", "revealed"): int(Mark.REVEALED),
}
_is_probability = re.compile(r"[01]|0\.[0-9]+").fullmatch


def forecast(
    writer: Writer,
    question: State,
    forecaster: int,
    value: dict[str, Any],
    *,
    reasoning: str | None,
    zone: tzinfo,
) -> int:
    require_open(writer, question, zone)
    value = value | {"information": _information(writer, question, forecaster, writer.now)}
    ids = {"question": question.position, "forecaster": forecaster}
    texts = {"reasoning": checked_text("reasoning", reasoning)}
    return writer.add(Draft("forecast", value, ids, texts))


def withdraw(writer: Writer, question: State, forecaster: int, *, zone: tzinfo) -> int:
    """Stop a forecast from standing. It still counts for the time that it stood."""
    require_open(writer, question, zone)
    found = standing(writer, Cut.of(writer), forecaster, [question.position])
    if not found:
        raise ConflictError("There is no standing forecast to withdraw.")
    ids = {"question": question.position, "forecaster": forecaster}
    return writer.add(Draft("withdrawal", {}, ids | {"forecast": found[question.position]}))


def require_open(view: View, question: State, zone: tzinfo) -> None:
    status = question.status(view.now)
    if status == "overdue" and question.closes_at is not None:
        raise ClosedError(f"The question closed on {in_words(question.closes_at, zone)}.")
    if status == "upcoming" and question.opens_at is not None:
        raise ClosedError(f"The question opens on {in_words(question.opens_at, zone)}.")
    if status != "open":
        raise ClosedError(f"The question is {status}, and so closed to forecasts.")


def latest(
    view: View, cut: Cut, forecaster: int, among: Collection[int] | None = None
) -> dict[int, int]:
    """Return the position of a forecaster's last forecast on each question, or on some."""
    own = select(forecasts.c.question, forecasts.c.position).where(
        forecasts.c.forecaster == forecaster, cut.keeps(forecasts), _on(forecasts, among)
    )
    in_order = own.order_by(forecasts.c.made_at.nulls_first(), forecasts.c.position)
    return dict(view.connection.execute(in_order).all())


def standing(
    view: View, cut: Cut, forecaster: int, among: Collection[int] | None = None
) -> dict[int, int]:
    """Return those of the latest forecasts that have not been withdrawn."""
    gone = select(withdrawals.c.forecast).where(cut.keeps(withdrawals), _on(withdrawals, among))
    withdrawn = set(view.connection.scalars(gone))
    return {q: at for q, at in latest(view, cut, forecaster, among).items() if at not in withdrawn}


def counts(view: View, cut: Cut, among: Collection[int] | None = None) -> dict[int, int]:
    rows = select(forecasts.c.question, func.count()).group_by(forecasts.c.question)
    kept = rows.where(cut.keeps(forecasts), _on(forecasts, among))
    return dict(view.connection.execute(kept).all())


def on(view: View, question: int, by: int | None, *, most: int, skip: int = 0) -> list[int]:
    """Return a page of a question's forecasts and withdrawals, or of one person's, newest first."""
    cut, own = Cut.of(view), forecasts.c.question == question
    own = own if by is None else own & (forecasts.c.forecaster == by)
    made = select(forecasts.c.position).where(own, cut.keeps(forecasts))
    ended = select(withdrawals.c.position).where(
        withdrawals.c.question == question, withdrawals.c.forecast.in_(made), cut.keeps(withdrawals)
    )
    both = union_all(made, ended).order_by(desc("position"))
    return list(view.connection.scalars(both.limit(most).offset(skip)))


def answered(view: View, cut: Cut, questions: Collection[int]) -> Counter[int]:
    """Count how many of some questions each person has forecast. That is never hidden."""
    pairs = select(forecasts.c.forecaster, forecasts.c.question).distinct()
    found = pairs.where(_on(forecasts, questions), cut.keeps(forecasts))
    return Counter(view.connection.scalars(found))


def _on(table: Table, questions: Collection[int] | None) -> ColumnElement[bool]:
    return true() if questions is None else table.c.question.in_(questions)


def _information(view: View, question: State, forecaster: int, now: int) -> str:
    """Say what a forecaster could have seen of the others. No input can set this."""
    if not question.is_hidden(now):
        return "open"
    own = (reveals.c.question == question.position) & (reveals.c.forecaster == forecaster)
    return "revealed" if view.connection.scalar(select(exists().where(own))) else "blind"


def _insist_on_time(writer: Writer, entries: Sequence[Entry]) -> None:
    """Require what was recorded live to have found its question open, and to say what it saw."""
    if not (live := [entry for entry in entries if entry.envelope["timing"] == "witnessed"]):
        return
    asked = states(writer, Cut.of(writer), {entry.ids["question"] for entry in live})
    by_position = {state.position: state for state in asked}
    for entry in live:
        question, now = by_position.get(entry.ids["question"]), entry.recorded_at
        insist(question and question.status(now) == "open", entry, "its question was not open")
        if question and entry.kind == "forecast":
            seen = _information(writer, question, entry.ids["forecaster"], now)
            insist(entry.value["information"] == seen, entry, f"it was made {seen}")


def _row(entry: Entry) -> tuple[Any, ...]:
    envelope, value = entry.envelope, entry.parts[VALUE]
    ids, made_at = envelope["ids"], entry.made_at
    witnessed_at, marks = None, _CLAIMED
    if envelope["timing"] == "witnessed":
        witnessed_at, marks = made_at, _PROXY * (envelope.get("recorded_by") != ids["forecaster"])
    if len(value) > 2:  # Most have only a probability and a salt.
        marks += sum(mark for (name, sign), mark in _SIGNS.items() if value.get(name) == sign)
        insist(witnessed_at or "information" not in value, entry, "nobody saw what it had seen")
    probability, numbers = value.get("probability"), None
    if probability is None:
        numbers = numbers_of(value)
        marks |= _QUANTILES * ("quantiles" in value)
    elif not _is_probability(probability):
        raise ValueError(f"{probability} is not a decimal from 0 to 1")
    where = envelope["position"], witnessed_at, ids.get("import")
    return *where, ids["question"], ids["forecaster"], made_at, marks, probability, numbers


def _project_forecasts(writer: Writer, entries: Sequence[Entry]) -> None:
    _insist_on_time(writer, entries)
    writer.insert(forecasts, list(map(_row, entries)))


def _project_withdrawals(writer: Writer, entries: Sequence[Entry]) -> None:
    _insist_on_time(writer, entries)
    ended = {e.position: e for e in writer.entries({entry.ids["forecast"] for entry in entries})}
    for entry in entries:
        ours, theirs = entry.envelope, ended[entry.ids["forecast"]].envelope
        same = all(ours["ids"][role] == theirs["ids"].get(role) for role in _WHOSE)
        insist(same, entry, "it withdraws a forecast of somebody else's")
        backdated = (ours["timing"], theirs["timing"]) == ("claimed", "witnessed")
        insist(not backdated, entry, "a claim cannot withdraw what was witnessed")
    rows = [(*provenance_of(e), e.ids["question"], e.ids["forecast"], e.made_at) for e in entries]
    writer.insert(withdrawals, rows)


_WHOSE = frozenset(["question", "forecaster"])
KINDS = (
    Kind("forecast", _project_forecasts, _WHOSE | {"import"}),
    Kind("withdrawal", _project_withdrawals, _WHOSE | {"forecast", "import"}),
)
