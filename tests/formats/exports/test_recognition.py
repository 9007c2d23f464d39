"""Telling formats apart, folders and zips, damaged exports, and other packages' readers."""

import gzip
import io
import zipfile
from textwrap import dedent

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import brierbook
from brierbook.errors import TooLargeError, UnreadableError, UnusableRowsError, UsageError
from brierbook.formats.exports.registry import OURS
from brierbook.formats.options import ReadOptions
from brierbook.formats.reader import read_book
from brierbook.formats.tables import limits
from brierbook.model.intake import Understood
from tests import exports

PLAIN = "forecaster,question,probability,outcome\nA,q,0.8,yes\n"
EXPORTS = {
    "fatebook": {"f.csv": exports.FATEBOOK},
    "metaculus": exports.METACULUS,
    "predictionbook": {"p.json": exports.PREDICTIONBOOK},
    "manifold": exports.MANIFOLD,
    "gjp": exports.GJP,
    "hubverse": exports.HUB,
    "forecastbench": exports.FORECASTBENCH,
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content if type(content) is bytes else exports.as_bytes(content))
    return saved.getvalue()


def notes(scores, code):
    return " ".join(note.text for note in scores.notes if note.code == code)


@pytest.mark.parametrize("reader", OURS, ids=lambda reader: reader.name)
def test_a_folder_a_zip_and_a_named_format_agree(tmp_path, file, command, reader):
    files = EXPORTS[reader.name]
    folder = exports.write(tmp_path / "export", files)
    guessed = brierbook.score(folder)
    assert reader.title in notes(guessed, "format")
    assert brierbook.score(file(zipped(files), "e.zip")).forecasters == guessed.forecasters
    told = command("score", folder, "--from", reader.name, "--format", "json").json
    assert told["forecasters"] == guessed.to_dict()["forecasters"]
    assert reader.name in command("score", "--help").out


@pytest.mark.parametrize(
    ("product", "lost", "message"),
    [
        ("gjp", "ifps.csv", r"missing: the list of questions \(ifps.csv\)"),
        ("gjp", "survey_fcasts.yr1.tab", "missing: a file of forecasts"),
        ("manifold", "bets.json", "missing: the list of bets"),
        ("manifold", "markets.json", "missing: the list of markets"),
        ("metaculus", "question_data.csv", "missing: question_data.csv"),
        ("hubverse", "target-data/oracle-output.csv", "missing: what was observed"),
        ("forecastbench", "resolutions.json", "missing: the resolution set"),
    ],
)
def test_a_missing_file_is_named(tmp_path, product, lost, message):
    files = {name: content for name, content in EXPORTS[product].items() if name != lost}
    with pytest.raises(UnreadableError, match=message):
        brierbook.score(exports.write(tmp_path, files))


@pytest.mark.parametrize(
    ("product", "lost"),
    [("hubverse", "target-data/oracle-output.csv"), ("forecastbench", "resolutions.json")],
)
def test_a_ledger_can_take_forecasts_before_their_outcomes(tmp_path, product, lost):
    files = {name: content for name, content in EXPORTS[product].items() if name != lost}
    book = read_book(exports.write(tmp_path, files), None, ReadOptions(to_keep=True)).book
    assert len(book.forecasts) > 2
    assert pl.Series(book.questions.outcome).is_nan().all()


def test_a_missing_column_is_named(file):
    with pytest.raises(UnreadableError, match="has no “Forecast created by”"):
        brierbook.score(file(exports.FATEBOOK.replace("Forecast created by", "By")))


def test_a_file_that_stops_mid_row_loses_only_that_row(file):
    cut = exports.FATEBOOK[: exports.FATEBOOK.index('"NO"')]
    scores = brierbook.score(file(cut))
    [row] = scores.rows.skipped
    assert (row.line, row.reason) == (
        4,
        "the file stops in the middle of this row, at “Resolution”",
    )
    assert (scores.rows.read, scores.rows.used) == (3, 2)


def test_an_export_without_forecasts_says_so(file):
    header, *rows = exports.FATEBOOK.splitlines()
    with pytest.raises(UnusableRowsError, match=r"no forecasts in .*\n.*line 2: .* is hidden"):
        brierbook.score(file(f"{header}\n{rows[3]}"))


def test_an_export_without_usable_questions_says_so(tmp_path):
    files = exports.MANIFOLD | {"markets.json": exports.MANIFOLD["markets.json"][2:]}
    with pytest.raises(UnusableRowsError, match=r"no usable questions in .*\n.*not a yes/no one"):
        brierbook.score(exports.write(tmp_path, files))


