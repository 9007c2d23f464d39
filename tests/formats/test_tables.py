"""One table, saved in the many ways that people save tables, must always score the same."""

import csv
import gzip
import io
import json
import zipfile
from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import brierbook
from brierbook.errors import AmbiguousError, TooLargeError, UnreadableError
from brierbook.formats.tables import delimited, limits
from brierbook.formats.tables.dictionary import Dictionary
from brierbook.formats.tables.source import Source

HEADER = ["forecaster", "question", "probability", "made_at", "closes_at", "outcome"]
ROWS = [
    ["Zoë", 'Rain, or "drizzle"?', 0.7, date(2025, 1, 13), date(2025, 3, 1), True],
    ["Zoë", 'Rain, or "drizzle"?', 0.123456789012, date(2025, 3, 1), date(2025, 3, 1), True],
    ["Bo", "Snow", 0.1, date(2025, 2, 3), date(2025, 3, 20), False],
]
RECORDS = [dict(zip(HEADER, row, strict=True)) for row in ROWS]
EXPECTED = {"Zoë": (47 * 0.3**2 + (1 - 0.123456789012) ** 2) / 48, "Bo": 0.01}


def briers(data, **options):
    return {card.name: card.brier.value for card in brierbook.score(data, **options).forecasters}


def as_csv(delimiter=",", **dialect):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, **{"lineterminator": "\n", **dialect}).writerows(
        [HEADER, *ROWS]
    )
    return text.getvalue()


def workbook(sheets, corner=(0, 0)):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return saved.getvalue()


def parquet():
    saved = io.BytesIO()
    pl.DataFrame(RECORDS).write_parquet(saved)
    return saved.getvalue()


SAVED = {
    **{f"delimiter {sign!r}": as_csv(sign).encode() for sign in ",;\t|^ "},
    **{
        name: as_csv().encode(name)
        for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
    },
    "windows line ends": as_csv(lineterminator="\r\n").encode(),
    "old mac line ends": as_csv(lineterminator="\r").encode(),
    "all quoted": as_csv(quoting=csv.QUOTE_ALL).encode(),
    "decimal commas": as_csv(";").replace("0.", "0,").encode(),
    "spaces after commas": as_csv("\t").replace("\t", ", ").encode(),
    "title rows": f"My forecasts, 2025\nExported: today\n\n{as_csv()}".encode(),
    "excel's separator line": f"sep=;\n{as_csv(';')}".encode(),
    "empty rows": as_csv().replace("\n", "\n\n,,,,,\n  \n").encode(),
    "trailing separators": as_csv().replace("\n", ",\n").encode(),
    "total row": f"{as_csv()}Total,,0.92,,,2\n".encode(),
    "gzip": gzip.compress(as_csv().encode()),
    "json": json.dumps(RECORDS, default=str, indent=1).encode(),
    "json under a key": json.dumps({"count": 3, "data": RECORDS}, default=str).encode(),
    "json lines": "\n".join(json.dumps(record, default=str) for record in RECORDS).encode(),
    "parquet": parquet(),
    "xlsx": workbook({"Sheet": [HEADER, *ROWS]}),
    "xlsx with notes and a margin": workbook(
        {"Notes": [["Read me"]], "Log": [["Title"], [], HEADER, *ROWS]}, (2, 1)
    ),
}


@pytest.mark.parametrize("form", SAVED)
def test_every_form_gives_the_same_scores(file, form):
    assert briers(file(SAVED[form], "no extension")) == approx(EXPECTED, abs=1e-13)


@pytest.mark.parametrize(
    "frame",
    [
        RECORDS,
        pl.DataFrame(RECORDS),
        pl.LazyFrame(RECORDS).cast({"forecaster": pl.Categorical}),
        pd.DataFrame(RECORDS),
        pd.DataFrame(RECORDS).astype({"closes_at": "datetime64[ns]", "question": "category"}),
        pd.DataFrame(RECORDS).convert_dtypes().set_index("forecaster"),
    ],
)
def test_frames_give_the_same_scores(frame):
    assert briers(frame) == approx(EXPECTED, abs=1e-13)


def test_single_precision_keeps_its_bin():
    frame = pl.DataFrame({"probability": [0.7], "outcome": [1]}).cast({"probability": pl.Float32})
    assert brierbook.score(frame)["me"].calibration[0].from_ == 0.7


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Прогнозист Иванов", "cp1251"),
        ("予報士のたろうさん", "cp932"),
        ("Café Müller – año", "cp1252"),
    ],
)
def test_legacy_encodings_are_guessed_and_named(file, name, encoding):
    text = "forecaster,probability,outcome\n" + f"{name},0.5,yes\n" * 3
    scores = brierbook.score(file(text.encode(encoding)))
    assert scores.forecasters[0].name == name
    assert encoding in scores.notes[0].text


