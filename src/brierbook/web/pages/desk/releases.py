"""What only an admin does at the desk: change the rules, and freeze a release."""

from brierbook.arena.claims.checks import in_force, one_of
from brierbook.rules.claims.loading import BUILT_IN
from brierbook.web import releases
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/desk/rules", Access.ADMIN)
def rules_page(visit: Visit) -> Reply:
    context = {"rulebook": in_force(visit.view, visit.cut), "built_in": {n: n for n in BUILT_IN}}
    return Page("desk/rules.html", "Rules and releases", context)


@routes.post("/desk/rules/adopt", Access.ADMIN, back=rules_page, uploads=True)
def adopt(visit: Visit) -> Reply:
    form, claims = visit.form, visit.member.claims
    if form.has_file("file"):
        with form.files("file") as [path, *_]:
            claims.adopt(path, reason=form["reason"])
    else:
        one_of("rules", form["rules"], BUILT_IN)  # Any other name would be read as a path.
        claims.adopt(form["rules"], reason=form["reason"])
    return Redirect("/desk/rules", "The rules are in force, and everyone is rescored.")


@routes.post("/desk/rules/freeze", Access.ADMIN, back=rules_page)
def freeze(visit: Visit) -> Reply:
    return releases.frozen(visit, visit.form.needed("name"))
