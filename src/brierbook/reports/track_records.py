"""One forecaster's record: the scorecard, a closer look, and the rows that it is the mean of."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from brierbook.arena import rulebooks
from brierbook.arena.books import extract
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.arena.values import outcome_in_words
from brierbook.gate.gate import Gate
from brierbook.model.figures import Scorecard
from brierbook.model.instants import moment
from brierbook.model.intake import Note
from brierbook.reports import sentences
from brierbook.reports.job import Request
from brierbook.reports.ledger_jobs import job_of
from brierbook.reports.page.close_ups import CloseUp, close_up
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.portraits import Portraits


@dataclass(frozen=True, slots=True)
class Scored:
    question: int
    title: str
    domain: str | None
    outcome: str
    decided_at: datetime | None
    brier: float | None
    baseline: float | None
    wis: float | None


@dataclass(frozen=True, slots=True)
class TrackRecord:
    rulebook: Rulebook
    card: Scorecard | None = None
    summary: str = ""
    close_up: CloseUp | None = None
    rows: Sequence[Scored] = ()
    """The latest first."""
    notes: Sequence[Note] = ()
    footer: str = ""


def track_record(gate: Gate, request: Request, scope: Scope) -> TrackRecord:
    cut = Cut.of(gate.view)
    rulebook = rulebooks.in_force(gate.view, cut)
    found = extract(gate, cut, rulebook, scope)
    if not len(found.positions):
        return TrackRecord(rulebook)
    job = job_of(gate, cut, found, rulebook, request)
    scores, portraits = job.scores(), Portraits(job.scorer)
    card = next(iter(scores), None)
    by_slug = {found.wordings[state.position].slug: state for state in found.states}
    rows = []
    for slug, *figures in job.details(relative=False)[
        "question", "brier", "baseline", "wis"
    ].rows():
        state = by_slug[slug]
        wording, at = found.wordings[state.position], state.known_at or state.closes_at
        outcome = outcome_in_words(state.stated_outcome or {}, wording.options(state.options))
        about = wording.title, wording.texts.get("domain"), outcome, moment(at) if at else None
        rows.append(Scored(state.position, *about, *figures))
    horizons = [*portraits.horizon.names, None]
    return TrackRecord(
        rulebook,
        card,
        scores.summary,
        close_up(portraits.of(0), horizons, rulebook, named=False) if card and card.brier else None,
        sorted(rows, key=lambda row: (row.decided_at or moment(0), row.question), reverse=True),
        scores.notes,
        sentences.rules_line(rulebook, scores.rules.rule, None, scores.ledger),
    )
