"""Search the web through an instance of SearXNG."""

from typing import Annotated

from pydantic import BaseModel, Field

from brierbook.errors import ServiceError
from brierbook.model.wording import count
from brierbook.services.public.outside import Outside


class Result(BaseModel):
    url: str
    title: str | None = None
    content: str | None = None
    published: Annotated[str | None, Field(alias="publishedDate")] = None


class _Page(BaseModel):
    results: list[Result]
    unresponsive_engines: list[object] = []


def search(outside: Outside, words: str) -> list[Result]:
    searxng = outside["searxng"]
    query = {"q": words, "format": "json", "categories": "news,general"}
    reply = searxng.get("/search", query, explained=[403])
    if reply.status == 403:
        raise ServiceError("SearXNG does not serve JSON. Add json to its search.formats.")
    page = searxng.read(reply, _Page)
    if page.unresponsive_engines and not page.results:
        failed = count(len(page.unresponsive_engines), "engine")
        raise ServiceError(f"SearXNG found nothing, and {failed} did not answer it.")
    return page.results
