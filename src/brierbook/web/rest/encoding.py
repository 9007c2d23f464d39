"""A handler's result as JSON, with the field names that the command prints."""

from collections.abc import Mapping

import orjson
from starlette.responses import Response

from brierbook.reports import documents


def encoded(result: object) -> bytes:
    return orjson.dumps(documents.plain(result))


def reply(body: bytes, status: int, headers: Mapping[str, str] | None = None) -> Response:
    return Response(body, status, headers, "application/json")
