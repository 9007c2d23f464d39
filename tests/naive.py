"""Slow, obvious twins of the scorer, written straight from the definitions."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass
from datetime import timedelta
from hashlib import sha256
from itertools import accumulate
from operator import itemgetter

import numpy as np

from tests.books import day


@dataclass
class Counted:
    question: dict
    weight: float
    probabilities: list
    happened: list

    @property
    def binary(self):
        return "options" not in self.question

    @property
    def brier(self):
        return sum((p - o) ** 2 for p, o in zip(self.probabilities, self.happened, strict=True)) / 2

    @property
    def given(self):
        return self.probabilities[self.happened.index(1)]


def cluster_of(question):
    return question.get("cluster", question["question"])


def stops_at(question):
    return min(
        (question[key] for key in ("closes_at", "known_at") if key in question), default=None
    )


def opens_at(book, question):
    times = [f["made_at"] for f in book["forecasts"] if f["question"] == question["question"]]
    return question.get("opens_at") or min(times)


def revisions(book):
    """Return {(forecaster, question key): forecasts in order}, for those that count."""
    questions = {question["question"]: question for question in book["questions"]}
    found = defaultdict(list)
    for forecast in sorted(book["forecasts"], key=lambda forecast: forecast["made_at"]):
        question = questions[forecast["question"]]
        late = stops_at(question) and forecast["made_at"] > stops_at(question)
        if question["outcome"] not in (None, "annulled") and not late:
            found[forecast["forecaster"], forecast["question"]].append(forecast)
    return questions, found


def standing(forecasts, moment):
    """Return the one of a forecaster's revisions that stands at a moment, if any does."""
    made = [forecast for forecast in forecasts if forecast["made_at"] <= moment]
    return made[-1] if made and moment < made[-1].get("ends_at", day(999)) else None


def days_of(book, question):
    """Every time in a generated book is a midnight, so a walk by days misses nothing."""
    moment = opens_at(book, question)
    while moment < stops_at(question):
        yield moment
        moment += timedelta(days=1)


def shares(book, question, forecasts, rule):
    if rule == "mean":
        return [1 / len(forecasts)] * len(forecasts)
    if (rule == "time" and stops_at(question)) or (rule is None and "closes_at" in question):
        walk = [standing(forecasts, moment) for moment in days_of(book, question)]
        days = [sum(seen is forecast for seen in walk) for forecast in forecasts]
        if sum(days):
            return [number / sum(days) for number in days]
    chosen = forecasts[0] if rule == "first" else forecasts[-1]
    return [float(forecast is chosen) for forecast in forecasts]


def distribution(forecast):
    return forecast.get("probabilities") or [forecast["probability"], 1 - forecast["probability"]]


def took_part(forecasts, question):
    last, opens = forecasts[-1], question.get("opens_at", day(-99))
    return last["made_at"] >= opens or last.get("ends_at", day(99)) > opens


def counted(book, rule=None):
    """Return each forecaster's forecasts with their weights, which sum to 1 in each cluster."""
    questions, found = revisions(book)
    if rule in (None, "time"):
        found = {key: made for key, made in found.items() if took_part(made, questions[key[1]])}
    records = defaultdict(list)
    for (name, key), forecasts in found.items():
        question = questions[key]
        siblings = [
            k for n, k in found if n == name and cluster_of(questions[k]) == cluster_of(question)
        ]
        happened = [int(o == question["outcome"]) for o in question.get("options", ["yes", "no"])]
        for forecast, share in zip(forecasts, shares(book, question, forecasts, rule), strict=True):
            if share:
                weight = share / len(siblings)
                records[name].append(Counted(question, weight, distribution(forecast), happened))
    return dict(records)


def answers(record):
    """Return {question key: (cluster weight, Brier)}."""
    weights, totals = defaultdict(float), defaultdict(float)
    for forecast in record:
        weights[forecast.question["question"]] += forecast.weight
        totals[forecast.question["question"]] += forecast.weight * forecast.brier
    return {key: (weight, totals[key] / weight) for key, weight in weights.items()}