cells = st.text('ab ,"\n', min_size=1, max_size=6).map(lambda text: f"x{text}x")


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=12), st.integers(1, 40))
def test_chunks_keep_every_cell_and_its_line(rows, chunk):
    text, lines = io.StringIO(), []
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(["one", "two"])
    for row in rows:
        lines.append(text.getvalue().count("\n") + 1)
        writer.writerow(row)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(delimited, "CHUNK_BYTES", chunk)
        table = delimited.read_delimited(Source("t", text.getvalue().encode()), {"one", "two"})
    assert (table.frame.rows(), table.lines.tolist()) == (rows, lines)


@pytest.mark.parametrize("chunk", [1, 1 << 20])
def test_malformed_lines_are_listed_and_swallow_nothing(file, monkeypatch, chunk):
    monkeypatch.setattr(delimited, "CHUNK_BYTES", chunk)
    scores = brierbook.score(
        file("""
            question,probability,outcome
            a,0,7,yes
            A 5" screen,0.9,yes
            "never closed,0.5,yes
            b,0.9,yes
            "Big" deal,0.9,yes
        """)
    )
    assert [(row.line, row.reason) for row in scores.rows.skipped] == [
        (2, "it has 4 cells and the header has 3"),
        (4, "a quotation mark is never closed"),
    ]
    assert (scores.rows.read, scores["me"].n) == (5, 3)


def test_a_damaged_json_line_is_listed(file):
    good = '{"probability": 0.5, "outcome": 1}'
    scores = brierbook.score(file(f"{good}\n\n{good[:-5]}\n{good}\n7\n{good}", "log.jsonl"))
    assert ([row.line for row in scores.rows.skipped], scores["me"].n) == ([3, 5], 3)


def test_a_workbooks_lines_are_its_row_numbers(file):
    path = file(
        workbook({"S": [["probability", "outcome"], [0.5, "yes"], [], ["?", "no"]]}, (3, 0))
    )
    assert brierbook.score(path).rows.skipped[0].line == 7


def test_several_sheets_must_be_named(file):
    path = file(workbook({"2024": [HEADER, *ROWS[:2]], "2025": [HEADER, ROWS[2]]}))
    with pytest.raises(AmbiguousError, match=r"“2024” and “2025”.*--sheet"):
        brierbook.score(path)
    assert briers(path, sheets=["2024", "2025"]) == approx(EXPECTED)


def zipped():
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w") as archive:
        archive.writestr("a.txt", "hello")
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "is empty"),
        (b"probability,outcome\n", "has no rows"),
        (bytes(range(256)) * 4, "is not text"),
        (b'[{"probability": 0.5,\n', "not valid JSON.*line 2"),
        (SAVED["parquet"][:-30], "damaged Parquet"),
        (SAVED["xlsx"][:900], "not a readable xlsx"),
        (zipped(), "zip file of something else"),
        (SAVED["gzip"][:-9], "damaged gzip"),
        (b"\xd0\xcf\x11\xe0 and so on", "old .xls"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_unreadable_file_names_the_cause(file, content, message):
    with pytest.raises(UnreadableError, match=message):
        brierbook.score(file(content))


def far_corner():
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved) as book:
        sheet = book.add_worksheet()
        sheet.write("A1", 1)
        sheet.write("XFD1048576", 1)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"question,probability\n" + b"x" * (2**20 + 1) + b",0.5", "cell"),
        (
            b"question,probability\n" + b"a,0.5\n" * 500 + b"x" * (2**20 + 1) + b",0.5",
            "cell on line 502",
        ),
        (b"probability," + b"x" * 2**20 + b"\n0.5,a\n", "its header"),
        (b"probability" + b",x" * 10_000 + b"\n1", "10,000 columns"),
        (b"[" * 100_000, "32 levels"),
        (b'[{"a": ' + b"[" * 40 + b"]" * 40 + b"}]", "32 levels"),
        (far_corner(), "50,000,000 cells"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_limits(file, content, message):
    with pytest.raises(TooLargeError, match=message):
        brierbook.score(file(content))


@pytest.mark.parametrize("mark", [b"", b'"'])
def test_a_cell_at_the_limit_is_read(file, mark):
    content = b"question,probability,outcome\n" + mark + b"x" * 2**20 + mark + b",0.7,yes\n"
    assert brierbook.score(file(content))["me"].brier.value == approx(0.09)


def test_size_limits_hold_for_files_and_what_they_unpack_to(file, monkeypatch):
    monkeypatch.setattr(limits, "FILE_BYTES", 1 << 20)
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1000)
    for content in (b"0" * (2 << 20), gzip.compress(b"0" * (2 << 20)), SAVED["xlsx"]):
        with pytest.raises(TooLargeError):
            brierbook.score(file(content))


def test_the_dictionary_gives_back_what_it_was_given():
    random, dictionary = np.random.default_rng(0), Dictionary()
    for _ in range(3):
        cells = (
            pl.Series("q", random.integers(150_000, size=200_000)).cast(pl.String).scatter(7, None)
        )
        assert dictionary.encode(cells).cast(pl.String).equals(cells.fill_null(""))
