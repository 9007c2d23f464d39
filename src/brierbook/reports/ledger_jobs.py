"""Score a ledger: as it stands, as it stood, or as a board was finalised."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from brierbook.arena import finals, rulebooks
from brierbook.arena.books import Extract, extract
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.values import Mark
from brierbook.gate.gate import Gate
from brierbook.model.instants import SECOND
from brierbook.model.intake import Note
from brierbook.model.records import Basis
from brierbook.model.wording import count, quote
from brierbook.reports.job import Job, Request
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import read_period


def job_at(
    gate: Gate,
    cut: Cut,
    request: Request,
    *,
    rulebook: Rulebook | None = None,
    witnessed: bool = False,
) -> Job:
    """Score a cut, under the rulebook in force there unless another is given."""
    rulebook = rulebook or rulebooks.in_force(gate.view, cut)
    found = extract(gate, cut, rulebook, keep=request.by, witnessed=witnessed)
    return job_of(gate, cut, found, rulebook, request)


def job_of(
    gate: Gate,
    cut: Cut,
    found: Extract,
    rulebook: Rulebook,
    request: Request,
    final: str | None = None,
) -> Job:
    claimed, proxy = (int(np.count_nonzero(found.marks & m)) for m in (Mark.CLAIMED, Mark.PROXY))
    basis = Basis(
        position=cut.position,
        root=gate.view.root(cut.position).hex(),
        witnessed=len(found.marks) - claimed,
        proxy=proxy,
        claimed=claimed,
        final=final,
    )
    return Job(
        replace(found, notes=(*found.notes, *_notes(basis, found))), rulebook, request, basis
    )


def final_job(gate: Gate, cut: Cut, final: finals.Final, request: Request) -> Job:
    """Score a finalised board or, once it is reopened, its questions as they are at the cut."""
    view, options, zone = gate.view, final.options, settings_of(gate.view).zone
    request = replace(
        request,
        zone=zone,
        rule=options.get("rule"),
        due_only=options.get("due_only", False),
        period=read_period(options.get("period"), zone),
    )
    amended = finals.amendments(view, cut, final)
    if not amended:
        cut = Cut.of(view, final.position)
        request = replace(request, now=final.recorded_at / SECOND, rewind=False)
    rulebook = rulebooks.in_force(view, cut)
    keywords: dict[str, Any] = {"keep": request.by, "witnessed": options.get("witnessed", False)}
    found = extract(gate, cut, rulebook, asked_by=final.position, **keywords)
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
    if prices := int(np.count_nonzero(found.book.forecasts.is_price)):
        yield Note("prices", f"A market's prices, not beliefs: {count(prices, 'forecast')}.")
