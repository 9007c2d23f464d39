"""Score a ledger: as it stands, as it stood, or as a board was finalised."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import polars as pl

from brierbook.arena import finals, rulebooks, tournaments
from brierbook.arena.books import Extract, extract
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.scopes import Scope
from brierbook.arena.values import Mark
from brierbook.gate.gate import Gate
from brierbook.ledger.view import View
from brierbook.model.columns import constant
from brierbook.model.instants import SECOND
from brierbook.model.intake import Note
from brierbook.model.records import Basis
from brierbook.model.wording import count, listing, quote
from brierbook.reports.job import Job, Request
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import read_period
from brierbook.scoring.selection import made_late


class LedgerJob(Job):
    """It also knows the entries behind its book."""

    def __init__(self, found: Extract, rulebook: Rulebook, request: Request, basis: Basis) -> None:
        super().__init__(found, rulebook, request, basis)
        self.found, self.basis = found, basis


def request_now(view: View) -> Request:
    """Ask for the scores as they stand, in the ledger's own zone."""
    return Request(now=view.now / SECOND, zone=settings_of(view).zone)


def job_at(
    gate: Gate, cut: Cut, request: Request, scope: Scope, rulebook: Rulebook | None = None
) -> LedgerJob:
    """Score a cut, under the rulebook in force there unless another is given."""
    rulebook = rulebook or rulebooks.in_force(gate.view, cut)
    return job_of(
        gate, cut, extract(gate, cut, rulebook, scope, keep=request.by), rulebook, request
    )


def job_of(
    gate: Gate,
    cut: Cut,
    found: Extract,
    rulebook: Rulebook,
    request: Request,
    final: str | None = None,
) -> LedgerJob:
    claimed, proxy = (int(np.count_nonzero(found.marks & m)) for m in (Mark.CLAIMED, Mark.PROXY))
    basis = Basis(
        position=cut.position,
        root=gate.view.root(cut.position).hex(),
        witnessed=len(found.marks) - claimed,
        proxy=proxy,
        claimed=claimed,
        final=final,
    )
    return LedgerJob(
        replace(found, notes=(*found.notes, *_notes(basis, found))), rulebook, request, basis
    )


def blind_job(
    gate: Gate, cut: Cut, request: Request, scope: Scope, rulebook: Rulebook
) -> LedgerJob:
    """Score each last blind commitment. Withdrawing it after seeing the crowd changes nothing."""
    found = extract(gate, cut, rulebook, replace(scope, having=scope.having | Mark.BLIND))
    forecasts = replace(found.book.forecasts, ends_at=constant(np.nan, len(found.positions)))
    found = replace(found, book=replace(found.book, forecasts=forecasts))
    return job_of(gate, cut, found, rulebook, replace(request, rule="last"))


def details_apart(
    gate: Gate, cut: Cut, found: Extract, scope: Scope, rulebook: Rulebook, request: Request
) -> pl.DataFrame:
    """Give every score by question, with the people in one pool and the agents in another."""
    sides = [{p.position for p in found.people if p.is_agent == side} for side in (False, True)]
    scopes = [replace(scope, forecasters=frozenset(side)) for side in sides]
    parts = [extract(gate, cut, rulebook, own) for own in scopes] if all(sides) else [found]
    return pl.concat([Job(part, rulebook, request).details(relative=False) for part in parts])


def final_job(gate: Gate, cut: Cut, final: finals.Final, request: Request) -> LedgerJob:
    """Score a finalised board or, once it is reopened, its questions as they are at the cut."""
    view, options, zone = gate.view, final.options, settings_of(gate.view).zone
    request = replace(
        request,
        zone=zone,
        rule=options.get("rule"),
        due_only=options.get("due_only", False),
        period=read_period(options.get("period"), zone),
    )
    amended = finals.amendments(gate, cut, final)
    if not amended:
        cut = Cut.of(view, final.position)
        request = replace(request, now=final.recorded_at / SECOND, rewind=False)
    rulebook = rulebooks.in_force(view, cut)
    scope = Scope(asked_by=final.position, without=Mark(Mark.CLAIMED * ("witnessed" in options)))
    if "tournament" in options:
        then = Cut.of(view, final.position)  # A correction lets in no later member or rule.
        tournament = tournaments.find(gate, options["tournament"], then)
        rulebook, scope = tournament.terms.rulebook, tournaments.scope_of(view, then, tournament)
    found = extract(gate, cut, rulebook, scope, keep=request.by)
    if "tournament" in options and not amended:
        # Nothing can change it any more, so its medals need not wait for the scheduled closes.
        closes = ((state.closes_at or 0) / SECOND + 1 for state in found.states)
        request = replace(request, now=max([request.now, *closes]))
    if amended:
        text = (
            f"{quote(final.name)} is no longer final: entry {min(amended.values()):,} amended an "
            "outcome under it. Finalise it again, or see it as it was with "
            f"--position {final.position}."
        )
        found = replace(found, notes=(Note("reopened", text),))
    return job_of(gate, cut, found, rulebook, request, None if amended else final.name)


def _notes(basis: Basis, found: Extract) -> Iterator[Note]:
    total = basis.claimed + basis.witnessed
    if basis.claimed:
        share = f"{basis.claimed:,} of {count(total, 'forecast')}"
        advice = " --witnessed leaves them out." if basis.witnessed else ""
        yield Note("claimed", f"Imported, with times that are only claimed: {share}.{advice}")
    if basis.proxy:
        yield Note("proxy", f"Entered for somebody else: {count(basis.proxy, 'forecast')}.")
    decided = (found.wordings[state.position] for state in found.states if state.decided)
    if reworded := [quote(wording.slug) for wording in decided if wording.reworded]:
        text = f"Reworded after being asked: {listing(reworded, most=3)}."
        yield Note("reworded", f"{text} The history of each has the earlier text.")
    if late := int(np.count_nonzero(made_late(found.book) & (found.marks & Mark.CLAIMED == 0))):
        text = f"Left out {count(late, 'witnessed forecast')}, made after the time"
        yield Note("backdated", f"{text} at which the outcome is said to have been known.")
    if prices := int(np.count_nonzero(found.book.forecasts.is_price)):
        yield Note("prices", f"A market's prices, not beliefs: {count(prices, 'forecast')}.")
