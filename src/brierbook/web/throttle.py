"""Limits on requests that hold across servers.

A count in the database is a write, so each process counts in memory and pools its counts with the
others' every second, or as soon as somebody has used a twentieth of their limit.
"""

from collections import Counter
from collections.abc import Callable
from threading import Lock

from brierbook.arena.access import attempts
from brierbook.arena.access.tickets import digest
from brierbook.errors import TooOftenError
from brierbook.ledger.store import Store
from brierbook.model.instants import SECOND, instant

_MINUTE = 60 * SECOND
_PARTS = 20


class Throttle:
    def __init__(self, store: Store, name: str, most: int, hurry: Callable[[], object]) -> None:
        """`hurry` asks for `pool` to be called soon. A `most` of 0 is no limit."""
        self._store, self._name, self._most, self._hurry = store, name, most, hurry
        self._lock, self._minute = Lock(), 0
        self._used, self._unsent = Counter[bytes](), Counter[bytes]()

    def count(self, who: int | str, cost: int = 1) -> None:
        if not self._most:
            return
        with self._lock:
            left = self._turn_over()
            if self._used[key := digest(f"{self._name} {self._minute} {who}")] >= self._most:
                raise TooOftenError("requests", left // SECOND + 1)
            self._used[key] += cost
            self._unsent[key] += cost
            if self._unsent[key] * _PARTS >= self._most:
                self._hurry()

    def pool(self) -> None:
        """If the database fails, each process still holds everyone to the limit by itself."""
        if not self._most:
            return
        with self._lock:
            self._turn_over()
            minute, sent, self._unsent = self._minute, self._unsent, Counter()
        if sent:
            with self._store.database.counting() as connection:
                attempts.expire(connection, self._store.now(connection))
                attempts.add(connection, minute, sent)
        with self._store.reading() as view:
            totals = attempts.totals(view, minute, least=self._most // 2)
        with self._lock:
            for key, total in totals.items():
                self._used[key] = max(self._used[key], total + self._unsent[key])

    def _turn_over(self) -> int:
        """Begin anew in a new minute, and return what is left of it."""
        now = instant(self._store.clock())
        if (minute := now - now % _MINUTE) != self._minute:
            self._minute, self._used, self._unsent = minute, Counter(), Counter()
        return minute + _MINUTE - now
