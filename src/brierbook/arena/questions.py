"""Ask a question, and revise it."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, tzinfo
from itertools import count
from typing import Any

from sqlalchemy import BigInteger, and_, bindparam, update

from brierbook.arena import agenda, roles, tables
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.founding import settings_of
from brierbook.arena.states import State, numbered, states
from brierbook.arena.values import read_number, read_time, write_number
from brierbook.arena.wording import checked_name, checked_text, slug_of
from brierbook.errors import ConflictError, UsageError, about
from brierbook.ledger import handles
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import day_ended, in_words, write_instant
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft, Entry


@dataclass(frozen=True, slots=True)
class Shape:
    """What a question's answers look like."""

    value: dict[str, Any] = field(default_factory=lambda: {"type": "binary"})
    options: Sequence[str] = ()

    @property
    def texts(self) -> dict[str, str]:
        return {f"option.{place}": name for place, name in enumerate(self.options)}


@dataclass(frozen=True, slots=True)
class Schedule:
    closes_at: int
    opens_at: int | None = None
    """By default it opens at once."""
    hidden_until: int | None = None
    blind: bool = False
    """It is hidden until its close."""

    def value(self, writer: Writer, zone: tzinfo) -> dict[str, Any]:
        _require_future(writer, self.closes_at, zone)
        opens_at = max(self.opens_at or 0, writer.now)
        if opens_at >= self.closes_at:
            with about("opens"):
                raise UsageError("The question must open before it closes.")
        value: dict[str, Any] = {"opens_at": write_instant(opens_at)}
        if self.blind:
            value["blind"] = True
        elif self.hidden_until is not None:
            if not opens_at < self.hidden_until <= self.closes_at:
                with about("hidden_until"):
                    raise UsageError("The hidden period must end while the question is open.")
            value["hidden_until"] = write_instant(self.hidden_until)
        return value | write_close(self.closes_at, zone)


def write_close(closes_at: int, zone: tzinfo) -> dict[str, str]:
    """Write a close. A whole day is written as that day, and as the midnight that ends it."""
    if (day := day_ended(closes_at, zone)) is None:
        return {"closes_at": write_instant(closes_at)}
    return {"closes_at": write_instant(closes_at + 1), "closes_on": day.isoformat()}


def ask(
    writer: Writer,
    title: str,
    shape: Shape,
    schedule: Schedule,
    *,
    zone: tzinfo,
    slug: str | None,
    texts: Mapping[str, str | None],
    cluster: str | None = None,
    weight: float = 1,
    private: bool = False,
) -> int:
    roles.require(writer, "author")
    assert writer.recorder
    title, value = checked_name("title", title), shape.value | schedule.value(writer, zone)
    if not (isinstance(weight, int | float) and 0 <= weight <= 1_000_000):
        with about("weight"):
            raise UsageError("The weight must be from 0 to 1,000,000.")
    if weight != 1:
        value["weight"] = write_number(weight)
    if cluster is not None:
        cluster = checked_name("cluster", cluster)
        value["cluster"] = handles.look_up(writer, "cluster", [cluster])[0] or writer.size + 1
    texts = {name: checked_text(name, text) for name, text in texts.items()}
    texts |= {
        "title": title,
        "slug": _free_slug(writer, slug, title, private=private),
        "cluster": cluster,
    }
    ids = {"author": writer.recorder}
    return writer.add(Draft("question", value, ids, texts | shape.texts, private=private))


def revise(
    writer: Writer,
    question: State,
    texts: Mapping[str, str | None],
    *,
    closes_at: int | None,
    zone: tzinfo,
    reason: str | None,
) -> int:
    """Change a question's wording or its close. Once it has opened, that needs a reason."""
    roles.require_being(writer, question.author, "its author")
    texts = {name: checked_text(name, text) for name, text in texts.items()}
    if closes_at is None and not any(texts.values()):
        raise UsageError("Give a new --title, --criteria, --source, --domain or --closes.")
    if question.decided:
        raise ConflictError("A question with an outcome cannot be revised. Reopen it first.")
    if (status := question.status(writer.now)) == "overdue" and _rewords(texts):
        raise ConflictError("What a question asks cannot change after its close. Annul it instead.")
    if closes_at is not None:
        _require_future(writer, closes_at, zone)  # An earlier one would disown forecasts.
        with about("closes"):
            if closes_at <= (question.opens_at or 0):
                raise UsageError("The question must open before it closes.")
            if question.blind and status == "overdue" and not question.is_hidden(writer.now):
                raise ConflictError("Its blind forecasts have been shown, so it cannot reopen.")
    value = {} if closes_at is None else write_close(closes_at, zone)
    check = checked_text if status == "upcoming" else checked_name
    texts = {**texts, "reason": check("reason", reason)}
    return writer.add(Draft("revision", value, {"question": question.position}, texts))


