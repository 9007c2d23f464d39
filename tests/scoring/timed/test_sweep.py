import math

import numpy as np
import polars as pl
import pytest
from pytest import approx

import brierbook
from brierbook.scoring import runs
from tests import naive
from tests.books import day, joined, one_question, timed_book

FIGURES = ["baseline", "peer", "spot_baseline", "spot_peer", "relative", "coverage"]


def details(book, **options):
    rows = brierbook.score(book, details=True, **options).details.iter_rows(named=True)
    return {(row["forecaster"], row["question"]): row for row in rows}


def of(book, **options):
    return {name: row for (name, _), row in details(book, **options).items()}


def assert_same(ours, theirs):
    assert theirs
    assert {
        key for key, row in ours.items() if row["coverage"] or row["spot_peer"] is not None
    } == set(theirs)
    for key, expected in theirs.items():
        for figure in FIGURES:
            assert ours[key][figure] == approx(
                expected.get(figure, 0 if figure == "coverage" else None), abs=1e-9
            )


@pytest.mark.parametrize("seed", range(20))
def test_the_sweep_equals_a_walk_through_time(seed):
    book = timed_book(seed)
    assert_same(details(book), naive.timed_scores(book))


@pytest.mark.parametrize(
    ("method", "name"),
    [
        ("recency", "(recency-weighted median)"),
        ("median", "(median)"),
        ("geometric", "(geometric mean of odds)"),
    ],
)
@pytest.mark.parametrize("seed", range(5))
def test_a_consensus_is_scored_like_an_outsider(seed, method, name):
    book = timed_book(seed)
    ours = {
        (method, key): row
        for (who, key), row in details(book, consensus=method).items()
        if who == name
    }
    assert_same(ours, naive.timed_scores(book, method))


def test_a_consensus_moves_nobody_else():
    book, boards = timed_book(1, questions=30, forecasts=300), ["peer", "tournament"]
    alone = brierbook.score(book, boards=boards)
    beside = brierbook.score(book, boards=boards, consensus=["median", "recency"])
    assert beside.forecasters[:-2] == alone.forecasters
    assert [(card.consensus, card.rank) for card in beside.forecasters[-2:]] == [(True, None)] * 2
    ours, theirs = (result.board_frame().filter(~pl.col("consensus")) for result in (beside, alone))
    assert ours.rows() == [approx(row) for row in theirs.rows()]


@pytest.mark.parametrize("seed", range(10))
def test_the_pools_peer_scores_sum_to_zero(seed):
    frame = brierbook.score(timed_book(seed), details=True).details
    sums = (
        frame.filter(pl.col("forecaster") != "person 0")
        .group_by("question")
        .agg(pl.sum("peer", "spot_peer"))
    )
    assert frame["peer"].abs().max() > 1
    assert sums["peer", "spot_peer"].to_numpy() == approx(0, abs=1e-10)


@pytest.mark.parametrize("figure", ["baseline", "peer", "spot_baseline", "spot_peer"])
@pytest.mark.parametrize("belief", [0.1, 0.65])
def test_honesty_maximises_the_expected_score(figure, belief):
    def expected(said):
        others = [("b", 0, 0.3), ("c", 4, 0.8, {"ends_at": day(7)})]
        yes, no = (
            of(one_question(("a", 2, said), *others, outcome=o))["a"][figure] for o in ("yes", "no")
        )
        return belief * yes + (1 - belief) * no

    assert expected(belief) > max(expected(belief - 0.02), expected(belief + 0.02))


def test_honesty_pays_even_when_yes_resolves_early():
    def expected(said):
        yes = of(one_question(("a", 0, said), known_at=day(5)))["a"]["baseline"]
        no = of(one_question(("a", 0, said), ("a", 5, 0.001), outcome="no"))["a"]["baseline"]
        return 0.3 * yes + 0.7 * no

    assert expected(0.3) > max(expected(0.28), expected(0.32))


def test_a_questions_scores_do_not_depend_on_the_rest_of_the_book(monkeypatch):
    book = timed_book(4, questions=12, forecasts=300)
    whole = details(book)
    monkeypatch.setattr(runs, "BLOCK_ROWS", 1)
    for key, row in details(book).items():
        assert [row[f] for f in ("baseline", "peer", "spot_peer")] == [
            whole[key][f] for f in ("baseline", "peer", "spot_peer")
        ]


def test_a_question_without_peers_adds_nothing_and_is_named(command, file):
    path = file(
        "forecaster,question,probability,outcome\nA,one,0.8,yes\nB,one,0.4,yes\nA,two,0.9,yes"
    )
    result = command("score", path, "--board", "tournament", "--format", "json").json
    card, standing = result["forecasters"][0], result["boards"][0]["standings"][0]
    assert (card["name"], card["n"], card["brier"]["value"]) == ("A", 2, approx(0.025))
    assert (standing["questions"], standing["score"]["value"]) == (2, approx(69.31, abs=0.005))
    assert (
        "1 question had no peers, and so Peer scores of 0: “two”"
        in command("score", path, "--board", "peer").err
    )


def test_without_times_the_last_forecast_stands_for_the_whole_life():
    rows = [
        {"forecaster": n, "question": "q", "probability": p, "outcome": 1}
        for n, p in zip("aab", (0.1, 0.8, 0.4), strict=True)
    ]
    row = of(rows)["a"]
    assert (row["peer"], row["spot_peer"], row["coverage"]) == approx(
        (100 * math.log(2),) * 2 + (1,)
    )


