"""The log, a page at a time or as a stream."""

from collections.abc import AsyncIterator, Sequence
from typing import Annotated

import anyio
from fastapi import Header, Query
from starlette.concurrency import run_in_threadpool
from starlette.responses import Response

from brierbook.arena import history
from brierbook.arena.access import preferences
from brierbook.arena.catalogue import gate_for
from brierbook.arena.cuts import Cut
from brierbook.arena.viewers import gate_of
from brierbook.errors import BrierbookError, TooOftenError
from brierbook.gate.gate import Gate, Viewer
from brierbook.model.messages import Listing
from brierbook.model.records import Event
from brierbook.web.access import Access
from brierbook.web.rest.admission import Needs, identify
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.encoding import encoded
from brierbook.web.rest.inputs import LARGEST_ID, Paging

api = Endpoints("Events")
_AT_ONCE, _PAUSE, _MOST_STREAMS = 500, 0.5, 100
_READER = Needs(Access.READER, "read", by_session=True)


@api.read("/entries")
def entries(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Event]:
    """List the log from its start, as you may see it.

    A hidden entry has `withheld` and no `value`. A private one is left out.
    """
    after = paging.at or 0
    found = range(after + 1, min(after + paging.limit + 1, call.view.size) + 1)
    return paging.by_position(found, lambda positions: _shown(call.gate, positions))


@api.read("/events", media_type="text/event-stream")
def events(
    call: Call,
    after: Annotated[int | None, Query(ge=0, le=LARGEST_ID)] = None,
    follow: bool = True,
    last_event_id: Annotated[int | None, Header(ge=0, le=LARGEST_ID)] = None,
) -> Response:
    """Follow the public events, as server-sent events.

    Each has its position as its id and its kind as its name. The stream begins `after` a position,
    or by default now. `follow=false` ends it once it has caught up.
    """
    from sse_starlette import EventSourceResponse

    if call.site.streams >= _MOST_STREAMS:
        raise TooOftenError("streams at once", 30)
    start = next(at for at in (last_event_id, after, call.view.size) if at is not None)
    return EventSourceResponse(_stream(call, start, follow=follow), sep="\n")


async def _stream(call: Call, after: int, *, follow: bool) -> AsyncIterator[dict[str, str]]:
    call.site.streams += 1
    try:
        while news := await run_in_threadpool(_news, call, after):
            found, after, is_all = news
            for event in found:
                yield {
                    "id": str(event.position),
                    "event": event.kind,
                    "data": encoded(event).decode(),
                }
            if is_all and not follow:
                return
            await anyio.sleep(_PAUSE if is_all else 0)
    finally:
        call.site.streams -= 1


def _news(call: Call, after: int) -> tuple[list[Event], int, bool] | None:
    """Return what follows a position, the last one looked at, and whether that is all there is.

    The caller is admitted anew each time, so that a revoked token's stream ends, and a coder or a
    resolver is kept from what the public may see.
    """
    try:
        with call.site.store.reading() as view:
            person, _ = identify(view, call, _READER)
            if not (person or preferences.read(view).public):
                return None
            own = gate_of(view, person.position if person else None).viewer
            gate = gate_for(view, Viewer(blind_to=own.blind_to))
            last = max(after, min(after + _AT_ONCE, view.size))
            found = _shown(gate, range(after + 1, last + 1)) if last > after else []
            return found, last, last >= view.size
    except BrierbookError:
        return None


def _shown(gate: Gate, positions: Sequence[int]) -> list[Event]:
    found = history.events(gate, Cut.of(gate.view), positions)
    return [event for event in found if event.withheld != "private"]
