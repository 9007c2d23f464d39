"""Move a standing forecast by evidence or by a cascade, and keep why it moved."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, get_args

from sqlalchemy import select

from brierbook.arena import forecasts
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.founding import settings_of
from brierbook.arena.panel.tables import updates
from brierbook.arena.states import State
from brierbook.arena.values import write_number
from brierbook.arena.wording import checked_text, wordings
from brierbook.errors import ConflictError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.attempts import Confidence
from brierbook.model.instants import DAY
from brierbook.model.lookup import check_choice
from brierbook.model.wording import listing, quote, shorten
from brierbook.proofs.entries import Draft, Entry
from brierbook.scoring.feedback.updating import LEAST_RATIO, MOST_RATIO, Footing, updated

_WITHOUT_A_CLOSE = 365  # Days.


def figure(number: float) -> str:
    return write_number(round(number, 6))


def checked_ratio(ratio: float, field: str) -> float:
    if not (isinstance(ratio, int | float) and LEAST_RATIO <= ratio <= MOST_RATIO):
        with about(field):
            raise UsageError(f"A likelihood ratio is from {LEAST_RATIO} to {MOST_RATIO}.")
    return round(ratio, 6)


def by_evidence(
    writer: Writer, question: State, ratio: float, confidence: Confidence, trigger: str
) -> int:
    """Update the recorder's own forecast. One that changes nothing is kept too."""
    with about("confidence"):
        check_choice("confidence", confidence or "", get_args(Confidence))
    ratio, (standing, footing) = checked_ratio(ratio, "ratio"), _footing(writer, question)
    if not (text := checked_text("trigger", trigger, 2_000)):
        with about("trigger"):
            raise UsageError("Say what the news was, as the trigger.")
    why = {"ratio": figure(ratio), "confidence": confidence}
    posterior = updated(footing, ratio, confidence)
    return _record(writer, question, standing, footing, posterior, why, text)


def by_cascade(
    writer: Writer, question: State, shift: float, shadow: float | None, causes: Collection[int]
) -> int:
    standing, footing = _footing(writer, question)
    why: dict[str, Any] = {"shift": figure(shift), "causes": sorted(causes)}
    if shadow is not None:
        why["shadow"] = figure(footing.limited(footing.prior + shadow))
    posterior = footing.limited(footing.prior + shift)
    return _record(writer, question, standing, footing, posterior, why, None)


def trigger_of(view: View, update: Entry) -> str | None:
    """A cascade keeps no copy of its causes' titles, so that erasing one erases it here too."""
    if not (causes := update.value.get("causes")):
        return update.texts.get("trigger")
    titles = (each.title for each in wordings(view, Cut.of(view), causes).values())
    return f"By its links from {listing((quote(shorten(t, 100)) for t in titles), most=3)}."


def of(view: View, who: int, questions: Collection[int]) -> list[int]:
    own = select(updates.c.position).where(updates.c.question.in_(questions))
    return sorted(view.connection.scalars(own.filter_by(forecaster=who)))


def shadowed(view: View) -> Sequence[int]:
    return view.connection.scalars(select(updates.c.position).where(updates.c.has_shadow)).all()


def _footing(writer: Writer, question: State) -> tuple[Entry, Footing]:
    who, at = writer.recorder or 0, question.position
    if question.type != "binary":
        raise UsageError("A likelihood ratio is for a question of yes or no.")
    forecasts.require_open(writer, question, settings_of(writer).zone)
    if not (found := forecasts.standing(writer, Cut.of(writer), who, [at])):
        raise ConflictError("There is no standing forecast to update. Make one first.")
    standing = writer.entry(found[at])
    prior = opening = float(standing.value["probability"])
    # A forecast that was made by hand begins the day anew.
    for last in writer.entries(of(writer, who, [at])[-1:]):
        if (last.ids["forecast"], last.recorded_at // DAY) == (found[at], writer.now // DAY):
            opening = float(last.value["opening"])
    days = (question.closes_at - writer.now) // DAY if question.closes_at else _WITHOUT_A_CLOSE
    return standing, Footing(prior, opening, days)


def _record(
    writer: Writer,
    question: State,
    standing: Entry,
    footing: Footing,
    posterior: float,
    why: Mapping[str, Any],
    trigger: str | None,
) -> int:
    who, forecast, after = standing.ids["forecaster"], standing.position, figure(posterior)
    if is_still := after == figure(footing.prior):
        after = standing.value["probability"]
    # Anyone can see that an entry is absent, which would tell them of a hidden forecast.
    if not is_still or question.is_hidden(writer.now):
        said: dict[str, Any] = {"probability": after}
        said |= {"assisted": True} if "assisted" in standing.value else {}
        forecast = forecasts.make(writer, question, who, said, None)
    value = {"prior": standing.value["probability"], "posterior": after}
    value |= {
        "opening": figure(footing.opening),
        "has_own_forecast": forecast != standing.position,
        **why,
    }
    ids = {"question": question.position, "forecaster": who, "forecast": forecast}
    return writer.add(Draft("update", value, ids, {"trigger": trigger}))


def _follows(value: Mapping[str, Any]) -> bool:
    move = float(value["posterior"]) - float(value["prior"])
    if "shift" in value:
        return move * float(value["shift"]) >= 0
    ratio = float(value["ratio"])
    return LEAST_RATIO <= ratio <= MOST_RATIO and move * (ratio - 1) >= 0


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        question, who = entry.ids["question"], entry.ids["forecaster"]
        insist(entry.recorded_by == who, entry, "it updates a forecast of somebody else's")
        stands = forecasts.standing(writer, Cut.of(writer, entry.position), who, [question])
        insist(stands == {question: entry.ids["forecast"]}, entry, "its forecast does not stand")
        said = writer.entry(entry.ids["forecast"]).value.get("probability")
        insist(said == entry.value["posterior"], entry, "its posterior is not its forecast")
        insist(_follows(entry.value), entry, "it does not move as its ratio or its shift says")
        writer.insert(updates, [(*provenance_of(entry), question, who, "shadow" in entry.value)])


KINDS = (Kind("update", _project, {"question", "forecaster", "forecast"}, is_quiet=True),)
