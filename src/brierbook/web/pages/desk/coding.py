"""A coder's queue, and the page of each statement. Neither shows an outcome."""

from collections.abc import Iterator
from typing import Any

from brierbook.api.claims.choices import Choice
from brierbook.arena.claims.blinds import waiting_for
from brierbook.arena.claims.checks import in_force
from brierbook.arena.claims.corrections import coding_in_words
from brierbook.claims.readings import Reading
from brierbook.errors import NotFoundError
from brierbook.model.dossiers import Coded
from brierbook.model.wording import count
from brierbook.reports.claims import desk_sheets
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.pages.desk.registry import terms_of, with_notes
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_STATEMENT = "/desk/statements/{statement:int}"
_MOST_ITEMS = 8
_WORDS = ("probability_words", "deadline_words")
_DENIES = {"yes": True, "no": False}
"""With neither, the side is left to the words, which is when `admit` checks the threshold."""


@routes.get("/desk", Access.CODER)
def queue(visit: Visit) -> Reply:
    claims = visit.member.claims
    waiting, flagged = claims.queue(), claims.flagged()
    context = {
        "shown": listings.page_of(visit, waiting),
        "number": len(waiting),
        "flagged": [(each, desk_sheets.concern(each)) for each in flagged],
    }
    return Page("desk/queue.html", "The desk", context, {"waiting": waiting})


@routes.post("/desk/scan", Access.CODER, back=queue)
def scan(visit: Visit) -> Reply:
    flagged = count(len(visit.member.claims.scan()), "statement needs", "statements need")
    return Redirect("/desk", f"Scanned. {flagged} a second read.")


@routes.get(_STATEMENT, Access.CODER)
def worksheet(visit: Visit, statement: int) -> Reply:
    claims = visit.member.claims
    work = claims.worksheet(statement)
    said, corrects = work.statement, visit.form.position("corrects") or visit.number("corrects")
    replaced = {coding.replaces for coding in said.codings}
    standing = {c.position: c for c in said.codings if c.position not in replaced}
    if corrects and corrects not in standing:
        raise NotFoundError("There is no such coding to correct.")
    proposed = (work.proposal.parts or [work.proposal]) if work.proposal else []
    rows = [_as_proposed(part, place) for place, part in enumerate(proposed)]
    rows = list(map(_as_coded, standing[corrects].items)) or rows if corrects else rows
    wanted = min(visit.form.position("items") or visit.number("items") or len(rows), _MOST_ITEMS)
    rows = [*rows, *[rows[0] | {"part": None}] * wanted][:wanted] if rows else []
    context = {
        "work": work,
        "said": said,
        "corrects": corrects,
        "standing": desk_sheets.standing(said),
        "concern": desk_sheets.concern(said),
        "codings": [(coding, coding_in_words(coding)) for coding in standing.values()],
        "rows": [row | {"side": _side(row, work.proposal)} for row in rows],
        "events": claims.events(),
        "rulebook": in_force(visit.view, visit.cut),
    }
    facts = {"statement": said, "proposal": work.proposal}
    return Page("desk/statement.html", f"Statement {statement}", context, facts=facts)


@routes.post(f"{_STATEMENT}/admit", Access.CODER, back=worksheet)
def admit(visit: Visit, statement: int) -> Reply:
    form = visit.form
    coded = visit.member.claims.admit(
        statement, *_choices(form), note=form["note"], corrects=form.position("corrects")
    )
    return _next(visit, desk_sheets.coded_in_words(coded))


@routes.post(f"{_STATEMENT}/decline", Access.CODER, back=worksheet)
def decline(visit: Visit, statement: int) -> Reply:
    form = visit.form
    coded = visit.member.claims.decline(
        statement, form.needed("reason"), note=form["note"], corrects=form.position("corrects")
    )
    return _next(visit, desk_sheets.coded_in_words(coded))


@routes.post(f"{_STATEMENT}/event", Access.CODER, back=worksheet)
def register(visit: Visit, statement: int) -> Reply:
    form, claims = visit.form, visit.member.claims
    if form["area"] == "none":
        coded = claims.decline(statement, "OUT_OF_AREA", note=form["proposition"])
        return _next(visit, f"The event gets no entry. {desk_sheets.coded_in_words(coded)}")
    event = claims.register(form.needed("key"), **terms_of(form))
    message = with_notes("It is registered.", event)
    return Redirect(f"/desk/statements/{statement}?event={event.position}", message)


@routes.post(f"{_STATEMENT}/reply", Access.CODER, back=worksheet)
def reply(visit: Visit, statement: int) -> Reply:
    visit.member.claims.reply(statement, visit.form["text"], link=visit.form["link"])
    return Redirect(f"/desk/statements/{statement}", "The reply stands beside the statement.")


@routes.post(f"{_STATEMENT}/confirm", Access.CODER, back=worksheet)
def confirm(visit: Visit, statement: int) -> Reply:
    form = visit.form
    held = form.needed("confirmed") == "yes"
    visit.member.claims.confirm(statement, held, evidence=form["text"], link=form["link"])
    return Redirect(f"/desk/statements/{statement}", "That is recorded.")


@routes.post(f"{_STATEMENT}/review", Access.CODER, back=worksheet)
def review(visit: Visit, statement: int) -> Reply:
    visit.member.claims.review(statement, note=visit.form["text"])
    return Redirect("/desk", "It is marked as reviewed.")


def _next(visit: Visit, message: str) -> Redirect:
    waiting = waiting_for(visit.view, visit.me)
    return Redirect(f"/desk/statements/{waiting[0]}" if waiting else "/desk", message)


def _as_proposed(reading: Reading, place: int) -> dict[str, Any]:
    words = {name: found.text for name in _WORDS if (found := getattr(reading, name))}
    return words | {"part": place, "denies": not reading.asserts, "reading": reading}


def _as_coded(item: Coded) -> dict[str, Any]:
    names = (*_WORDS, "event", "condition", "base_class")
    own = {name: getattr(item, name) for name in names}
    return own | {"denies": not item.asserts, "affiliated": "affiliated" in item.tags}


def _side(row: dict[str, Any], proposal: Reading | None) -> str:
    """Choose no side for the coder, unless the words might give another than the row has."""
    readings = (proposal, *proposal.parts) if proposal else ()
    if row.get("part") is not None or all(each.asserts != row["denies"] for each in readings):
        return ""
    return "yes" if row["denies"] else "no"


def _choices(form: Form) -> Iterator[Choice]:
    for number in range(1, min(form.position("items") or 1, _MOST_ITEMS) + 1):
        end = f"_{number}" if number > 1 else ""
        names = (*_WORDS, "bin", "date", "anchor", "condition", "base_class")
        typed: dict[str, Any] = {name: form[name + end] for name in names}
        yield Choice(
            form.needed(f"event{end}"),
            part=form.position(f"part{end}"),
            probability=form.number(f"chance{end}", 0) / 100 if form[f"chance{end}"] else None,
            denies=_DENIES.get(form[f"denies{end}"]),
            affiliated=f"affiliated{end}" in form,
            **typed,
        )
