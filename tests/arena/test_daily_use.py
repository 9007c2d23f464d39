"""Asking, forecasting and resolving, through the `Ledger` object."""

import json
from datetime import UTC, date, datetime

import pytest
from pytest import approx

from brierbook import BrierbookError
from tests.ledgers import fill, read_lines


def refused(code, match, action, *arguments, **keywords):
    with pytest.raises(BrierbookError, match=match) as caught:
        action(*arguments, **keywords)
    assert caught.value.code == code


def test_a_correction_rescores_everywhere_and_keeps_both_outcomes(ledger, tmp_path):
    ledger.import_([{"forecaster": "A", "question": "q", "probability": 0.2}])

    def figures():
        scores = ledger.board(details=True, boards="baseline")
        ledger.export(tmp_path / "out")
        [exported] = json.loads((tmp_path / "out" / "scores.json").read_text())["forecasters"]
        assert exported["brier"]["value"] == scores["A"].brier.value == scores.details["brier"][0]
        assert scores.boards[0].standings[0].score.value == scores.details["baseline"][0]
        return scores["A"].brier.value, scores.details["baseline"][0]

    ledger.resolve("q", "no")
    assert figures() == approx((0.04, 67.81), abs=0.005)
    ledger.correct("q", "yes", reason="A slip")
    assert figures() == approx((0.64, -132.19), abs=0.005)
    outcomes = [(e.kind, e.value["outcome"]) for e in ledger.show("q").history[2:]]
    assert outcomes == [("resolution", "no"), ("correction", "yes")]


def test_a_reopened_question_has_no_score_until_it_is_resolved_again(ledger):
    ledger.predict("Will we ship by Friday? 70%", slug="ship")
    ledger.resolve("ship", "yes")
    ledger.reopen("ship")
    assert (ledger.board()["me"].n, ledger.board()["me"].brier) == (0, None)
    ledger.resolve("ship", "yes")
    assert (ledger.board()["me"].n, ledger.board()["me"].brier.value) == (1, approx(0.09))


def test_a_deadline_is_the_end_of_its_day_in_the_ledgers_zone(new_ledger, clock, tmp_path):
    ledger = new_ledger(timezone="America/Los_Angeles")
    question = ledger.ask("By the 14th?", closes="2031-03-14", slug="q")
    midnight = datetime(2031, 3, 15, 7, tzinfo=UTC)
    assert (question.closes_on, question.closes_at) == (date(2031, 3, 14), midnight)
    ledger.export(tmp_path / "out")
    value = read_lines(tmp_path / "out")[-1]["value"]
    assert (value["closes_on"], value["closes_at"]) == ("2031-03-14", "2031-03-15T07:00:00Z")
    assert "2031-03-15T07:00:00Z,2031-03-14" in (tmp_path / "out" / "questions.csv").read_text()

    clock.now = midnight
    clock.wait(seconds=-2)
    assert ledger.forecast("q", 0.5).made_at == datetime(2031, 3, 15, 6, 59, 59, tzinfo=UTC)
    refused("question_closed", "closed on Fri 14 March 2031[.]", ledger.forecast, "q", 0.6)
    refused("question_closed", "closed on", ledger.withdraw, "q")


def test_options_survive_an_export_and_an_import(ledger, new_ledger, tmp_path):
    ledger.ask("Which?", closes="Friday", slug="drink", options=["tea", "juice", "water"])
    ledger.forecast("drink", {"water": "20%", "Tea": 0.5, "juice": 0.3})
    ledger.resolve("drink", "juice")
    ledger.export(out := tmp_path / "out")
    from_log, from_tables = new_ledger(), new_ledger()
    from_log.import_(out)
    from_tables.import_(out / "forecasts.csv", questions=out / "questions.csv")
    for each in (ledger, from_log, from_tables):
        shown = each.show("drink")
        assert (shown.options, shown.outcome) == (("tea", "juice", "water"), "juice")
        assert shown.mine.value["probabilities"] == {"tea": "0.5", "juice": "0.3", "water": "0.2"}
        assert each.board()["me"].brier.value == approx(0.39)