@given(st.sampled_from(sorted(EXPORTS)), st.data())
def test_an_export_cut_anywhere_is_read_or_refused_cleanly(tmp_path_factory, product, data):
    folder = exports.write(tmp_path_factory.mktemp("cut"), EXPORTS[product])
    path = folder / data.draw(st.sampled_from(sorted(EXPORTS[product])))
    path.write_bytes(path.read_bytes()[: data.draw(st.integers(0, path.stat().st_size))])
    try:
        rows = brierbook.score(folder).rows
    except brierbook.BrierbookError as error:
        assert not isinstance(error.__cause__, pl.exceptions.PolarsError) or "Parquet" in str(error)  # noqa: PT017
    else:
        assert 0 < rows.read <= rows.used + len(rows.skipped)


def test_from_overrides_the_guess(tmp_path, file):
    markets = [{"outcomeType": "B", "isResolved": True, "probability": 0.9, "resolution": "YES"}]
    assert brierbook.score(markets, from_format="table")["me"].brier.value == approx(0.01)
    with pytest.raises(UnreadableError, match=r"as a Fatebook export, but it has no “Question t"):
        brierbook.score(file(PLAIN), from_format="fatebook")
    with pytest.raises(UnreadableError, match=r"none is question_data\.csv"):
        brierbook.score(tmp_path, from_format="metaculus")
    with pytest.raises(UsageError, match=r"no format “excel”\. There are table, fatebook"):
        brierbook.score(file(PLAIN), from_format="excel")


def test_column_describes_a_plain_table_unless_a_format_is_named(file):
    path, columns = file(exports.FATEBOOK), {"question": "Question title+Question created at"}
    plain = brierbook.score(path, columns=columns)
    assert [card.name for card in plain] == ["me"]
    assert "without --from fatebook" in notes(plain, "format")
    clustered = brierbook.score(path, columns={"cluster": "Question title"}, from_format="fatebook")
    assert (clustered["A"].n, clustered["A"].questions) == (1, 2)


def test_a_reshaped_export_stays_a_plain_table(file):
    path = file("forecast_due_date,question_set,probability,outcome\n2025-01-05,s,0.8,1")
    scores = brierbook.score(path)
    assert scores["me"].brier.value == approx(0.04)
    assert "since it has a column “probability”" in notes(scores, "format")


def test_a_products_questions_can_be_the_key_to_a_sheet(file):
    key = file(
        "Question ID,CP Reveal Time,Scheduled Close Time,Question Title,Question Type,"
        "Open Time,Resolution,Resolution Known Time\n7,,,Rain?,binary,,yes,",
        "key.csv",
    )
    scores = brierbook.score(file("question,probability\n7,0.8"), questions=key)
    assert scores["me"].brier.value == approx(0.04)


def test_column_and_by_reach_an_exports_own_columns(tmp_path):
    folder = exports.write(tmp_path, exports.GJP)
    scores = brierbook.score(folder, columns={"cluster": "q_status"}, by="n_opts")
    assert (scores["7"].n, [group.by["n_opts"] for group in scores.groups]) == (1, ["2", "3"])


def test_two_products_and_a_table_can_be_scored_together(tmp_path, file):
    paths = [exports.write(tmp_path / name, EXPORTS[name]) for name in ("gjp", "manifold")]
    scores = brierbook.score([*paths, file(PLAIN)])
    assert {card.name for card in scores} == {"7", "u1", "A"}


def test_what_was_understood_is_on_record(tmp_path, file):
    folder = exports.write(tmp_path / "gjp", exports.GJP)
    sheet = file("Confidence,Claim,Date,Result\n80,q,13/1/2025,yes")
    questions, forecasts, plain = read_book([folder, sheet], None, ReadOptions()).understood
    assert (questions.format, questions.holds) == ("gjp", "questions")
    assert (questions.date_order, questions.columns["known_at"]) == ("month-first", "date_closed")
    assert (forecasts.scale, forecasts.columns["forecaster"]) == ("fraction", "user_id")
    roles = {
        "probability": "Confidence",
        "question": "Claim",
        "made_at": "Date",
        "outcome": "Result",
    }
    assert plain == Understood(
        str(sheet), "table", "forecasts", roles, "percent", "day-first", "UTC"
    )


def test_a_folder_of_plain_tables_passes_over_the_rest(tmp_path):
    files = {"a.csv": PLAIN, "deep/b.csv": PLAIN.replace("A", "B"), ".old/c.csv": "x"}
    files |= {"budget.csv": "item,cost\ntea,3", "two.json": {"a": [{}], "b": [{}]}}
    scores = brierbook.score(exports.write(tmp_path, files))
    assert [card.name for card in scores] == ["A", "B"]
    assert "two.json and budget.csv" in notes(scores, "files")
    (tmp_path / "empty").mkdir()
    with pytest.raises(UnreadableError, match="holds no CSV"):
        brierbook.score(tmp_path / "empty")


