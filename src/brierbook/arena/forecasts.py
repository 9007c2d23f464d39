"""Make a forecast, and withdraw it."""

import re
from collections.abc import Sequence
from datetime import tzinfo
from typing import Any

from sqlalchemy import ColumnElement, Table, func, select, true

from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.states import State
from brierbook.arena.tables import forecasts, withdrawals
from brierbook.arena.values import Mark, numbers_of
from brierbook.arena.wording import checked_text
from brierbook.errors import ClosedError, ConflictError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.instants import in_words
from brierbook.proofs.entries import VALUE, Draft, Entry

_CLAIMED, _PROXY, _OUT_OF_POOL, _OPTED_OUT, _QUANTILES, _PRICE = map(int, Mark)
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
    hidden = question.reveals_at is not None and writer.now <= question.reveals_at
    value = value | {"information": "blind" if hidden else "open"}
    ids = {"question": question.position, "forecaster": forecaster}
    texts = {"reasoning": checked_text("reasoning", reasoning)}
    return writer.add(Draft("forecast", value, ids, texts))


def withdraw(writer: Writer, question: State, forecaster: int, *, zone: tzinfo) -> int:
    """Stop a forecast from standing. It still counts for the time that it stood."""
    require_open(writer, question, zone)
    found = standing(writer, Cut.of(writer), forecaster, question.position)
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


def latest(view: View, cut: Cut, forecaster: int, question: int | None = None) -> dict[int, int]:
    """Return the position of a forecaster's last forecast on each question, or on one."""
    own = select(forecasts.c.question, forecasts.c.position).where(
        forecasts.c.forecaster == forecaster, cut.keeps(forecasts), _on(forecasts, question)
    )
    in_order = own.order_by(forecasts.c.made_at.nulls_first(), forecasts.c.position)
    return dict(view.connection.execute(in_order).all())


def standing(view: View, cut: Cut, forecaster: int, question: int | None = None) -> dict[int, int]:
    """Return those of the latest forecasts that have not been withdrawn."""
    gone = select(withdrawals.c.forecast).where(cut.keeps(withdrawals), _on(withdrawals, question))
    withdrawn = set(view.connection.scalars(gone))
    return {
        q: at for q, at in latest(view, cut, forecaster, question).items() if at not in withdrawn
    }


def counts(view: View, cut: Cut, question: int | None = None) -> dict[int, int]:
    rows = select(forecasts.c.question, func.count()).group_by(forecasts.c.question)
    kept = rows.where(cut.keeps(forecasts), _on(forecasts, question))
    return dict(view.connection.execute(kept).all())


def _on(table: Table, question: int | None) -> ColumnElement[bool]:
    return true() if question is None else table.c.question == question


def _row(entry: Entry) -> tuple[Any, ...]:
    envelope, value = entry.envelope, entry.parts[VALUE]
    ids, made_at = envelope["ids"], entry.made_at
    witnessed_at, marks = None, _CLAIMED
    if envelope["timing"] == "witnessed":
        witnessed_at, marks = made_at, _PROXY * (envelope.get("recorded_by") != ids["forecaster"])
    if value.get("in_pool") is False:
        marks |= _OUT_OF_POOL
    if "opted_out" in value:
        marks |= _OPTED_OUT
    if "is_price" in value:
        marks |= _PRICE
    probability, numbers = value.get("probability"), None
    if probability is None:
        numbers = numbers_of(value)
        marks |= _QUANTILES * ("quantiles" in value)
    elif not _is_probability(probability):
        raise ValueError(f"{probability} is not a decimal from 0 to 1")
    where = (
        envelope["position"],
        witnessed_at,
        ids.get("import"),
        ids["question"],
        ids["forecaster"],
    )
    return *where, made_at, marks, probability, numbers


def _project_forecasts(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(forecasts, list(map(_row, entries)))


def _project_withdrawals(writer: Writer, entries: Sequence[Entry]) -> None:
    rows = [(*provenance_of(e), e.ids["question"], e.ids["forecast"], e.made_at) for e in entries]
    writer.insert(withdrawals, rows)


KINDS = (Kind("forecast", _project_forecasts), Kind("withdrawal", _project_withdrawals))
