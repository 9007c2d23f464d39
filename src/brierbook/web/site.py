"""What one server process holds for all of its requests."""

import os
from collections.abc import Hashable
from contextlib import AbstractContextManager
from threading import Event
from typing import Any

from anyio import CapacityLimiter

from brierbook.api.entrance import Entrance
from brierbook.archive.download import Download
from brierbook.ledger.store import Store
from brierbook.web.caching import Cache
from brierbook.web.commits import Commits
from brierbook.web.gauges import Gauges
from brierbook.web.repeating import every
from brierbook.web.settings import Settings
from brierbook.web.throttle import Throttle


class Site:
    def __init__(self, store: Store, settings: Settings) -> None:
        self.store, self.settings = store, settings
        self.entrance, self.download = Entrance(store), Download(store)
        self.provider, self.mailer = settings.provider(), settings.mailer()
        self._hurry = Event()
        self.forms = Throttle(store, "forms", settings.writes_a_minute, self._hurry.set)
        self.calls = Throttle(store, "calls", settings.rate_limit, self._hurry.set)
        self.metrics_token = os.environ.get("BRIERBOOK_METRICS_TOKEN", "").strip()
        self.gauges = Gauges() if self.metrics_token else None
        self.probes = CapacityLimiter(2)
        self.commits, self.streams = Commits(store, settings.largest_group), 0
        # Apart, so that browsing many questions does not push out a board that took seconds.
        self.boards, self.details, self.beliefs = Cache(100), Cache(200), Cache(20_000)
        self.casebooks = Cache(2)  # Each holds all of a ledger's public claims.
        self.contributions = Cache(4)  # Each holds a score for every forecaster and question.
        self.stretches: dict[Hashable, Any] = {}  # Every forecast's numbers, in 48 bytes.

    def pooling(self) -> AbstractContextManager[None]:
        """Share the counts of requests with the other servers."""

        def pool() -> None:
            self.forms.pool()
            self.calls.pool()

        return every(1, pool, self._hurry)

    def close(self) -> None:
        self.commits.close()
        self.download.close()
