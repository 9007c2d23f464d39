"""What a change in one question does to those that are linked to it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from brierbook.model.panel import QuestionLink

_HOPS = 3


class Shift(NamedTuple):
    effect: int
    cause: int
    """The question from which it arrives."""
    size: float


def cascade(links: Sequence[QuestionLink], origin: int, change: float) -> Iterator[Shift]:
    """Yield change × shift × strength × 0.5^(hop − 1) along each link, for three hops.

    A question that was moved down passes on the opposite of its links' shifts. Each is reached
    only by its shortest paths, so nothing comes back round a cycle. It passes on at most half of
    what it got, or a weak link would lead to a strong effect.
    """
    reached, front = {origin}, {origin: change}
    for hop in range(_HOPS):
        shifts = []
        for link in links:
            if (got := front.get(link.cause)) and link.effect not in reached:
                size = abs(change * link.shift * link.strength) / 2**hop
                size = min(size, abs(got) / 2) if hop else size
                shifts.append(Shift(link.effect, link.cause, math.copysign(size, got * link.shift)))
        yield from shifts
        totals = {s.effect: sum(o.size for o in shifts if o.effect == s.effect) for s in shifts}
        front = {effect: total for effect, total in totals.items() if total}
        reached |= totals.keys()
