"""The scorecard of foresight, each pair with its proof of time, and the lockboxes."""

from brierbook.arena.foresight import predictions
from brierbook.foresight import lockboxes, matching
from brierbook.reports import documents, foresight_sheets
from brierbook.web import listings, readouts
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/foresight", Access.READER)
def scorecard(visit: Visit) -> Reply:
    tally = readouts.foresight(visit, None)
    card, ranked, boxes = tally.card(), tally.ranked, lockboxes.every(visit.view)
    shown = listings.paged(visit, lambda most, skip: matching.listed(ranked.slice(skip, most)))
    firsts = [pair.position or 0 for pair in shown.items]
    context = {
        "card": card,
        "shown": shown,
        "boxes": boxes,
        "made": {each.position: each for each in predictions.read(visit.view, firsts)},
        "stamped": {each.position: each.stamped_at for each in listings.events(visit, firsts)},
    }
    tables = {
        "counts": foresight_sheets.counts(card),
        "pairs": lambda: matching.listed(ranked),
        "similar": card.similar,
        "lockboxes": boxes,
    }
    return Page("foresight.html", "Foresight", context, tables, facts=documents.as_dict(card))  # type: ignore[arg-type]


@routes.post("/foresight", Access.AUTHOR, back=scorecard)
def predict(visit: Visit) -> Reply:
    form = visit.form
    made = visit.member.foresight.predict(
        form.needed("subject"), form.needed("object"), reasoning=form["reasoning"] or None
    )
    return Redirect("/foresight", f"The prediction is entry {made.position}.")


@routes.get("/foresight/lockboxes/{lockbox:int}", Access.READER)
def lockbox(visit: Visit, lockbox: int) -> Reply:
    box = lockboxes.describe(visit.view, lockbox, with_pairs=True)
    pairs = sorted(box.pairs or (), key=lambda pair: pair.standing or "")
    context = {"box": box, "shown": listings.page_of(visit, pairs, 100)}
    facts = documents.as_dict(box)
    return Page("lockbox.html", foresight_sheets.name(box), context, {"pairs": pairs}, facts=facts)
