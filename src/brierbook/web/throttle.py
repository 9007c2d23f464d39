"""A limit on requests. Each process counts for itself, since a count in the database is a write."""

import time
from collections import Counter
from collections.abc import Hashable
from threading import Lock

from brierbook.errors import TooOftenError


class Throttle:
    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self._since, self._counts = time.monotonic(), Counter[Hashable]()

    def count(self, who: Hashable, cost: int = 1) -> None:
        with self._lock:
            if (passed := time.monotonic() - self._since) >= 60:
                self._since, self._counts, passed = time.monotonic(), Counter(), 0
            if 0 < self._most <= self._counts[who]:
                raise TooOftenError("requests", int(60 - passed) + 1)
            self._counts[who] += cost
