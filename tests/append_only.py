"""Every statement that would change the log, and the check that the database refuses each."""

import sqlite3

import psycopg
import pytest

from tests.ledgers import connected

REFUSED = [
    "UPDATE entries SET value = '{}' WHERE position = 5",
    "DELETE FROM entries WHERE position = 5",
    "DELETE FROM entries",
    "INSERT INTO entries VALUES (5, '{}', '{}') ON CONFLICT (position) DO UPDATE SET leaf = '{}'",
    "UPDATE texts SET text = 'something else'",
    "DELETE FROM texts",
]
REFUSED_BY_SQLITE = [
    "INSERT OR REPLACE INTO entries VALUES (5, '{}', '{}')",
    "REPLACE INTO texts SELECT position, field, salt, 'something else' FROM texts",
]
REFUSED_BY_POSTGRES = ["TRUNCATE entries", "TRUNCATE texts"]


def assert_append_only(location):
    own = REFUSED_BY_POSTGRES if location.startswith("postgresql") else REFUSED_BY_SQLITE
    with connected(location) as connection:
        for statement in REFUSED + own:
            with pytest.raises((sqlite3.Error, psycopg.Error), match="append-only"):
                connection.execute(statement)
