"""Score a file without keeping it, or import one."""

from collections.abc import Callable
from typing import Any

from starlette.responses import HTMLResponse, Response

from brierbook.api.files import score
from brierbook.formats.options import read_roles
from brierbook.reports import archive_sheets, documents
from brierbook.reports.page.report import report_html
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.guards import LARGEST_UPLOAD, SELF_CONTAINED
from brierbook.web.pages.asking import organised
from brierbook.web.replies import Page, Reply, attachment
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/upload", Access.MEMBER)
def upload(visit: Visit) -> Reply:
    context = {"most": LARGEST_UPLOAD >> 20, "tournaments": organised(visit)}
    return Page("upload.html", "Score a file", context)


@routes.post("/upload/score", Access.MEMBER, back=upload, uploads=True)
def score_file(visit: Visit) -> Reply:
    with visit.form.files("files") as paths:
        scores = score([str(path) for path in paths], timezone=visit.zone, **_reading(visit.form))
        answers: dict[str, Callable[[], str]] = {
            "csv": scores.to_csv,
            "json": lambda: documents.as_json(scores.to_dict(), indented=True),
        }
        kind, folder = visit.form["as"], f"{paths[0].parent}/"
        if kind in answers:
            return Response(
                answers[kind]().replace(folder, ""), headers=attachment(f"scores.{kind}")
            )
        page = report_html(scores, scores._scorer, scores._sources, ()).replace(folder, "")
    return HTMLResponse(page, headers={"content-security-policy": SELF_CONTAINED})


@routes.post("/upload/import", Access.ADMIN, back=upload, uploads=True)
def import_file(visit: Visit) -> Reply:
    form = visit.form
    options: dict[str, Any] = _reading(form) | {"population": form["population"] or "unstated"}
    with form.files("file") as paths:
        found = visit.member.import_(
            [str(path) for path in paths],
            dry_run=form["action"] != "import",
            accept_changes="accept_changes" in form,
            tournament=form.position("tournament"),
            **options,
        )
    context = {
        "sheet": archive_sheets.imported(found),
        "found": found,
        "folder": f"{paths[0].parent}/",
    }
    return Page("imported.html", "A preview" if found.dry_run else "Imported", context)


def _reading(form: Form) -> dict[str, Any]:
    options: dict[str, Any] = {name: form[name] or None for name in ("scale", "date_order")}
    return options | {"columns": read_roles(form.lines("columns"))}
