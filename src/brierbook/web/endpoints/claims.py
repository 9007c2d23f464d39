"""The public record of what people claimed, and their scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated

from fastapi import Query
from starlette.responses import Response

from brierbook.model.claim_figures import ClaimCard, Kappa, Pair, ReferenceRow
from brierbook.model.dossiers import Correction, Coverage, Registered, Speaker, Statement
from brierbook.model.intake import Note
from brierbook.model.messages import Listing, extended
from brierbook.reports.claims.results import ClaimRules
from brierbook.web.claims.choosing import Choice, Kind, pick
from brierbook.web.readouts import casebook
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Id, Line, Paging, Position

api = Endpoints("Public claims")


@dataclass(frozen=True, slots=True, kw_only=True)
class ClaimTable:
    rules: ClaimRules
    as_of: date
    position: int
    notes: Sequence[Note]
    people: Sequence[ClaimCard]
    references: Mapping[str, ReferenceRow]
    pairs: Sequence[Pair]
    agreement: Mapping[str, Kappa]


class Which(Paging):
    show: Kind = ""
    person: Id | None = None
    event: Id | None = None
    area: Line = ""
    tag: Line = ""
    q: Line = ""
    """Words of the quote or of its event."""


@api.read("/claims/scores")
def scores(call: Call) -> ClaimTable:
    """Read everyone's record, as `brierbook claims score` gives it."""
    return extended(casebook(call).scores, ClaimTable)


@api.read("/claims/people")
def people(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Speaker]:
    """List the public figures."""
    return paging.of(list(casebook(call).speakers.values()))


@api.read("/claims/statements")
def statements(call: Call, which: Annotated[Which, Query()]) -> Listing[Statement]:
    """List the statements whose coders are done, the latest said first."""
    return which.of(extended(which, Choice).by_kind(casebook(call))[which.show])


@api.read("/claims/statements/{statement}")
def statement(call: Call, statement: Position) -> Statement:
    """Read a statement, with its codings and any reply."""
    return pick(casebook(call).statements, statement, "statement")


@api.read("/claims/events")
def events(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Registered]:
    """List the registry of events, with their outcomes."""
    return paging.of(list(casebook(call).events.values()))


@api.read("/claims/events/{event}")
def event(call: Call, event: Position) -> Registered:
    """Read an event, with its versions, outcomes and rechecks."""
    return pick(casebook(call).events, event, "event")


@api.read("/claims/coverage")
def coverage(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Coverage]:
    """List what was read for claims, and what could not be."""
    return paging.of(casebook(call).dossier.coverage)


@api.read("/claims/corrections")
def corrections(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Correction]:
    """List the changes to whatever a published score may have rested on."""
    return paging.of(casebook(call).dossier.corrections)


@api.read("/claims/rulebook", media_type="application/toml")
def rulebook(call: Call) -> Response:
    """Read the rulebook for claims that is in force."""
    return Response(call.member.claims.rulebook(), media_type="application/toml")
