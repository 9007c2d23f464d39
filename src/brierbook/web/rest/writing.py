"""What every write can do: share a commit, be validated only, and be retried without harm."""

from collections.abc import Callable
from dataclasses import dataclass
from hashlib import sha256
from typing import Generic, TypeVar

from starlette.requests import Request
from starlette.responses import Response

from brierbook.api.member import Member
from brierbook.arena.access import replays
from brierbook.errors import UnauthorizedError, UsageError, about
from brierbook.ledger.groups import Share
from brierbook.model.wording import shorten
from brierbook.web.access import Access
from brierbook.web.rest.admission import NO_TOKEN, Needs, admit, token_of
from brierbook.web.rest.calls import Act
from brierbook.web.rest.encoding import encoded, reply
from brierbook.web.viewing import Origin

_T = TypeVar("_T")
VALIDATE, KEY, REPLAYED = "validate_only", "Idempotency-Key", "Idempotent-Replayed"
LONGEST_KEY = 255


@dataclass(frozen=True, slots=True)
class Validated(Generic[_T]):
    """Nothing was recorded. `would_give` is the reply that it would have had, unless a secret."""

    valid: bool
    would_give: _T | None


async def answer(
    request: Request,
    needs: Needs,
    handler: Callable[[Act], object],
    status: int,
    *,
    has_secret: bool,
) -> Response:
    origin = Origin(request.app.state.site, request)
    if needs.access is not Access.ANYONE and token_of(origin) is None:
        raise UnauthorizedError(NO_TOKEN)
    key, body = request.headers.get(KEY), await request.body()

    def write(share: Share) -> Response:
        # The token is checked under the lock, so no write can follow its revocation.
        person, bearer = admit(share.writer, origin, needs)
        who = person.position if person else None
        act = Act(origin, share, Member(share, who), bearer)
        if _only_validates(request):
            result = handler(act)
            share.writer.abandoned = True
            return reply(encoded(Validated(True, None if has_secret else result)), 200)
        if key is None:
            return reply(encoded(handler(act)), status)
        digest = sha256(f"{request.method} {request.url.path}\n".encode() + body).digest()
        text, is_replay = replays.once(
            share.writer,
            who or digest.hex(),  # Strangers' keys must not clash with each other's.
            _checked(key),
            digest,
            lambda: encoded(handler(act)),
            keep=not has_secret,
        )
        return reply(text, status, {REPLAYED: "true"} if is_replay else None)

    return await origin.site.commits.run(write, len(body))


def _only_validates(request: Request) -> bool:
    """A slip in the flag's name must not turn a trial into a write, so no other is let by."""
    if not request.scope["query_string"]:
        return False
    for name, value in request.query_params.multi_items():
        with about(shorten(name, 100)):
            if name != VALIDATE:
                raise UsageError(f"A write takes no query but {VALIDATE}.")
            if value.lower() not in ("true", "false", "1", "0"):
                raise UsageError(f"Give {VALIDATE} as true or false.")
    return any(value.lower() in ("true", "1") for value in request.query_params.getlist(VALIDATE))


def _checked(key: str) -> str:
    if not 0 < len(key) <= LONGEST_KEY:
        with about(KEY):
            raise UsageError(f"An {KEY} has from 1 to {LONGEST_KEY} characters.")
    return key
