"""Ranks with ties, prizes and medals."""

import math
from dataclasses import replace

import numpy as np

from brierbook.model.columns import Floats, Ints
from brierbook.model.figures import Medal, Standing
from brierbook.rules.rulebook import MedalRules, TournamentRules
from brierbook.scoring.runs import Runs


def tied_ranks(values: Floats) -> Ints:
    """Rank values that are sorted best first. Neighbours within rounding share a rank.

    >>> tied_ranks(np.array([9.0, 5.0, 5.00001, 1.0])).tolist()
    [1, 2, 2, 4]
    """
    differs = np.ones(len(values), np.bool_)
    differs[1:] = ~np.isclose(values[1:], values[:-1], rtol=1e-5, atol=1e-8)
    return np.maximum.accumulate(np.arange(1, len(values) + 1) * differs)


def prize_shares(takes: Floats, rank: Ints, rules: TournamentRules) -> Floats:
    """Share the pool in proportion to take, among entrants sorted best first.

    From the bottom up, whoever would get less than the minimum prize is dropped. Tied entrants
    get the same, so they stay or go together, and the leaders always stay.
    """
    if not takes.any():
        return np.zeros(len(takes))
    ties = Runs(rank)
    together = ties.sum(takes / takes.max())
    each = together / ties.sizes
    least = rules.minimum_prize / rules.prize_pool if rules.prize_pool else 0
    # A tie's share, if everyone below it has gone, falls with rank: the survivors are a prefix.
    survives = each / np.cumsum(together) >= least
    survives[0] = True
    return np.asarray(ties.spread(each * survives) / together[survives].sum())


def with_medals(table: list[Standing], rules: MedalRules) -> list[Standing]:
    entrants = sum(standing.rank is not None for standing in table)
    return [replace(s, medal=medal(s.rank, entrants, rules)) if s.rank else s for s in table]


def medal(rank: int, entrants: int, rules: MedalRules) -> Medal | None:
    """Return the medal for a rank. The shares round up, and the first three always get one."""
    shares: dict[Medal, float] = {
        "gold": rules.gold,
        "silver": rules.silver,
        "bronze": rules.bronze,
    }
    for least, (name, share) in enumerate(shares.items(), start=1):
        if rank <= max(least, math.ceil(round(share * entrants, 9))):
            return name
    return None
