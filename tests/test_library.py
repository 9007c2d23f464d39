import subprocess
import sys
import sysconfig
import zipfile
from pathlib import Path

import pytest

import brierbook
from tests.books import random_book

ROOT = Path(__file__).parents[1]


def test_every_public_name_loads():
    assert [getattr(brierbook, name).__name__ for name in brierbook.__all__] == brierbook.__all__


def test_results_turn_into_frames():
    scores = brierbook.score(random_book(0))
    frame, bins = scores.to_frame(), scores.calibration_frame()
    assert frame["forecaster", "brier"].rows() == [
        (c.name, c.brier.value) for c in scores.forecasters
    ]
    assert bins["n"].to_list() == [b.n for card in scores.forecasters for b in card.calibration]


def test_a_misspelt_keyword_or_choice_is_refused():
    with pytest.raises(TypeError, match="'asof'"):
        brierbook.score([], asof="2025-01-01")
    with pytest.raises(brierbook.BrierbookError, match="rule must be time, last, first or mean"):
        brierbook.score([], rule="best")
    with pytest.raises(brierbook.BrierbookError, match="of type int"):
        brierbook.score(3)


def test_the_wheel_works_outside_the_checkout(tmp_path):
    def run(*line, **options):
        return subprocess.run(
            [sys.executable, *line], check=True, capture_output=True, cwd=tmp_path, **options
        )

    run("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, ROOT)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    # Without `site`, Python sees the dependencies but not the checkout's editable install.
    paths = {"PYTHONPATH": f"{tmp_path / 'site'}:{sysconfig.get_path('purelib')}"}
    table = b"probability,outcome\n0.8,yes"
    run("-S", "-m", "brierbook", "score", "-", "--report", "r.html", input=table, env=paths)
    assert "0.040" in (tmp_path / "r.html").read_text()
    sources = [path for path in (ROOT / "src").rglob("*.*") if "__pycache__" not in path.parts]
    assert [
        p for p in sources if not (tmp_path / "site" / p.relative_to(ROOT / "src")).exists()
    ] == []
