"""The scoring of public claims written the slow and obvious way, and random books to try it on."""

import random
from collections import defaultdict
from datetime import date, timedelta
from statistics import fmean
from types import SimpleNamespace

import numpy as np

from brierbook.model.claims import Item, Outcome
from brierbook.model.months import add_months

WORDS = {"A": 0.9, "B": 0.7, "C": 0.5, "D": 0.3, "E": 0.1}
AS_OF = date(2026, 6, 30)


def random_rows(seed, people=3, events=60, each=170):
    """Days are few, so that items often merge and often fall on one another's deadlines."""
    rng = random.Random(seed)
    days = [date(2021, 1, 31) + timedelta(73 * n) for n in range(30)] + [date(2024, 2, 29), AS_OF]
    names = [f"E{n:02}" for n in range(events)]

    def sometimes(chance, value):
        return value if rng.random() < chance else None

    def outcome(name):
        state = rng.choices(["occurred", "not_occurred", "unresolvable", None], [9, 9, 1, 1])[0]
        on, checked = sometimes(state == "occurred", rng.choice(days)), rng.choice(days[-8:])
        return Outcome(name, rng.choice(["x", "y", None]), state, on, state and checked)

    def item(person, n):
        said = rng.choice(days[:20] if rng.random() < 0.9 else days)
        return Item(
            f"P{person}",
            f"{rng.random():.6f}-{person}-{n}",
            rng.choice(names),
            said,
            sometimes(0.6, rng.choice([day for day in days if day >= said][-30::6])),
            rng.choice("ABCDE"),
            sometimes(0.3, rng.choice("ABCDE")),
            rng.random() < 0.8,
            sometimes(0.15, rng.choice([0, 0.15, 0.5, 0.62, 0.85, 1])),
            tuple(t for t, p in (("affiliated", 0.25), ("prospective", 0.6)) if rng.random() < p),
            base_rate=sometimes(0.7, rng.random()),
            condition=sometimes(0.15, rng.choice(names)),
            market_price=sometimes(0.4, rng.random()),
        )

    return [item(p, n) for p in range(people) for n in range(each)], list(map(outcome, names))


def months(start, end):
    return (end.year - start.year) * 12 + end.month - start.month


def claims(items, outcomes, person, words=None, window=24):
    events, merging = {each.event: each for each in outcomes}, defaultdict(list)
    for item in sorted(items, key=lambda item: (item.said_on, item.item)):
        if item.person == person and item.said_on <= AS_OF:
            merging[item.event, item.deadline or add_months(item.said_on, window)].append(item)
    found = []
    for (event, due), own in sorted(merging.items()):
        ends = [item.said_on for item in own[1:]] + [due]
        weights = [max((end - item.said_on).days, 1) for item, end in zip(own, ends, strict=True)]
        mean = fmean([_probability(item, words) for item in own], weights)
        state = _state(events[event], events.get(own[0].condition), due)
        claim = SimpleNamespace(**own[0]._asdict(), due=due, state=state, outcome=events[event])
        claim.p, claim.o = min(max(mean, 0.01), 0.99), {"true": 1, "false": 0}.get(state)
        claim.tags = {tag for item in own for tag in item.tags}
        found.append(claim)
    return found


def clusters(found):
    scored = [claim for claim in found if claim.o is not None]
    return [[c for c in scored if c.event == event] for event in sorted({c.event for c in scored})]


def brier(cluster, of="p"):
    return fmean((getattr(claim, of) - claim.o) ** 2 for claim in cluster)


def interval(rows, statistic, resamples, seed=20260913):
    draws = mulberry32(seed)
    samples = ([rows[int(next(draws) * len(rows))] for _ in rows] for _ in range(resamples))
    return np.percentile(
        [v for v in map(statistic, samples) if v is not None], [2.5, 97.5]
    ).tolist()


def mulberry32(state):
    while True:
        state = (state + 0x6D2B79F5) % 2**32
        x = (state ^ state >> 15) * (state | 1) % 2**32
        x ^= (x + (x ^ x >> 7) * (x | 61)) % 2**32
        yield (x ^ x >> 14) / 2**32


def _probability(item, words):
    said = item.stated_probability
    if said is None:
        said = (
            words[item.bin] if words else (WORDS[item.bin] + WORDS[item.second_bin or item.bin]) / 2
        )
    return said if item.asserts else 1 - said


def _answer(event, due):
    if event.state == "occurred":
        return "yes" if event.happened_on <= min(due, AS_OF) else "no"
    if event.state == "not_occurred" and event.checked_through >= due:
        return "no"
    return "unresolvable" if event.state == "unresolvable" else "unknown"


def _state(event, condition, due):
    met = _answer(condition, due) if condition else "yes"
    if met == "unresolvable":
        return "void"
    if met != "yes":
        return "pending" if due > AS_OF else {"no": "void", "unknown": "unresolved"}[met]
    table = {
        "yes": ("known_true", "true"),
        "no": ("pending", "false"),
        "unresolvable": ("pending", "void"),
        "unknown": ("pending", "unresolved"),
    }
    return table[_answer(event, due)][due <= AS_OF]
