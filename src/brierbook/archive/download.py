"""The public export as one zip, for a site to hand out."""

import shutil
import time
from collections.abc import Hashable
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Lock
from typing import BinaryIO

from brierbook.archive.export import export
from brierbook.arena import epochs
from brierbook.errors import TooOftenError
from brierbook.ledger.store import Store

_REST = 20
"""A zip is good for this many times as long as it took, so that making them cannot fill the day."""


class Download:
    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, Lock()
        self._folder: TemporaryDirectory[str] | None = None
        self._erasures: Hashable = None
        self._size, self._good_until = -1, 0.0

    def open(self) -> BinaryIO:
        """Open a recent export. An erasure is never waited for."""
        if not self._lock.acquire(timeout=5):
            raise TooOftenError("downloads at once", 60)
        try:
            with self._store.reading() as view:
                erasures, size = epochs.of_erasures(view), view.size
            stale = size != self._size or time.monotonic() > self._good_until + 3600
            if not self._folder or erasures != self._erasures or (stale and self._is_rested):
                self._make()
                self._erasures, self._size = erasures, size
            assert self._folder
            return (Path(self._folder.name) / "export.zip").open("rb")
        finally:
            self._lock.release()

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()

    @property
    def _is_rested(self) -> bool:
        return time.monotonic() > self._good_until

    def _make(self) -> None:
        started, folder = time.monotonic(), TemporaryDirectory(ignore_cleanup_errors=True)
        export(self._store, made := Path(folder.name) / "export", public=True)
        shutil.make_archive(str(made), "zip", made.parent, made.name)
        shutil.rmtree(made)
        self.close()
        took = time.monotonic() - started
        self._folder, self._good_until = folder, time.monotonic() + _REST * max(took - 2, 0)