def test_each_forecast_counts_for_as_long_as_it_stood(ledger, clock):
    ledger.ask("Will it?", closes="in 10 days", slug="q")
    ledger.forecast("q", 0.5)
    clock.wait(days=3)
    ledger.forecast("q", 0.9)
    clock.wait(days=1)
    ledger.withdraw("q")
    assert ledger.show("q").mine is None
    refused("conflict", "no standing forecast", ledger.withdraw, "q")
    clock.wait(days=10)
    ledger.resolve("q", True)
    assert ledger.board()["me"].brier.value == approx((3 * 0.25 + 0.01) / 4, abs=1e-5)


def test_a_forecast_after_the_outcome_was_known_is_late(ledger, clock):
    ledger.predict("Will we ship by Friday? 60%", slug="ship")
    clock.wait(days=2)
    late = ledger.forecast("ship", "100%")
    refused("bad_usage", "in the future", ledger.resolve, "ship", "yes", known_at="tomorrow")
    ledger.resolve("ship", "yes", known_at="yesterday")
    scores = ledger.board()
    assert scores["me"].brier.value == approx(0.16)
    assert [(row.line, row.code) for row in scores.rows.skipped] == [(late.position, "late")]
    refused("question_closed", "resolved", ledger.forecast, "ship", 0.5)


@pytest.mark.parametrize(
    ("terms", "forecast", "outcome", "wis"),
    [
        ({"type": "numeric"}, {0: 10, 0.25: 20, 0.5: 30, 0.75: 40, 1: 50}, 35, 3.0),
        # Two quantiles, 5 and 25 from the outcome: 2 × 0.1 × (25 + 5) / 2.
        ({"range_min": 0, "range_max": 100}, "80% between 10 and 40", "35", 3.0),
        ({"type": "discrete", "range_min": 0, "range_max": 50}, {"10%": 10, "90%": 40}, 35, 3.0),
    ],
)
def test_numbers(ledger, terms, forecast, outcome, wis):
    ledger.ask("How many?", closes="Friday", slug="n", **terms)
    ledger.forecast("n", forecast)
    ledger.resolve("n", outcome)
    assert ledger.board()["me"].wis == approx(wis)


def test_a_date_question_and_a_cdf(ledger):
    terms = {"type": "date", "range_min": "2031-04-01", "range_max": "2031-04-04", "buckets": 4}
    ledger.ask("When?", closes="Friday", slug="when", **terms)
    assert ledger.forecast("when", [0, 0.5, 0.75, 0.9, 1]).value["cdf"][1] == "0.5"
    assert ledger.resolve("when", "2031-04-01 09:00").value["outcome"] == "2031-04-01T09:00:00Z"
    assert ledger.board(details=True).details["spot_baseline"].is_not_null().all()


def test_whose_it_is_stands_apart_from_who_recorded_it(new_ledger):
    ledger = new_ledger(name="Owner")
    ledger.import_(
        [{"forecaster": "A", "question": "q", "probability": 0.2, "made_at": "2030-01-01"}]
    )
    ledger.forecast("q", 0.3)
    ledger.forecast("q", 0.4, forecaster="a")
    events = ledger.show("q").history[1:]
    assert [(e.forecaster, e.recorded_by, e.timing, e.proxy, e.made_at.year) for e in events] == [
        ("A", "Owner", "claimed", True, 2030),
        ("Owner", "Owner", "witnessed", False, 2031),
        ("A", "Owner", "witnessed", True, 2031),
    ]
    assert {event.recorded_at.year for event in events} == {2031}
    basis = ledger.board().ledger
    assert (basis.claimed, basis.witnessed, basis.proxy) == (1, 2, 1)
    assert ledger.board(witnessed=True).rows.read == 2