def adjusted(records, penalty):
    """Solve the penalised fit with one dense least-squares problem."""
    rows = [(name, key, *pair) for name, r in records.items() for key, pair in answers(r).items()]
    columns = [*records, *{key for _, key, *_ in rows}]
    design = np.zeros((len(rows) + len(records), len(columns)))
    target = np.zeros(len(design))
    for place, (name, key, weight, brier) in enumerate(rows):
        design[place, [columns.index(name), columns.index(key)]] = weight**0.5
        target[place] = weight**0.5 * brier
    design[len(rows) :, : len(records)] = np.eye(len(records)) * penalty**0.5
    effects = np.linalg.lstsq(design, target)[0]
    mean = np.average([brier for *_, brier in rows], weights=[weight for *_, weight, _ in rows])
    return {name: mean + effects[place] for place, name in enumerate(records)}


def weighted_median(values, weights):
    pairs, half = sorted(zip(values, weights, strict=True)), sum(weights) / 2
    running = list(accumulate(weight for _, weight in pairs))
    lower = next(value for (value, _), total in zip(pairs, running, strict=True) if total >= half)
    upper = next(value for (value, _), total in zip(pairs, running, strict=True) if total > half)
    return (lower + upper) / 2


def consensus(forecasts, method):
    """Blend standing forecasts, which are in the order in which they were made."""
    n, lists = len(forecasts), [distribution(forecast) for forecast in forecasts]
    columns = list(zip(*lists, strict=True))
    if method == "geometric":
        means = [statistics.geometric_mean(max(p, 0.001) for p in column) for column in columns]
        return [mean / sum(means) for mean in means]
    recency = method == "recency" and n >= 3
    weights = [math.exp(i**0.5 - n**0.5) if recency else 1 for i in range(1, n + 1)]
    medians = [weighted_median(column, weights) for column in columns]
    if "probability" in forecasts[0]:
        return medians
    excess = [median - 0.001 for median in medians]
    return [0.001 + (1 - 0.001 * len(excess)) * part / sum(excess) for part in excess]


def timed_scores(book, method=None):
    """Walk through each question day by day. With a method, score only that consensus."""
    questions, found = revisions(book)
    order = {
        id(f): place for place, f in enumerate(sorted(book["forecasts"], key=itemgetter("made_at")))
    }
    scores = defaultdict(lambda: defaultdict(float))
    for key, question in questions.items():
        people = {name: forecasts for (name, asked), forecasts in found.items() if asked == key}
        options = question.get("options", ["yes", "no"])
        days = list(days_of(book, question)) if people else []
        life = (question["closes_at"] - question["opens_at"]).days

        def log(probabilities, options=options, question=question):
            return math.log(max(probabilities[options.index(question["outcome"])], 0.001))

        for moment, is_spot in [
            *((d, False) for d in days),
            (min(question["spot_at"], stops_at(question)), True),
        ]:
            now = {
                name: f for name, forecasts in people.items() if (f := standing(forecasts, moment))
            }
            pool = sorted(
                (f for f in now.values() if f.get("in_pool", True)), key=lambda f: order[id(f)]
            )
            if method:
                now = {method: {"probabilities": consensus(pool, method)}} if pool else {}
            for name, forecast in now.items():
                own, row = log(distribution(forecast)), scores[name, key]
                others = [log(distribution(other)) for other in pool if other is not forecast]
                baseline = 100 * (own + math.log(len(options))) / math.log(len(options))
                peer = 100 * (own - statistics.fmean(others)) if others else 0
                if is_spot:
                    row.update(spot_baseline=baseline, spot_peer=peer)
                    continue
                row["baseline"] += baseline / life
                row["peer"] += peer / life
                row["coverage"] += 1 / life
                lead = own - log(consensus(pool, "recency")) if pool else 0
                row["relative"] += lead / math.log(2) / len(days)
    return scores


def merkle_root(hashes):
    """RFC 6962, section 2.1, as it is written."""
    if len(hashes) <= 1:
        return hashes[0] if hashes else sha256().digest()
    split = max(2**power for power in range(20) if 2**power < len(hashes))
    return sha256(b"\1" + merkle_root(hashes[:split]) + merkle_root(hashes[split:])).digest()
