"""Keep results under keys that say what they were computed from, so nothing is ever invalidated."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Mapping
from concurrent.futures import Future
from threading import Lock
from typing import Any, TypeVar

_T = TypeVar("_T")


class Cache:
    def __init__(self, most: int) -> None:
        self._most, self._lock = most, Lock()
        self._kept: OrderedDict[Hashable, Future[Any]] = OrderedDict()

    def get(self, key: Hashable, compute: Callable[[], _T]) -> _T:
        return self.get_many({0: key}, lambda _: {0: compute()})[0]

    def get_many(
        self, keys: Mapping[int, Hashable], compute: Callable[[list[int]], Mapping[int, _T]]
    ) -> dict[int, _T]:
        """Compute what is missing in one go. Whoever wants the same meanwhile waits for it."""
        with self._lock:
            missing = [id_ for id_, key in keys.items() if key not in self._kept]
            futures = {id_: self._kept.setdefault(key, Future()) for id_, key in keys.items()}
            for key in keys.values():
                self._kept.move_to_end(key)
            while len(self._kept) > self._most:
                self._kept.popitem(last=False)
        try:
            computed = compute(missing) if missing else {}
        except BaseException as error:
            with self._lock:
                for id_ in missing:
                    self._kept.pop(keys[id_], None)
                    futures[id_].set_exception(error)
            raise
        for id_ in missing:
            futures[id_].set_result(computed[id_])
        return {id_: future.result() for id_, future in futures.items()}