def test_overdue_questions_are_counted_beside_a_score(ledger, clock):
    for slug in ("won", "lost", "later"):
        ledger.predict("It works, 90%", closes="June" if slug == "later" else "Friday", slug=slug)
    assert [question.status for question in ledger.due()] == ["open", "open"]
    clock.wait(days=7)
    ledger.resolve("won", "yes")
    scores = ledger.board()
    assert (scores["me"].n, scores["me"].overdue) == (1, 1)
    assert "Overdue" in repr(scores)
    assert [(question.slug, question.status) for question in ledger.due()] == [("lost", "overdue")]


def test_a_result_can_be_reproduced_by_time_or_by_position(ledger, clock):
    ledger.predict("Will we ship by Friday? 70%", slug="ship")
    clock.wait(days=7)
    ledger.resolve("ship", "yes", known_at="2031-03-05")
    then, position = ledger.board(), len(ledger)
    clock.wait(days=1)
    ledger.correct("ship", "no")
    ledger.change_rules(changes={"forecasts.rule": "first"}, reason="Commit early")
    assert ledger.board()["me"].brier.value == approx(0.49)
    for again in (ledger.board(position=position), ledger.board(as_of="2031-03-10")):
        assert (again.forecasters, again.rules) == (then.forecasters, then.rules)
    # It was known by the 6th, but the ledger had not been told.
    assert ledger.board(as_of="2031-03-06")["me"].n == 0
    assert ledger.show("ship", as_of="2031-03-06").status == "open"
    assert ledger.questions(as_of="2031-03-02") == ledger.questions(position=3) == []
    refused("bad_usage", "no position 99", ledger.board, position=99)


def test_a_revision_keeps_the_earlier_wording_and_close(ledger, clock):
    asked = ledger.ask("Will we ship?", closes="Friday", slug="ship", criteria="Somehow")
    clock.wait(days=7)
    refused("bad_usage", "has passed", ledger.revise, "ship", closes="2031-03-04", reason="Oops")
    refused("bad_usage", "reason is empty", ledger.revise, "ship", closes="June", reason=" ")
    ledger.revise("ship", closes="June", reason="Slipped")
    ledger.revise("ship", criteria="A tag on main", reason="Vague")
    now, then = ledger.show("ship"), ledger.show("ship", position=asked.position)
    assert (now.status, now.closes_on, now.criteria) == ("open", date(2031, 6, 30), "A tag on main")
    assert (then.closes_on, then.criteria) == (date(2031, 3, 7), "Somehow")


def test_a_rule_change_gets_a_new_version_and_rescores(ledger, clock, file):
    ledger.predict("Will we ship by Friday? 50%", slug="ship")
    ledger.forecast("ship", 0.9)
    ledger.resolve("ship", "yes")
    event = ledger.change_rules(changes={"forecasts.rule": "first"}, reason="Commit early")
    assert event.texts == {"reason": "Commit early"}
    scores = ledger.board()
    assert (scores.rules.name, scores.rules.version) == ("house", "1.1.0")
    assert scores["me"].brier.value == approx(0.25)

    ledger.change_rules(file(ledger.rulebook().replace('"first"', '"last"'), "r.toml"), reason="No")
    assert (ledger.board().rules.version, ledger.board()["me"].brier.value) == (
        "1.2.0",
        approx(0.01),
    )
    same, wrong = {"forecasts.rule": "last"}, {"forecasts.rule": "best"}
    refused("conflict", "in force already", ledger.change_rules, changes=same, reason="Again")
    refused("bad_rulebook", "must be one of", ledger.change_rules, changes=wrong, reason="Typo")


