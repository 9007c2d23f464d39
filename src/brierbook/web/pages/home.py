"""The home page, with what needs the visitor's attention."""

from starlette.responses import Response

from brierbook.arena import search, tournaments
from brierbook.arena.search import Filter
from brierbook.errors import NotFoundError, about
from brierbook.model.instants import DAY
from brierbook.web import listings, rendering
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_EACH = 6


@routes.get("/", Access.READER)
def home(visit: Visit) -> Reply:
    soon, wanted = visit.view.now + 7 * DAY, {"open": Filter(stage="open")}
    if visit.person:
        author = None if visit.may(Access.REVIEWER) else visit.me
        wanted = {
            "overdue": Filter(stage="overdue", author=author),
            "closing": Filter(stage="open", answered=True, closes_by=soon),
            "open": Filter(stage="open", answered=False),
        }
    wanted["decided"] = Filter(stage="decided")
    found = {name: search.find(visit.gate, each, most=_EACH) for name, each in wanted.items()}
    cards = {c.question.position: c for c in listings.cards(visit, sum(found.values(), []))}  # noqa: RUF017
    lists = {name: [cards[at] for at in positions] for name, positions in found.items()}
    mine = tournaments.of_member(visit.view, visit.me) if visit.person else ()
    context = {"lists": lists, "tournaments": tournaments.visible(visit.gate, visit.cut, mine)}
    tables = {name: listings.records_of(own) for name, own in lists.items()}
    return Page("home.html", visit.preferences.name, context, tables)


@routes.post("/predict", Access.AUTHOR, back=home)
def predict(visit: Visit) -> Reply:
    """Show the date that was understood before recording it, since the ledger has no undo."""
    form = visit.form
    with about("sentence"):
        question = visit.member.predict(
            form.needed("sentence"), closes=form["closes"] or None, dry_run="closes" not in form
        )
    if "closes" not in form:
        return Page("predict.html", "Is this what you meant?", {"question": question})
    return Redirect(f"/questions/{question.position}", "Recorded.")


@routes.get("/static/{name}", Access.ANYONE)
def static(visit: Visit, name: str) -> Reply:
    if name not in rendering.ASSETS:
        raise NotFoundError("There is no such file.")
    headers = {"cache-control": "public, max-age=31536000, immutable"}
    return Response(rendering.asset(name), headers=headers, media_type=rendering.ASSETS[name])
