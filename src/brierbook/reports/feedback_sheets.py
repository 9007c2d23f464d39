"""Weights, in words."""

from collections.abc import Sequence

from brierbook.model.feedback import Weight, WeightedConsensus, Weights
from brierbook.model.wording import count
from brierbook.reports.grids import Column, Grid, cells, filled, first_of
from brierbook.reports.numerals import percent, score
from brierbook.reports.sheets import Sheet

_ROWS = 100
_KEY = (
    "A weight is 1 / (Brier + 0.05), scaled to add up to 1 in its domain, and 0 above a Brier "
    "score of 0.40. n counts independent questions, and a weight on a few is mostly luck. The "
    "trend sets the last 15 days against the 15 before."
)


def weighed(found: Weights) -> Sheet:
    people = count(
        len({each.forecaster for each in found.weights}), "forecaster has", "forecasters have"
    )
    told, shown = [], found.weights
    if block := found.calibration:
        told, shown = [block.text or "They have no recent record, so there is no advice."], []
    if own := found.consensus:
        told, shown = [*told, consensus(own)], [each for each in shown if each.domain == own.domain]
    usual = f"{people} a question that was resolved in the 30 days to {found.until:%Y-%m-%d}."
    grids = [grid(shown)] if shown else []
    return Sheet(found, " ".join(told) or usual, grids, notes=found.notes, listed=found.weights)


def consensus(found: WeightedConsensus) -> str:
    ours, plain = (", ".join(map(percent, own)) for own in (found.values, found.unweighted))
    new = f", of whom {count(found.newcomers, 'has', 'have')} no recent record" * bool(
        found.newcomers
    )
    return (
        f"The weighted consensus on {found.question} is {ours}, against a plain mean of {plain}, "
        f"among {count(found.forecasters, 'forecaster')}{new}."
    )


def grid(found: Sequence[Weight], title: str = "") -> Grid:
    shown = found[:_ROWS]
    columns = [
        Column("Domain", cells(shown, lambda each: each.domain or ""), "name"),
        Column("Forecaster", cells(shown, lambda each: each.forecaster), "name", of="person"),
        Column("Weight", ["disqualified" if e.disqualified else f"{e.weight:.3f}" for e in shown]),
        Column("Brier", cells(shown, lambda each: score(each.brier))),
        Column("n", cells(shown, lambda each: f"{each.n:,}")),
        Column("Trend", cells(shown, lambda each: each.trend or ""), "name"),
    ]
    return Grid(filled(columns), title, _KEY + first_of(len(found), _ROWS))
