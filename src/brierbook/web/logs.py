"""A server's log, as text or as JSON lines.

Links, queries and headers hold secrets, so a request is known only by its route. An unexpected
error's message may quote any of them, so it is known only by its type and its stack.
"""

import logging
import traceback
from datetime import UTC, datetime
from typing import Any

import orjson
from starlette.requests import Request
from starlette.types import Scope

from brierbook.model.wording import well_formed
from brierbook.web.settings import Settings

_NOTED = "brierbook.noted"
_log = logging.getLogger("brierbook")


def configuration(settings: Settings) -> dict[str, Any]:
    """Return it for `logging.config.dictConfig`, which uvicorn calls in each process."""
    formatter = {"()": f"{__name__}.Formatter", "as_json": settings.log_format == "json"}
    return {
        "version": 1,
        "disable_existing_loggers": False,
        "formatters": {"own": formatter},
        "handlers": {"own": {"class": "logging.StreamHandler", "formatter": "own"}},
        "root": {"handlers": ["own"], "level": "WARNING"},
        "loggers": {"brierbook": {"level": "INFO"}},
    }


def note(request: Request, **fields: object) -> None:
    """Add to a request's line."""
    request.scope.setdefault(_NOTED, {}).update(fields)


def request(scope: Scope, method: str, route: str, status: int, seconds: float) -> None:
    fields = {"method": method, "route": route, "status": status, "ms": round(seconds * 1000, 1)}
    fields["address"] = (scope.get("client") or [None])[0]
    _log.info("request", extra={"fields": fields | scope.get(_NOTED, {})})


class Formatter(logging.Formatter):
    def __init__(self, *, as_json: bool) -> None:
        super().__init__()
        self._as_json = as_json

    def format(self, record: logging.LogRecord) -> str:
        head = {
            "time": datetime.fromtimestamp(record.created, UTC).isoformat(timespec="milliseconds"),
            "level": record.levelname.lower(),
            "message": well_formed(record.getMessage().strip()),
        }
        fields = dict(getattr(record, "fields", {}))
        if record.exc_info and (error := record.exc_info[1]):
            frames = traceback.extract_tb(error.__traceback__)
            fields["error"] = type(error).__name__
            fields["stack"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        if self._as_json:
            return orjson.dumps(head | {"process": record.process} | fields).decode()
        return " ".join([*head.values(), *(f"{name}={own!r}" for name, own in fields.items())])