def test_a_zips_paths_never_reach_the_disk(tmp_path, monkeypatch):
    (inner := tmp_path / "inner").mkdir()
    monkeypatch.chdir(inner)
    files = {"../out.csv": PLAIN + "A,r,x,no", "__MACOSX/._out.csv": "\0" * 99}
    (inner / "e.zip").write_bytes(zipped(files))
    [row] = brierbook.score("e.zip").rows.skipped
    assert (row.file, row.line) == ("e.zip/../out.csv", 3)
    assert {path.name for path in tmp_path.rglob("*")} == {"inner", "e.zip"}


def test_a_zip_unpacks_within_one_limit(file, monkeypatch):
    monkeypatch.setattr(limits, "DOCUMENT_BYTES", 1 << 20)
    half = (PLAIN + "A,q,0.8,yes\n" * 50_000).encode()
    for files in ({"a.csv": half, "b.csv": half}, {"a.csv": half, "b.csv.gz": gzip.compress(half)}):
        with pytest.raises(TooLargeError, match="unpacked size is over the limit of 1 MiB"):
            brierbook.score(file(zipped(files), "e.zip"))


def understated():
    content = bytearray(zipped({"a.csv": PLAIN * 1000}))
    size = content.index(b"PK\x01\x02") + 24
    content[size : size + 4] = (10).to_bytes(4, "little")
    return bytes(content)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (zipped({"a.csv": PLAIN})[:-30], "damaged or incomplete zip"),
        (understated(), "damaged or incomplete zip"),
        (zipped({"a.csv": PLAIN}, zipfile.ZIP_BZIP2), "unusual compression"),
        (zipped({}), "holds no CSV"),
        (zipped({"a.json": "[{"}), "e.zip/a.json is not valid JSON"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_names_the_cause(file, content, message):
    with pytest.raises(UnreadableError, match=message):
        brierbook.score(file(content, "e.zip"))


@pytest.fixture
def install(tmp_path, monkeypatch):
    """Put a package and its metadata on the path, as pip would."""

    def run(name, code):
        site = tmp_path / "site"
        metadata = f"{name}-1.0.dist-info"
        exports.write(
            site,
            {
                f"{name}.py": dedent(code),
                f"{metadata}/METADATA": f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n",
                f"{metadata}/entry_points.txt": f"[brierbook.readers]\n{name} = {name}:READER\n",
            },
        )
        monkeypatch.syspath_prepend(site)

    return run


ODDS = "Punter,Race,Odds against,Won\nA,r1,3,no\nA,r2,,no\nA,r3,evens,no\n"
ODDS_READER = """
    import polars as pl
    from brierbook import FileKind, Reader

    def read(export):
        odds = pl.col("odds against").cast(float, strict={strict})
        export.forecasts(
            export.rows("bets"),
            dict(forecaster="punter", question="race", probability=1 / (1 + odds), outcome="won"),
            ignore={{"it was not run": pl.col("odds against").is_null()}},
        )

    bets = FileKind(title="the bets", marks=["punter", "odds against"], needs=["race", "won"])
    READER = Reader(name="odds", title="a book of odds", files=dict(bets=bets), read=read)
"""


def test_another_package_adds_a_reader(install, file):
    install("sound_odds", ODDS_READER.format(strict=False))
    for name in (None, "odds"):
        scores = brierbook.score(file(ODDS), from_format=name)
        assert scores["A"].brier.value == approx(0.25**2)
        assert "as a book of odds" in notes(scores, "format")
        assert [(row.line, row.code) for row in scores.rows.skipped] == [
            (4, "unusable"),
            (3, "ignored"),
        ]


def test_a_reader_that_fails_gives_no_traceback(install, file, command):
    install("failing_odds", ODDS_READER.format(strict=True))
    run = command("score", file(ODDS))
    assert run.status == 2
    assert "Cannot read forecasts.csv as a book of odds" in run.err


def test_a_reader_that_cannot_load_stops_no_other_input(install, file):
    install("broken_odds", "READER = 3")
    scores = brierbook.score(file(exports.FATEBOOK))
    assert "“broken_odds”: broken_odds:READER is not a brierbook.Reader" in notes(scores, "reader")
    assert not notes(brierbook.score(file(PLAIN)), "reader")
