"""The types that requests are validated with."""

from collections.abc import Callable, Iterable, Sequence
from typing import Annotated, Any, TypeAlias, TypeVar

from fastapi import Path
from pydantic import BaseModel, ConfigDict, Field

from brierbook.model.messages import Listing

_T = TypeVar("_T")
LARGEST_ID = 10**15
_NO_NUL = r"^[^\x00]*$"

Line: TypeAlias = Annotated[str, Field(max_length=1_000, pattern=_NO_NUL)]
Prose: TypeAlias = Annotated[str, Field(max_length=200_000)]
When: TypeAlias = Annotated[
    Line, Field(description="A time, a date, or words such as 'in 3 days'.")
]
Needed: TypeAlias = Annotated[Prose, Field(pattern=r"\S")]
Settings: TypeAlias = dict[Line, Line | bool | int | float | list[int | float]]
"""Fields of a rulebook, by their dotted names."""
Id: TypeAlias = Annotated[int, Field(ge=1, le=LARGEST_ID)]
Position: TypeAlias = Annotated[int, Path(ge=1, le=LARGEST_ID)]
Slug: TypeAlias = Annotated[
    str, Path(max_length=1_000, pattern=_NO_NUL, description="A slug, or a position as in `@12`.")
]


class Body(BaseModel):
    """A field that is not known is refused, so that nobody believes that they have set it."""

    model_config = ConfigDict(
        extra="forbid", strict=True, allow_inf_nan=False, use_attribute_docstrings=True
    )


def examples(*shown: dict[str, Any]) -> ConfigDict:
    """Give a body's examples, each of which is run by a test."""
    return ConfigDict(json_schema_extra={"examples": list(shown)})


class Options(BaseModel):
    """A query."""

    model_config = ConfigDict(use_attribute_docstrings=True)


class Paging(Options):
    limit: Annotated[int, Field(ge=1, le=500)] = 100
    cursor: Annotated[str, Field(pattern=r"^[0-9]{1,15}$")] | None = None
    """The `next` of the page before."""

    @property
    def at(self) -> int | None:
        return int(self.cursor) if self.cursor else None

    def after(self, positions: Iterable[int]) -> list[int]:
        """Return those of some rising positions that follow the cursor."""
        return [each for each in positions if each > (self.at or 0)]

    def by_position(
        self, found: Sequence[int], read: Callable[[Sequence[int]], Sequence[_T]]
    ) -> Listing[_T]:
        """Page some positions that follow `at`, of which one more than the limit was asked for."""
        shown = found[: self.limit]
        return Listing(read(shown), str(shown[-1]) if len(found) > self.limit else None)

    def of(self, items: Sequence[_T]) -> Listing[_T]:
        """Page a list that is at hand."""
        end = (start := self.at or 0) + self.limit
        return Listing(items[start:end], str(end) if end < len(items) else None)
