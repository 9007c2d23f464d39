"""The evidence that the panel was given at one sitting, and each step that it took on it.

A step is logged as soon as it is paid for, so the log is all that a run needs to go on from.
"""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Any

from sqlalchemy import exists, func, select, update

from brierbook.arena import forecasters
from brierbook.arena.panel.tables import briefings, steps, suggestions
from brierbook.arena.tables import revisions
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import DAY
from brierbook.model.panel import Clipping, Part, Purpose
from brierbook.proofs.entries import Draft, Entry

FRESH = 3 * DAY
"""How long a run that was cut short can be gone on with, before its evidence is too old."""
_SUBJECTS = frozenset(["question", "storyline"])


@dataclass(frozen=True, slots=True)
class Briefing:
    position: int
    ids: Mapping[str, int]
    evidence: Sequence[Clipping]


def record(
    writer: Writer, purpose: Purpose, ids: Mapping[str, int], found: Sequence[Clipping], most: int
) -> Briefing:
    """Show the best `most` pieces, the newest first. The rest must not pass for news later.

    Other people's words are texts, so that they can be erased.
    """
    evidence = sorted(found[:most], key=lambda each: each.published, reverse=True)
    facts = [{"published": str(each.published), "digest": each.digest} for each in evidence]
    texts = {
        f"{name}.{place}": getattr(each, name) or None
        for place, each in enumerate(evidence)
        for name in ("title", "excerpt", "link")
    }
    value = {"purpose": purpose, "evidence": facts, "passed_over": [e.digest for e in found[most:]]}
    draft = Draft("briefing", value, dict(ids), texts)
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
    """Return a subject's last briefing, if it has this purpose, is fresh and has no ruling.

    A forecast whose arbiter failed is still wanted. News that nobody could weigh is let go.
    """
    ended = select(steps).filter_by(briefing=briefings.c.position, part="arbiter")
    ended = ended.where(~steps.c.failed) if purpose == "forecast" else ended
    own = select(briefings.c.position, briefings.c.purpose, ended.exists()).filter_by(
        subject=subject
    )
    row = view.connection.execute(own.order_by(briefings.c.position.desc()).limit(1)).first()
    if not row or row[1] != purpose or row[2] or view.entry(row[0]).recorded_at < view.now - FRESH:
        return None
    # The answers so far were to the question as it was.
    since = select(revisions).where(revisions.c.question == subject, revisions.c.position > row[0])
    return None if view.connection.scalar(select(since.exists())) else read(view, row[0])


def shown(view: View, subject: int | None) -> set[str]:
    """Return the digest of each piece that has been found on a subject."""
    return {
        digest
        for value in (entry.value for entry in view.entries(_on(view, subject)))
        for digest in (*value["passed_over"], *(facts["digest"] for facts in value["evidence"]))
    }


def headlines_before(view: View, briefing: Briefing, most: int) -> list[str]:
    """Return the last titles that the panel was shown on the same question."""
    earlier = [at for at in _on(view, briefing.ids["question"]) if at < briefing.position][-most:]
    return [each.title for at in reversed(earlier) for each in read(view, at).evidence][:most]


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
    own = own.join(steps, steps.c.briefing == briefings.c.position)
    own = own.where(briefings.c.purpose == "forecast", steps.c.part == "arbiter", ~steps.c.failed)
    own = own if among is None else own.where(briefings.c.subject.in_(among))
    return dict(view.connection.execute(own).all())


def arbiter(view: View) -> int | None:
    last_one = view.connection.scalar(select(func.max(briefings.c.position)))
    return view.entry(last_one).recorded_by if last_one else None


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


def _on(view: View, subject: int | None) -> list[int]:
    return sorted(view.connection.scalars(select(briefings.c.position).filter_by(subject=subject)))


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
