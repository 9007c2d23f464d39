"""Make a forecast, and withdraw it."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from datetime import tzinfo
from typing import Any

from sqlalchemy import ColumnElement, Table, desc, func, select, true, union_all

from brierbook.arena import agents, forecasters, states, tables
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.founding import settings_of
from brierbook.arena.states import State
from brierbook.arena.tables import NEVER, forecasts, reveals, withdrawals
from brierbook.arena.values import Mark, numbers_of
from brierbook.arena.wording import checked_text
from brierbook.errors import ClosedError, ConflictError
from brierbook.ledger.view import View, remembered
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


def make(
    writer: Writer, question: State, forecaster: int, value: dict[str, Any], reasoning: str | None
) -> int:
    require_open(writer, question, settings_of(writer).zone)
    return writer.add(draft(writer, question, forecaster, value, reasoning=reasoning))


def draft(
    view: View, question: State, forecaster: int, value: dict[str, Any], *, reasoning: str | None
) -> Draft:
    """Draft a forecast on a question that the caller has found open."""
    value = value | {"information": _information(view, question, forecaster, view.now)}
    texts = {"reasoning": checked_text("reasoning", reasoning)}
    return Draft("forecast", value, ids_of(view, question, forecaster), texts)


def repeated(view: View, new: Draft) -> Entry | None:
    """Return the standing forecast, if a new one would differ from it only in time."""
    question, forecaster = new.ids["question"], new.ids["forecaster"]
    for entry in view.entries(standing(view, Cut.of(view), forecaster, [question]).values()):
        value = {name: item for name, item in entry.value.items() if name != "salt"}
        texts = {name: text for name, text in (new.texts or {}).items() if text}
        if (entry.ids, entry.recorded_by, value, entry.texts) == (
            new.ids,
            forecaster,
            new.value,
            texts,
        ):
            return entry
    return None


def ids_of(view: View, question: State, forecaster: int) -> dict[str, int]:
    ids = {"question": question.position, "forecaster": forecaster}
    version = agents.present(view, forecaster)
    return ids | {"version": version.position} if version else ids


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


def on(
    view: View, cut: Cut, question: int, by: int | None, *, most: int, skip: int = 0
) -> list[int]:
    """Return a page of a question's forecasts and withdrawals, or of one person's, newest first."""
    own = forecasts.c.question == question
    own = own if by is None else own & (forecasts.c.forecaster == by)
    made = select(forecasts.c.position).where(own, cut.keeps(forecasts))
    ended = select(withdrawals.c.position).where(
        withdrawals.c.question == question, withdrawals.c.forecast.in_(made), cut.keeps(withdrawals)
    )
    both = union_all(made, ended).order_by(desc("position"))
    return list(view.connection.scalars(both.limit(most).offset(skip)))


def made_by(
    view: View, forecaster: int, *, backtests: bool, most: int, before: int | None
) -> list[int]:
    """Return a page of one forecaster's forecasts or backtests, the newest first."""
    table = tables.backtests if backtests else forecasts
    own = select(table.c.position).filter_by(forecaster=forecaster)
    own = own.where(Cut.of(view).keeps(table), table.c.position < (before or NEVER))
    return list(view.connection.scalars(own.order_by(desc("position")).limit(most)))


def answered(view: View, cut: Cut, questions: Collection[int]) -> Counter[int]:
    """Count how many of some questions each person has forecast. That is never hidden."""
    pairs = select(forecasts.c.forecaster, forecasts.c.question).distinct()
    found = pairs.where(_on(forecasts, questions), cut.keeps(forecasts))
    return Counter(view.connection.scalars(found))


def _on(table: Table, questions: Collection[int] | None) -> ColumnElement[bool]:
    return true() if questions is None else table.c.question.in_(questions)


def _information(view: View, question: State, forecaster: int, now: int) -> str:
    """Say what a forecaster's household could have seen of the others. No input can set this."""
    if not question.is_hidden(now):
        return "open"
    looked = _who_looked(view, question.position)
    return "blind" if looked.isdisjoint(forecasters.household(view, forecaster)) else "revealed"


@remembered
def _who_looked(view: View, question: int) -> frozenset[int]:
    own = select(reveals.c.forecaster).filter_by(question=question)
    return frozenset(view.connection.scalars(own))


def insist_on_version(view: View, entry: Entry) -> None:
    version = agents.present(view, entry.ids["forecaster"])
    holds = entry.ids.get("version") == (version and version.position)
    insist(holds, entry, "it does not name the version that made it")


def _insist_on_time(writer: Writer, entries: Sequence[Entry]) -> None:
    """Require what was recorded live to have found its question open, and to say what it saw."""
    for entry in [entry for entry in entries if entry.envelope["timing"] == "witnessed"]:
        question, now = states.present(writer, entry.ids["question"]), entry.recorded_at
        insist(question and question.status(now) == "open", entry, "its question was not open")
        if question and entry.kind == "forecast":
            seen = _information(writer, question, entry.ids["forecaster"], now)
            insist(entry.value["information"] == seen, entry, f"it was made {seen}")
            insist_on_version(writer, entry)


def row_of(entry: Entry, made_at: int | None) -> tuple[Any, ...]:
    envelope, value = entry.envelope, entry.parts[VALUE]
    ids, witnessed_at, marks = envelope["ids"], None, _CLAIMED
    if envelope["timing"] == "witnessed":
        witnessed_at = made_at or entry.recorded_at
        marks = _PROXY * (envelope.get("recorded_by") != ids["forecaster"])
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
    writer.insert(forecasts, [row_of(entry, entry.made_at) for entry in entries])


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
    Kind("forecast", _project_forecasts, _WHOSE | {"version", "import"}, is_quiet=True),
    Kind("withdrawal", _project_withdrawals, _WHOSE | {"forecast", "import"}),
)
