"""The evidence that the panel was given at one sitting, and each step that it took on it.

A step is logged as soon as it is paid for, so the log is all that a run needs to go on from.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import Select, exists, func, select, update

from brierbook.arena import forecasters
from brierbook.arena.panel.tables import briefings, steps, suggestions
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.panel import Clipping, Part, Purpose
from brierbook.proofs.entries import Draft, Entry

_SUBJECTS = frozenset(["question", "storyline"])


@dataclass(frozen=True, slots=True)
class Briefing:
    position: int
    ids: Mapping[str, int]
    evidence: Sequence[Clipping]


def record(
    writer: Writer, purpose: Purpose, ids: Mapping[str, int], evidence: Sequence[Clipping]
) -> Briefing:
    """Other people's words are texts, so that they can be erased."""
    facts = [{"published": str(each.published), "digest": each.digest} for each in evidence]
    texts = {
        f"{name}.{place}": getattr(each, name) or None
        for place, each in enumerate(evidence)
        for name in ("title", "excerpt", "link")
    }
    draft = Draft("briefing", {"purpose": purpose, "evidence": facts}, dict(ids), texts)
    return Briefing(writer.add(draft), ids, evidence)


def read(view: View, position: int) -> Briefing:
    entry = view.entry(position)
    evidence = [
        Clipping(
            published=date.fromisoformat(facts["published"]),
            title=entry.texts.get(f"title.{place}", ""),
            excerpt=entry.texts.get(f"excerpt.{place}", ""),
            link=entry.texts.get(f"link.{place}"),
        )
        for place, facts in enumerate(entry.value["evidence"])
    ]
    return Briefing(position, entry.ids, evidence)


def last(view: View, purpose: Purpose, subject: int | None) -> Briefing | None:
    own = select(func.max(briefings.c.position)).filter_by(purpose=purpose, subject=subject)
    return read(view, at) if (at := view.connection.scalar(own)) else None


def unfinished(view: View, purpose: Purpose, subject: int) -> Briefing | None:
    """Return a subject's last briefing, if it has this purpose and the arbiter has not ruled."""
    own = select(briefings.c.position, briefings.c.purpose, _IS_RULED).filter_by(subject=subject)
    row = view.connection.execute(own.order_by(briefings.c.position.desc()).limit(1)).first()
    return read(view, row[0]) if row and row[1] == purpose and not row[2] else None


def shown(view: View, subject: int | None) -> set[str]:
    """Return the digest of each piece that the panel has been given on a subject."""
    own = view.connection.scalars(select(briefings.c.position).filter_by(subject=subject)).all()
    return {facts["digest"] for entry in view.entries(own) for facts in entry.value["evidence"]}


def step(
    briefing: Briefing,
    part: Part,
    who: int,
    value: Mapping[str, Any],
    texts: Mapping[str, str | None],
    **ids: int,
) -> Draft:
    about = {role: at for role, at in briefing.ids.items() if role == "question"}
    ids |= about | {"briefing": briefing.position, "forecaster": who}
    return Draft("step", {"part": part, "failed": False, **value}, ids, dict(texts))


def steps_on(view: View, briefing: int) -> dict[int, Entry]:
    """Return each seat's last step."""
    own = view.connection.scalars(select(steps.c.position).filter_by(briefing=briefing)).all()
    return {entry.ids["forecaster"]: entry for entry in view.entries(own)}


def rulings(view: View, among: Collection[int] | None = None) -> dict[int, int]:
    """Return, by question, the last step in which the arbiter forecast it from scratch."""
    own = select(briefings.c.subject, func.max(steps.c.position)).group_by(briefings.c.subject)
    own = _ruling(own.join(steps, steps.c.briefing == briefings.c.position))
    own = own.where(briefings.c.purpose == "forecast")
    own = own if among is None else own.where(briefings.c.subject.in_(among))
    return dict(view.connection.execute(own).all())


def arbiter(view: View) -> int | None:
    last_step = select(steps.c.forecaster).order_by(steps.c.position.desc()).limit(1)
    found: int | None = view.connection.scalar(last_step.filter_by(part="arbiter"))
    return found


def analysts(view: View) -> set[int]:
    own = select(steps.c.forecaster).filter_by(part="analyst").distinct()
    return set(view.connection.scalars(own))


def failures(view: View) -> dict[int, int]:
    own = select(steps.c.forecaster, func.count()).where(steps.c.failed)
    return dict(view.connection.execute(own.group_by(steps.c.forecaster)).all())


def any_kept(view: View) -> bool:
    return bool(view.connection.scalar(select(exists(briefings.select()))))


def is_house_agent(view: View, who: int | None) -> bool:
    return who is not None and forecasters.person(view, who).population == "house_agent"


def _ruling(rows: Select[*tuple[Any, ...]]) -> Select[*tuple[Any, ...]]:
    return rows.where(steps.c.part == "arbiter", ~steps.c.failed)


_IS_RULED = _ruling(select(steps).where(steps.c.briefing == briefings.c.position)).exists()


def _project_briefings(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(is_house_agent(writer, entry.recorded_by), entry, "no house agent recorded it")
        subject = next(iter(entry.ids.values()), None)
        writer.insert(briefings, [(entry.position, entry.value["purpose"], subject)])


def _project_steps(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        ids, value, briefing = entry.ids, entry.value, writer.entry(entry.ids["briefing"])
        is_own = ids["forecaster"] == entry.recorded_by and is_house_agent(
            writer, ids["forecaster"]
        )
        insist(is_own, entry, "it is not a house agent's own")
        follows = briefing.kind == "briefing" and briefing.ids.get("question") == ids.get(
            "question"
        )
        insist(follows, entry, "it follows no briefing on its question")
        insist(not (value["failed"] and "forecast" in ids), entry, "a failure gave a forecast")
        row = entry.position, briefing.position, value["part"], ids["forecaster"], value["failed"]
        writer.insert(steps, [row])
        if "suggestion" in ids and not value["failed"]:
            own = update(suggestions).where(suggestions.c.position == ids["suggestion"])
            writer.connection.execute(own.values(vetted_by=entry.position))


_OF_A_STEP = {"question", "briefing", "forecaster", "forecast", "update", "suggestion"}
KINDS = (
    Kind("briefing", _project_briefings, _SUBJECTS, is_quiet=True),
    Kind("step", _project_steps, _OF_A_STEP, is_quiet=True),
)
