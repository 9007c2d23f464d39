"""Commit many writes at once. Each stands or falls by itself, and none is reported early."""

import time
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from threading import Lock
from typing import Any, TypeAlias, TypeVar

from brierbook.ledger.store import Store
from brierbook.ledger.writer import Writer

_T = TypeVar("_T")
Write: TypeAlias = Callable[["Share"], Any]

_SECONDS = 0.05
"""A group takes no more writes after this long, so that a slow one holds up few replies."""
_MOST_KNOWN = 50_000


class Share(Store):
    """The store as one write of a group has it: all that it reads or writes is that transaction."""

    def __init__(self, store: Store, writer: Writer) -> None:
        self.database, self.clock, self.writer = store.database, store.clock, writer

    @contextmanager
    def writing(self) -> Iterator[Writer]:
        yield self.writer

    reading = writing


class Groups:
    """For one thread at a time."""

    def __init__(self, store: Store) -> None:
        self._store, self._root = store, b""
        self._known: dict[Hashable, Any] = {}

    def commit(self, writes: Sequence[Write]) -> list[Any]:
        """Run the first few writes, and return what each gave or raised, once it is on the disk.

        If the commit itself fails, every write gets that error.
        """
        results, known, self._known = [], self._known, {}
        try:
            with self._store.writing() as writer:
                if writer.checkpoint.root == self._root and len(known) < _MOST_KNOWN:
                    writer.known = known  # Nobody else has written since the last group.
                share, until = Share(self._store, writer), time.monotonic() + _SECONDS
                for write in writes:
                    results.append(self._attempt(share, write))
                    if time.monotonic() > until:
                        break
        except Exception as error:
            return [error] * len(writes)
        self._root, self._known = writer.checkpoint.root, writer.known or {}
        return results

    def _attempt(self, share: Share, write: Write) -> Any:
        share.writer.advance(share.now(share.writer.connection))
        share.writer.recorder = None
        try:
            with share.writer.attempt():
                return write(share)
        except Exception as error:
            if share.database.is_fault(error):
                raise
            return error


class Queue:
    """Groups for many threads. Whichever gets the lock commits for all that wait."""

    def __init__(self, store: Store) -> None:
        self._groups, self._lock = Groups(store), Lock()
        self._waiting: deque[tuple[Write, Future[Any]]] = deque()

    def run(self, write: Callable[[Share], _T]) -> _T:
        done: Future[_T] = Future()
        self._waiting.append((write, done))
        with self._lock:
            while not done.done():
                for result in self._groups.commit([each for each, _ in self._waiting.copy()]):
                    own = self._waiting.popleft()[1]
                    (own.set_exception if isinstance(result, Exception) else own.set_result)(result)
        return done.result()
