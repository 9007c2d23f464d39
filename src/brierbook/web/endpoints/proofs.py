"""Checkpoints, receipts and the export."""

from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import Query
from pydantic import Field
from starlette.responses import Response

from brierbook.archive import milestones, receipts
from brierbook.archive.audit import Trust
from brierbook.archive.milestones import Milestone
from brierbook.arena.claims.blinds import require_sighted
from brierbook.arena.founding import key_of
from brierbook.errors import UsageError, about
from brierbook.model.messages import Listing
from brierbook.model.records import Verification
from brierbook.web.replies import zipped
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import LARGEST_ID, Position

api = Endpoints("Proofs")
_Size = Annotated[int, Query(ge=0, le=LARGEST_ID)]


@dataclass(frozen=True, slots=True)
class Head:
    """`checkpoint` is the size and the root as a signed note. Keep it, to catch any rewriting."""

    entries: int
    root: str
    checkpoint: str
    key: str


@dataclass(frozen=True, slots=True)
class Consistency:
    """An RFC 6962 proof that the log of `entries` begins with the log of `since`."""

    since: int
    entries: int
    proof: list[str]


@api.read("/checkpoint")
def checkpoint(call: Call) -> Head:
    """Read the latest checkpoint, and the key that checks it."""
    head = call.view.checkpoint
    return Head(head.size, head.root.hex(), head.note, str(key_of(call.view)))


@api.read("/checkpoints")
def kept(call: Call, limit: Annotated[int, Query(ge=1, le=5_000)] = 100) -> Listing[Milestone]:
    """List the checkpoints of each day and each close, with their outside stamps."""
    return Listing(milestones.kept(call.view, limit))


@api.read("/consistency")
def consistency(call: Call, since: _Size, entries: _Size = 0) -> Consistency:
    """Prove that the log has only grown between two sizes.

    The later is by default the present one.
    """
    if not since <= (entries := entries or call.view.size) <= call.view.size:
        with about("since"):
            raise UsageError(f"The sizes must rise, up to the log's {call.view.size:,}.")
    return Consistency(since, entries, [n.hex() for n in call.view.consistency(since, entries)])


@api.read("/entries/{entry}/receipt")
def receipt(call: Call, entry: Position) -> dict[str, Any]:
    """Prove that an entry is in the signed log.

    `brierbook verify` checks the receipt without this site.
    """
    return receipts.receipt(call.gate, entry, None)


@api.read("/receipts/verify", method="POST")
def verify(call: Call, receipt: Annotated[dict[str, Any], Field(title="Receipt")]) -> Verification:
    """Check a receipt against this ledger."""
    return receipts.verify_in(call.view, receipt, Trust())


@api.read("/export.zip", media_type="application/zip")
def export(call: Call) -> Response:
    """Download the public export."""
    require_sighted(call.gate)
    call.let_go()
    return zipped(call.site.download.open(), "export.zip")
