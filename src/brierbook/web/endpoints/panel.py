"""The panel's record and its drafts. It runs as a scheduled job, and not on a call."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from fastapi import Query

from brierbook.arena import forecasters
from brierbook.arena.panel import suggestions
from brierbook.model.figures import CalibrationBin
from brierbook.model.messages import Listing, Posted, Recorded, extended
from brierbook.model.panel import DraftedQuestion, PanelMetrics
from brierbook.web import readouts
from brierbook.web.access import Access
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Options, Position, Prose, When, examples

api = Endpoints("The panel")


@dataclass(frozen=True, slots=True)
class Curve:
    forecaster: str | None
    bins: Sequence[CalibrationBin]


class WhoseCurve(Options):
    forecaster: Line | None = None
    """By default, the panel."""


class Rewording(Body):
    model_config = examples({"closes": "in 30 days"})
    title: Line | None = None
    criteria: Prose | None = None
    closes: When | None = None
    criterion: Prose | None = None


@api.read("/metrics")
def metrics(call: Call) -> PanelMetrics:
    """Read the panel's accuracy: overall, by sector and by analyst."""
    return readouts.panel(call)


@api.read("/metrics/calibration")
def calibration(call: Call, whose: Annotated[WhoseCurve, Query()]) -> Curve:
    """Read how often things happened, against how likely they were said to be."""
    if not whose.forecaster:
        return Curve(readouts.panel(call).forecaster, readouts.panel(call).calibration)
    who = forecasters.find(call.view, whose.forecaster)
    card = readouts.record(call, who, readouts.Slice(None, None, own_only=False)).card
    return Curve(call.people[who].name, card.calibration if card else ())


@api.read("/panel/drafts", Access.AUTHOR)
def drafts(call: Call) -> Listing[DraftedQuestion]:
    """List the questions that the panel has drafted, and its skeptic has not turned down."""
    return Listing(suggestions.waiting(call.view))


@api.write("/panel/drafts/{draft}/accept", "ask", Access.AUTHOR)
def accept(act: Act, draft: Position, body: Rewording | None = None) -> Posted:
    """Ask a drafted question as its author."""
    return extended(act.member.panel.accept(draft, **body.model_dump() if body else {}), Posted)


@api.write("/panel/drafts/{draft}", "ask", Access.AUTHOR, method="DELETE")
def dismiss(act: Act, draft: Position) -> Recorded:
    """Turn a drafted question down."""
    return Recorded(act.member.panel.dismiss(draft))
