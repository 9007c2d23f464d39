from datetime import date

import polars as pl
import pytest
import xlsxwriter
from pytest import approx

from brierbook import BrierbookError, score_claims
from brierbook.formats.claims.reader import read_intake
from brierbook.formats.options import ReadOptions
from brierbook.rules.claims.loading import built_in

ITEMS = "person,item,event,said_on,deadline,bin,asserts,stated_probability,tags,condition\n"
GOOD = "Pat,1,Bridge,2023-01-10,2023-12-31,A,true,,prospective,\n"
OUTCOMES = "event,state,happened_on,checked_through\nBridge,not_occurred,,2025-01-01\n"
SHEET = "Speaker,Said on,Event,Phrase,Deadline,Happened,Happened on\n"


@pytest.fixture
def claims(file):
    def read(items, outcomes=None, **options):
        outcomes = outcomes and file(outcomes, "outcomes.csv")
        return score_claims(file(items), outcomes=outcomes, details=True, **options).details

    return read


def test_a_journalists_sheet(data):
    scores = score_claims(data / "samples/sheets/pundit_claims.csv", details=True)
    # "Will" stood for 151 days, and then "probably" for 204.
    merged = (0.9 * 151 + 0.7 * 204) / 355
    assert scores.details["brier"].to_list() == approx([merged**2, 0.09, 0.01, 0.25])
    assert scores["Quinn Invented"].composition.not_admitted == {"VAGUE": 1}
    assert "line 6" in scores.notes[-1].text


@pytest.mark.parametrize("suffix", ["parquet", "json", "ndjson", "xlsx"])
def test_every_kind_of_table_gives_the_same(claims, file, tmp_path, suffix):
    items = ITEMS + GOOD + "Pat,2,Bridge,2023-02-01,,,false,0.2,,\n"
    frames = [pl.read_csv(text.encode(), try_parse_dates=True) for text in (items, OUTCOMES)]
    paths = [tmp_path / f"{name}.{suffix}" for name in ("items", "outcomes")]
    sheets = []
    if suffix == "xlsx":
        paths[1], sheets = paths[0], ["Sheet1", "Sheet2"]
        with xlsxwriter.Workbook(paths[0]) as workbook:
            for frame in reversed(frames):
                frame.write_excel(workbook)
    else:
        for frame, path in zip(frames, paths, strict=True):
            getattr(frame, f"write_{suffix}")(path)
    found = score_claims(paths[0], outcomes=paths[1], details=True, sheets=sheets).details
    assert found.equals(claims(items, OUTCOMES))
    assert found["probability"].to_list() == approx([0.9, 0.8])


def test_a_sheet_is_read_as_people_type_it(claims):
    found = claims(
        """
        Columns of 2023

        Who;Date;Question;Wording;Probability;Due;Result
        Pat;10.01.2023;Bridge opens;Won’t;;31.12.2023;No
        pat ;13.01.2023;bridge opens.;;60%;31.03.2024;Yes
        """
    )
    assert found["person", "event", "probability", "state"].rows() == [
        ("Pat", "Bridge opens", approx(0.1), "false"),
        ("Pat", "Bridge opens", approx(0.6), "true"),
    ]


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("Bridge", "Tram", "event “Tram” is not among the events"),
        ("prospective,", "prospective,Tram", "condition “Tram” is not among the events"),
        (",A,", ",F,", "bin “F” is not in the rulebook, which has A, B, C, D and E"),
        (",A,", ",,", "there is no bin, phrase or stated probability"),
        ("2023-12-31", "2023-01-09", "its deadline, 2023-01-09, is before the statement"),
        ("2023-12-31", "soon", "deadline “soon” is not a date"),
        ("2023-01-10", "9998-01-10", "said_on “9998-01-10” is not a date"),
        ("2023-01-10", "", "there is no said_on"),
        ("Pat", "", "there is no person"),
        ("true", "perhaps", "asserts “perhaps” is neither true nor false"),
        ("true,", "true,-0.2", "stated_probability -0.2 is outside 0 to 1"),
        ("prospective", "afiliated", "tags “afiliated” has a tag other than affiliated"),
        (",2,", ",1,", "its item id is that of line 2"),
    ],
)
def test_a_bad_item_is_refused_with_its_line(claims, old, new, fault):
    with pytest.raises(BrierbookError, match=f"forecasts.csv, line 3: {fault}"):
        claims(ITEMS + GOOD + GOOD.replace(",1,", ",2,").replace(old, new), OUTCOMES)


