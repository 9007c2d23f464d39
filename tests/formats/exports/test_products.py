"""Each product's reader, on small synthetic files with scores worked by hand."""

import csv
import io
import json
from datetime import UTC, datetime
from hashlib import sha256
from zoneinfo import ZoneInfo

import numpy as np
import polars as pl
import pytest
from pytest import approx

import brierbook
from brierbook.errors import AmbiguousError, UnreadableError
from brierbook.formats.options import ReadOptions
from brierbook.formats.reader import read_book
from brierbook.model.book import Kind
from tests import exports


def briers(scores):
    return {card.name: card.brier.value for card in scores if card.brier}


def reasons(scores):
    return [(row.line, row.code, row.reason) for row in scores.rows.skipped]


def kept(path, **options):
    return read_book(path, None, ReadOptions(to_keep=True, **options))


def moment(*parts):
    return datetime(*parts, tzinfo=UTC).timestamp()


def test_fatebook_keeps_repeated_titles_apart_and_hides_nothing(file):
    scores = brierbook.score(file(exports.FATEBOOK), rule="last", strict=True)
    assert briers(scores) == approx({"A": (0.04 + 0.49) / 2, "B": 0.16})
    assert reasons(scores) == [(5, "ignored", "the forecast is hidden")]
    assert scores.question_counts.open == 1


def test_fatebook_times_are_utc_and_a_due_date_lasts_its_day(file):
    book = kept(file(exports.FATEBOOK), zone=ZoneInfo("Asia/Tokyo")).book
    assert book.forecasts.made_at[0] == moment(2025, 1, 1, 9, 5, 7)
    assert book.questions.closes_at[0] == approx(moment(2025, 1, 9), abs=1e-3)


def test_a_later_fatebook_export_has_the_same_keys(file):
    header, *rows = exports.FATEBOOK.splitlines()
    earlier = kept(file("\n".join([header, rows[0].replace('"YES",2025-01-09 10:00:0', ",")])))
    later = kept(file("\n".join([header, *reversed(rows)]), "later.csv"))
    digest = sha256(b"Rain?\nA\n2025-01-01 09:05:07").hexdigest()
    assert earlier.book.questions.key.to_list() == [f"fatebook-{digest[:12]}"]
    assert earlier.book.questions.key[0] in later.book.questions.key
    assert earlier.book.questions.name(0) == "Rain?"
    assert set(later.book.forecasts.attributes) == {"domain", "kind", "tags", "notes"}


def test_predictionbook_responses_are_in_percent(file):
    scores = brierbook.score(file(json.dumps(exports.PREDICTIONBOOK), "p.json"), rule="last")
    assert briers(scores) == approx({"a": 0.0001})
    assert reasons(scores) == [
        (1, "late", "late: made after the question closed"),
        (1, "ignored", "a response is only a comment"),
    ]
    assert scores.question_counts.annulled == 1


def test_a_predictionbook_mean_is_nobodys_and_in_no_pool(file):
    table = pl.DataFrame(exports.PREDICTIONBOOK["predictions"]).drop("responses")
    reading = kept(file(table.write_csv()))
    assert reading.book.forecasts.forecaster.names.to_list() == ["(mean of all responses)"]
    assert reading.book.forecasts.probability.tolist() == [0.5, 0.2]
    assert not reading.book.forecasts.in_pool.any()


def test_manifold_scores_the_price_after_the_last_real_bet(tmp_path):
    scores = brierbook.score(exports.write(tmp_path, exports.MANIFOLD), rule="last", strict=True)
    assert briers(scores) == approx({"u1": 0.09})
    assert [why for *_, why in reasons(scores)] == [
        "the market is not a yes/no one",
        "it is a redemption, not a bet",
        "the order was not filled",
        "the market is not a yes/no one",
    ]
    assert scores.question_counts.annulled == 1
    assert "prices" in [note.code for note in scores.notes]


def test_a_report_calls_prices_prices_beside_its_finding(tmp_path):
    brierbook.score(exports.write(tmp_path, exports.MANIFOLD)).write_report(tmp_path / "r.html")
    assert "prices, not beliefs" in (tmp_path / "r.html").read_text().partition("</header>")[0]


