"""Predictions that a subject and an object will appear together in a registry."""

from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import exists, select

from brierbook.arena import forecasters, roles
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.foresight.tables import predictions
from brierbook.arena.tables import NEVER
from brierbook.arena.wording import checked_name, checked_text
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.foresight import WINDOW, Foreseen
from brierbook.model.instants import moment
from brierbook.model.wording import ERASED
from brierbook.proofs.entries import Draft, Entry


def record(writer: Writer, who: int, given: Iterable[tuple[str, str, str | None]]) -> range:
    """Each counts in the ledger's one denominator, so it takes the role of author."""
    roles.require(writer, "author")

    def draft(subject: str, object_: str, reasoning: str | None) -> Draft:
        names = {
            "subject": checked_name("subject", subject),
            "object": checked_name("object", object_),
        }
        texts = {**names, "reasoning": checked_text("reasoning", reasoning)}
        return Draft("prediction", {}, {"forecaster": who}, texts)

    return writer.append(draft(*each) for each in given)


def any_kept(view: View) -> bool:
    return bool(view.connection.scalar(select(exists(predictions.select()))))


def any_live(view: View) -> bool:
    last = select(predictions.c.witnessed_at).order_by(predictions.c.position.desc()).limit(1)
    return (view.connection.scalar(last) or 0) > view.now - WINDOW


def latest(view: View, cut: Cut, *, most: int, before: int | None = None) -> list[int]:
    own = select(predictions.c.position).where(cut.keeps(predictions))
    own = own.where(predictions.c.position < (before or NEVER))
    return list(view.connection.scalars(own.order_by(predictions.c.position.desc()).limit(most)))


def read(view: View, positions: Collection[int]) -> list[Foreseen]:
    entries = list(view.entries(positions))
    names = forecasters.names_of(view, {entry.ids["forecaster"] for entry in entries})
    return [
        Foreseen(
            position=entry.position,
            subject=entry.texts.get("subject", ERASED),
            object=entry.texts.get("object", ERASED),
            forecaster=names[entry.ids["forecaster"]],
            recorded_at=moment(entry.recorded_at),
            reasoning=entry.texts.get("reasoning"),
        )
        for entry in entries
    ]


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    may = {by: roles.has(writer, by, "author") for by in {entry.recorded_by for entry in entries}}
    for entry in entries:
        insist(may[entry.recorded_by], entry, "no author recorded it")
        insist(entry.witnessed_at, entry, "its time is only claimed")
    writer.insert(predictions, [(*provenance_of(e), e.ids["forecaster"]) for e in entries])


KINDS = (Kind("prediction", _project, {"forecaster"}),)
