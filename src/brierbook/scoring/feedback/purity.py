"""The competing interpretations of a storyline, and how far one of them has won."""

from collections.abc import Sequence

from brierbook.model.panel import Stance

FEWEST, MOST = 2, 4
_FLOOR = 0.001


def purity(weights: Sequence[float]) -> float:
    """Return Σw²: from 1/N, where N interpretations are alike, to 1, where one is certain.

    >>> [round(purity(w), 3) for w in ([1, 0], [0.5] * 2, [0.25] * 4, [0.40, 0.35, 0.25])]
    [1, 0.5, 0.25, 0.345]
    """
    return sum(weight**2 for weight in weights)


def stance(of_purity: float) -> Stance:
    level = round(of_purity, 9)
    return "commit" if level > 0.8 else "hedge" if level >= 0.5 else "doubt"


def reweighed(weights: Sequence[float], ratios: Sequence[float]) -> list[float]:
    """Multiply each by how well it explains the evidence. None sinks too low to come back."""
    raw = scaled([weight * ratio for weight, ratio in zip(weights, ratios, strict=True)])
    return scaled([max(weight, _FLOOR) for weight in raw])


def scaled(weights: Sequence[float]) -> list[float]:
    return [weight / sum(weights) for weight in weights]
