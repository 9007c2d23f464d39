"""Writes wait here while the commit before them reaches the disk, and then share the next."""

import asyncio
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, TypeVar

from brierbook.errors import LockedError
from brierbook.ledger.groups import Groups, Share, Write
from brierbook.ledger.store import Store

_T = TypeVar("_T")
_MOST_WAITING = 5_000
_TURNS = 6
"""Of the event loop: enough for a request that has arrived to get here, which fills the groups."""


class Commits:
    def __init__(self, store: Store, largest: int) -> None:
        self._groups, self._largest = Groups(store), largest
        self._waiting: deque[tuple[Write, asyncio.Future[Any]]] = deque()
        self._thread = ThreadPoolExecutor(1, "commits")
        self._working: asyncio.Task[None] | None = None

    async def run(self, write: Callable[[Share], _T]) -> _T:
        """Return what a write gave, once it is on the disk."""
        if len(self._waiting) >= _MOST_WAITING:
            raise LockedError("Too many writes are waiting for the ledger.")
        done: asyncio.Future[_T] = asyncio.get_running_loop().create_future()
        self._waiting.append((write, done))
        self._working = self._working or asyncio.create_task(self._work())
        return await done

    def close(self) -> None:
        self._thread.shutdown()

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while writes := await self._gathered():
                for result in await loop.run_in_executor(self._thread, self._groups.commit, writes):
                    if not (done := self._waiting.popleft()[1]).cancelled():
                        settle = done.set_exception if isinstance(result, Exception) else None
                        (settle or done.set_result)(result)
        finally:
            self._working = None

    async def _gathered(self) -> list[Write]:
        """Let in the requests that have arrived, without waiting for any that have not.

        Otherwise they would be read beside the group, and the two would fight for the interpreter.
        """
        seen = -1
        while seen < (seen := len(self._waiting)) < self._largest:
            for _ in range(_TURNS):
                await asyncio.sleep(0)
        return [write for write, _ in islice(self._waiting, self._largest)]
