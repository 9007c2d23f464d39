"""How figures are written for people."""

from collections.abc import Callable

from brierbook.model.figures import Estimate
from brierbook.rules.rulebook import Rulebook

ABSENT = "–"


def score(value: float | None) -> str:
    return ABSENT if value is None else f"{value:z.3f}"


def quantity(number: float | None) -> str:
    """Write a number of any size to about four figures.

    >>> quantity(0.012345), quantity(12.5), quantity(123456.7)
    ('0.01235', '12.5', '123,457')
    """
    if number is None:
        return ABSENT
    return f"{number:,.0f}" if 1000 <= abs(number) < 1e12 else f"{number:z.4g}"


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


def span(
    estimate: Estimate | None,
    write: Callable[[float | None], str] = score,
    *,
    always_to: bool = False,
) -> str:
    """Write an interval, or nothing where there is none."""
    if estimate is None or estimate.low is None:
        return ""
    dash = " to " if always_to or estimate.low < 0 else "–"
    return f"{write(estimate.low)}{dash}{write(estimate.high)}"


def confidence(rulebook: Rulebook) -> str:
    return f"{rulebook.intervals.confidence * 100:g}%"
