"""Errors as HTTP has them: a status, and an RFC 9457 problem document."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from http import HTTPStatus
from typing import Any

from starlette.responses import Response

from brierbook.errors import BrierbookError, TooOftenError, UsageError
from brierbook.model.messages import Fault, Problem
from brierbook.model.wording import shorten
from brierbook.reports import documents
from brierbook.web.forms import in_plain_words

STATUSES = {
    "unauthorized": 401,
    "forbidden": 403,
    "missing_scope": 403,
    "not_found": 404,
    "conflict": 409,
    "question_closed": 409,
    "too_large": 413,
    "too_often": 429,
    "service_failed": 502,
    **dict.fromkeys(["locked", "disk_full", "storage_failed", "clock_behind"], 503),
    **dict.fromkeys(["not_a_ledger", "newer_format"], 503),
}
"""By an error's code. Any other is a 400."""
MEDIA_TYPE = "application/problem+json"

_MOST_FAULTS = 20
_FORMS = ("list_type", "dict_type")
_RULES = {
    "extra_forbidden": "There is no such field",
    "missing": "It is required",
    "json_invalid": "It is not valid JSON",
    "model_attributes_type": "Send a JSON object, with Content-Type: application/json",
}


def status_of(error: BrierbookError) -> int:
    return STATUSES.get(error.code, 400)


def headers_of(error: BrierbookError | None) -> dict[str, str]:
    if isinstance(error, TooOftenError):
        return {"retry-after": str(error.seconds)}
    by_status = {401: {"www-authenticate": "Bearer"}, 503: {"retry-after": "5"}}
    return by_status.get(status_of(error), {}) if error else {}


def veiled(error: BrierbookError) -> BrierbookError:
    """Log a fault of the site's own. The cause of one in storage is for the operator alone."""
    if (status := status_of(error)) >= 500:
        logging.getLogger("brierbook").error("%s", error)
    return type(error)("The ledger cannot be reached. Try again soon.") if status == 503 else error


def of_error(error: BrierbookError) -> Problem:
    detail = "\n".join(in_plain_words(error))
    faults = [Fault(error.field, detail)] if error.field else []
    return plain(status_of(error), error.code, detail, faults)


def of_input(errors: Iterable[Mapping[str, Any]]) -> Problem:
    """Name the field and the rule of each of pydantic's complaints. The input is never echoed."""

    def fault(error: Mapping[str, Any]) -> Fault:
        where = [str(part) for part in error["loc"] if "[" not in str(part)]
        if where[1:] and where[0] in ("body", "query", "path"):
            where = where[:1] if error["type"] == "json_invalid" else where[1:]
        rule = _RULES.get(error["type"]) or error["msg"].removeprefix("Value error, ")
        return Fault(shorten(".".join(where), 100) or "body", f"{rule.rstrip('.')}.")

    # Where a field takes a list or an object, it is no fault in one that it is not the other.
    every = list(errors)
    meant = [e for e in every if not (e["type"] in _FORMS and "[" in str(e["loc"][-1]))]
    faults = list(dict.fromkeys(map(fault, meant or every)))[:_MOST_FAULTS]
    return plain(400, UsageError.code, " ".join(f"{f.field}: {f.rule}" for f in faults), faults)


def plain(status: int, code: str, detail: str, faults: Sequence[Fault] = ()) -> Problem:
    title = HTTPStatus(status).phrase
    return Problem(title=title, status=status, code=code, detail=detail, errors=faults)


def response(problem: Problem, headers: Mapping[str, str] | None = None) -> Response:
    text = documents.as_json(documents.as_dict(problem), indented=False)
    return Response(text, problem.status, headers, MEDIA_TYPE)


def refusal(error: BrierbookError) -> Response:
    return response(of_error(veiled(error)), headers_of(error))
