"""The one way from a call of the API to its handler: validate, admit, call, encode."""

from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from inspect import Parameter, getdoc, signature
from typing import Any, TypeVar

from fastapi import APIRouter
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from brierbook.errors import UsageError
from brierbook.model.agents import TokenScope
from brierbook.web.access import Access
from brierbook.web.rest import describing, writing
from brierbook.web.rest.admission import Needs
from brierbook.web.rest.calls import calling
from brierbook.web.rest.encoding import encoded, reply

_H = TypeVar("_H", bound=Callable[..., Any])
VERSION = "/api/v1"
_JOB_COST = 200


@dataclass(frozen=True, slots=True, kw_only=True)
class Endpoint:
    """The handler takes a `Call` or an `Act`, and then parameters as FastAPI declares them."""

    method: str
    path: str
    subject: str
    handler: Callable[..., Any]
    needs: Needs
    writes: bool = False
    status: int = 200
    has_secret: bool = False
    """Its reply is shown once, and never stored."""
    uploads: bool = False
    media_type: str | None = None
    """Of a reply that is not JSON."""

    def add_to(self, router: APIRouter) -> None:
        returned = signature(self.handler).return_annotation
        summary, _, more = (getdoc(self.handler) or "").partition("\n")
        router.add_api_route(
            self.path,
            self._answer(),
            methods=[self.method],
            tags=[self.subject],
            summary=summary.rstrip("."),
            description=f"{more.strip()}\n\n{describing.needs_in_words(self.needs)}".strip(),
            operation_id=describing.operation_id(self.method, self.path.removeprefix(VERSION)),
            status_code=self.status,
            **describing.replies(returned, self.status, self.media_type, writes=self.writes),
            openapi_extra=describing.extras(self.needs, writes=self.writes),
        )

    def _answer(self) -> Callable[..., Coroutine[Any, Any, Response]]:
        def read(request: Request, given: dict[str, Any]) -> Response:
            with calling(request.app.state.site, request, self.needs) as call:
                if self.method != "GET":
                    _refuse_query(request)
                    call.let_go()
                result = self.handler(call, **given)
                return result if isinstance(result, Response) else reply(encoded(result), 200)

        async def answer(request: Request, **given: Any) -> Response:
            if not self.writes:
                return await run_in_threadpool(read, request, given)
            return await writing.answer(
                request,
                self.needs,
                lambda act: self.handler(act, **given),
                self.status,
                has_secret=self.has_secret,
            )

        _, *own = signature(self.handler).parameters.values()
        request = Parameter("request", Parameter.POSITIONAL_OR_KEYWORD, annotation=Request)
        answer.__signature__ = signature(answer).replace(parameters=[request, *own])  # type: ignore[attr-defined]
        answer.needs = self.needs  # type: ignore[attr-defined]
        return answer


def _refuse_query(request: Request) -> None:
    """It is no write of the usual sort, so `validate_only` must not pass unnoticed."""
    if request.query_params:
        raise UsageError("This takes no query. An import has the field dry_run, to validate only.")


class Endpoints(list[Endpoint]):
    """A path is under /api/v1, unless it begins with /api."""

    def __init__(self, subject: str) -> None:
        self._subject = subject

    def read(
        self,
        path: str,
        access: Access = Access.READER,
        *,
        scope: TokenScope = "read",
        method: str = "GET",
        agent: bool = False,
        **more: Any,
    ) -> Callable[[_H], _H]:
        """Declare one that runs in a thread of its own. `agent` serves it under /agent too."""
        needs = Needs(access, scope, by_session=method == "GET")
        return self._adding(method, path, needs, agent, more)

    def upload(
        self, path: str, scope: TokenScope, access: Access = Access.MEMBER
    ) -> Callable[[_H], _H]:
        return self.job(path, scope, access, uploads=True)

    def job(self, path: str, scope: TokenScope, access: Access, **more: Any) -> Callable[[_H], _H]:
        """Declare a write that is too slow for a group, and so runs in a thread of its own."""
        return self._adding("POST", path, Needs(access, scope, cost=_JOB_COST), False, more)

    def write(
        self,
        path: str,
        scope: TokenScope | None,
        access: Access = Access.MEMBER,
        *,
        method: str = "POST",
        agent: bool = False,
        **more: Any,
    ) -> Callable[[_H], _H]:
        """Declare one that runs in a group of writes, and can be validated and safely retried."""
        usual = {"writes": True, "status": 201 if method == "POST" else 200}
        return self._adding(method, path, Needs(access, scope), agent, usual | more)

    def _adding(
        self, method: str, path: str, needs: Needs, agent: bool, more: dict[str, Any]
    ) -> Callable[[_H], _H]:
        def add(handler: _H) -> _H:
            for own in [f"/agent{path}", path] if agent else [path]:
                is_agents = own.startswith("/agent/")
                theirs = replace(needs, access=Access.MEMBER, agents_only=True, by_session=False)
                self.append(
                    Endpoint(
                        method=method,
                        path=own if own.startswith("/api") else VERSION + own,
                        subject="For an agent" if is_agents else self._subject,
                        handler=handler,
                        needs=theirs if is_agents and needs.scope else needs,
                        **more,
                    )
                )
            return handler

        return add