def test_without_an_opening_a_question_opens_at_its_first_forecast():
    assert of(one_question(("a", 2, 0.5), ("b", 6, 0.5), opens_at=None))["b"]["coverage"] == 0.5


class TestFaultsOfTheOriginalAreAbsent:
    def test_nothing_accrues_after_the_pool_empties(self):
        gone = {"ends_at": day(2)}
        row = of(one_question(("a", 0, 0.8, gone), ("b", 0, 0.2, gone), ("c", 9, 0.5)))["a"]
        assert (row["peer"], row["coverage"]) == approx((20 * math.log(4), 0.2))

    def test_an_outsider_is_timed_by_itself_and_has_no_members_factor(self):
        row = of(one_question(("a", 0, 0.4), ("bot", 1, 0.8, {"in_pool": False})))["bot"]
        assert (row["peer"], row["coverage"]) == approx((90 * math.log(2), 0.9))

    def test_spot_peer_uses_the_pool_at_the_spot_time(self):
        rows = of(one_question(("a", 0, 0.5), ("b", 0, 0.2), ("b", 3, 0.9), spot_at=day(3)))
        assert rows["b"]["spot_peer"] == approx(100 * math.log(1.8)) == -rows["a"]["spot_peer"]

    def test_no_score_depends_on_which_came_first(self, file):
        book = one_question(("a", -2, 0.8), ("b", -1, 0.2), spot_at=day(0))
        rules = file('version = "1"\n[tournament]\nscore = "spot_peer"', "rules.toml")
        for boards in (["tournament"], ["peer", "relative", "tournament"]):
            [*_, spot] = brierbook.score(book, boards=boards, rules=rules).boards
            assert spot.standings[0].score.value == approx(100 * math.log(4))

    def test_equal_times_keep_the_order_of_the_input(self):
        said = [(name, 1, p) for name, p in zip("dcba", (0.1, 0.2, 0.3, 0.9), strict=True)]
        for forecasts, median in ((said, 0.3), (said[::-1], 0.2)):
            assert brierbook.score(one_question(*forecasts)).consensus_frame("q")[
                "yes"
            ].to_list() == [median]

    @pytest.mark.parametrize("low", [0.1, 0.5])
    def test_below_the_bound_of_a_log_question(self, low):
        scale = {
            "range_min": low,
            "range_max": 100,
            "zero_point": 0,
            "open_lower": True,
            "buckets": 2,
        }
        row = of(one_question(("a", 0, [0.1, 0.5, 1]), outcome="below_lower_bound", **scale))["a"]
        assert row["baseline"] == approx(50 * math.log(2))

    def test_a_log_questions_upper_bound_is_in_its_last_bucket(self):
        cdf = np.append(np.linspace(0, 0.9, 200), 1).tolist()
        books = [
            one_question(
                ("a", 0, cdf),
                question=f"{low}-{high}",
                outcome=high,
                range_min=low,
                range_max=high,
                zero_point=0,
            )
            for low in (1, 2)
            for high in range(3, 101)
        ]
        frame = brierbook.score(joined(books), details=True).details
        assert frame["baseline"].to_list() == approx([50 * math.log(20)] * len(books))

    def test_a_choice_consensus_survives_total_disagreement(self):
        sure = np.eye(3) * 0.997 + 0.001
        book = one_question(
            *((name, 0, sure[i].tolist()) for i, name in enumerate("abc")),
            options=list("xyz"),
            outcome="x",
        )
        assert of(book)["a"]["relative"] == approx(math.log2(0.998 * 3))


def test_the_catch_all_stands_in_while_some_lack_a_new_option():
    book = one_question(
        ("a", 0, [0.6, None, 0.4]),
        ("b", 5, [0.2, 0.5, 0.3]),
        options=["A", "B", "Other"],
        outcome="B",
    )
    frame = brierbook.score(book).consensus_frame("q")
    assert frame["A", "B", "Other"].rows() == [approx((0.6, None, 0.4)), approx((0.4, None, 0.6))]
    assert of(book)["a"]["baseline"] == approx(100 * math.log2(0.8))


def test_leaving_out_an_option_that_is_on_offer_earns_nothing():
    honest, sly = ("a", 0, [0.1, 0.7, 0.1, 0.1]), ("b", 1, [0.001, None, None, 0.999])
    assert of(one_question(honest, sly, options=list("ABCD"), outcome="B"))["b"]["brier"] > 0.99


def test_as_of_hides_a_later_withdrawal():
    book = one_question(("a", 0, 0.2, {"ends_at": day(6)}), ("b", 0, 0.8))
    assert brierbook.score(book, as_of=day(3)).consensus_frame("q")["to", "yes"].rows() == [
        (day(3), 0.5)
    ]


def test_forecasts_with_only_the_catch_all_in_common():
    said = [("a", -2, [0.5, None, 0.5]), ("b", -1, [None, 0.5, 0.5])]
    book = one_question(*said, options=["A", "B", "Other"], outcome="Other")
    assert of(book, consensus="median")["(median)"]["baseline"] == approx(100 * math.log(1.5, 3))
