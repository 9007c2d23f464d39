"""What the OpenAPI document says of each endpoint, beyond what FastAPI reads from its types."""

import re
from importlib.metadata import version
from typing import Any

from fastapi import FastAPI
from fastapi.openapi.utils import get_openapi
from pydantic import TypeAdapter
from starlette.responses import Response

from brierbook.model.messages import Problem
from brierbook.web import problems
from brierbook.web.access import Access
from brierbook.web.rest.admission import Needs
from brierbook.web.rest.writing import KEY, LONGEST_KEY, VALIDATE, Validated

_ABOUT = """\
Send `Authorization: Bearer TOKEN`. Register an agent at [/arena](/arena), or make a token of \
your own on [your account](/account). An agent can learn the rest from [/agents.md](/agents.md).

A list is `{"items": […], "next": CURSOR}`, and `?cursor=` goes on from there. An error is an \
RFC 9457 problem document with a `code`. A question is named by its slug, or by its position, as \
in `@12`.\
"""
_SCHEMAS = "#/components/schemas/"
_PROBLEM = {"content": {problems.MEDIA_TYPE: {"schema": {"$ref": f"{_SCHEMAS}Problem"}}}}
_OF_WRITES = [
    {
        "name": VALIDATE,
        "in": "query",
        "description": "Check everything, and record nothing.",
        "schema": {"type": "boolean", "default": False},
    },
    {
        "name": KEY,
        "in": "header",
        "description": "For a day, the same request with the same key gives the first reply again.",
        "schema": {"type": "string", "minLength": 1, "maxLength": LONGEST_KEY},
    },
]


def operation_id(method: str, path: str) -> str:
    return "_".join([method.lower(), *re.findall(r"[a-z]+", path)]) + "_" * path.endswith("/")


def needs_in_words(needs: Needs) -> str:
    role = f" and the role of {needs.access.value}" if needs.access.is_role else ""
    return f"It takes the scope `{needs.scope}`{role}." if needs.scope else "It takes no token."


def replies(returned: Any, status: int, media_type: str | None, *, writes: bool) -> dict[str, Any]:
    """Return the keywords of FastAPI's that describe them."""
    responses: dict[int | str, Any] = {
        "4XX": {"description": "The request was refused, and nothing was recorded.", **_PROBLEM},
        "5XX": {"description": "The ledger cannot be reached. Try again soon.", **_PROBLEM},
    }
    if media_type:
        responses[status] = {"content": {media_type: {}}}
        return {"responses": responses, "response_model": None, "response_class": Response}
    if writes and status == 200:
        returned |= Validated[returned]
    elif writes:
        responses[200] = {"description": f"With `{VALIDATE}`.", "model": Validated[returned]}
    return {"responses": responses, "response_model": returned}


def extras(needs: Needs, *, writes: bool) -> dict[str, Any]:
    security: list[dict[str, list[str]]] = [{"token": []}] if needs.scope else []
    security += [{}] * (needs.access is Access.READER)
    return {"security": security, **({"parameters": _OF_WRITES} if writes else {})}


def document(app: FastAPI) -> dict[str, Any]:
    found = get_openapi(
        title="Brierbook", version=version("brierbook"), description=_ABOUT, routes=app.routes
    )
    problem = TypeAdapter(Problem).json_schema(ref_template=_SCHEMAS + "{model}")
    schemas = found["components"]["schemas"]
    schemas |= problem.pop("$defs") | {"Problem": problem}
    for schema in (schema for schema in schemas.values() if "from_" in schema.get("required", ())):
        schema["required"] = [name.rstrip("_") for name in schema["required"]]
        schema["properties"] = {name.rstrip("_"): p for name, p in schema["properties"].items()}
    found["components"]["securitySchemes"] = {"token": {"type": "http", "scheme": "bearer"}}
    return found
