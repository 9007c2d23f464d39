"""Turn what a user gives as a ledger into a database."""

import os
import re
from pathlib import Path
from typing import TypeAlias

from platformdirs import user_data_path

from brierbook.errors import UsageError
from brierbook.ledger.database import Database
from brierbook.ledger.postgres import Postgres
from brierbook.ledger.sqlite import SQLite

Location: TypeAlias = str | os.PathLike[str]
VARIABLE = "BRIERBOOK_LEDGER"
_NEARLY_A_URL = re.compile(
    r"^\s*(postgres(ql)?(\+\w+)?:|(host|dbname|user|service)=)", re.IGNORECASE
)


def data_folder() -> Path:
    return user_data_path("brierbook", appauthor=False)


def named_location(location: Location | None) -> Location | None:
    """Return the ledger that was asked for, or `None` for the personal one."""
    if location == "":
        raise UsageError("The ledger's name is empty. Give a path or a postgresql:// URL.")
    return location or os.environ.get(VARIABLE) or None


def database_at(location: Location | None, patience: float = 10) -> Database:
    text = os.fspath(named_location(location) or data_folder() / "ledger.db")
    scheme = re.match(r"([a-z]{2,})(\+\w+)?://", text)
    if scheme is None and _NEARLY_A_URL.search(text):
        raise UsageError(  # It is not quoted, since it may hold a password.
            "That ledger is neither a path nor a URL like postgresql://USER@HOST:5432/DATABASE."
        )
    if scheme is None or text.startswith("sqlite:///"):
        return SQLite(Path(os.path.expanduser(text.removeprefix("sqlite:///"))), patience)  # noqa: PTH111 (never raises)
    if scheme[1] in ("postgres", "postgresql"):
        return Postgres(text, patience)
    raise UsageError(f"A ledger is a path or a postgresql:// URL, and cannot be {scheme[0]}.")
