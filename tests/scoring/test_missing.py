"""Imputing what was left out, and ForecastBench's ranking, which rests on it."""

import numpy as np
import pytest
from pytest import approx

import brierbook
from brierbook.errors import UsageError
from brierbook.rules.loading import default_text, load_rulebook

GAPS = """
    forecaster,team,question,domain,probability,made_at,closes_at,outcome
    A,x,a,sport,0.9,2025-01-01,2025-01-10,yes
    A,x,b,news,0.2,2025-01-01,2025-01-10,no
    B,y,a,sport,0.8,2025-01-01,2025-01-10,yes
    B,y,b,news,0.0,2025-02-01,2025-01-10,no
    A,x,open,news,0.5,2025-01-01,2025-01-10,
"""


def test_a_gap_is_left_out_unless_imputing_is_asked_for(file):
    path = file(GAPS)
    assert (brierbook.score(path)["B"].n, brierbook.score(path)["B"].imputed) == (1, 0)
    card = brierbook.score(path, missing="impute")["B"]
    assert (card.n, card.imputed, card.brier.value) == (2, 1, approx((0.04 + 0.25) / 2))
    assert card.coverage == approx(0.5)
    assert brierbook.compare(path, a="A", b="B", missing="impute").n == 2


def test_imputed_forecasts_are_grouped_but_earn_no_timed_score(file, tmp_path):
    path, asked = file(GAPS), {"boards": "peer", "consensus": "median", "details": True}
    plain, filled = (brierbook.score(path, missing=m, **asked) for m in ("omit", "impute"))
    assert filled.boards == plain.boards
    assert filled["(median)"] == plain["(median)"]
    assert filled.details.filter(forecaster="B", question="b")["brier", "peer"].row(0) == (
        0.25,
        None,
    )
    groups = brierbook.score(path, missing="impute", by=["team", "domain"]).groups
    assert {tuple(g.by.values()): g.forecasters[0].brier.value for g in groups} == approx(
        {("x", "news"): 0.04, ("x", "sport"): 0.01, ("y", "news"): 0.25, ("y", "sport"): 0.04}
    )
    filled.write_report(tmp_path / "r.html")
    assert "Missing forecasts" in (tmp_path / "r.html").read_text()


def test_a_choice_and_a_question_that_nobody_forecast():
    scores = brierbook.score(
        {
            "questions": [
                {"question": "a", "outcome": "yes"},
                {"question": "b", "options": ["x", "y", "z"], "outcome": "x"},
            ],
            "forecasts": [{"question": "a", "probability": 1}],
        },
        missing="impute",
    )
    assert (scores["me"].brier.value, scores.question_counts.scored) == (approx(1 / 6), 2)


def test_the_limit_decides_who_is_ranked():
    rows = [
        {"forecaster": who, "question": f"q{n}", "probability": 0.9, "outcome": 1}
        for who, answered in (("all", 20), ("most", 19), ("some", 18))
        for n in range(answered)
    ]
    scores = brierbook.score(rows, missing="impute")
    assert [card.rank and card.rank.position for card in scores] == [1, 2, None]
    assert any("rank for “some”, with more than 5% imputed" in note.text for note in scores.notes)
    assert brierbook.score(rows, missing="impute", impute_limit=0.1)["some"].rank.position == 3
    with pytest.raises(UsageError, match="share from 0 to 1"):
        brierbook.score(rows, missing="impute", impute_limit=5)
    with pytest.raises(UsageError, match="needs --missing impute"):
        brierbook.score(rows, impute_limit=0.5)


def rounds():
    """Two rounds of unequal difficulty, joined by the two forecasters who entered both."""
    random, rows = np.random.default_rng(1), []
    for number, entrants in enumerate(["abch", "cdeh"]):
        for kind, size in (("market", 20), ("dataset", 45)):
            for n in range(size):
                chance = random.beta(*[0.3 + 2 * number] * 2)
                question = {"question": f"{number}{kind}{n}", "round": f"r{number}", "kind": kind}
                question["outcome"] = int(random.random() < chance)
                for who in entrants:
                    said = np.clip(chance + random.normal() * 0.08 * (ord(who) - 96), 0, 1)
                    rows.append(question | {"forecaster": who, "p": 0.5 if who == "h" else said})
    return rows


def published_method(rows, names):
    """The steps as ForecastBench states them, by dense least squares, with "h" as Always 0.5."""
    scores = []
    for kind in ("market", "dataset"):
        own = [row for row in rows if row["kind"] == kind]
        asked = sorted({row["question"] for row in own})
        on = np.array([[row["question"] == q for q in asked] for row in own], float)
        by = np.array([[row["forecaster"] == name for name in names] for row in own], float)
        brier = np.array([(row["p"] - row["outcome"]) ** 2 for row in own])
        difficulty = np.linalg.lstsq(np.hstack([on, by]), brier)[0][: len(asked)]
        means = (brier - on @ difficulty) @ by / by.sum(axis=0)
        scores.append(means - means[names.index("h")] + 0.25)
    return np.mean(scores, axis=0)


def test_forecastbench_ranking_matches_its_published_steps():
    rows, names = rounds(), list("abcdeh")
    scores, expected = brierbook.score(rows, rules="forecastbench"), published_method(rows, names)
    assert [scores[name].adjusted.value for name in names] == approx(expected, abs=1e-7)
    assert [scores[name].brier_index.value for name in names] == approx(100 * (1 - expected**0.5))
    assert [card.name for card in scores] == [names[place] for place in np.argsort(expected)]
    assert (scores.rules.name, scores["a"].n, scores["a"].imputed) == ("forecastbench", 65, 0)
    even = scores["h"].brier_index
    assert (even.low, even.value, even.high) == approx((50, 50, 50))
    assert "Index" in repr(scores)


def test_forecastbench_intervals_match_a_bootstrap_of_the_rows():
    rows, names, random = rounds(), list("abcdeh"), np.random.default_rng(0)
    strata = {}
    for row in rows:
        strata.setdefault((row["round"], row["kind"]), {}).setdefault(row["question"], []).append(
            row
        )

    def resample():
        return [
            row | {"question": f"{stratum}{place}"}
            for stratum, questions in strata.items()
            for place, drawn in enumerate(random.choice(list(questions), len(questions)))
            for row in questions[drawn]
        ]

    spread = np.std([published_method(resample(), names) for _ in range(150)], axis=0)
    scores = brierbook.score(rows, rules="forecastbench")
    widths = [scores[name].adjusted.high - scores[name].adjusted.low for name in names]
    assert widths == approx(2 * 1.96 * spread, rel=0.2, abs=1e-6)


def test_the_limit_holds_for_each_kind():
    # Two of twenty market questions are 10% of that kind, though only 3% of the round.
    rows = [
        r
        for r in rounds()
        if (r["forecaster"], r["question"]) not in [("a", "0market0"), ("a", "0market1")]
    ]
    card = brierbook.score(rows, rules="forecastbench")["a"]
    assert (card.imputed, card.adjusted, card.rank) == (2, None, None)


def test_a_changed_copy_of_a_built_in_rulebook_says_so(file):
    changed = file(default_text("forecastbench").replace("0.05", "0.5"), "fb.toml")
    assert load_rulebook(changed).version == "1.0.0+edited"
