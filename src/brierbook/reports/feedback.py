"""The weights of some forecasters, with the consensus and the advice that follow from them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime

import numpy as np

from brierbook.arena import rulebooks
from brierbook.arena.books import extract
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.errors import ForbiddenError, NotFoundError
from brierbook.gate.gate import Gate
from brierbook.model.feedback import Weight, WeightedConsensus, Weights
from brierbook.model.instants import SECOND
from brierbook.model.intake import Note
from brierbook.model.lookup import find
from brierbook.model.wording import count, listing, quote
from brierbook.reports.job import Job
from brierbook.scoring.feedback import reliability
from brierbook.scoring.feedback.blocks import calibration_block
from brierbook.scoring.feedback.recent import WINDOW_SECONDS, ages, recent

_NO_CONSENSUS = "No forecast of yes, no or a choice stands on that question."


def weights_of(job: Job, forecaster: str | None = None) -> Weights:
    """With a `forecaster`, it has their calibration block."""
    scorer, selection = job.scorer, job.scorer.selection
    found, block = list(reliability.weights(scorer)), None
    if forecaster is not None:
        names = scorer.book.forecasts.forecaster.names
        block = calibration_block(scorer, find("forecaster", forecaster, names))
    return Weights(
        weights=found,
        since=datetime.fromtimestamp(selection.now - WINDOW_SECONDS, selection.zone),
        until=datetime.fromtimestamp(selection.now, selection.zone),
        calibration=block,
        notes=[*job.intake_notes, *_notes(job, found)],
    )


def consensus_in_book(job: Job, question: str, known: Sequence[Weight]) -> WeightedConsensus:
    book = job.scorer.stated.book
    row = find("question", question, book.questions.key)
    if not (found := reliability.consensus(book, row, job.scorer.selection.now, known)):
        raise NotFoundError(_NO_CONSENSUS)
    return found


def consensus_in_ledger(
    gate: Gate, cut: Cut, scope: Scope, question: int, known: Sequence[Weight]
) -> WeightedConsensus:
    if question in gate.hidden("forecast"):
        raise ForbiddenError("The forecasts on that question are hidden for now.")
    scope = replace(scope, questions=frozenset([question]), every_agent=True)
    own = extract(gate, cut, rulebooks.in_force(gate.view, cut), scope)
    now = (cut.as_of or gate.view.now) / SECOND
    if own.states and (found := reliability.consensus(own.book, 0, now, known, own.voices)):
        return found
    raise NotFoundError(_NO_CONSENSUS)


def _notes(job: Job, found: Sequence[Weight]) -> Iterator[Note]:
    counted = np.unique(recent(job.scorer).question)
    if undated := int(np.isnan(ages(job.scorer)[counted]).sum()):
        has = count(undated, "outcome has", "outcomes have")
        yield Note("undated", f"{has} no date. Those count as recent, but make no trend.")
    if not found and len(job.scorer.history):
        yield Note("old", "Every outcome is older than 30 days. --as-of gives an earlier window.")
    heard = {each.domain for each in found if not each.disqualified}
    if unheard := dict.fromkeys(each.domain for each in found if each.domain not in heard):
        where = listing((quote(domain) if domain else "no domain" for domain in unheard), most=5)
        text = f"Everyone is disqualified in {where}. A consensus of only them weighs them alike."
        yield Note("disqualified", text)
