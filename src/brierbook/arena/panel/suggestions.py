"""Questions that the panel drafted. None is asked until an author accepts it."""

from collections.abc import Mapping, Sequence
from datetime import date

from sqlalchemy import select, update

from brierbook.arena import forecasters, roles
from brierbook.arena.panel.briefings import is_house_agent
from brierbook.arena.panel.tables import suggestions
from brierbook.errors import NotFoundError
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import moment
from brierbook.model.panel import DraftedQuestion
from brierbook.proofs.entries import Draft, Entry

SOUND_ENOUGH = 50
_TEXTS = ("title", "criteria", "source", "domain")


def suggest(writer: Writer, briefing: int, texts: Mapping[str, str], closes_on: date) -> int:
    ids = {"forecaster": writer.recorder or 0, "briefing": briefing}
    return writer.add(Draft("suggestion", {"closes_on": str(closes_on)}, ids, dict(texts)))


def unsettled(view: View) -> list[DraftedQuestion]:
    """Return those whose close is still to come, whatever the skeptic made of them."""
    rows = select(suggestions.c.position, suggestions.c.vetted_by).filter_by(settled_by=None)
    vetted = dict(view.connection.execute(rows).all())
    found = (_read(view, e, vetted[e.position]) for e in view.entries(vetted) if not e.missing)
    return [each for each in found if each.closes_on > moment(view.now).date()]


def waiting(view: View) -> list[DraftedQuestion]:
    return [s for s in unsettled(view) if s.soundness is None or s.soundness >= SOUND_ENOUGH]


def find(view: View, position: int) -> DraftedQuestion:
    for each in unsettled(view):
        if each.position == position:
            return each
    raise NotFoundError(
        f"Entry {position:,} is no waiting draft. `brierbook panel drafts` has them."
    )


def settle(writer: Writer, position: int, question: int | None) -> int:
    """Log the question that a draft became, or that it was dismissed."""
    roles.require(writer, "author")
    ids = {"suggestion": find(writer, position).position}
    return writer.add(Draft("triage", {}, ids | ({"question": question} if question else {})))


def _read(view: View, entry: Entry, vetted_by: int | None) -> DraftedQuestion:
    vetting = view.entry(vetted_by) if vetted_by else None
    return DraftedQuestion(
        position=entry.position,
        **{name: entry.texts[name] for name in _TEXTS},
        closes_on=date.fromisoformat(entry.value["closes_on"]),
        analyst=forecasters.person(view, entry.ids["forecaster"]).name,
        soundness=vetting.value["soundness"] if vetting else None,
        objection=vetting.texts.get("challenge") if vetting else None,
    )


def _project_suggestions(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(is_house_agent(writer, entry.recorded_by), entry, "no house agent recorded it")
        writer.insert(suggestions, [(entry.position, None, None)])


def _project_triage(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(roles.has(writer, entry.recorded_by, "author"), entry, "no author recorded it")
        own = update(suggestions).filter_by(position=entry.ids["suggestion"])
        writer.connection.execute(own.values(settled_by=entry.position))


KINDS = (
    Kind("suggestion", _project_suggestions, {"forecaster", "briefing"}),
    Kind("triage", _project_triage, {"suggestion", "question"}),
)
