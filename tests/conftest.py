import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from textwrap import dedent
from uuid import uuid4

import pytest
from hypothesis import settings

from brierbook import Ledger
from brierbook.cli import main
from brierbook.services import guard, pace
from brierbook.services.public.outside import KNOWN
from tests import stand_ins
from tests.ledgers import Clock
from tests.public_services import FRED_KEY, World

SHARED_DATA = Path(__file__).parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="fail a test that would be skipped")
    parser.addoption("--sweeps", action="store_true", help="run the slow sweeps too")


def pytest_runtest_setup(item):
    is_wanted = item.config.getoption("--no-skips") or item.config.getoption("--sweeps")
    if item.get_closest_marker("sweep") and not is_wanted:
        pytest.skip("it is a slow sweep: add PYTEST_ARGS=--sweeps")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    report = yield
    if report.skipped and item.config.getoption("--no-skips"):
        report.outcome, report.longrepr = "failed", f"No skips are allowed. {report.longrepr[2]}"
    return report


@pytest.fixture(scope="session")
def data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the reference data sets are not in ../shared/data")
    return SHARED_DATA


@pytest.fixture(autouse=True)
def away_from_the_personal_ledger(tmp_path, monkeypatch):
    monkeypatch.delenv("BRIERBOOK_LEDGER", raising=False)
    for name in ("XDG_DATA_HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.setenv("TZ", "UTC")


@pytest.fixture(autouse=True, scope="session")
def away_from_real_services():
    """Unless a test sets an address, it is a port on loopback that nobody listens to."""
    with socket.socket() as unheard, pytest.MonkeyPatch.context() as patch:
        unheard.bind(("127.0.0.1", 0))
        for name in KNOWN.keys() - {"searxng"}:
            address = f"http://127.0.0.1:{unheard.getsockname()[1]}"
            patch.setenv(f"BRIERBOOK_{name.upper()}_URL", address)
        for name in ("SEARXNG_URL", "FRED_KEY", "YAHOO", "ALLOW_NETWORKS", "MODEL_URL", "MODEL"):
            patch.delenv(f"BRIERBOOK_{name}", raising=False)
        yield


@pytest.fixture
def postgres():
    """Give the URL of a new, empty schema on each call."""
    if not (server := os.environ.get("BRIERBOOK_TEST_POSTGRES")):
        pytest.skip("there is no PostgreSQL: set BRIERBOOK_TEST_POSTGRES, or use .ci/with-postgres")
    import psycopg

    with psycopg.connect(server, autocommit=True) as connection:
        schemas = []

        def new():
            schemas.append(f"test_{uuid4().hex}")
            connection.execute(f"CREATE SCHEMA {schemas[-1]}")
            return f"{server}?options=-csearch_path%3D{schemas[-1]}"

        yield new
        for schema in schemas:
            connection.execute(f"DROP SCHEMA {schema} CASCADE")


@pytest.fixture
def sqlite(tmp_path):
    """Give the path of a new ledger on each call."""
    numbers = count(1)
    return lambda: str(tmp_path / f"ledger-{next(numbers)}.db")


@pytest.fixture(params=["sqlite", "postgres"])
def place(request):
    """Give a new place for a ledger on each call. A test that uses it runs on both databases."""
    return request.getfixturevalue(request.param)


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def new_ledger(place, clock):
    """Make a ledger on each call, on the test's clock."""
    with ExitStack() as stack:

        def new(location=None, timezone="UTC", **options):
            made = Ledger.create(location or place(), timezone=timezone, clock=clock, **options)
            return stack.enter_context(made)

        yield new


@pytest.fixture
def ledger(new_ledger):
    return new_ledger()


@pytest.fixture
def world(clock, monkeypatch):
    """Play the public services. Any name stands for loopback, unless `names` has it.

    Waits take no time, and are listed in `waits`.
    """
    with stand_ins.serving(World(clock)) as server:
        server.names, server.waits = {}, []
        for name in KNOWN:
            monkeypatch.setenv(f"BRIERBOOK_{name.upper()}_URL", f"{server.url}/{name}")
        for name, value in (("FRED_KEY", FRED_KEY), ("ALLOW_NETWORKS", "127.0.0.1")):
            monkeypatch.setenv(f"BRIERBOOK_{name}", value)
        monkeypatch.setattr(guard, "look_up", lambda host: server.names.get(host, ["127.0.0.1"]))
        monkeypatch.setattr(pace, "sleep", server.waits.append)
        monkeypatch.setattr(pace, "monotonic", lambda: sum(server.waits))
        yield server


@pytest.fixture
def file(tmp_path):
    """Write text or bytes to a file, and return its path."""

    def write(content, name="forecasts.csv"):
        if isinstance(content, str):
            content = dedent(content).lstrip("\n").encode()
        (tmp_path / name).write_bytes(content)
        return tmp_path / name

    return write


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        assert self.status == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def command(monkeypatch, capsys):
    """Run the command in this process, through its real entry point."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["brierbook", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def process():
    """Run the command in a process of its own."""

    def run(*arguments, stdin=b"", **options):
        line = [sys.executable, "-m", "brierbook", *map(str, arguments)]
        done = subprocess.run(line, input=stdin, capture_output=True, check=False, **options)
        return Run(done.returncode, done.stdout.decode(), done.stderr.decode())

    return run


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        pytest.skip("Chromium is not on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)
