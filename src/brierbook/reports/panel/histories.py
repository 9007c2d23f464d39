"""How one forecaster's forecast on one question came to be where it is."""

from collections.abc import Iterator, Mapping
from typing import Any

from brierbook.arena import forecasters, forecasts, showing
from brierbook.arena.cuts import Cut
from brierbook.arena.panel import briefings, updates
from brierbook.errors import ForbiddenError, NotFoundError
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.model.instants import moment, moment_or_none
from brierbook.model.panel import (
    Deliberation,
    ForecastHistory,
    MergedPair,
    Opinion,
    Shadow,
    Update,
)
from brierbook.model.wording import ERASED
from brierbook.proofs.entries import Entry

_MOST = 5_000
_NONE = "There is no such forecast of yes or no."


def of_entry(gate: Gate, position: int) -> ForecastHistory:
    """Name a forecast by any of its entries, or the panel's by its question."""
    entry = gate.view.entry(position)
    if entry.kind not in ("question", "forecast", "update"):
        raise NotFoundError(_NONE)
    who = entry.ids.get("forecaster") or briefings.arbiter(gate.view)
    return of(gate, entry.ids.get("question", position), who or 0)


def of(gate: Gate, question: int, who: int) -> ForecastHistory:
    view, cut = gate.view, Cut.of(gate.view)
    asked = next(showing.questions(gate, cut, [question]), None)
    made = forecasts.on(view, cut, question, who, most=_MOST)
    if not (asked and asked.type == "binary"):
        raise NotFoundError(_NONE)
    if not made:
        raise NotFoundError(f"They have made no forecast on {asked.slug}.")
    if question in gate.hidden("forecast") and who != gate.viewer.forecaster:
        raise ForbiddenError("The forecasts on that question are hidden for now.")
    moves = list(view.entries(updates.of(view, who, [question])))
    by_hand = {*made} - {move.ids["forecast"] for move in moves if move.value["has_own_forecast"]}
    points = [told(view, entry) for entry in [*moves, *view.entries(by_hand)]]
    ruling = briefings.rulings(view, [question]).get(question)
    is_panel = ruling and view.entry(ruling).ids["forecaster"] == who
    return ForecastHistory(
        question=asked.slug,
        question_position=question,
        title=asked.title,
        forecaster=forecasters.person(view, who).name,
        outcome=asked.outcome,
        updates=sorted(points, key=lambda point: (point.at or moment(0), point.position)),
        deliberation=_deliberation(view, view.entry(ruling)) if ruling and is_panel else None,
    )


def told(view: View, entry: Entry) -> Update:
    value, at = entry.value, moment_or_none(entry.made_at)
    if entry.kind == "withdrawal":
        return Update(position=entry.position, at=at, kind="withdrawal", probability=None)
    if entry.kind == "forecast":
        said, why = float(value["probability"]), entry.texts.get("reasoning")
        return Update(
            position=entry.position, at=at, kind="forecast", probability=said, trigger=why
        )
    return Update(
        position=entry.position,
        at=at,
        kind="evidence" if "ratio" in value else "cascade",
        probability=float(value["posterior"]),
        prior=float(value["prior"]),
        likelihood_ratio=float(value["ratio"]) if "ratio" in value else None,
        confidence=value.get("confidence"),
        trigger=updates.trigger_of(view, entry),
        shadow=cascade_shadow(value) if "shadow" in value else None,
    )


def cascade_shadow(update: Mapping[str, Any]) -> Shadow:
    real, shadow = float(update["posterior"]), float(update["shadow"])
    return Shadow(mode="cascade", classical=real, quantum=shadow)


def persona_shadow(pair: Mapping[str, Any]) -> Shadow:
    real, shadow = float(pair["probability"]), float(pair["shadow"])
    return Shadow(mode="persona", classical=real, quantum=shadow)


def _deliberation(view: View, ruling: Entry) -> Deliberation:
    value, steps = ruling.value, briefings.steps_on(view, ruling.ids["briefing"])
    names = forecasters.names_of(view, steps.keys())
    doubts = (s for s in steps.values() if s.value["part"] == "skeptic" and not s.value["failed"])
    doubt = next(doubts, None)
    return Deliberation(
        at=moment(ruling.recorded_at),
        evidence=briefings.read(view, ruling.ids["briefing"]).evidence,
        opinions=list(_opinions(view, steps, dict(value["weights"]), names)),
        pairs=[
            MergedPair(
                analysts=[names[who] for who in pair["analysts"]],
                probability=float(pair["probability"]),
                spread=float(pair["spread"]),
                shadow=persona_shadow(pair),
            )
            for pair in value["pairs"]
        ],
        weighted_mean=float(value["weighted_mean"]),
        challenge=doubt.texts.get("challenge") if doubt else None,
        soundness=doubt.value["soundness"] if doubt else None,
        purity=float(value["purity"]) if value["purity"] else None,
    )


def _opinions(
    view: View, steps: Mapping[int, Entry], weights: Mapping[int, str], names: Mapping[int, str]
) -> Iterator[Opinion]:
    for who, step in sorted(steps.items()):
        if step.value["part"] == "analyst":
            said = told(view, view.entry(step.ids["forecast"])) if "forecast" in step.ids else None
            yield Opinion(
                analyst=names[who],
                probability=said.probability if said else None,
                weight=float(weights[who]) if who in weights else None,
                reasoning=said.trigger if said else None,
                failure=None if said else step.texts.get("failure", ERASED),
            )
