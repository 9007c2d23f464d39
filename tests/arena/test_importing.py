from datetime import UTC, datetime

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import brierbook
from brierbook import BrierbookError, Ledger
from brierbook.formats.cells.text import distinct, merged
from brierbook.ledger.handles import handle
from tests.ledgers import figures_of

HEADER = "forecaster,question,probability,made_at,outcome\n"


def figures(scores):
    document = figures_of(scores)
    return {name: document[name] for name in document.keys() - {"ledger", "notes", "rows"}}


def reasons(imported):
    return [(row.line, row.reason) for row in imported.rows.skipped]


def test_the_superforecasters_score_exactly_as_from_their_file(ledger, data):
    path = data / "forecastbench" / "superforecasters.csv"
    ledger.import_(path)
    keywords = {"by": "domain", "boards": ["peer"], "consensus": "median", "details": True}
    from_file, from_ledger = brierbook.score(path, **keywords), ledger.board(**keywords)
    assert len(from_file) == 41
    assert figures(from_ledger) == figures(from_file)
    assert from_ledger.rows == from_file.rows


def test_a_book_of_every_type_scores_exactly_as_from_its_file(ledger, data, clock):
    clock.now = datetime.now(UTC)
    ledger.import_(path := data / "timed" / "book.json")
    keywords = {"boards": ["tournament", "relative", "writing"], "details": True}
    assert figures(ledger.board(**keywords)) == figures(brierbook.score(path, **keywords))


@pytest.mark.parametrize("as_of", ["2025-06-01", "2027-01-01"])
def test_the_example_scores_exactly_as_from_its_file_at_any_time(new_ledger, command, file, as_of):
    path, ledger = file(command("example").out), new_ledger(timezone="Asia/Tokyo")
    ledger.import_(path)
    keywords = {"as_of": as_of, "by": ["domain", "horizon"]}
    from_file = brierbook.score(path, timezone="Asia/Tokyo", **keywords)
    assert from_file.question_counts.scored
    assert figures(ledger.board(**keywords)) == figures(from_file)


def test_unusable_rows_are_listed_as_by_score_and_the_rest_kept(ledger, file):
    path = file(HEADER + "A,q1,0.8,2030-01-01,yes\nA,q2,lots,2030-01-01,no\nA,q3,0.1,never,no\n")
    with pytest.raises(BrierbookError, match="2 rows cannot be used"):
        ledger.import_(path, strict=True)
    assert len(ledger) == 0
    assert ledger.import_(path).rows == brierbook.score(path).rows
    assert [question.slug for question in ledger.questions()] == ["q1"]


def test_a_dry_run_tells_what_an_import_then_does(ledger, file):
    path = file(HEADER + "A,q1,0.8,2030-01-01,yes\nB,q1,0.4,2030-01-02,yes\n")
    dry = ledger.import_(path, dry_run=True)
    assert (len(ledger), dry.position) == (0, None)
    real = ledger.import_(path)
    for each in (dry, real):
        assert (each.forecasters, each.questions, each.forecasts, each.outcomes) == (2, 1, 2, 1)


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "A,q,0.8,2030-01-01,yes\nA,q,0.8,2030-01-01,yes\nB,Q.,0.4,2030-01-02,yes\n",
        "probability,outcome\n0.7,yes\n0.7,yes\n0.1,annulled\n",
        "question,option,probability,outcome\nq,tea,0.33,tea\nq,juice,0.33,\nq,water,0.33,\n",
        "question,quantile,value,outcome\nq,0.1,8,9\nq,0.9,12,9\n",
        "question,probability,made_at,ends_at,closes_at\nq,0.5,2030-01-01,2030-01-05,2030-02-01\n",
    ],
)
def test_importing_twice_changes_nothing(ledger, file, text):
    first, before = ledger.import_(file(text)), ledger.checkpoint()
    again = ledger.import_(file(text, "renamed.csv"))
    assert (again.position, again.entries, again.known) == (None, 0, first.forecasts)
    assert (again.rows.skipped, again.changes) == ((), ())
    assert "closes" not in [note.code for note in again.notes]
    assert ledger.checkpoint() == before


def test_a_later_table_adds_only_what_is_new(ledger, file):
    ledger.import_(file(HEADER + "A,q1,0.8,2030-01-01,\n"))
    rows = "A,q2,0.3,2030-01-03,no\na,Q1,0.5,2030-01-01,\n"
    rows += "A,q1,0.8,2030-01-01,yes\nA,q1,0.9,2030-01-02,\n"
    later = ledger.import_(file(HEADER + rows))
    assert (later.forecasters, later.questions, later.forecasts) == (0, 2, 3)
    assert (later.known, later.outcomes) == (1, 2)
    assert ledger.board()["A"].brier.value == approx((0.01 + 0.09) / 2)


def test_rows_without_a_question_can_be_added_to_and_resolved(ledger, file):
    ledger.import_(file("probability,outcome\n0.7,\n0.2,\n"))
    later = ledger.import_(file("probability,outcome\n0.7,yes\n0.2,\n0.9,yes\n"))
    assert (later.known, later.forecasts, later.outcomes) == (2, 1, 2)
    assert ledger.import_(file("probability,outcome\n0.7,no\n0.3,no\n")).questions == 2


@pytest.mark.parametrize(
    ("first", "second", "reason"),
    [
        ("A,q,0.2,2030-01-01,", "A,q,0.9,2030-01-01,yes", "another forecast for the same moment"),
        ("A,q,0.2,,yes", "A,q,0.9,,yes", "has its outcome"),
        ("A,q,0.2,,", "B,q,0.9,2030-01-01,", "would have a time"),
    ],
)
def test_an_edited_table_cannot_rewrite_a_forecast(ledger, file, first, second, reason):
    ledger.import_(file(f"{HEADER}{first}\n"))
    later = ledger.import_(file(f"{HEADER}{second}\n"))
    [(line, why)] = reasons(later)
    assert (later.forecasts, later.rows.used, line, reason in why) == (0, 0, 2, True)


