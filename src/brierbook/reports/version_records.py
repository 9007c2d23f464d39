"""An agent's record, split by the version that made each forecast."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC

import numpy as np
import polars as pl

from brierbook.arena import agents, rulebooks
from brierbook.arena.books import VERSION, Extract, extract
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import Scope
from brierbook.gate.gate import Gate
from brierbook.model.agents import Version
from brierbook.model.columns import Ints, Labels
from brierbook.model.instants import deadline
from brierbook.model.messages import VersionScore
from brierbook.reports.job import Job, Request

_FLAG = "before_cutoff"
FLAGS = (False, True, None)
"""By the codes of `before_cutoff`."""


def before_cutoff(found: Extract, versions: Sequence[Version]) -> Ints:
    """For each forecast: 1 if its question was decided by its version's cut-off, else 0.

    It is -1 where either time is unknown.
    """
    forecasts = found.book.forecasts
    cutoffs = [deadline(v.cutoff, UTC) if v.cutoff else np.nan for v in versions]
    decided = [s.decided_at or np.nan if s.decided else np.inf for s in found.states]
    cutoff = np.array([*cutoffs, np.nan])[forecasts.attributes[VERSION].codes]
    lead = cutoff - np.array(decided)[forecasts.question]
    return np.where(np.isnan(lead), -1, lead >= 0).astype(np.int32)


def version_scores(
    gate: Gate, request: Request, scope: Scope, agent: int
) -> Iterator[VersionScore]:
    """Score each version as if no later one had come, so that none changes another's record."""
    cut, versions = Cut.of(gate.view), agents.history(gate.view, agent)
    rulebook = rulebooks.in_force(gate.view, cut)
    for backtest in (False, True) if versions else ():
        found = extract(gate, cut, rulebook, replace(scope, backtests=backtest), versions=True)
        if not len(found.positions):
            continue
        flags = Labels(before_cutoff(found, versions), pl.Series(["0", "1"]))
        forecasts = found.book.forecasts
        forecasts = replace(forecasts, attributes={**forecasts.attributes, _FLAG: flags})
        found = replace(found, book=replace(found.book, forecasts=forecasts))
        for group in Job(found, rulebook, request).scorer.groups([VERSION, _FLAG]):
            if number := int(group.by[VERSION] or 0):
                yield VersionScore(
                    version=number,
                    model=versions[number - 1].model,
                    backtest=backtest,
                    before_cutoff=FLAGS[int(group.by[_FLAG] or -1)],
                    scorecard=group.forecasters[0],
                )
