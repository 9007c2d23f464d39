"""A coder's work: the registry, the queue, and looking back. None of it shows an outcome."""

from typing import Annotated

from fastapi import Query
from pydantic import Field

from brierbook.api.claims.choices import Choice
from brierbook.api.claims.coding import Worksheet
from brierbook.model.desk import Registration
from brierbook.model.dossiers import Registered, Statement
from brierbook.model.messages import Listing, extended
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import (
    Body,
    Id,
    Line,
    Needed,
    Paging,
    Position,
    Prose,
    When,
    examples,
)

api = Endpoints("The desk")
_STATEMENT = "/desk/statements/{statement}"


class EventTerms(Body):
    model_config = examples(
        {"key": "ferry", "proposition": "The ferry runs.", "area": "society"}
        | {"template": "milestone", "source": "The town's notices"}
    )
    key: Line
    proposition: Prose | None = None
    area: Line | None = None
    template: Line | None = None
    criterion: Prose | None = None
    source: Prose | None = None
    readings: Prose | None = None
    threshold: Line | None = None
    reason: Prose | None = None
    """A new version needs it."""


class Price(Body):
    model_config = examples({"price": 0.4, "on": "2025-03-01", "deadline": "2025-06-30"})
    price: float
    on: When
    deadline: When
    link: Line | None = None


class Item(Body):
    """What is left out is as the rule-based coder proposes, and "" is none."""

    event: Line
    part: Annotated[int, Field(ge=0, le=100)] | None = None
    probability_words: Line | None = None
    bin: Line | None = None
    probability: float | None = None
    denies: bool | None = None
    deadline_words: Line | None = None
    date: When | None = None
    anchor: Line | None = None
    condition: Line | None = None
    base_class: Line | None = None
    affiliated: bool = False


class Decision(Body):
    note: Prose | None = None
    corrects: Id | None = None
    """The finished coding that this one replaces, for the reason in `note`."""


class Admission(Decision):
    model_config = examples({"items": [{"event": "bridge"}]})
    items: Annotated[list[Item], Field(max_length=8)]


class Refusal(Decision):
    model_config = examples({"reason": "VAGUE"})
    reason: Line


class Confirmation(Body):
    model_config = examples({"confirmed": True, "evidence": "The mayor did step down."})
    confirmed: bool
    evidence: Needed
    link: Line | None = None


class SecondRead(Body):
    model_config = examples({"note": "The date is the speaker's own."})
    note: Needed


@api.read("/desk/events", Access.CODER)
def registry(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Registered]:
    """List the registry, without outcomes."""
    return paging.of(call.member.claims.events())


@api.write("/desk/events", "claims", Access.CODER)
def register(act: Act, body: EventTerms) -> Registration:
    """Register an event or, until its outcome is looked up, write a new version of one."""
    return act.member.claims.register(**dict(body))


@api.write("/desk/events/{event}/prices", "claims", Access.CODER)
def price(act: Act, event: Position, body: Price) -> Registered:
    """Record a prediction market's price of an event."""
    return act.member.claims.price(event, **dict(body))


@api.read("/desk/queue", Access.CODER)
def queue(call: Call, paging: Annotated[Paging, Query()]) -> Listing[Statement]:
    """List the statements that wait for your coding, the oldest first."""
    waiting = {each.position: each for each in call.member.claims.queue()}
    return paging.by_position(paging.after(waiting), lambda shown: [waiting[at] for at in shown])


@api.read(_STATEMENT, Access.CODER)
def worksheet(call: Call, statement: Position) -> Worksheet:
    """Read a statement, with what the rule-based coder proposes."""
    return call.member.claims.worksheet(statement)


# A second coder's reply shows the first coding, which a trial must not.
@api.write(f"{_STATEMENT}/admit", "claims", Access.CODER, has_secret=True)
def admit(act: Act, statement: Position, body: Admission) -> Statement:
    """Code a statement as a claim on each of some events."""
    items = (extended(item, Choice) for item in body.items)
    return act.member.claims.admit(statement, *items, note=body.note, corrects=body.corrects)


@api.write(f"{_STATEMENT}/decline", "claims", Access.CODER, has_secret=True)
def decline(act: Act, statement: Position, body: Refusal) -> Statement:
    """Code a statement as not admitted, for one of the rulebook's reasons."""
    return act.member.claims.decline(statement, **dict(body))


@api.write(f"{_STATEMENT}/confirm", "claims", Access.CODER)
def confirm(act: Act, statement: Position, body: Confirmation) -> Statement:
    """Say whether a report turned out to be so."""
    return act.member.claims.confirm(statement, **dict(body))


@api.job("/desk/scans", "claims", Access.CODER)
def scan(call: Call) -> Listing[Statement]:
    """Scan new codings for signs of hindsight, and list all that need a second read."""
    return Listing(call.member.claims.scan())


@api.write(f"{_STATEMENT}/review", "claims", Access.CODER)
def review(act: Act, statement: Position, body: SecondRead) -> Statement:
    """Say that you have read a flagged statement again, and that its coding stands."""
    return act.member.claims.review(statement, note=body.note)
