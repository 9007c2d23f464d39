import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import brierbook
from brierbook.rules.loading import default_rulebook
from brierbook.rules.rulebook import TournamentRules
from brierbook.scoring.timed.awards import medal, prize_shares, tied_ranks
from tests import naive
from tests.books import day, joined, one_question, timed_book

AHEAD = 0.5 * math.exp(0.2)  # 20 Peer points ahead of someone at 50%.


@pytest.fixture
def board(file):
    def run(book, name, rules="", **options):
        path = file(f'version = "1"\n{rules}', "rules.toml")
        [found] = brierbook.score(book, boards=name, rules=path, **options).boards
        return {standing.name: standing for standing in found.standings}

    return run


def test_the_published_example_of_coverage_weighting(board):
    """Forty questions at +20, and one more at +20 that was joined halfway."""
    book = joined(
        one_question(("a", 5 * (n == 40), AHEAD), ("b", 0, 0.5), question=f"q{n}")
        for n in range(41)
    )
    assert board(book, "peer")["a"].score.value == approx(20)
    assert board(book, "peer-legacy")["a"].score.value == approx(19.756, abs=5e-4)
    assert board(book, "peer", "[boards]\ncoverage_weighting = false")["a"].score.value == approx(
        810 / 41
    )


@pytest.mark.parametrize("seed", range(5))
def test_every_board_equals_its_formula(board, seed):
    book = timed_book(seed, questions=12, forecasts=150)
    weights = {question["question"]: n % 4 / 2 for n, question in enumerate(book["questions"])}
    for question in book["questions"]:
        question["weight"] = weights[question["question"]]
    rows = {key: row for key, row in naive.timed_scores(book).items() if "coverage" in row}
    boards = {
        name: board(book, name)
        for name in ("baseline", "peer", "peer-legacy", "tournament", "relative")
    }
    for name in {name for name, _ in rows}:
        own = [(weights[key], row) for (who, key), row in rows.items() if who == name]
        total = {
            f: sum(w * row[f] for w, row in own)
            for f in ("baseline", "peer", "relative", "coverage")
        }
        assert {kind: standings[name].score.value for kind, standings in boards.items()} == approx(
            {
                "baseline": total["baseline"],
                "peer": total["peer"] / max(30, total["coverage"]),
                "peer-legacy": total["peer"] / max(40, len(own)),
                "tournament": total["peer"],
                "relative": total["relative"],
            }
        )
        standing = boards["tournament"][name]
        assert (standing.questions, standing.coverage, standing.take) == approx(
            (len(own), total["coverage"], max(total["peer"], 0) ** 2)
        )
        assert (standing.rank is None) == (name == "person 0")


def test_an_interval_holds_the_score_and_counts_clusters(board):
    def book(cluster):
        return joined(
            one_question(("a", 0, 0.1 + n % 9 / 10), question=f"q{n}", cluster=cluster(n))
            for n in range(45)
        )

    apart, together = (
        board(book(cluster), "baseline")["a"].score for cluster in (str, lambda n: str(n % 9))
    )
    assert together.low < apart.low < apart.value < apart.high < together.high
    assert board(book(lambda n: str(n % 4)), "baseline")["a"].score.low is None


def test_the_relative_take_sets_the_rank(board):
    book = one_question(("keen", 0, 0.5), ("steady", 0, 0.5), ("sharp", 9, 0.6), ("other", 0, 0.5))
    standings = board(book, "relative")
    assert standings["sharp"].score.value > standings["keen"].score.value == 0
    assert standings["sharp"].take == approx(math.exp(0.1 * math.log2(1.2)) * 0.1)
    assert [standing.rank for standing in standings.values()] == [1, 1, 1, 4]


@pytest.mark.parametrize(
    ("rules", "said"),
    [
        ('spot = "question"', 0.7),
        ('spot = "hidden"', 0.6),
        ('spot = "share"', 0.55),
        ('spot = "share"\nspot_share = 1', 0.9),
    ],
)
def test_where_the_spot_falls(board, rules, said):
    forecasts = [("a", when, p) for when, p in [(0, 0.5), (1, 0.55), (2, 0.6), (4, 0.7), (6, 0.9)]]
    book = one_question(*forecasts, hidden_until=day(3), spot_at=day(5))
    standing = board(book, "baseline", f"[boards]\nspot = true\n[timed]\n{rules}")["a"]
    assert standing.score.value == approx(100 * math.log2(2 * said))


def test_an_opt_out_counts_only_with_the_first_forecast(board):
    out = {"opted_out": True}
    book = one_question(
        ("early", 0, 0.1, out),
        ("early", 5, 0.1),
        ("regrets", 0, 0.1),
        ("regrets", 5, 0.1, out),
        ("c", 0, 0.9),
    )
    assert set(board(book, "peer")) == {"regrets", "c"}
    assert (
        set(board(book, "tournament"))
        == set(board(book, "peer", "[boards]\nopt_out = false"))
        == {"early", "regrets", "c"}
    )


