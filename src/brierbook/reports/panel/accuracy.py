"""How the panel and each of its analysts have done, and how the shadow would have."""

from collections import defaultdict
from collections.abc import Iterator
from typing import get_args

import numpy as np

from brierbook.arena import forecasters, forecasts, rulebooks, states
from brierbook.arena.cuts import Cut
from brierbook.arena.panel import briefings, updates
from brierbook.arena.scopes import Scope
from brierbook.gate.gate import Gate
from brierbook.model.figures import Scorecard
from brierbook.model.panel import Accuracy, PanelMetrics, Shadow, ShadowMode, ShadowScore
from brierbook.reports.feedback import weights_of
from brierbook.reports.job import Request
from brierbook.reports.ledger_jobs import job_at
from brierbook.reports.panel.histories import cascade_shadow, persona_shadow
from brierbook.scoring.brier import brier
from brierbook.scoring.feedback.blocks import calibration_block
from brierbook.scoring.intervals import mean_with_t_interval


def metrics(gate: Gate, request: Request) -> PanelMetrics:
    view, cut = gate.view, Cut.of(gate.view)
    arbiter, failures = briefings.arbiter(view), briefings.failures(view)
    among = Scope(forecasters=frozenset(briefings.analysts(view)), every_agent=True)
    analysts = job_at(gate, cut, request, among)
    own = job_at(gate, cut, request, Scope(forecasters=frozenset([arbiter or 0]))).scorer
    card = next(iter(own.cards()), Scorecard(name=""))
    sectors = own.groups(["domain"]) if "domain" in own.book.forecasts.attributes else ()
    names = forecasters.names_of(view, failures.keys())
    seats = enumerate(analysts.scorer.book.forecasts.forecaster.names)
    recent = {name: calibration_block(analysts.scorer, code).brier for code, name in seats}
    scored = [_accuracy(each.name, each, recent[each.name]) for each in analysts.scorer.cards()]
    return PanelMetrics(
        forecaster=forecasters.person(view, arbiter).name if arbiter else None,
        total=len(forecasts.latest(view, cut, arbiter or 0).keys() - gate.private),
        resolved=card.questions,
        brier=card.brier,
        by_sector=[_accuracy(group.by["domain"], group.forecasters[0]) for group in sectors],
        by_agent=sorted(scored, key=lambda each: each.brier.value if each.brier else np.inf),
        weights=weights_of(analysts).weights,
        calibration=card.calibration,
        shadows=list(_shadow_scores(gate, cut)),
        failures={names[who]: number for who, number in failures.items()},
    )


def _accuracy(name: str | None, card: Scorecard, recent: float | None = None) -> Accuracy:
    return Accuracy(name=name, n=card.n, brier=card.brier, recent=recent)


def _shadow_scores(gate: Gate, cut: Cut) -> Iterator[ShadowScore]:
    """Each cluster of questions counts once, with the mean of its cases."""
    view, hidden = gate.view, gate.hidden("forecast")
    cast: list[tuple[int, Shadow]] = [
        (entry.ids["question"], cascade_shadow(entry.value))
        for entry in view.entries(updates.shadowed(view))
    ]
    for entry in view.entries(briefings.rulings(view).values()):
        cast += [(entry.ids["question"], persona_shadow(pair)) for pair in entry.value["pairs"]]
    asked = {s.position: s for s in states.states(view, cut, {at for at, _ in cast} - hidden)}
    for mode in get_args(ShadowMode):
        scores = defaultdict(list)
        for at, shadow in cast:
            if shadow.mode == mode and at in asked and asked[at].outcome is not None:
                said = np.array([shadow.classical, shadow.quantum])
                own = brier(probability=said, happened=np.full(2, asked[at].outcome))
                scores[asked[at].cluster].append(own)
        if scores:
            real, shadowed = np.array([np.mean(own, axis=0) for own in scores.values()]).T
            yield ShadowScore(
                mode=mode,
                n=len(scores),
                classical=float(real.mean()),
                quantum=float(shadowed.mean()),
                difference=mean_with_t_interval(shadowed - real, rulebooks.in_force(view, cut)),
            )
