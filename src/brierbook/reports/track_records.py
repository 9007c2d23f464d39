"""One forecaster's record: the scorecard, a closer look, and the rows that it is the mean of."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from brierbook.arena import agents, rulebooks
from brierbook.arena.books import VERSION, Extract, extract
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.arena.values import outcome_in_words
from brierbook.gate.gate import Gate
from brierbook.model.agents import Version
from brierbook.model.feedback import CalibrationBlock
from brierbook.model.figures import Cell, Scorecard
from brierbook.model.instants import moment
from brierbook.model.intake import Note
from brierbook.model.messages import Scored, VersionScore
from brierbook.reports import sentences
from brierbook.reports.job import Job, Request
from brierbook.reports.ledger_jobs import job_of
from brierbook.reports.page.close_ups import CloseUp, close_up
from brierbook.reports.version_records import FLAGS, before_cutoff, version_scores
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.feedback.blocks import calibration_block
from brierbook.scoring.portraits import Portraits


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
    cells: Sequence[Cell] = ()
    versions: Sequence[VersionScore] = ()
    calibration: CalibrationBlock = CalibrationBlock()  # noqa: RUF009 (it is immutable)


def track_record(gate: Gate, request: Request, scope: Scope, person: int) -> TrackRecord:
    cut, scope = Cut.of(gate.view), replace(scope, forecasters=frozenset([person]))
    rulebook = rulebooks.in_force(gate.view, cut)
    found = extract(gate, cut, rulebook, scope, versions=True)
    by_version = list(version_scores(gate, request, scope, person))
    if not len(found.positions):
        return TrackRecord(rulebook, versions=by_version)
    job = job_of(gate, cut, found, rulebook, request)
    scores, portraits = job.scores(), Portraits(job.scorer)
    card, horizons = next(iter(scores), None), [*portraits.horizon.names, None]
    portrait = portraits.of(0) if card and card.brier else None
    rows = _rows(found, job, agents.history(gate.view, person))
    return TrackRecord(
        rulebook,
        card,
        scores.summary,
        close_up(portrait, horizons, rulebook, named=False) if portrait else None,
        sorted(rows, key=lambda row: (row.decided_at or moment(0), row.question), reverse=True),
        scores.notes,
        sentences.rules_line(rulebook, scores.rules.rule, None, scores.ledger),
        portrait.cells if portrait else (),
        by_version,
        calibration_block(job.scorer, 0),
    )


def _rows(found: Extract, job: Job, versions: Sequence[Version]) -> Iterator[Scored]:
    forecasts, flags = found.book.forecasts, before_cutoff(found, versions)
    slugs = found.book.questions.key.to_list()
    last = {slugs[q]: (q, row) for row, q in enumerate(forecasts.question.tolist())}
    details = job.details(relative=False)["question", "brier", "baseline", "wis"]
    for slug, brier, baseline, wis in details.rows():
        question, row = last[slug]
        state = found.states[question]
        wording, at = found.wordings[state.position], state.decided_at
        yield Scored(
            question=state.position,
            slug=slug,
            title=wording.title,
            domain=wording.texts.get("domain"),
            outcome=outcome_in_words(state.stated_outcome or {}, wording.options(state.options)),
            decided_at=moment(at) if at else None,
            brier=brier,
            baseline=baseline,
            wis=wis,
            version=int(forecasts.attributes[VERSION].codes[row]) + 1 or None,
            before_cutoff=FLAGS[flags[row]],
        )
