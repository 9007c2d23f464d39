"""What a handler gives back."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO, TypeAlias

from starlette.responses import Response, StreamingResponse

from brierbook.reports.grids import Grid

if TYPE_CHECKING:
    from brierbook.reports.page.figures import Figure

Records: TypeAlias = Sequence[Any]
"""Dataclasses, or dicts of plain data."""


@dataclass(frozen=True, slots=True)
class Page:
    """Its tables and charts are served from its own address, and so pass the same checks."""

    template: str
    title: str
    context: Mapping[str, Any] = field(default_factory=dict)
    tables: Mapping[str, Grid | Records | Callable[[], Records]] = field(default_factory=dict)
    figures: Mapping[str, "Figure"] = field(default_factory=dict)
    facts: Mapping[str, Any] = field(default_factory=dict)
    """What its JSON has besides the tables."""
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Redirect:
    location: str
    message: str = ""
    cookies: Mapping[str, str] = field(default_factory=dict)
    """An empty one is deleted."""


Reply: TypeAlias = Page | Redirect | Response


def attachment(name: str) -> dict[str, str]:
    """Name a download. The name is never a user's text."""
    return {"content-disposition": f'attachment; filename="{name}"'}


def zipped(file: BinaryIO, name: str) -> Response:
    def chunks() -> Iterator[bytes]:
        with file:
            while chunk := file.read(1 << 18):
                yield chunk

    return StreamingResponse(chunks(), headers=attachment(name), media_type="application/zip")
