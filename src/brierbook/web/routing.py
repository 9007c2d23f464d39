"""The one way from a request to a handler: identify, admit, check the form, call, render."""

from collections.abc import Callable
from dataclasses import dataclass
from inspect import signature
from typing import Literal, TypeVar
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response

from brierbook.errors import BrierbookError, ForbiddenError, NotFoundError
from brierbook.web import logs, problems, responses
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.replies import Redirect, Reply
from brierbook.web.site import Site
from brierbook.web.visits import Visit

Handler = Callable[..., Reply]
_H = TypeVar("_H", bound=Handler)
_LARGEST_ID = 10**15
_UPLOAD_COST = 20


@dataclass(frozen=True, slots=True)
class Route:
    method: Literal["GET", "POST"]
    path: str
    access: Access
    handler: Handler
    back: Handler | None = None
    """The page that has the form, which is shown again if something was wrong."""
    uploads: bool = False

    async def answer(self, request: Request) -> Response:
        site: Site = request.app.state.site
        request.scope["route"] = self  # As FastAPI does for its own, for logs and metrics.
        if self.method == "GET":
            return await run_in_threadpool(self._answer, site, request, Form())
        async with request.form(max_files=50 * self.uploads, max_fields=500) as data:
            form = Form(request.url.path, data)
            return await run_in_threadpool(self._answer, site, request, form)

    def _answer(self, site: Site, request: Request, form: Form) -> Response:
        with Visit(site, request, form) as visit:
            visit.identify(by_key=self.access is Access.SUBSCRIBER)
            try:
                return self._admitted(visit) if visit.may(self.access) else self._barred(visit)
            except BrierbookError as error:
                logs.note(request, code=error.code)
                return responses.refuse(visit, error)

    def _barred(self, visit: Visit) -> Response:
        if visit.person:
            raise ForbiddenError(f"This is for those with the role of {self.access.value}.")
        if self.access is Access.SUBSCRIBER or "format" in visit.query or visit.form.typed():
            raise ForbiddenError("Sign in first.")
        back = {"next": visit.url()} if self.method == "GET" and visit.path != "/" else {}
        return responses.respond(visit, Redirect(f"/sign-in?{urlencode(back)}".rstrip("?")))

    def _admitted(self, visit: Visit) -> Response:
        parts = visit.request.path_params
        if any(isinstance(part, int) and part > _LARGEST_ID for part in parts.values()):
            raise NotFoundError("There is no such page.")
        if self.method == "GET":
            return responses.respond(visit, self.handler(visit, **parts))
        try:
            visit.check_form()
            who = visit.person.position if visit.person else visit.address
            visit.site.forms.count(who, _UPLOAD_COST if self.uploads else 1)
            visit.let_go()
            return responses.respond(visit, self.handler(visit, **parts))
        except BrierbookError as error:
            if self.back is None:
                raise
            logs.note(visit.request, code=error.code)
            visit.let_go()
            visit.form.error = problems.veiled(error)
            own = signature(self.back).parameters
            page = self.back(visit, **{name: parts[name] for name in parts if name in own})
            return responses.respond(visit, page, error)


class Routes(list[Route]):
    def get(self, path: str, access: Access) -> Callable[[_H], _H]:
        return self._adding(lambda handler: Route("GET", path, access, handler))

    def post(
        self, path: str, access: Access, *, back: Handler | None, uploads: bool = False
    ) -> Callable[[_H], _H]:
        return self._adding(lambda handler: Route("POST", path, access, handler, back, uploads))

    def _adding(self, route: Callable[[Handler], Route]) -> Callable[[_H], _H]:
        def add(handler: _H) -> _H:
            self.append(route(handler))
            return handler

        return add
