"""How far two coders agree beyond chance."""

from collections import Counter
from collections.abc import Hashable, Sequence

from brierbook.model.claim_figures import Kappa
from brierbook.model.claims import Decision
from brierbook.rules.claims.rulebook import ClaimRulebook


def kappas(
    decisions: Sequence[tuple[Decision, Decision]], rulebook: ClaimRulebook
) -> dict[str, Kappa]:
    """Admission is compared on every pair, and the rest where both coders admitted."""
    admitted = [(a, b) for a, b in decisions if a.admit and b.admit]
    place = {step.name: at for at, step in enumerate(rulebook.bins)}
    bins = [(place[a.bin], place[b.bin]) for a, b in admitted if a.bin in place and b.bin in place]
    return {
        "admit": kappa([(a.admit, b.admit) for a, b in decisions]),
        "event": kappa([(a.event, b.event) for a, b in admitted]),
        "deadline": kappa([(a.deadline, b.deadline) for a, b in admitted]),
        "bin": kappa(bins),
        "bin_weighted": weighted_kappa(bins),
        "asserts": kappa([(a.asserts, b.asserts) for a, b in admitted]),
    }


def kappa(pairs: Sequence[tuple[Hashable, Hashable]]) -> Kappa:
    """1 − disagreement seen / disagreement by chance (Cohen 1960), from −1 to 1 (full accord).

    >>> kappa([("a", "a"), ("a", "b"), ("b", "b"), ("b", "b")])
    Kappa(n=4, value=0.5)
    """
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = len(pairs) ** 2 - sum(n * second[answer] for answer, n in first.items())
    return _kappa(len(pairs), sum(a != b for a, b in pairs), by_chance)


def weighted_kappa(pairs: Sequence[tuple[int, int]]) -> Kappa:
    """The same, where a disagreement counts for the steps between the two answers."""
    first, second = Counter(a for a, _ in pairs), Counter(b for _, b in pairs)
    by_chance = sum(abs(a - b) * m * n for a, m in first.items() for b, n in second.items())
    return _kappa(len(pairs), sum(abs(a - b) for a, b in pairs), by_chance)


def _kappa(n: int, seen: int, over_all_pairings: int) -> Kappa:
    return Kappa(n, 1 - n * seen / over_all_pairings if over_all_pairings else None)