@pytest.mark.parametrize(
    ("row", "fault"),
    [
        ("Bridge,unresolvable,,", "event “Bridge” is on line 2 too"),
        ("Tram,occurred,,2025-01-01", "it occurred, but there is no happened_on"),
        ("Tram,not_occurred,,", "there is no checked_through"),
        ("Tram,not_occurred,2024-01-01,2025-01-01", "its state is not occurred"),
        ("Tram,partly,,", "state “partly” is none of"),
    ],
)
def test_a_bad_outcome_is_refused_with_its_line(claims, row, fault):
    with pytest.raises(BrierbookError, match=f"outcomes.csv, line 3: .*{fault}"):
        claims(ITEMS + GOOD, OUTCOMES + row)


def test_a_sheets_answers_settle_only_the_deadlines_that_they_speak_for(claims):
    rows = [("2023-06-30", ""), ("2023-12-31", "no"), ("2024-06-30", ""), ("2024-12-31", "yes")]
    lines = "".join(f"Pat,2023-01-10,Bridge,will,{due},{answer},\n" for due, answer in rows)
    assert claims(SHEET + lines)["state"].to_list() == ["false", "false", "unresolved", "true"]
    dated = claims(SHEET + lines.replace("yes,", "yes,2024-03-01"))
    assert dated["state"].to_list() == ["false", "false", "true", "true"]


@pytest.mark.parametrize("second", ["no,", "void,", "yes,2024-02-01", "yes,2024-06-01"])
def test_answers_that_contradict_each_other_are_refused(claims, second):
    first = "yes,2023-05-01" if second.endswith("02-01") else "yes,"
    rows = f"Pat,2023-01-10,Bridge,will,2023-12-31,{first}\n"
    rows += f"Al,2023-01-10,Bridge,may,2024-12-31,{second}"
    with pytest.raises(BrierbookError, match="line 3: it says that “Bridge”"):
        claims(SHEET + rows)


def test_items_beside_their_own_outcomes_are_retrospective_whatever_their_tags(claims):
    assert claims(ITEMS + GOOD, OUTCOMES)["prospective"].to_list() == [True]
    finished = ITEMS.replace("\n", ",outcome\n") + GOOD.replace("\n", ",no\n")
    assert claims(finished)["prospective", "state"].rows() == [(False, "false")]
    with pytest.raises(BrierbookError, match="has outcomes of its own"):
        claims(finished, OUTCOMES)


def test_a_verdict_on_the_speaker_is_not_taken_for_the_outcome(claims):
    sheet = "Speaker,Date,Event,Phrase,Correct\nPat,2020-01-10,Bridge,never,yes"
    with pytest.raises(BrierbookError, match="“Correct” may judge the speaker"):
        claims(sheet)
    assert claims(sheet, columns={"happened": "Correct"})["state"].to_list() == ["true"]


@pytest.mark.parametrize("header", ["Happened", "Outcome", "Resolved on", "Correct", "Confirmed"])
def test_intake_refuses_an_outcome_column_with_its_line(file, header):
    path = file(
        f"Speaker,Date,Quote,{header}\nPat,2023-01-10,It will.,\nPat,2023-01-11,It may.,yes"
    )
    with pytest.raises(BrierbookError, match=f"line 3: “{header}” is an outcome column"):
        read_intake(path, built_in(), ReadOptions())


def test_intake_keeps_a_quote_as_it_is_and_can_leave_a_column_out(file):
    path = file('Speaker,Date,Quote,Happened\nPat,2023-01-10,"=None  <b>\nof it",yes')
    [row] = read_intake(path, built_in(), ReadOptions({"happened": ""})).rows
    assert (row.line, row.said_on, row.quote) == (2, date(2023, 1, 10), "=None  <b>\nof it")
    assert (row.item, row.reason) == (None, None)
