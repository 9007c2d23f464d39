"""Passwords, hashed with argon2. That is slow on purpose, so it is never done under the lock."""

import unicodedata
from functools import cache
from threading import BoundedSemaphore

from argon2 import PasswordHasher
from argon2.exceptions import VerificationError

from brierbook.errors import UsageError, about

SHORTEST, _LONGEST = 10, 1_000
_HASHER = PasswordHasher()
_AT_ONCE = BoundedSemaphore(2)  # Each takes 64 MB.


def hashed(password: str) -> str:
    with about("password"):
        if not SHORTEST <= len(password) <= _LONGEST:
            raise UsageError(f"A password needs from {SHORTEST} to {_LONGEST:,} characters.")
        if len(set(password)) < 4:
            raise UsageError("That password is too easy to guess. A few words make a good one.")
    with _AT_ONCE:
        return _HASHER.hash(_bytes(password))


def matches(stored: str | None, password: str) -> bool:
    """Take as long where there is no password, so that timing does not tell who has an account."""
    try:
        with _AT_ONCE:
            _HASHER.verify(stored or _decoy(), _bytes(password[:_LONGEST]))
    except VerificationError:
        return False
    return stored is not None


def _bytes(password: str) -> bytes:
    return unicodedata.normalize("NFKC", password).encode(errors="replace")


@cache
def _decoy() -> str:
    return _HASHER.hash("")
