"""Other products' exports, brought into a ledger."""

import json
import shutil

import pytest
from pytest import approx

import brierbook
from brierbook import BrierbookError
from tests.ledgers import everything_in, figures_of

SAMPLES = [
    ["samples/fatebook-forecasts.csv"],
    ["samples/forecastbench"],
    ["samples/gjp/ifps.csv", "samples/gjp/survey_fcasts.yr1.csv"],
    ["samples/hubverse"],
    ["samples/manifold"],
    ["samples/predictionbook/my_predictions.json"],
    ["samples/predictionbook/my_predictions.csv"],
    ["samples/sheets/form_responses_wide.csv", "samples/sheets/form_answers.csv"],
    ["samples/sheets/personal_eu.csv"],
    ["samples/sheets/personal_us.csv"],
    ["fivethirtyeight/world_cup_matches_men.csv"],
]


def cards(scores):
    return {card["name"]: card for card in figures_of(scores)["forecasters"]}


@pytest.fixture
def place(sqlite):
    return sqlite


@pytest.mark.parametrize("names", SAMPLES, ids=lambda names: names[0])
def test_a_board_says_what_the_files_say(ledger, data, names, tmp_path):
    paths = [data / name for name in names]
    ledger.import_(paths)
    assert cards(ledger.board(as_of="2031-01-01")) == cards(
        brierbook.score(paths, as_of="2031-01-01")
    )
    again = ledger.import_(paths)
    assert (again.entries, again.changes) == (0, ())
    ledger.export(tmp_path / "out", public=True)
    assert brierbook.verify(tmp_path / "out")


def test_forecastbenchs_method_works_on_a_ledger(ledger, data):
    ledger.import_(folder := data / "samples" / "forecastbench")
    options = {"rules": "forecastbench", "impute_limit": 1, "as_of": "2031-01-01"}
    ours = cards(ledger.board(**options))
    assert ours == cards(brierbook.score(folder, **options))
    assert all(card["brier_index"] for card in ours.values())


def test_prices_stay_labelled(ledger, data, tmp_path):
    ledger.import_(data / "samples" / "manifold")
    assert "prices" in [note.code for note in ledger.board().notes]
    assert all(event.value["is_price"] for event in ledger.log(kinds="forecast"))
    ledger.export(tmp_path / "out", public=True)
    assert '"is_price":true' in (tmp_path / "out" / "entries.jsonl").read_text()


def test_a_market_that_was_cancelled_after_it_resolved(ledger, data, tmp_path):
    folder = shutil.copytree(data / "samples" / "manifold", tmp_path / "manifold")
    ledger.import_(folder)
    before = sum(card.n for card in ledger.board().forecasters)
    markets = json.loads((folder / "markets.json").read_text())
    next(market for market in markets if market.get("resolution") == "YES")["resolution"] = "CANCEL"
    (folder / "markets.json").chmod(0o600)
    (folder / "markets.json").write_text(json.dumps(markets))

    [change] = ledger.import_(folder).changes
    assert (change.recorded, change.imported, change.accepted) == ("yes", "annulled", False)
    assert sum(card.n for card in ledger.board().forecasters) == before
    ledger.import_(folder, accept_changes=True)
    assert sum(card.n for card in ledger.board().forecasters) < before
    assert ledger.log(last=1)[0].kind == "correction"


def test_a_preview_says_how_a_table_was_read(ledger, file):
    ledger.import_([{"forecaster": "Team Red", "question": "old", "probability": 0.5}])
    before = ledger.checkpoint()
    sheet = file("""
        Who;Question;Chance;Date;Outcome
        team red;Rain;70;13/01/2030;ja
        team red;Snow;lots;02/03/2030;nein
    """)
    found = ledger.import_(sheet, dry_run=True, timezone="Europe/Berlin")
    [table] = found.understood
    assert (table.format, table.scale, table.date_order) == ("table", "percent", "day-first")
    assert (table.zone, table.columns["probability"]) == ("Europe/Berlin", "Chance")
    assert any("“team red” as “Team Red”" in note.text for note in found.notes)
    assert [row.line for row in found.rows.skipped] == [3]
    assert ledger.checkpoint() == before


