"""Ask one host no faster than it allows, and leave it alone once it has had enough."""

from collections.abc import Callable
from time import monotonic, sleep

from brierbook.errors import ServiceError
from brierbook.model.wording import count
from brierbook.services.web import BUSY, Reply, asked_wait

_ATTEMPTS = 3
_LONGEST_WAIT = 60
_FAILURES = 3


class Pace:
    """It lasts for one run, and is for one thread."""

    def __init__(self, name: str, seconds: float) -> None:
        self._name, self._seconds = name, seconds
        self._free_at, self._failures, self._given_up = 0.0, 0, ""

    def call(self, request: Callable[[], Reply]) -> Reply:
        """Make a request that returns a busy status, and repeat it while it does."""
        if self._given_up:
            raise ServiceError(f"{self._given_up} It was not asked again in this run.")
        try:
            reply = self._repeated(request)
        except ServiceError as error:
            self._failures += 1
            if self._failures == _FAILURES:  # Or each of its questions would wait for a time-out.
                self._given_up = str(error)
            raise
        self._failures = 0
        return reply

    def _repeated(self, request: Callable[[], Reply]) -> Reply:
        for attempt in range(_ATTEMPTS):
            if (early := self._free_at - monotonic()) > 0:
                sleep(early)
            self._free_at = monotonic() + self._seconds
            if (reply := request()).status not in BUSY:
                return reply
            wait = asked_wait(reply.headers) or 2.0**attempt
            self._free_at = max(self._free_at, monotonic() + wait)
            if wait > _LONGEST_WAIT:
                asked = count(round(wait), "second")
                self._given_up = f"{self._name} asks for a wait of {asked} (HTTP {reply.status})."
                raise ServiceError(self._given_up)
        if reply.status == 429:
            self._given_up = f"{self._name} says that it is asked too often (HTTP 429)."
        raise ServiceError(self._given_up or f"{self._name} is failing (HTTP {reply.status}).")
