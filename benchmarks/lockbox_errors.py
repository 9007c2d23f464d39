"""How often a lockbox declares skill: in forecasters who have none, and in one who has.

Each pair is registered at a steady rate, the product of how busy its two names are.
"""

import numpy as np
from processes import verdict

from brierbook.foresight.controls import partners
from brierbook.scoring.contingency import fisher_greater

SUBJECTS, OBJECTS, PREDICTED, RUNS = 300, 200, 350, 1_000
HISTORY, WAIT = 10, 1.5  # Years.
FORECASTERS = {
    "picks at random": (0, 1, 1),
    "picks busy names": (1, 1, 1),
    "picks the very busiest": (2, 1, 1),
    "picks busy names, each drug under five of its names": (1, 1, 5),
    "picks busy names, and triples the rate": (1, 3, 1),
}


def declared(
    random: np.random.Generator, taste: float, skill: float, names: int
) -> tuple[bool, bool]:
    """Return the lockbox's verdict, and what it would be with a plain shuffle for controls."""
    busy = [random.lognormal(0, 1, size) for size in (SUBJECTS, OBJECTS)]
    rate = np.outer(*busy) * 0.003
    known = random.random(rate.shape) < 1 - np.exp(-rate * HISTORY)
    counts = [known.sum(axis=1), known.sum(axis=0)]
    liking = (np.outer(*(own + 1.0 for own in counts)) ** taste * ~known).ravel()
    chosen = random.choice(rate.size, PREDICTED // names, replace=False, p=liking / liking.sum())
    rate.flat[chosen] *= skill
    comes = random.random(rate.shape) < 1 - np.exp(-rate * WAIT)

    # A drug's other names are further subjects, which come with the same records.
    known, counts[0] = np.tile(known, (names, 1)), np.tile(counts[0], names)
    pairs = [divmod(int(place) + n * rate.size, OBJECTS) for place in chosen for n in range(names)]
    real = {*pairs, *zip(*np.nonzero(known), strict=True)}
    swaps = partners(pairs, real, [dict(enumerate(own.tolist())) for own in counts], "seed")
    fair = [pairs[a] for a in swaps], [(pairs[a][0], pairs[b][1]) for a, b in swaps.items()]
    shuffled = {
        (s, pairs[b][1]) for (s, _), b in zip(pairs, random.permutation(PREDICTED), strict=True)
    }

    def finds_skill(*arms: list[tuple[int, int]]) -> bool:
        hits = [[(s % SUBJECTS, o) for s, o in arm if comes[s % SUBJECTS, o]] for arm in arms]
        table = [(len({*own}), len(arm) - len(own)) for own, arm in zip(hits, arms, strict=True)]
        return fisher_greater(*table) <= 0.05

    return finds_skill(*fair), finds_skill(pairs, list(shuffled - real))


if __name__ == "__main__":
    for name, (taste, skill, names) in FORECASTERS.items():
        random = np.random.default_rng(1)
        ours, plain = 100 * np.mean(
            [declared(random, taste, skill, names) for _ in range(RUNS)], axis=0
        )
        print(f"A forecaster who {name}")
        verdict("% declared skilled", ours, **({"most": 5} if skill == 1 else {}))
        verdict("% with a plain shuffle", plain)
