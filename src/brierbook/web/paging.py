"""One page of a long list."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Generic, Self, TypeVar

_T = TypeVar("_T")


@dataclass(frozen=True, slots=True)
class Paged(Generic[_T]):
    items: Sequence[_T]
    number: int
    has_next: bool

    @classmethod
    def fetched(cls, fetch: Callable[[int, int], Sequence[_T]], number: int, size: int) -> Self:
        """`fetch` takes how many to give, and how many to skip."""
        items = fetch(size + 1, (number - 1) * size)
        return cls(items[:size], number, len(items) > size)

    @classmethod
    def of(cls, items: Sequence[_T], number: int, size: int) -> Self:
        return cls.fetched(lambda most, skip: items[skip : skip + most], number, size)