def test_good_judgment_rows_become_forecasts(tmp_path):
    folder = exports.write(tmp_path, exports.GJP)
    assert briers(brierbook.score(folder, rule="last")) == approx({"7": (0.04 + 0.19) / 2})
    reading = kept(folder)
    questions, forecasts = reading.book.questions, reading.book.forecasts
    assert questions.kind.tolist() == [Kind.BINARY, Kind.CHOICE, Kind.BINARY]
    assert questions.options == {1: ("Red", "Blue, or green", "Neither")}
    assert questions.name(2) == "If it snows: Shut?"
    assert questions.opens_at[0] == moment(2012, 1, 2)
    assert questions.closes_at[1] == approx(moment(2012, 3, 6), abs=1e-3)
    assert forecasts.probability[:2].tolist() == [0.4, 0.2]
    assert np.nan_to_num(forecasts.ends_at).tolist() == [0, moment(2012, 1, 9, 12), 0, 0]
    assert reading.extras.texts["criteria"][0] == "By the gauge."


def test_good_judgment_dates_that_a_spreadsheet_turned_round(tmp_path):
    turned = exports.GJP["ifps.csv"].replace("1/2/12", "2/1/12").replace("2/3/12", "13/2/12")
    questions = kept(exports.write(tmp_path, exports.GJP | {"ifps.csv": turned})).book.questions
    assert questions.opens_at[0] == moment(2012, 1, 2)


def test_a_hub_mixes_csv_and_parquet(tmp_path):
    scores = brierbook.score(exports.write(tmp_path, exports.HUB), by="location")
    # Pinball losses of 8, 10 and 12 at 11 are 0.75, 0.5 and 0.25; of 11 throughout, none.
    assert {card.name: card.wis for card in scores} == approx({"t-one": 1.0, "t-two": 0.0})
    assert briers(scores) == approx({"t-one": 0.09})
    assert [group.by for group in scores.groups] == [{"location": "01"}]
    [skipped] = scores.rows.skipped
    assert (skipped.file, skipped.line) == (str(tmp_path / exports.HUB_CSV), 7)


def test_one_teams_own_column_is_no_task(tmp_path):
    noted = exports.HUB[exports.HUB_CSV].replace("\n", ",x\n")
    scores = brierbook.score(exports.write(tmp_path, exports.HUB | {exports.HUB_CSV: noted}))
    assert scores.question_counts.scored == 2


def test_a_hubs_own_task_column_tells_questions_apart(tmp_path):
    output = "age,output_type,output_type_id,value\nold,quantile,0.5,4\nyoung,quantile,0.5,9\n"
    files = {"2025-01-11-t-v1.2.CSV": output, "o.csv": "age,oracle_value\nold,5\nyoung,12\n"}
    assert brierbook.score(exports.write(tmp_path, files))["t-v1.2"].wis == approx(2)


def hub_with(tmp_path, **truth):
    files = {name: text for name, text in exports.HUB.items() if "target-data" not in name}
    return exports.write(tmp_path, files | {f"target-data/{n}.csv": t for n, t in truth.items()})


def test_a_hubs_time_series_is_read_at_its_latest_version(tmp_path):
    series = (
        "as_of,target,target_end_date,location,observation\n"
        "2025-02-01,inc hosp,2025-01-18,01,11\n2025-01-20,inc hosp,2025-01-18,01,3\n"
    )
    scores = brierbook.score(hub_with(tmp_path, series=series))
    assert (scores["t-one"].wis, scores.question_counts.open) == (approx(1.0), 1)


def test_counts_without_a_target_go_by_their_files_name(tmp_path):
    counts = "date,location,value\n2025-01-18,01,{}\n".format
    folder = hub_with(tmp_path, hospital_admissions=counts(11), ed_visits=counts(0.02))
    assert brierbook.score(folder)["t-one"].wis == approx(1.0)
    with pytest.raises(AmbiguousError, match=r"more than one value for “inc hosp / 01"):
        brierbook.score(hub_with(tmp_path, hospital_beds=counts(12)))


def test_forecastbench_counts_only_what_resolved(tmp_path):
    scores = brierbook.score(exports.write(tmp_path, exports.FORECASTBENCH), details=True)
    assert dict(scores.details["question", "brier"].rows()) == approx(
        {
            "forecastbench/2025-01-05/manifold/m1": 0.04,
            "forecastbench/2025-01-05/fred/X/2025-01-12": 0.09,
        }
    )
    assert scores.question_counts.open == 2
    assert {(line, why) for line, _, why in reasons(scores)} == {
        (5, "it combines two questions"),
        (6, "probability 1.5 is outside 0 to 1"),
        (7, "its question is not in the question set"),
        (8, "a data-set question needs a resolution_date"),
    }


