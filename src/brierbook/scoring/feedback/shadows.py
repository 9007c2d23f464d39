"""Seldon Vault's "quantum shadow": sums with a term for interference. It is experimental."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import combinations

_NEAR = 30  # Days.


@dataclass(frozen=True, slots=True)
class Source:
    """A shift, with what is known of the question that it comes from."""

    size: float
    title: str
    domain: str | None
    closes_in: float
    """Days."""

    @property
    def entities(self) -> set[str]:
        """Taken to be the capitalised words after the first."""
        return {word for word in re.findall(r"\w+", self.title)[1:] if word[0].isupper()}


def coherence(a: Source, b: Source) -> float:
    """Return 0.30·sector + 0.35·direction + 0.15·time + 0.20·entities, from 0 to 1 (alike)."""
    time = max(0, 1 - abs(a.closes_in - b.closes_in) / _NEAR)
    entities = len(a.entities & b.entities) / (len(a.entities | b.entities) or 1)
    sector, direction = a.domain == b.domain, a.size * b.size > 0
    return 0.30 * sector + 0.35 * direction + 0.15 * time + 0.20 * entities


def of_cascade(
    sources: Sequence[Source], alike: Callable[[Source, Source], float] = coherence
) -> float:
    """Return Σs plus 2·√|sA·sB|·cos π(1 − c) for each two shifts.

    The published term has no sign, so two downward shifts would cancel. It takes that of Σs here.
    """
    total = sum(source.size for source in sources)
    terms = (_interference(a.size, b.size, alike(a, b)) for a, b in combinations(sources, 2))
    return total + math.copysign(1, total) * sum(terms)


def intensity(first: float, second: float, share: float, alike: float) -> float:
    """Return α²·P₁ + β²·P₂ + 2αβ·√(P₁P₂)·cos π(1 − c), where α² is the share. It can pass 1."""
    a, b = share * first, (1 - share) * second
    return a + b + _interference(a, b, alike)


def of_pair(first: float, second: float, share: float, alike: float | None = None) -> float:
    """Return the intensity of yes, as a part of that of yes and no together: from 0 to 1.

    By default, two analysts are as coherent as 1 less their spread.
    """
    alike = 1 - abs(first - second) if alike is None else alike
    yes, no = intensity(first, second, share, alike), intensity(1 - first, 1 - second, share, alike)
    return yes / (yes + no)


def _interference(a: float, b: float, alike: float) -> float:
    return 2 * math.sqrt(abs(a * b)) * math.cos(math.pi * (1 - alike))
