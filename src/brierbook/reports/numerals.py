"""How figures are written for people."""

from collections.abc import Callable

from brierbook.model.figures import Estimate
from brierbook.rules.rulebook import Rulebook

ABSENT = "–"


def score(value: float | None) -> str:
    return ABSENT if value is None else f"{value:z.3f}"


def percent(share: float | None) -> str:
    """Write a whole percentage, but never round a chance to none or to certainty.

    >>> percent(0.704), percent(0.9996), percent(0.00001), percent(1)
    ('70%', '99.96%', '<0.01%', '100%')
    """
    if share is None:
        return ABSENT
    edge = min(abs(share), abs(1 - share))
    if edge < 1e-12 or edge > 0.005 or not 0 < share < 1:
        return f"{share:z,.0%}"
    if edge < 0.0001:
        return "<0.01%" if share < 0.5 else ">99.99%"
    return f"{share * 100:.2f}".rstrip("0") + "%"


def value(estimate: Estimate | None, write: Callable[[float | None], str] = score) -> str:
    return write(estimate.value if estimate else None)


def span(estimate: Estimate | None, write: Callable[[float | None], str] = score) -> str:
    """Write an interval, or nothing where there is none."""
    if estimate is None or estimate.low is None:
        return ""
    return f"{write(estimate.low)}{' to ' if estimate.low < 0 else '–'}{write(estimate.high)}"


def confidence(rulebook: Rulebook) -> str:
    return f"{rulebook.intervals.confidence * 100:g}%"