def unhide(writer: Writer, entries: Sequence[Entry]) -> None:
    """Stop hiding the forecasts on each entry's question, from when it was recorded."""
    questions, at = tables.questions, bindparam("at", type_=BigInteger)
    still_hidden = and_(questions.c.position == bindparam("question"), questions.c.reveals_at > at)
    writer.connection.execute(
        update(questions).where(still_hidden).values(reveals_at=at),
        [{"question": entry.ids["question"], "at": entry.recorded_at - 1} for entry in entries],
    )


def _rewords(texts: Mapping[str, str | None]) -> bool:
    return any(texts.get(name) for name in ("title", "criteria", "source"))


def _require_future(writer: Writer, closes_at: int, zone: tzinfo) -> None:
    if closes_at <= writer.now:
        with about("closes"):
            raise UsageError(
                f"The close, {in_words(closes_at, zone)}, has passed. Give a later one. "
                "`brierbook import` brings in old forecasts."
            )


def _free_slug(writer: Writer, wanted: str | None, title: str, *, private: bool) -> str:
    def is_free(slug: str) -> bool:
        return handles.look_up(writer, "slug", [slug]) == [None]

    if wanted is None:
        base = slug_of(title)
        if private and settings_of(writer).shared:  # Or the next such title would give it away.
            base += f"-{secrets.token_hex(3)}"
        return next(filter(is_free, (f"{base}-{n}" if n > 1 else base for n in count(1))))
    slug = checked_name("slug", wanted)
    if numbered(slug) is not None or slug.startswith("-"):
        raise UsageError(f"A slug cannot look like a flag or a position, as {quote(slug)} does.")
    if not is_free(slug):
        raise ConflictError(f"There is a question {quote(slug)} already. Choose another slug.")
    return slug


def _read_close(value: Mapping[str, Any]) -> tuple[int | None, str | None]:
    closes_at, day = read_time(value.get("closes_at")), value.get("closes_on")
    if closes_at is None or day is None:
        return closes_at, None
    return closes_at - 1, date.fromisoformat(day).isoformat()


def _row(entry: Entry) -> tuple[Any, ...]:
    value, bounds = entry.value, entry.value.get("range", {})
    closes_at, closes_on = _read_close(value)
    hidden_until, blind = read_time(value.get("hidden_until")), value.get("blind", False)
    return (
        *provenance_of(entry),
        value["type"],
        entry.ids.get("author"),
        read_time(value.get("opens_at")),
        closes_at,
        closes_on,
        read_time(value.get("spot_at")),
        hidden_until,
        blind,
        read_number(value.get("weight", "1")),
        value.get("cluster", entry.position),
        value.get("options", 0),
        *(read_number(bounds[b]) if b in bounds else None for b in ("min", "max", "zero_point")),
        bounds.get("open_lower", False),
        bounds.get("open_upper", False),
        bounds.get("buckets", 1),
        (closes_at or tables.NEVER) if blind else hidden_until,
        None,
    )


def _project_questions(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(tables.questions, list(map(_row, entries)))
    handles.register(writer, entries, "slug")
    handles.register(
        writer, [e for e in entries if e.value.get("cluster") == e.position], "cluster"
    )
    agenda.refresh(writer, [entry.position for entry in entries])


def _project_revisions(writer: Writer, entries: Sequence[Entry]) -> None:
    questions = tables.questions
    for entry in entries:
        question, (closes_at, closes_on) = entry.ids["question"], _read_close(entry.value)
        _insist_on_revisable(writer, entry, closes_at)
        writer.insert(tables.revisions, [(*provenance_of(entry), question, closes_at, closes_on)])
        if closes_at is not None:
            # An earlier close shows nothing sooner, or one person could lift the veil at will.
            until = questions.c.reveals_at
            still_blind = and_(questions.c.blind, until >= entry.recorded_at, until < closes_at)
            moved = update(questions).where(questions.c.position == question, still_blind)
            writer.connection.execute(moved.values(reveals_at=closes_at))
            agenda.refresh(writer, [question])


def _insist_on_revisable(writer: Writer, entry: Entry, closes_at: int | None) -> None:
    question, now = entry.ids["question"], entry.recorded_at
    if entry.envelope["timing"] == "claimed":
        imported = writer.entry(question).envelope["timing"] == "claimed"
        only_close = entry.envelope["commitments"].keys() == {"value"}
        insist(imported and only_close, entry, "an import can only move an imported close")
        return
    [state] = states(writer, Cut.of(writer), [question])
    insist(
        roles.stands_for(writer, entry.recorded_by, state.author), entry, "it is not the author's"
    )
    insist(not state.decided, entry, "its question had an outcome")
    insist(closes_at is None or closes_at > now, entry, "it moves the close into the past")
    late = state.status(now) == "overdue" and _rewords(entry.envelope["commitments"])
    insist(not late, entry, "it rewords a question that had closed")


KINDS = (
    Kind("question", _project_questions, {"author", "import"}, may_be_private=True),
    Kind("revision", _project_revisions, {"question", "import"}),
)
