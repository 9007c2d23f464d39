"""Compare two counts of hits and misses."""

from math import comb


def fisher_greater(ours: tuple[int, int], theirs: tuple[int, int]) -> float:
    """Return the chance of at least our hits, if all the hits fell on both sides at random.

    It is Fisher's exact test, one-sided: the sum over k ≥ a of C(n, k) C(m, h − k) / C(n + m, h),
    for a hits of our n and h hits of all n + m. From 0 to 1, and lower is more evidence.

    >>> fisher_greater((3, 1), (1, 3))  # The lady tasting tea: 17 of 70.
    0.24285714285714285
    """
    n, m, hits = sum(ours), sum(theirs), ours[0] + theirs[0]
    term, tail = comb(n, ours[0]) * comb(m, theirs[0]), 0
    for k in range(ours[0], min(n, hits) + 1):
        tail += term
        term = term * (n - k) * (hits - k) // ((k + 1) * (m - hits + k + 1))
    return tail / comb(n + m, hits)