def test_an_undated_forecast_can_be_revised_while_its_question_is_open(ledger, file):
    ledger.import_(file(HEADER + "A,q,0.2,,\n"))
    ledger.import_(file(HEADER + "A,q,0.6,,\n"))
    ledger.forecast("q", 0.9, forecaster="A")
    ledger.resolve("q", "yes")
    assert [ledger.board(rule=r)["A"].brier.value for r in ("first", "last")] == approx(
        [0.64, 0.01]
    )


def test_a_changed_outcome_is_reported_and_once_accepted_is_a_correction(ledger, file):
    rows = HEADER + "A,market,0.8,2030-01-01,{}\nA,other,0.5,2030-01-01,no\n"
    ledger.import_(file(rows.format("yes")))
    cancelled = file(rows.format("cancelled"), "later.csv")
    [change] = ledger.import_(cancelled).changes
    assert (change.question, change.recorded, change.imported) == ("market", "yes", "annulled")
    assert (change.accepted, ledger.board()["A"].n) == (False, 2)
    ledger.import_(cancelled, accept_changes=True)
    assert (ledger.log(last=1)[0].kind, ledger.board()["A"].n) == ("correction", 1)
    assert ledger.import_(cancelled, accept_changes=True).entries == 0


def test_an_old_table_does_not_undo_a_reopening(ledger, file):
    ledger.import_(path := file(HEADER + "A,q,0.8,2030-01-01,yes\n"))
    ledger.reopen("q")
    assert ledger.import_(path).changes[0].recorded == "open"
    assert ledger.show("q").outcome is None


def test_options_are_matched_by_name(ledger):
    ledger.ask("Which?", closes="Friday", slug="q", options=["tea", "juice", "water"])
    row = {"question": "q", "forecaster": "A", "made_at": "2031-03-03 13:00", "outcome": "juice"}
    ledger.import_([row | {"options": "Water|juice", "probabilities": "0.7|0.3"}])
    shown = ledger.show("q")
    assert shown.history[1].value["probabilities"] == {"tea": "0", "juice": "0.3", "water": "0.7"}
    assert shown.outcome == "juice"
    strange = ledger.import_([row | {"options": "juice|milk", "probabilities": "0.5|0.5"}])
    assert reasons(strange) == [(1, "in the ledger, “q” has no option “milk”")]
    binary = ledger.import_([{"question": "q", "probability": 0.5}])
    assert reasons(binary) == [(1, "in the ledger, “q” is a choice question")]


def test_other_columns_are_kept_for_grouping_and_never_published(ledger, file, tmp_path):
    rows = "A,q1,0.8,yes,red,easy,Rule 1\nB,q1,0.4,yes,blue,easy,Rule 1\nA,q2,0.3,no,,hard,Rule 2\n"
    path = file(f"forecaster,question,probability,outcome,Team,level,criteria\n{rows}")
    ledger.import_(path)
    by = ["team", "level"]
    assert ledger.board(by=by).groups == brierbook.score(path, by=by).groups
    assert ledger.show("q2").criteria == "Rule 2"
    ledger.export(tmp_path / "public", public=True)
    published = "".join(p.read_text() for p in (tmp_path / "public").rglob("*") if p.is_file())
    assert [word for word in ("Rule 2", "Team", "blue", "forecasts.csv") if word in published] == [
        "Rule 2"
    ]


def test_a_retracted_import_stops_counting_and_can_be_done_again(ledger, file):
    path = file(HEADER + "A,q1,0.8,01/02/2030,yes\nA,q2,0.1,01/02/2030,\n")
    wrong = ledger.import_(path, date_order="day-first")
    ledger.forecast("q2", 0.3)
    before = len(ledger)
    ledger.retract(wrong.position, reason="The months were days")
    assert [(q.slug, q.forecasts) for q in ledger.questions()] == [("q2", 1)]
    assert [event.retracted for event in ledger.show("q2").history] == [True, True, False]
    assert ledger.board(position=before)["A"].n == 1
    with pytest.raises(BrierbookError, match="retracted already"):
        ledger.retract(wrong.position)

    assert ledger.import_(path, date_order="month-first").forecasts == 2
    assert ledger.show("q1").history[1].made_at == datetime(2030, 1, 2, tzinfo=UTC)
    assert ledger.verify()


def test_an_import_is_all_or_nothing(sqlite, clock):
    rows = [{"question": f"q{n}", "probability": 0.5} for n in range(2000)]

    def interrupt(ledger):
        raise KeyboardInterrupt

    with Ledger(sqlite(), clock=clock) as ledger, pytest.MonkeyPatch.context() as patch:
        patch.setattr("brierbook.ledger.writer.Writer.finish", interrupt)
        with pytest.raises(KeyboardInterrupt):
            ledger.import_(rows)
        assert (len(ledger), ledger.questions()) == (0, [])


@given(
    st.lists(
        st.text("aAbB1. éé\u00a0Ａ", min_size=1, max_size=4).filter(str.strip),
        min_size=2,
        max_size=2,
    )
)
def test_a_ledger_tells_names_apart_as_the_reading_of_a_table_does(names):
    codes = merged(distinct(pl.Series(names)), "forecaster", (), int)[0].codes
    assert (codes[0] == codes[1]) == (handle("name", names[0]) == handle("name", names[1]))
