"""A course of events with competing interpretations, the evidence on them, and its questions."""

import math
from collections.abc import Collection, Sequence

from sqlalchemy import select

from brierbook.arena import forecasters, roles
from brierbook.arena.cuts import provenance_of
from brierbook.arena.panel.briefings import is_house_agent
from brierbook.arena.panel.tables import developments, ties
from brierbook.arena.panel.updates import checked_ratio, figure
from brierbook.arena.states import State
from brierbook.arena.wording import checked_name, checked_text
from brierbook.errors import NotFoundError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import moment
from brierbook.model.panel import Development, Storyline
from brierbook.model.wording import ERASED, count
from brierbook.proofs.entries import Draft, Entry
from brierbook.scoring.feedback.purity import FEWEST, MOST, purity, reweighed, scaled, stance


def begin(
    writer: Writer, title: str, interpretations: Sequence[str], weights: Sequence[float] | None
) -> int:
    roles.require(writer, "author")
    with about("interpretations"):
        given = [interpretations] if isinstance(interpretations, str) else interpretations
        names = [checked_name("interpretation", each, 300) for each in given]
        if not FEWEST <= len({name.casefold() for name in names}) == len(names) <= MOST:
            raise UsageError(f"A storyline has from {FEWEST} to {MOST} different interpretations.")
    weights = weights or [1] * len(names)
    is_sound = all(isinstance(each, int | float) and 0 <= each <= 1e6 for each in weights)
    if not (is_sound and any(weights) and len(weights) == len(names)):
        with about("weights"):
            raise UsageError(
                "Give a weight of 0 or more for each interpretation, not all of them 0."
            )
    texts = {f"interpretation.{place}": name for place, name in enumerate(names)}
    texts["title"] = checked_name("title", title, 300)
    return writer.add(
        Draft("storyline", {"weights": list(map(figure, scaled(weights)))}, {}, texts)
    )


def develop(writer: Writer, at: int, ratios: Sequence[float], evidence: str) -> int:
    """Weigh evidence, by how likely it is under each interpretation."""
    if not is_house_agent(writer, writer.recorder):
        roles.require(writer, "author")
    weights = _weights(writer.entry(_course(writer, at)[-1]))
    if len(ratios) != len(weights):
        with about("ratios"):
            raise UsageError(f"Give {count(len(weights), 'ratio')}: one for each interpretation.")
    ratios = [checked_ratio(ratio, "ratios") for ratio in ratios]
    if not (text := checked_text("evidence", evidence, 2_000)):
        with about("evidence"):
            raise UsageError("Say what the evidence is.")
    value = {"ratios": ratios, "weights": reweighed(weights, ratios)}
    written = {name: list(map(figure, own)) for name, own in value.items()}
    return writer.add(Draft("development", written, {"storyline": at}, {"evidence": text}))


def tie(writer: Writer, question: State, storyline: int | None) -> int:
    """Put a question in a storyline, in the place of any other, or take it out."""
    roles.require(writer, "author")
    require_public(writer, question)
    ids = {"storyline": _course(writer, storyline)[0]} if storyline else {}
    return writer.add(Draft("tie", {}, {"question": question.position, **ids}))


def require_public(view: View, question: State) -> None:
    if "private" in view.entry(question.position).envelope:
        raise UsageError("Storylines and links are public, and that question is private.")


def of_questions(view: View, among: Collection[int] | None = None) -> dict[int, int]:
    rows = select(ties.c.question, ties.c.storyline).order_by(ties.c.position)
    rows = rows if among is None else rows.where(ties.c.question.in_(among))
    return {q: at for q, at in dict(view.connection.execute(rows).all()).items() if at}


def every(view: View) -> list[int]:
    own = select(developments.c.position).where(developments.c.position == developments.c.storyline)
    return sorted(view.connection.scalars(own))


def read(view: View, at: int) -> Storyline:
    first, *_ = course = list(view.entries(_course(view, at)))
    names = forecasters.names_of(view, {entry.recorded_by or 0 for entry in course})
    told = [
        Development(
            position=entry.position,
            at=moment(entry.recorded_at),
            by=names[entry.recorded_by or 0],
            evidence=entry.texts.get("evidence"),
            ratios=list(map(float, entry.value["ratios"])) if entry is not first else None,
            weights=_weights(entry),
            purity=round(purity(_weights(entry)), 5),
        )
        for entry in course
    ]
    now = told[-1]
    return Storyline(
        position=at,
        title=first.texts.get("title", ERASED),
        interpretations=[
            first.texts.get(f"interpretation.{place}", ERASED) for place in range(len(now.weights))
        ],
        weights=now.weights,
        purity=now.purity,
        stance=stance(now.purity),
        questions=[question for question, own in of_questions(view).items() if own == at],
        developments=told,
    )


def _course(view: View, at: int) -> list[int]:
    own = select(developments.c.position).filter_by(storyline=min(at, view.size + 1))
    if not (found := sorted(view.connection.scalars(own))):
        raise NotFoundError(f"Entry {at:,} is no storyline. `brierbook storyline list` shows them.")
    return found


def _weights(entry: Entry) -> list[float]:
    return list(map(float, entry.value["weights"]))


def _project_developments(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        by, weights, at = entry.recorded_by, _weights(entry), entry.ids.get("storyline")
        may = roles.has(writer, by, "author") or is_house_agent(writer, by)
        insist(may, entry, "no author or house agent recorded it")
        expected = scaled(weights)
        if at:
            before = _weights(writer.entry(_course(writer, at)[-1]))
            expected = reweighed(before, list(map(float, entry.value["ratios"])))
        holds = FEWEST <= len(weights) <= MOST and math.dist(weights, expected) < 1e-5
        insist(holds, entry, "its weights do not follow")
        writer.insert(developments, [(entry.position, at or entry.position)])


def _project_ties(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(roles.has(writer, entry.recorded_by, "author"), entry, "no author recorded it")
        row = *provenance_of(entry), entry.ids["question"], entry.ids.get("storyline")
        writer.insert(ties, [row])


KINDS = (
    Kind("storyline", _project_developments),
    Kind("development", _project_developments, {"storyline"}),
    Kind("tie", _project_ties, {"question", "storyline"}),
)