def test_the_hidden_period_can_weigh_more(board):
    book = one_question(("a", 1, 0.5, {"ends_at": day(4)}), ("b", 0, 0.5), hidden_until=day(2))
    rules = "[timed]\nhidden_weighting = true\nhidden_weight = 0.75"
    assert board(book, "relative")["a"].coverage == approx(0.3)
    assert board(book, "relative", rules)["a"].coverage == approx(0.75 * 1 / 2 + 0.25 * 2 / 8)


def test_prizes_follow_the_square_of_the_total(board):
    book = one_question(
        *((name, 0, 0.1 * math.exp(lead)) for name, lead in zip("abc", (1.5, 1.2, 0), strict=True))
    )
    standings = board(book, "tournament", "[tournament]\nprize_pool = 1000")
    assert [standing.prize for standing in standings.values()] == approx([800, 200, 0])


def test_tied_entrants_are_paid_alike_at_the_minimum_prize():
    shares = prize_shares(
        np.array([100.0, 1, 1]), np.array([1, 2, 2]), TournamentRules("peer", 1, 0.00985)
    )
    assert shares.tolist() == [1, 0, 0]


@given(st.lists(st.integers(0, 60), min_size=1, max_size=12, unique=True), st.floats(0, 0.4))
def test_prizes_equal_dropping_from_the_bottom(totals, least):
    takes = sorted((total**2 for total in totals), reverse=True)
    kept = [take for take in takes if take]
    while len(kept) > 1 and kept[-1] / sum(kept) < least:
        kept.pop()
    shares = prize_shares(
        np.array(takes, float),
        tied_ranks(np.array(takes, float)),
        TournamentRules("peer", 1, least),
    )
    assert shares.tolist() == approx([take / sum(kept) if take in kept else 0 for take in takes])


@pytest.mark.parametrize(
    ("entrants", "counts"), [(3, (1, 1, 1)), (100, (1, 1, 3)), (101, (2, 1, 3)), (700, (7, 7, 21))]
)
def test_medals_go_by_percentile(entrants, counts):
    medals = [medal(rank, entrants, default_rulebook().medals) for rank in range(1, entrants + 1)]
    assert tuple(map(medals.count, ("gold", "silver", "bronze"))) == counts


def test_medals_wait_for_the_scheduled_close(board):
    book = one_question(("a", 0, 0.9), ("b", 0, 0.9), ("c", 0, 0.1), known_at=day(2))
    assert [s.medal for s in board(book, "peer").values()] == ["gold", "gold", "bronze"]
    assert [s.medal for s in board(book, "peer", as_of=day(3)).values()] == [None] * 3


def test_the_writing_board_counts_forecasters_in_tens(board):
    sizes = {"p": ("x", 30), "q": ("x", 20), "r": ("y", 15)}
    book = joined(
        one_question(
            *((f"f{n}", n % 9, 0.5) for n in [*range(size), 0]), question=key, author=author
        )
        for key, (author, size) in sizes.items()
    )
    assert {name: s.score.value for name, s in board(book, "writing").items()} == {
        "x": 2.2,
        "y": 1.17,
    }
    assert board(book, "writing", period=2024) == {}


def test_medals_wait_for_open_questions_and_for_a_periods_buffer(board):
    decided, undecided = (
        one_question(("a", 0, 0.9)),
        one_question(("a", 0, 0.9), question="r", outcome=None),
    )
    assert board(joined([decided, undecided]), "baseline")["a"].medal is None
    medals = [
        board(decided, "baseline", period=2025, as_of=day)["a"].medal
        for day in ("2026-04-09", "2026-04-11")
    ]
    assert medals == [None, "gold"]


def test_relative_ranks_survive_takes_too_small_or_large_for_a_float(board):
    said = {
        "best": 0.999,
        "next": 0.5,
        "m1": 0.01,
        "m2": 0.01,
        "m3": 0.01,
        "poor": 0.005,
        "worst": 0.001,
    }
    book = joined(
        one_question(*((n, 0, p) for n, p in said.items()), question=f"q{q}", weight=40)
        for q in range(5)
    )
    standings = board(book, "relative")
    assert [(s.rank, s.prize_share) for s in standings.values()] == [
        approx((rank, float(rank == 1)), abs=1e-9) for rank in (1, 2, 3, 3, 3, 6, 7)
    ]


def test_what_is_forecast_outside_the_pool_wins_nothing(board):
    outside = one_question(("a", 0, 0.6), ("b", 0, 0.4), ("bot", 0, 0.99, {"in_pool": False}))
    standings = board(joined([outside, one_question(("bot", 0, 0.5), question="r")]), "tournament")
    assert {name: s.prize_share for name, s in standings.items()} == {"a": 1, "bot": 0, "b": 0}


def test_rounding_error_wins_no_prize_and_a_zero_floor_gives_no_nan(board):
    book = one_question(*((name, 0, 0.95) for name in "abc"))
    assert [s.prize_share for s in board(book, "tournament").values()] == [0] * 3
    assert (
        board(one_question(("a", 0, 0.9), weight=0), "peer", "[boards]\ncoverage_floor = 0")[
            "a"
        ].score.value
        == 0
    )
