"""The key, the checkpoints and the export, and a place to check a receipt."""

from starlette.responses import PlainTextResponse

from brierbook.archive import milestones, receipts
from brierbook.archive.audit import Trust
from brierbook.arena.claims.blinds import require_sighted
from brierbook.arena.founding import keys_of
from brierbook.errors import about
from brierbook.web.access import Access
from brierbook.web.replies import Page, Reply, zipped
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/proofs", Access.READER)
def proofs(visit: Visit) -> Reply:
    *earlier, key = dict.fromkeys(map(str, keys_of(visit.view)))
    kept = milestones.kept(visit.view, 60)
    facts = {"key": key, "earlier_keys": earlier, "checkpoint": visit.view.checkpoint.note}
    return Page(
        "proofs.html", "Proofs", {**facts, "kept": kept}, {"checkpoints": kept}, facts=facts
    )


@routes.get("/checkpoint", Access.READER)
def checkpoint(visit: Visit) -> Reply:
    return PlainTextResponse(visit.view.checkpoint.note)


@routes.post("/proofs/verify", Access.READER, back=proofs, uploads=True)
def verify(visit: Visit) -> Reply:
    with visit.form.files("file") as [path, *_], about("file"):
        document = receipts.read_receipt(path)
    found = receipts.verify_in(visit.view, document, Trust())
    title = "The receipt holds" if found.ok else "The receipt does not hold"
    return Page("verified.html", title, {"found": found}, {"checks": found.checks})


@routes.get("/export.zip", Access.READER)
def export(visit: Visit) -> Reply:
    """Whoever asks, it is the public export. The complete one is only the command's to make."""
    require_sighted(visit.gate)
    visit.let_go()
    return zipped(visit.site.download.open(), "export.zip")