def test_a_missing_forecast_can_be_imputed_on_a_board(ledger):
    answers = [("A", "q1", 0.9), ("A", "q2", 0.8), ("B", "q1", 0.6)]
    ledger.import_(
        [
            {"forecaster": who, "question": q, "probability": p, "outcome": 1}
            for who, q, p in answers
        ]
    )
    assert ledger.board()["B"].brier.value == approx(0.16)
    assert ledger.board(missing="impute")["B"].brier.value == approx((0.16 + 0.25) / 2)


def test_an_erased_name_stays_erased(ledger, data, tmp_path):
    ledger.import_(export := data / "samples" / "fatebook-forecasts.csv")
    name = max(ledger.board(), key=lambda card: card.n).name
    ledger.erase(forecaster=name)
    assert ledger.import_(export).entries == 0
    ledger.export(tmp_path / "out")
    assert name.encode() not in everything_in(tmp_path / "out")


def test_what_an_export_calls_private_stays_so(ledger, data, tmp_path):
    ledger.import_(data / "samples" / "fatebook-forecasts.csv")
    ledger.export(tmp_path / "out", public=True)
    assert any("pond" in question.title for question in ledger.questions())
    assert b"pond" not in everything_in(tmp_path / "out")


def test_a_public_export_scores_forecastbench_as_its_owner_does(ledger, data, tmp_path):
    ledger.change_rules("forecastbench", changes={"missing.limit": 1}, reason="To compare")
    ledger.export(tmp_path / "empty")
    ledger.import_(data / "samples" / "forecastbench")
    ledger.export(tmp_path / "out", public=True)
    public = json.loads((tmp_path / "out" / "scores.json").read_text())
    assert public["forecasters"] == figures_of(ledger.board())["forecasters"]


HEADER = "question,probability,made_at,closes_at,outcome\n"


def test_a_deadline_that_was_extended(ledger, file):
    ledger.import_(file(HEADER + "q,0.1,2030-01-01,2030-02-01,\n"))
    later = file(HEADER + "q,0.1,2030-01-01,2030-06-01,yes\nq,0.9,2030-03-01,2030-06-01,yes\n")
    assert "closes" in [note.code for note in ledger.import_(later).notes]
    ledger.import_(later, accept_changes=True)
    assert ledger.board()["me"].brier == brierbook.score(later)["me"].brier
    assert ledger.verify()


def test_a_title_that_comes_again_is_not_a_correction(ledger, file):
    ledger.import_(file(HEADER + "Gym,0.7,2030-01-05,2030-01-11,yes\n"))
    again = ledger.import_(file(HEADER + "Gym,0.2,2030-02-05,2030-02-11,no\n"), accept_changes=True)
    assert "--column question=" in again.rows.skipped[0].reason
    assert ledger.show("Gym").outcome == "yes"


def test_another_zone_does_not_double_the_record(ledger, file):
    ledger.import_(sheet := file(HEADER + "q,0.7,2030-01-05 10:00,2030-01-11,yes\n"))
    again = ledger.import_(sheet, timezone="Asia/Kolkata")
    assert (again.forecasts, "--timezone" in again.rows.skipped[0].reason) == (0, True)


def test_a_bad_forecast_cannot_be_made_to_vanish(ledger, clock):
    question = ledger.ask("Q?", closes="2031-04-01", slug="q")
    made = ledger.forecast(question, 0.99).made_at
    clock.wait(days=1)
    with pytest.raises(BrierbookError, match="before the question opened"):
        ledger.resolve(question, "no", known_at="2020-01-01")
    ledger.resolve(question, "no")
    row = {"question": "q", "probability": 0.99, "made_at": made.isoformat()}
    assert ledger.import_([row | {"ends_at": "2031-03-03T13:00Z"}]).withdrawals == 0
    ledger.correct(question, "no", known_at=question.opens_at)
    assert "backdated" in [note.code for note in ledger.board().notes]
