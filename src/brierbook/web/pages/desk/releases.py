"""What only an admin does at the desk: change the rules, and freeze a release."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from brierbook.arena.claims.blinds import require_sighted
from brierbook.arena.claims.checks import in_force, one_of
from brierbook.errors import about
from brierbook.rules.claims.loading import BUILT_IN
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply, attachment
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
    require_sighted(visit.gate)
    visit.let_go()
    with TemporaryDirectory() as folder, about("name"):
        visit.member.freeze(
            visit.form.needed("name"), made := Path(folder) / "release", public=True
        )
        archive = Path(shutil.make_archive(str(made), "zip", folder, made.name)).read_bytes()
    return Response(archive, headers=attachment("release.zip"), media_type="application/zip")
