"""Every kind of entry, and every policy of the gate. A feature joins the ledger by a line here."""

from collections.abc import Iterable

from brierbook.arena import (
    agents,
    backtests,
    cohorts,
    comments,
    finals,
    forecasters,
    forecasts,
    founding,
    outcomes,
    proposals,
    questions,
    releases,
    retractions,
    reveals,
    roles,
    rulebooks,
    states,
    tournaments,
)
from brierbook.arena.access import accounts
from brierbook.arena.claims import blinds, codings, events, findings, speakers, statements
from brierbook.arena.claims import rulebooks as claim_rulebooks
from brierbook.arena.foresight import lockboxes, predictions, surveys
from brierbook.arena.panel import briefings, links, storylines, suggestions, updates
from brierbook.arena.resolver import attempts, policies, terms
from brierbook.gate.gate import Gate, Policy, Viewer
from brierbook.ledger.erasure import ERASURE
from brierbook.ledger.view import View

KINDS = (
    ERASURE,
    *accounts.KINDS,
    *agents.KINDS,
    *attempts.KINDS,
    *backtests.KINDS,
    *briefings.KINDS,
    *claim_rulebooks.KINDS,
    *codings.KINDS,
    *cohorts.KINDS,
    *comments.KINDS,
    *events.KINDS,
    *finals.KINDS,
    *findings.KINDS,
    *forecasters.KINDS,
    *forecasts.KINDS,
    *founding.KINDS,
    *links.KINDS,
    *lockboxes.KINDS,
    *outcomes.KINDS,
    *policies.KINDS,
    *predictions.KINDS,
    *proposals.KINDS,
    *questions.KINDS,
    *releases.KINDS,
    *retractions.KINDS,
    *reveals.KINDS,
    *roles.KINDS,
    *rulebooks.KINDS,
    *speakers.KINDS,
    *statements.KINDS,
    *storylines.KINDS,
    *suggestions.KINDS,
    *surveys.KINDS,
    *terms.KINDS,
    *tournaments.KINDS,
    *updates.KINDS,
)


def _unrevealed(view: View) -> Iterable[int]:
    return view.connection.scalars(states.unrevealed(view))


POLICIES = (Policy({"forecast", "comment", "reveal", "step", "update"}, _unrevealed), blinds.POLICY)


def gate_for(view: View, viewer: Viewer) -> Gate:
    return Gate(view, viewer, POLICIES)
