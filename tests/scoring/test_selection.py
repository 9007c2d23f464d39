import pytest
from pytest import approx

import brierbook


@pytest.fixture
def by_december():
    """Ten questions at 20%: two come true in March, and the rest run out in December."""
    return [
        {
            "probability": 0.2,
            "made_at": "2025-01-10",
            "closes_at": "2025-12-31",
            "known_at": "2025-03-15" if number < 2 else "2025-12-31",
            "outcome": "yes" if number < 2 else "no",
        }
        for number in range(10)
    ]


def test_due_only_waits_for_the_scheduled_close(by_december):
    june = brierbook.score(by_december, due_only=True, as_of="2025-06-15")
    assert (june["me"].n, june["me"].brier) == (0, None)
    assert (june.question_counts.waiting, june.question_counts.open) == (2, 8)

    card = brierbook.score(by_december, due_only=True, as_of="2025-12-31")["me"]
    [point] = card.calibration
    assert (point.forecast, point.observed, card.brier.value) == approx((0.2, 0.2, 0.16))


def test_early_resolutions_count_by_default_and_are_pointed_out(by_december):
    june = brierbook.score(by_december, as_of="2025-06-15")
    assert (june["me"].brier.value, june.question_counts.early) == (approx(0.64), 2)
    assert "early" in {note.code for note in june.notes}


def test_due_only_uses_the_real_clock():
    table = [
        {"probability": 0.5, "outcome": "yes", "closes_at": f"{y}-01-01"} for y in (2001, 2999)
    ]
    assert brierbook.score(table, due_only=True).question_counts.waiting == 1


def test_absent_days_are_not_perfect_days(file):
    scores = brierbook.score(
        file("""
            forecaster,question,probability,made_at,opens_at,closes_at,outcome
            A,q,0.5,2025-01-01,2025-01-01,2025-01-10,yes
            B,q,0.5,2025-01-10,2025-01-01,2025-01-10,yes
        """)
    )
    assert scores.rules.rule == "time"
    assert [(scores[n].brier.value, scores[n].coverage) for n in "AB"] == [(0.25, 1), (0.25, 0.1)]


@pytest.mark.parametrize(
    ("made_at", "closes_at", "zone", "late"),
    [
        ("2025-03-01", "2025-03-01", None, False),
        ("2025-03-01 23:59:59", "2025-03-01", None, False),
        ("2025-03-02", "2025-03-01", None, True),
        ("2025-03-01T12:00:00Z", "2025-03-01T12:00:00Z", None, False),
        ("2031-03-15T06:59:00Z", "2031-03-14", "America/Los_Angeles", False),
        ("2031-03-15T07:00:00Z", "2031-03-14", "America/Los_Angeles", True),
    ],
)
def test_a_bare_deadline_is_the_end_of_its_day(made_at, closes_at, zone, late):
    row = {"probability": 0.9, "outcome": "yes", "made_at": made_at, "closes_at": closes_at}
    scores = brierbook.score([row], timezone=zone, strict=True)
    assert [skipped.code for skipped in scores.rows.skipped] == ["late"] * late
    assert scores.rows.used == scores["me"].n == 1 - late


def test_a_forecast_after_the_outcome_is_late(file):
    scores = brierbook.score(
        file("""
            question,probability,made_at,known_at,closes_at,outcome
            q,0.6,2025-01-01,2025-01-05,2025-02-01,yes
            q,1.0,2025-01-06,2025-01-05,2025-02-01,yes
        """)
    )
    [skipped] = scores.rows.skipped
    assert (skipped.line, skipped.reason) == (3, "late: made after the outcome was known")
    assert scores["me"].brier.value == approx(0.16)


def test_as_of_ignores_later_forecasts_and_says_what_it_cannot_date(file):
    path = file("""
        forecaster,question,probability,made_at,outcome
        ann,q,0.6,2025-01-01,yes
        ann,q,0.9,2025-01-02,yes
        bob,q,0.9,2025-01-02,yes
    """)
    scores = brierbook.score(path, as_of="2025-01-01")
    assert [(card.name, card.brier.value) for card in scores.forecasters] == [("ann", approx(0.16))]
    assert "as_of" in {note.code for note in scores.notes}


def test_open_and_annulled_questions_are_counted():
    table = [{"probability": 0.7, "outcome": outcome} for outcome in ("yes", "", "tbd", "void")]
    scores = brierbook.score(table)
    counts = scores.question_counts
    assert (counts.scored, counts.open, counts.annulled, scores.rows.used) == (1, 2, 1, 4)
