"""Use every core. Threads suffice, since numpy and polars release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from threading import current_thread
from typing import TypeVar

_T = TypeVar("_T")
_R = TypeVar("_R")

# Short enough that a stretch's temporary arrays stay in the processor's cache.
_STRETCH = 1 << 17
_MOST_THREADS = 8
_WORKER = "brierbook-worker"


def in_parallel(work: Callable[[_T], _R], items: Iterable[_T]) -> list[_R]:
    """Return `work` of each item, in order."""
    items = list(items)
    # Work that is already on one of several threads gains nothing from more.
    if len(items) < 2 or current_thread().name.startswith(_WORKER):
        return list(map(work, items))
    with ThreadPoolExecutor(min(_MOST_THREADS, os.cpu_count() or 1), _WORKER) as pool:
        return list(pool.map(work, items))


def stretches(size: int) -> list[slice]:
    """Cut a long column into slices, so that no temporary array is as long as it is."""
    return [slice(start, min(start + _STRETCH, size)) for start in range(0, size, _STRETCH)]
