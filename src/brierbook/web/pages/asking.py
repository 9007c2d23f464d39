"""Writing questions, one at a time or from a table, and revising them."""

from typing import Any

from brierbook.arena import tournaments
from brierbook.formats.question_lists import NEEDED
from brierbook.model.lookup import check_choice
from brierbook.model.wording import count
from brierbook.web import readouts
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.phrases import TYPES
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/questions/new", Access.AUTHOR)
def new_question(visit: Visit) -> Reply:
    context = {"tournaments": organised(visit), "domains": readouts.domains(visit)}
    return Page("ask.html", "Ask a question", context)


@routes.post("/questions/new", Access.AUTHOR, back=new_question)
def ask(visit: Visit) -> Reply:
    form = visit.form
    terms: dict[str, Any] = {name: form.needed(name) for name in NEEDED}
    terms |= {name: form[name] or None for name in ("opens", "hidden_until", "round", "cluster")}
    terms |= {name: form[name] or None for name in ("criterion", "market")}
    terms |= {
        "crisis": "crisis" in form,
        "weight": form.number("weight", 1),
        "tournament": form.position("tournament"),
    }
    terms["domain"] = _domain(visit)
    visit.let_go()
    question = visit.member.ask(terms.pop("title"), blind="blind" in form, **terms, **_shape(form))
    return Redirect(f"/questions/{question.position}", "The question is recorded.")


@routes.get("/questions/upload", Access.AUTHOR)
def upload_page(visit: Visit) -> Reply:
    return Page("ask_many.html", "Ask from a table", {"tournaments": organised(visit)})


@routes.post("/questions/upload", Access.AUTHOR, back=upload_page, uploads=True)
def ask_many(visit: Visit) -> Reply:
    tournament = visit.form.position("tournament")
    with visit.form.files("file") as [table, *_]:
        asked = visit.member.ask_all(table, tournament)
    place = f"/tournaments/{tournament}" if tournament else "/questions"
    return Redirect(place, f"Asked {count(asked, 'question')}.")


@routes.get("/questions/{question:int}/revise", Access.AUTHOR)
def revise_page(visit: Visit, question: int) -> Reply:
    return Page("revise.html", "Revise the question", {"q": visit.question(question)})


@routes.post("/questions/{question:int}/revise", Access.AUTHOR, back=revise_page)
def revise(visit: Visit, question: int) -> Reply:
    form, present = visit.form, visit.question(question)
    texts = {name: form[name] for name in ("title", "criteria", "source")}
    is_respelt = form["domain"].casefold() == (present.domain or "").casefold()
    texts["domain"] = form["domain"] if is_respelt else _domain(visit)
    visit.let_go()
    changed = {name: text for name, text in texts.items() if text != getattr(present, name)}
    visit.member.revise(question, reason=form["reason"], closes=form["closes"] or None, **changed)
    return Redirect(f"/questions/{question}", "Revised. The page shows the earlier text too.")


def organised(visit: Visit) -> dict[str, str]:
    """Return the choice of tournaments that the visitor can add questions to."""
    own = {
        str(found.position): found.terms.name
        for found in tournaments.visible(visit.gate, visit.cut)
        if visit.stands_for(found.organiser)
    }
    return {"": "None"} | own if own else {}


def _domain(visit: Visit) -> str:
    """What was typed into a form takes the spelling of a domain that there is."""
    spelt, typed = readouts.domains(visit), visit.form["domain"]
    alike = (name for name in spelt if name.casefold() == typed.casefold())
    return typed if typed in spelt else next(alike, typed)


def _shape(form: Form) -> dict[str, Any]:
    check_choice("type", kind := form["type"] or "binary", list(TYPES))
    if kind == "binary":
        return {}
    if kind == "choice":
        form.needed("options")
        return {"options": form.lines("options")}
    return {
        "type": kind,
        **{name: form.needed(name) for name in ("range_min", "range_max")},
        **{name: name in form for name in ("open_lower", "open_upper")},
        "zero_point": 0 if "logarithmic" in form and kind == "numeric" else None,
    }
