"""Writes wait here while the commit before them reaches the disk, and then share the next."""

import asyncio
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import Any, NamedTuple, TypeVar

from brierbook.errors import LockedError
from brierbook.ledger.groups import Groups, Share, Write
from brierbook.ledger.store import Store

_T = TypeVar("_T")
_ROOM, _LEAST_ROOM = 100 << 20, 20 << 10
"""Bytes for all the writes that wait, and what a request takes beside its body."""
_TURNS = 6
"""Of the event loop: enough for a request that has arrived to get here, which fills the groups."""


class _Waiting(NamedTuple):
    write: Write
    done: asyncio.Future[Any]
    size: int
    since: float


class Commits:
    def __init__(self, store: Store, largest: int) -> None:
        self._groups, self._largest = Groups(store), largest
        self._patience, self._room = store.database.patience, _ROOM
        self._waiting: deque[_Waiting] = deque()
        self._thread = ThreadPoolExecutor(1, "commits")
        self._working: asyncio.Task[None] | None = None

    async def run(self, write: Callable[[Share], _T], size: int) -> _T:
        """Return what a write gave, once it is on the disk. `size` is that of its request."""
        if (size := size + _LEAST_ROOM) > self._room:
            raise LockedError("Too many writes are waiting for the ledger.")
        done: asyncio.Future[_T] = asyncio.get_running_loop().create_future()
        self._waiting.append(_Waiting(write, done, size, time.monotonic()))
        self._room -= size
        self._working = self._working or asyncio.create_task(self._work())
        return await done

    def close(self) -> None:
        self._thread.shutdown()

    async def _work(self) -> None:
        loop = asyncio.get_running_loop()
        try:
            while writes := await self._gathered():
                for result in await loop.run_in_executor(self._thread, self._groups.commit, writes):
                    self._settle_first(result)
                while self._waiting and time.monotonic() > self._waiting[0].since + self._patience:
                    self._settle_first(LockedError("A write has waited too long for its turn."))
        finally:
            self._working = None

    def _settle_first(self, result: object) -> None:
        _, done, size, _ = self._waiting.popleft()
        self._room += size
        if done.cancelled():
            return
        if isinstance(result, Exception):
            done.set_exception(result)
        else:
            done.set_result(result)

    async def _gathered(self) -> list[Write]:
        """Let in the requests that have arrived, without waiting for any that have not.

        Otherwise they would be read beside the group, and the two would fight for the interpreter.
        """
        seen = -1
        while seen < (seen := len(self._waiting)) < self._largest:
            for _ in range(_TURNS):
                await asyncio.sleep(0)
        return [each.write for each in islice(self._waiting, self._largest)]
