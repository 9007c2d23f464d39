"""What an export computes from its log. `verify` computes it again, by this same code."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from brierbook.archive import layout
from brierbook.arena import finals, rulebooks
from brierbook.arena.answers import list_of, range_of
from brierbook.arena.books import VERSION, Extract, extract
from brierbook.arena.claims import reading
from brierbook.arena.claims import rulebooks as claim_rulebooks
from brierbook.arena.claims import tables as claims
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import names_of
from brierbook.arena.showing import shown_close
from brierbook.arena.states import State
from brierbook.arena.values import Mark, outcome_in_words, write_number
from brierbook.arena.wording import Wording
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.model.columns import Labels
from brierbook.model.instants import moment, write_instant
from brierbook.model.time_columns import write_instants
from brierbook.reports.claims.dossiers import scores_of
from brierbook.reports.claims.results import ClaimScores
from brierbook.reports.escaping import inert
from brierbook.reports.ledger_jobs import final_job, job_of, request_now
from brierbook.reports.results import Scores

LATER_COLUMNS = ("population", "operator", VERSION)
"""Of the forecasts. An export of format 1 has none of them."""
_QUESTION_COLUMNS = (
    *("position", "question", "title", "type", "options", "outcome", "opens_at", "closes_at"),
    *("closes_on", "known_at", "spot_at", "hidden_until", "weight", "cluster", "domain", "author"),
    *("range_min", "range_max", "zero_point", "open_lower", "open_upper", "buckets"),
    *("criteria", "source"),
)


@dataclass(frozen=True, slots=True)
class Readings:
    scores: dict[str, Any]
    tables: dict[str, pl.DataFrame]
    """By file name. Every cell is text that is safe to open in a spreadsheet."""
    rulebooks: dict[str, str]


def readings_of(gate: Gate) -> Readings:
    view, cut = gate.view, Cut.of(gate.view)
    rulebook = rulebooks.in_force(view, cut)
    found = extract(gate, cut, rulebook, versions=True)
    request = request_now(view)
    boards = [finals.find(gate, cut, name) for name in finals.names(gate)]
    scores = _figures(job_of(gate, cut, found, rulebook, request).scores())
    scores["finalised"] = {
        final.name: _figures(final_job(gate, cut, final, request).scores(boards=final.boards))
        for final in boards
    }
    if claims.any_kept(view):
        dossier, today = reading.read(gate, cut), moment(view.now, request.zone).date()
        scores["claims"] = _figures(scores_of(dossier, dossier.rulebook, today))
    adopted = [*rulebooks.adopted(view), *claim_rulebooks.adopted(view)]
    return Readings(
        scores,
        {layout.QUESTIONS: _questions(found), layout.FORECASTS: _forecasts(view, found)},
        {f"{entry.position}.toml": entry.value["toml"] for entry in adopted},
    )


def _figures(scores: Scores | ClaimScores) -> dict[str, Any]:
    # The notes are left out, since their wording may change when no figure does.
    return {name: item for name, item in scores.to_dict().items() if name != "notes"}


def _questions(found: Extract) -> pl.DataFrame:
    authors = found.book.questions.author.to_series()
    rows = [
        _question(state, found.wordings[state.position], author)
        for state, author in zip(found.states, authors, strict=True)
    ]
    cells = [[_cell(row.get(name)) for name in _QUESTION_COLUMNS] for row in rows]
    return pl.DataFrame(cells, dict.fromkeys(_QUESTION_COLUMNS, pl.String), orient="row")


def _question(state: State, wording: Wording, author: str | None) -> dict[str, Any]:
    options, outcome, bounds = (
        wording.options(state.options),
        state.stated_outcome,
        range_of(state) or {},
    )
    times = {
        name: getattr(state, name) for name in ("opens_at", "known_at", "spot_at", "hidden_until")
    }
    times["closes_at"] = shown_close(state)
    clustered = "cluster" in wording.erased or "cluster" in wording.texts
    return {
        **wording.texts,
        **bounds,
        **{name: write_instant(at) for name, at in times.items() if at is not None},
        "position": state.position,
        "question": wording.slug,
        "type": state.type,
        "options": json.dumps(options, ensure_ascii=False) if options else None,
        "outcome": outcome_in_words(outcome, options) if outcome else None,
        "closes_on": state.closes_on,
        "weight": write_number(state.weight),
        "cluster": wording.texts.get("cluster", f"@{state.cluster}") if clustered else None,
        "author": author,
        "range_min": bounds.get("min"),
        "range_max": bounds.get("max"),
    }


def _forecasts(view: View, found: Extract) -> pl.DataFrame:
    book, forecasts = found.book, found.book.forecasts
    chances, codes = np.unique(forecasts.probability, return_inverse=True)
    written = [None if np.isnan(chance) else write_number(chance) for chance in chances]
    listed = np.flatnonzero(np.isnan(forecasts.probability))
    lists = [list_of(book, row) for row in listed.tolist()]

    def of_lists(name: str) -> pl.Series:
        column = pl.repeat(None, len(forecasts), dtype=pl.String, eager=True)
        cells = [_list(each[name]) if name in each else None for each in lists]
        return column.scatter(listed, pl.Series(cells, dtype=pl.String))

    def safe(names: Sequence[str] | pl.Series, codes: Any) -> pl.Series:
        return Labels(codes, pl.Series(list(map(inert, names)), dtype=pl.String)).to_series()

    people, versions = found.people, forecasts.attributes[VERSION]
    names = names_of(view, {person.operator for person in people if person.operator})
    operators = [inert(names[p.operator]) if p.operator else None for p in people]
    columns = {
        "position": found.positions,
        "forecaster": safe(forecasts.forecaster.names, forecasts.forecaster.codes),
        "question": safe(book.questions.key, forecasts.question),
        "probability": pl.Series(written, dtype=pl.String).gather(codes),
        **{name: of_lists(name) for name in ("probabilities", "quantiles", "cdf")},
        "made_at": write_instants(forecasts.made_at),
        "ends_at": write_instants(forecasts.ends_at),
        "in_pool": forecasts.in_pool,
        "opted_out": forecasts.opted_out,
        "is_price": forecasts.is_price,
        "timing": safe(["witnessed", "claimed"], found.marks & Mark.CLAIMED),
        "proxy": found.marks & Mark.PROXY != 0,
        "population": safe([person.population for person in people], forecasts.forecaster.codes),
        "operator": pl.Series(operators, dtype=pl.String).gather(forecasts.forecaster.codes),
        VERSION: safe(versions.names, versions.codes),
    }
    return pl.DataFrame(columns).cast(pl.String)


def _list(numbers: list[str | None] | dict[str, str]) -> str:
    if isinstance(numbers, dict):
        return json.dumps(numbers)
    return f"[{', '.join(number or 'null' for number in numbers)}]"


def _cell(item: object) -> str | None:
    if item is None:
        return None
    return str(item).lower() if isinstance(item, bool) else inert(str(item))
