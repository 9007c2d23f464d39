from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import brierbook
from brierbook.errors import AmbiguousError
from brierbook.formats.options import ReadOptions
from brierbook.formats.reader import read_book


def read(cells, column, **options):
    frame = pl.DataFrame(
        {"question": range(len(cells)), "probability": "0.5", "outcome": "yes", column: cells}
    )
    if column.startswith("Prob"):
        frame = frame.drop("probability")
    return read_book(frame, None, ReadOptions(**options))


def made_at(*cells, **options):
    times = read(cells, "made_at", **options).book.forecasts.made_at
    return [datetime.fromtimestamp(time, UTC).isoformat()[:-6] for time in times]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["0.7", ".25", "1", "0", "1e-3"], [0.7, 0.25, 1, 0, 0.001]),
        (["70%", "0.5 %", "%20", "７０％", "5 percent"], [0.7, 0.005, 0.2, 0.7, 0.05]),
        (["0,7", " 0,25 ", "12,5%"], [0.7, 0.25, 0.125]),
        (["70", "1", "100", "0"], [0.7, 0.01, 1, 0]),
        (["70", "30", "0.5"], [0.7, 0.3, 0.005]),
        (["70%", "0.8"], [0.7, 0.8]),
        (["0.7", "0.2", "70"], [0.7, 0.2]),
        (["70", "150", "-5", "nan", "inf", "about 70"], [0.7]),
    ],
)
def test_one_scale_for_a_whole_column(cells, expected):
    reading = read(cells, "probability")
    assert reading.book.forecasts.probability.tolist() == approx(expected)
    assert len(reading.unusable) == len(cells) - len(expected)


def test_an_inferred_scale_is_stated():
    [note] = read(["70", "30", "0.5"], "probability").notes
    assert "as percentages" in note.text
    assert "1 number below 1" in note.text


@pytest.mark.parametrize(
    ("header", "cells"),
    [
        ("probability", ["0.7", "70"]),
        ("probability", ["1", "70%"]),
        ("Probability (%)", ["0.7", "0.2"]),
    ],
)
def test_an_unclear_scale_is_refused_until_it_is_given(header, cells):
    with pytest.raises(AmbiguousError, match="--scale"):
        read(cells, header)
    assert (
        read(cells, header, scale="percent").book.forecasts.probability[0] == float(cells[0]) / 100
    )


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14",
        "2025/3/14",
        "20250314",
        "14/03/2025",
        "3/14/25",
        "14.3.2025",
        "14-Mar-25",
        "March 14th, 2025",
        "Fri, 14 Mar 2025",
        "14. März 2025",
        "14 de marzo de 2025",
        "2025年3月14日",
        "45730",
        "1741910400",
        "1741910400000",
        "2025-03-14T05:30:00+05:30",
        "2025-03-13 19:00 EST",
        "3/14/2025 12:00 AM",
        "2025-03-14 00:00:0",
        "2025-03-14 00:00:00 UTC",
        "Mar 13, 2025 at 11pm -0100",
    ],
)
def test_date_spellings(cell):
    assert made_at(cell) == ["2025-03-14T00:00:00"]


@pytest.mark.parametrize(
    "cell",
    [
        "soon",
        "2025",
        "2025-02-30",
        "March 2025",
        "2025-03-14 25:00",
        "2025-03-14 10:00 CST",
        "0001-01-01",
    ],
)
def test_what_is_no_date_is_skipped(cell):
    [skipped] = read(["2025-01-01", cell], "made_at").unusable
    assert (skipped.line, skipped.reason) == (2, f"made_at “{cell}” is not a date")


@given(
    st.datetimes(datetime(1970, 1, 2), datetime(2060, 1, 1)),  # noqa: DTZ001
    st.sampled_from(["%Y-%m-%dT%H:%M:%S", "%d/%m/%Y %H:%M:%S", "%d %B %Y, %I:%M:%S %p"]),
    st.sampled_from(["UTC", "America/New_York", "Australia/Lord_Howe", "Asia/Kathmandu"]).map(
        ZoneInfo
    ),
)
def test_local_times_agree_with_the_standard_library(moment, form, zone):
    expected = moment.replace(microsecond=0, tzinfo=zone, fold=0).astimezone(UTC)
    assert made_at(f"{moment:{form}}", zone=zone, date_order="day-first") == [
        expected.isoformat()[:-6]
    ]


def test_one_order_for_a_whole_column():
    assert made_at("01/02/2025", "13/02/2025")[0].startswith("2025-02-01")
    assert made_at("01/02/2025", "02/13/2025")[0].startswith("2025-01-02")
    [note] = read(["01/02/2025", "02/13/2025"], "made_at").notes
    assert note.text == "Read “made_at” with the month first, as in “02/13/2025”."


def test_the_year_may_come_first():
    assert made_at("25/01/05", date_order="year-first") == ["2025-01-05T00:00:00"]


def test_another_column_can_settle_the_order():
    row = {"probability": 0.5, "outcome": 1, "made_at": "01/02/2025", "closes_at": "20/01/2025"}
    assert brierbook.score([row]).rows.skipped[0].code == "late"


@pytest.mark.parametrize("cells", [["01/02/2025", "03/04/2025"], ["13/01/2025", "01/13/2025"]])
def test_an_unclear_order_is_refused(cells):
    with pytest.raises(AmbiguousError, match=f"{cells[0]}.*--date-order"):
        made_at(*cells)


@pytest.mark.parametrize(
    ("cells", "outcome"),
    [
        (["yes", "Y", "TRUE", "1", "1.0", " Yes. ", "✔️", "ｙｅｓ", "ja"], 1),
        (["no", "N", "False", "0", "0,0", "nein"], 0),
    ],
)
def test_outcome_spellings(cells, outcome):
    assert read(cells, "outcome").book.questions.outcome.tolist() == [outcome] * len(cells)


def test_right_and_wrong_are_not_taken_for_yes_and_no():
    assert len(read(["yes", "right", "wrong", "correct"], "outcome").unusable) == 3


def test_spellings_of_a_name_are_merged_but_identifiers_are_not():
    people = read(["Zoë Li", "zoe\u0308\u00a0li ", "Al"], "forecaster")
    assert people.book.forecasts.forecaster.names.to_list() == ["Zoë Li", "Al"]
    assert people.notes[0].text.startswith("Merged")
    ids = read(["aB3", "Ab3"], "question")
    assert (len(ids.book.questions), ids.notes[0].text[:10]) == (2, "Kept apart")