def test_forecastbench_fills_in_its_questions_dates(tmp_path):
    reading = kept(exports.write(tmp_path, exports.FORECASTBENCH))
    questions = reading.book.questions
    titles = {questions.name(row) for row in range(len(questions))}
    assert "Higher on 2025-01-12 than on 2025-01-05?" in titles
    assert reading.extras.of_forecasts["reasoning"][0] == "A hunch."


def test_without_forecasts_the_market_is_scored(tmp_path):
    files = {name: text for name, text in exports.FORECASTBENCH.items() if "bot" not in name}
    scores = brierbook.score(exports.write(tmp_path, files), strict=True)
    assert (briers(scores), scores["market"].n) == (approx({"market": 0.16}), 1)


def test_resolutions_of_another_round_are_refused(tmp_path):
    other = exports.FORECASTBENCH["resolutions.json"] | {"forecast_due_date": "2025-01-19"}
    with pytest.raises(UnreadableError, match=r"no resolution set for 2025-01-05.*2025-01-19"):
        brierbook.score(
            exports.write(tmp_path, exports.FORECASTBENCH | {"resolutions.json": other})
        )


def test_two_labs_models_of_one_name_stay_apart(tmp_path):
    rival = exports.FORECASTBENCH["bot.json"] | {"organization": "Other"}
    scores = brierbook.score(exports.write(tmp_path, exports.FORECASTBENCH | {"b2.json": rival}))
    assert {card.name for card in scores} == {"bot (Lab)", "bot (Other)"}


def test_metaculus_has_every_type_of_question(tmp_path):
    scores = brierbook.score(exports.write(tmp_path, exports.METACULUS), details=True, strict=True)
    own = scores.details.filter(forecaster="a")
    # The yes/no forecast was 0.5 for a fifth of the question's life, and then 0.8.
    assert own["brier"].to_list()[:2] == approx([0.2 * 0.25 + 0.8 * 0.04, 0.39])
    # Baseline is 50 × ln(the bucket's probability × the buckets) on a closed range.
    assert own["baseline"].to_list()[2:] == approx(50 * np.log([0.3 * 4, 0.5 * 3, 0.4 * 4]))
    assert {card.name for card in scores} == {"a", "robot"}
    assert reasons(scores) == [(10, "ignored", "it is an aggregate, not a forecaster")]


def test_metaculus_scales_withdrawals_and_bots(tmp_path):
    book = kept(exports.write(tmp_path, exports.METACULUS)).book
    ranges = book.questions.ranges
    assert (ranges.zero_point[2], ranges.buckets[2:5].tolist()) == (approx(0), [4, 3, 4])
    assert np.isnan(ranges.zero_point[3:]).all()
    assert (ranges.low[4], ranges.high[4]) == (moment(2025, 1, 1), moment(2025, 1, 21))
    assert np.nan_to_num(book.forecasts.ends_at[:3]).tolist() == [0, 0, moment(2025, 1, 6)]
    assert book.forecasts.in_pool[:3].tolist() == [True, True, False]
    assert book.questions.name(3) == "How many? (May)"


def test_metaculus_after_a_spreadsheet_has_saved_it(tmp_path):
    questions, forecasts = (exports.METACULUS[f"{n}_data.csv"] for n in ("question", "forecast"))
    saved = {
        "question_data.csv": questions.replace(",2025-01-21,", ",1/21/2025,"),
        "forecast_data.csv": forecasts.replace(",", " ,", 9),
    }
    ranges = kept(exports.write(tmp_path, saved)).book.questions.ranges
    assert ranges.high[4] == moment(2025, 1, 21)


def test_anonymised_metaculus_aggregates_are_no_forecasters(tmp_path):
    rows = [
        row[:1] + row[2:] for row in csv.reader(exports.METACULUS["forecast_data.csv"].splitlines())
    ]
    rows[0][1] = "Forecaster (Anonymized)"
    csv.writer(text := io.StringIO()).writerows(rows)
    files = exports.METACULUS | {"forecast_data.csv": text.getvalue()}
    assert {card.name for card in brierbook.score(exports.write(tmp_path, files))} == {"a", "robot"}
