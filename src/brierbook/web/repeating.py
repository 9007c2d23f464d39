"""Work that a server does again and again, in a thread of its own."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Event, Thread

from brierbook.errors import BrierbookError

_log = logging.getLogger("brierbook")


@contextmanager
def every(seconds: float, work: Callable[[], object], wake: Event | None = None) -> Iterator[None]:
    """Setting `wake` brings the next round forward."""
    stop, due = Event(), wake or Event()

    def loop() -> None:
        trouble = None
        while True:
            due.wait(seconds)
            due.clear()
            if stop.is_set():
                return
            try:
                work()
                if trouble:
                    _log.info("That is over: %s", trouble)
                trouble = None
            except BrierbookError as error:
                if trouble != (trouble := str(error)):  # An outage is told once.
                    _log.error("%s", error)
            except Exception:  # The next round must still come.
                _log.exception("Work in the background failed")

    thread = Thread(target=loop, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        due.set()
        thread.join(2)
