"""Taking in people and statements: by form, from a table, or from whole texts."""

from contextlib import nullcontext
from typing import Any

from brierbook.arena.claims.checks import in_force
from brierbook.formats.options import read_roles
from brierbook.reports.claims import desk_sheets
from brierbook.reports.sheets import Sheet
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/desk/add", Access.CODER)
def statement_page(visit: Visit) -> Reply:
    return Page("desk/add.html", "Add a statement", {"people": visit.member.claims.people()})


@routes.post("/desk/add", Access.CODER, back=statement_page, uploads=True)
def add(visit: Visit) -> Reply:
    form = visit.form
    with form.files("saved") if form.has_file("saved") else nullcontext([None]) as [saved, *_]:
        added = visit.member.claims.add(
            form.needed("person"),
            form.needed("quote"),
            said_on=form.needed("said_on"),
            link=form["link"],
            saved=saved,
            context=form["context"],
            annual_list="annual_list" in form,
            coders=_coders(form),
        )
    return Redirect(f"/desk/statements/{added.position}", "The statement is recorded.")


@routes.get("/desk/upload", Access.CODER)
def upload_page(visit: Visit) -> Reply:
    claims = visit.member.claims
    covered = claims.coverage()[::-1]
    context = {"people": claims.people(), "coverage": desk_sheets.coverage(covered)}
    return Page("desk/upload.html", "Add many", context, {"coverage": covered})


@routes.post("/desk/upload/table", Access.CODER, back=upload_page, uploads=True)
def import_table(visit: Visit) -> Reply:
    form = visit.form
    options: dict[str, Any] = {"columns": read_roles(form.lines("columns"))}
    options |= {"date_order": form["date_order"] or None, "coders": _coders(form)}
    options |= {name: name in form for name in ("finished", "new_events", "dry_run")}
    beside = form.files("outcomes") if form.has_file("outcomes") else nullcontext([None])
    with beside as [outcomes, *_], form.files("file") as [table, *_]:
        taken = visit.member.claims.import_(table, outcomes=outcomes, **options)
    return _report(desk_sheets.taken_in(taken), f"{table.parent}/")


@routes.post("/desk/upload/texts", Access.CODER, back=upload_page, uploads=True)
def find(visit: Visit) -> Reply:
    """Only uploads are read. The server fetches no address that a member gives it."""
    form = visit.form
    person, said_on = form.needed("person"), form["said_on"] or None
    with form.files("files") as [first, *_]:
        found = visit.member.claims.find(
            person, first.parent, said_on=said_on, coders=_coders(form)
        )
    return _report(desk_sheets.found(found), f"{first.parent}/")


@routes.post("/desk/upload/coverage", Access.CODER, back=upload_page)
def cover(visit: Visit) -> Reply:
    form = visit.form
    visit.member.claims.cover(
        form.needed("person"),
        form.needed("title"),
        status=form["status"],
        published_on=form["published_on"] or None,
        link=form["link"],
    )
    return Redirect("/desk/upload#coverage", "It is on the coverage list.")


@routes.get("/desk/people", Access.CODER)
def people_page(visit: Visit) -> Reply:
    people = visit.member.claims.people()
    context = {
        "people": people,
        "chosen": next((p for p in people if p.position == visit.number("person")), None),
        "tiers": in_force(visit.view, visit.cut).coverage_tiers,
    }
    return Page("desk/people.html", "Public figures", context, {"people": people})


@routes.post("/desk/people", Access.CODER, back=people_page)
def person(visit: Visit) -> Reply:
    form = visit.form
    found = visit.member.claims.person(
        form.needed("name"),
        coverage=form["coverage"] or None,
        affiliations=form.lines("affiliations"),
        searches=form.lines("searches"),
        reason=form["reason"],
    )
    return Redirect("/desk/people", f"Recorded {found.name}.")


def _coders(form: Form) -> int | None:
    return {"1": 1, "2": 2}.get(form["coders"])


def _report(sheet: Sheet, folder: str) -> Page:
    notes = [note.text.replace(folder, "") for note in sheet.notes]
    return Page("desk/taken.html", "Taken in", {"summary": sheet.summary, "notes": notes})