def test_a_finalised_board_holds_until_a_correction_reopens_it(ledger, clock):
    ledger.predict("Will we ship by Friday? 50%", slug="ship")
    ledger.forecast("ship", 0.9)
    ledger.predict("Will it rain by June? 10%", slug="rain")
    ledger.resolve("ship", "yes")
    final = ledger.finalise("March", boards="baseline").to_dict()

    ledger.change_rules(changes={"forecasts.rule": "first"}, reason="Commit early")
    ledger.resolve("rain", "yes")
    ledger.correct("rain", "no")  # It was not on the board.
    clock.wait(days=400)
    assert ledger.board(final="March").to_dict() == final
    refused("conflict", "is final", ledger.finalise, "March")

    ledger.correct("ship", "no")
    reopened = ledger.board(final="March")
    assert (reopened.ledger.final, reopened.notes[0].code) == (None, "reopened")
    assert reopened["me"].brier.value == approx((0.25 + 0.01) / 2)
    again = ledger.finalise("March")
    assert (again.ledger.final, again.rules.version) == ("March", "1.1.0")
    assert again.boards[0].name == "baseline"
    assert ledger.board(final="March", position=final["ledger"]["position"]).to_dict() == final


def test_slips_are_refused_and_record_nothing(ledger, clock):
    fill(ledger, clock)
    ledger.ask("Which?", closes="June", slug="pick", options=["tea", "Other"])
    ledger.ask("How many?", closes="June", slug="many", range_min=0, range_max=10)
    before = ledger.checkpoint()
    refused("not_found", "Did you mean “snow”", ledger.forecast, "snwo", 0.5)
    refused("not_found", "not a question", ledger.forecast, "@1", 0.5)
    refused("not_found", "no forecaster “Z”", ledger.withdraw, "snow", forecaster="Z")
    refused("bad_usage", "70%", ledger.forecast, "snow", 70)
    refused("bad_usage", "“Other” too", ledger.forecast, "pick", {"tea": 1})
    refused("unusable_rows", "sum to 0.8", ledger.forecast, "pick", [0.4, 0.4])
    refused("unusable_rows", "out of order", ledger.forecast, "many", {0.1: 8, 0.5: 5})
    refused("unusable_rows", "closed upper bound", ledger.resolve, "many", 11)
    refused("unusable_rows", "neither yes nor no", ledger.resolve, "snow", "maybe")
    refused("bad_usage", "not among the options", ledger.resolve, "pick", "tae")
    refused("conflict", "brierbook correct", ledger.resolve, "ship", "no")
    refused("conflict", "outcome already", ledger.correct, "ship", "yes")
    refused("conflict", "no outcome to correct", ledger.correct, "snow", "yes")
    refused("conflict", "nothing to undo", ledger.reopen, "snow")
    refused("conflict", "annulled already", ledger.annul, "rain")
    refused("conflict", "Reopen it first", ledger.revise, "ship", title="Other?", reason="Why not")
    refused("conflict", "“SHIP” already", ledger.ask, "Again?", closes="June", slug="SHIP")
    refused("bad_usage", "has passed", ledger.ask, "Too late?", closes="2030-01-01")
    refused("bad_usage", "title is empty", ledger.ask, " ", closes="June")
    refused("bad_usage", "are the same", ledger.ask, "Which?", closes="June", options=["a", "A"])
    refused("unusable_rows", "two options", ledger.ask, "Which?", closes="June", options=["a"])
    refused("bad_usage", "by when", ledger.predict, "It works, 70%")
    assert ledger.predict("It works by June, 70%", dry_run=True).closes_on == date(2031, 6, 30)
    assert ledger.checkpoint() == before


def test_an_empty_ledger_can_be_read(ledger, tmp_path):
    assert (len(ledger), ledger.questions(), ledger.log(), len(ledger.board())) == (0, [], [], 0)
    assert ledger.verify(key=ledger.key)
    assert ledger.export(tmp_path / "out").entries == 0


def test_ledgers_share_nothing(new_ledger):
    first, second = new_ledger(), new_ledger()
    assert [first.predict("Rain tomorrow? 20%").slug for _ in "12"] == [
        "rain-tomorrow",
        "rain-tomorrow-2",
    ]
    assert second.questions() == []
    assert first.key != second.key
