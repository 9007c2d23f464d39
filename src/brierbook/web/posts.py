"""Questions in the form of Metaculus's posts."""

from collections.abc import Mapping, Sequence
from datetime import datetime
from typing import Any

import numpy as np

from brierbook.arena import rulebooks, tournaments
from brierbook.arena.books import Extract, extract
from brierbook.arena.scopes import Scope
from brierbook.arena.wording import slug_of
from brierbook.model.records import Question, QuestionType
from brierbook.scoring.distributions import Axes
from brierbook.web import listings
from brierbook.web.listings import Card
from brierbook.web.viewing import Viewing

TYPES: Mapping[QuestionType, str] = {
    "binary": "binary",
    "choice": "multiple_choice",
    "numeric": "numeric",
    "discrete": "discrete",
    "date": "date",
}
_STATUSES = {"overdue": "closed", "annulled": "resolved"}


def posts(visit: Viewing, positions: Sequence[int]) -> list[dict[str, Any]]:
    """A number without a range is left out, since a bot could make no CDF for it."""
    me = frozenset([visit.gate.viewer.forecaster or 0])
    scope = Scope(questions=frozenset(positions), forecasters=me)
    own = extract(visit.gate, visit.cut, rulebooks.in_force(visit.view, visit.cut), scope)
    rows = {state.position: row for row, state in enumerate(own.states)}
    cups = {each.position: each for each in tournaments.visible(visit.gate, visit.cut)}
    return [
        _post(card, own, rows[at], [cups[t] for t in sorted(its) if t in cups], visit.view.now)
        for card in listings.cards(visit, positions)
        if card.question.type in ("binary", "choice") or card.question.range
        for at in [card.question.position]
        for its in [tournaments.of_question(visit.view, at)]
    ]


def _post(
    card: Card, own: Extract, row: int, cups: Sequence[tournaments.Tournament], now: int
) -> dict[str, Any]:
    asked, crowd = card.question, card.consensus
    status, opens = _STATUSES.get(asked.status, asked.status), asked.opens_at
    projects = [
        {"id": t.position, "name": t.terms.name, "slug": slug_of(t.terms.name)} for t in cups
    ]
    home = projects[0] if projects else {"id": 1, "name": "Brierbook"}
    latest = None
    if crowd and asked.type in ("binary", "choice"):
        latest = {"centers": crowd.values, "forecaster_count": crowd.forecasters}
        latest |= {"start_time": now / 1e6, "end_time": None}
    question = {
        "id": asked.position,
        "type": TYPES[asked.type],
        "status": status,
        "title": asked.title,
        "description": f"Domain: {asked.domain}" if asked.domain else "",
        "resolution_criteria": asked.criteria or "",
        "fine_print": f"The source that decides it: {asked.source}" if asked.source else "",
        "open_time": opens,
        "scheduled_close_time": asked.closes_at,
        "scheduled_resolve_time": asked.closes_at,
        "actual_resolve_time": asked.known_at,
        "cp_reveal_time": min(filter(None, [asked.hidden_until, asked.closes_at]), default=None)
        if asked.hidden_until
        else opens,
        "question_weight": own.states[row].weight,
        "include_bots_in_aggregates": True,
        "resolution": asked.outcome,
        "aggregations": {
            "recency_weighted": {"latest": latest, "history": [latest] * bool(latest)}
        },
        "my_forecasts": _mine(own, row, asked.mine.made_at if asked.mine else None),
        **_shape(asked, own, row),
    }
    return {
        "id": asked.position,
        "title": asked.title,
        "slug": asked.slug,
        "status": status,
        "published_at": opens,
        "nr_forecasters": crowd.forecasters if crowd else None,
        "forecasts_count": asked.forecasts,
        "projects": {
            "default_project": home
            | {"visibility": "not_in_main_feed" if asked.private else "normal"},
            "tournament": projects,
        },
        "question": question,
    }


def _shape(asked: Question, own: Extract, row: int) -> dict[str, Any]:
    if not asked.range:
        return {"options": asked.options, "group_variable": ""} if asked.options else {}
    state, axes = own.states[row], Axes.of(own.book.questions.ranges[np.array([row])])
    [edges] = axes.value(np.linspace(0, 1, state.buckets + 1)[None]).tolist()
    half = (edges[1] - edges[0]) / 2 if asked.type == "discrete" else 0
    bounds = {"open_lower_bound": state.open_lower, "open_upper_bound": state.open_upper}
    scaling = {
        "range_min": state.range_min,
        "range_max": state.range_max,
        "zero_point": state.zero_point,
        "nominal_min": edges[0] + half,
        "nominal_max": edges[-1] - half,
        "inbound_outcome_count": state.buckets,
        "continuous_range": edges,
    }
    return {"scaling": scaling | bounds, "inbound_outcome_count": state.buckets, **bounds}


def _mine(own: Extract, row: int, standing_since: datetime | None) -> dict[str, Any]:
    """A bot skips a question whose history is not empty."""
    forecasts, history = own.book.forecasts, list[dict[str, Any]]()
    for place in np.flatnonzero(forecasts.question == row).tolist():
        chance, start = float(forecasts.probability[place]), float(forecasts.made_at[place])
        if history:
            history[-1]["end_time"] = start
        values = (
            forecasts.distribution[place].tolist() if np.isnan(chance) else [1 - chance, chance]
        )
        end = float(forecasts.ends_at[place])
        history.append({"start_time": start, "end_time": end, "forecast_values": values})
    return {"history": history, "latest": history[-1] if standing_since and history else None}
