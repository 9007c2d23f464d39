import pytest
from pytest import approx

import brierbook
from brierbook.errors import AmbiguousError, UnusableRowsError

RANGE = {"range_min": 0, "range_max": 10, "buckets": 2, "outcome": 5}


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (
            {"quantiles": {0.1: 8, 0.5: 5, 0.9: 12}, "outcome": 1},
            "the quantiles 0.1 (8) and 0.5 (5) are out of order",
        ),
        (
            {"quantiles": "80% between 40 and 10", "outcome": 1},
            "the quantiles 0.1 (40) and 0.9 (10) are out of order",
        ),
        ({"quantiles": {"0.5": 1, "0.50": 2}, "outcome": 1}, "it gives the quantile 0.5 twice"),
        ({"quantiles": {50: 1}, "outcome": 1}, "has a level that is not from 0 to 1"),
        ({"quantiles": {0.5: "lots"}, "outcome": 1}, "has a value that is not a number"),
        ({"quantiles": {0.5: 1e200}, "outcome": 1}, "has a value that is not a number"),
        ({"quantiles": "about ten", "outcome": 1}, "is neither like “80% between 10 and 40”"),
        (
            {**RANGE, "quantiles": {0.9: 11}},
            "the quantile 0.9 (11) is above the closed upper bound 10",
        ),
        (
            {**RANGE, "cdf": [0, 0.6, 0.5], "open_upper": True},
            "the cdf falls from cdf[1] = 0.6 to cdf[2] = 0.5",
        ),
        ({**RANGE, "cdf": [0, 1]}, "the cdf has 2 values, and 2 buckets need 3"),
        ({**RANGE, "cdf": [0, None, 1]}, "cdf[1] = nan is not from 0 to 1"),
        (
            {**RANGE, "cdf": [0.1, 0.5, 1]},
            "cdf[0] = 0.1 must be 0, since the lower bound is closed",
        ),
        ({"cdf": [0, 0.5, 1], "outcome": 1}, "a cdf needs the question's range_min and range_max"),
        (
            {**RANGE, "cdf": [0, 0.5, 1], "outcome": 12},
            "outcome “12” is above the closed upper bound 10",
        ),
        (
            {**RANGE, "cdf": [0, 0.5, 1], "outcome": "below_lower_bound"},
            "is below the closed lower bound 0",
        ),
        ({**RANGE, "cdf": [0, 0.5, 1], "outcome": "yes"}, "outcome “yes” is not a plain number"),
        (
            {**RANGE, "cdf": [0, 0.5, 1], "range_min": 10},
            "range_min must be clearly below range_max",
        ),
        ({**RANGE, "cdf": [0, 0.5, 1], "range_min": None}, "range_min and range_max go together"),
        ({**RANGE, "cdf": [0, 0.5, 1], "zero_point": 0}, "zero_point must lie outside the range"),
        (
            {**RANGE, "cdf": [0, 0.5, 1], "buckets": 1e9},
            "buckets must be a whole number from 2 to 10,000",
        ),
        ({**RANGE, "probability": 0.5}, "is neither like"),
        ({"probability": 0.5, "outcome": 1, "weight": -1}, "weight must be from 0 to"),
        (
            {"probability": 0.5, "outcome": 1, "in_pool": "perhaps"},
            "in_pool “perhaps” is neither true nor false",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_fault_is_named_exactly(row, reason):
    with pytest.raises(UnusableRowsError) as refusal:
        brierbook.score([row])
    assert reason in str(refusal.value)


def test_rows_of_quantiles_form_forecasts_and_fail_together(file):
    scores = brierbook.score(
        file("""
            forecaster,question,quantile,value,outcome
            tied,q,90,7,7
            tied,q,10,7,7
            revises,q,50,1,7
            revises,q,50,5,7
            crossed,q,10,8,7
            crossed,q,50,5,7
            typo,q,10,x,7
            typo,q,50,5,7
        """)
    )
    assert {card.name: card.wis for card in scores} == {"tied": 0, "revises": 2}
    crossed = "the quantiles 0.1 (8) and 0.5 (5) are out of order"
    assert [row.reason for row in scores.rows.skipped] == [
        crossed,
        crossed,
        "value “x” is not a number or a date",
        "another row of the same forecast is unusable",
    ]


def test_a_sheet_may_mix_probabilities_and_intervals(file):
    path = file("""
        question,forecast,outcome
        Rain?,70,yes
        Guests?,80% between 10 and 40,45
        Price?,"50% from 1,000.5 to 2,000",1500
    """)
    card = brierbook.score(path, strict=True)["me"]
    assert (card.n, card.numeric_n, card.brier.value) == (1, 2, approx(0.09))
    assert card.interval_coverage == {"0.5": 1, "0.8": 0}


def test_a_date_question_in_a_sheet(file):
    path = file("""
        question,type,range_min,range_max,quantiles,outcome
        Launch?,date,1 Jan 2025,31 Jan 2025,80% between 10 Jan 2025 and 20 Jan 2025,15/01/2025
    """)
    [row] = brierbook.score(path, details=True, strict=True).details.to_dicts()
    assert row["wis"] == approx(0.1 * 6 + 0.1 * 5)
    assert row["baseline"] > 0


@pytest.mark.parametrize(
    ("values", "decimal", "expected"),
    [
        (["1.234,5", "2.000"], None, 2000),
        (["1,234.5", "2,000"], None, 2000),
        (["2,5", "1 200 000"], None, 1_200_000),
        (["(3.5)"], None, 3.5),
        (["1,234", "2,000"], "point", 2000),
        (["1,234", "2,000"], "comma", 2),
    ],
)
def test_one_decimal_mark_for_a_whole_column(values, decimal, expected):
    rows = [{"question": "q", "quantile": 0.5, "value": value, "outcome": 0} for value in values]
    assert brierbook.score(rows, decimal=decimal)["me"].wis == expected


@pytest.mark.parametrize("values", [["1,234"], ["1.234"], ["1,5", "2.5"]])
def test_an_unclear_decimal_mark_is_refused(file, values):
    path = file("\n".join(["quantile;value;outcome", *(f"0.5;{value};0" for value in values)]))
    with pytest.raises(AmbiguousError, match="--decimal"):
        brierbook.score(path)


def test_json_numbers_keep_their_point():
    row = {"quantiles": {"0.1": 1.125, "0.9": 2.375, "0.5": None}, "outcome": 2.125}
    assert brierbook.score([row, {"probability": 1, "outcome": "yes"}], decimal="comma")[
        "me"
    ].wis == approx(0.125)


def test_a_discrete_outcome_is_one_of_its_values():
    with pytest.raises(UnusableRowsError, match="is not one of the question's values"):
        brierbook.score(
            [
                {
                    "type": "discrete",
                    "range_min": 0,
                    "range_max": 9,
                    "quantiles": {0.5: 1},
                    "outcome": 2.5,
                }
            ]
        )


def test_cdf_names_what_is_wrong():
    with pytest.raises(
        brierbook.BrierbookError, match=r"^Cannot make a CDF: the quantiles 0.1 \(8\)"
    ):
        brierbook.cdf({0.1: 8, 0.5: 5}, range_min=0, range_max=10)
