"""How the site scores, written from the rulebook in force."""

from brierbook.arena import reveals, rulebooks, tournaments
from brierbook.arena.cohorts import cohorts
from brierbook.errors import about
from brierbook.reports import sentences, standings
from brierbook.reports.numerals import confidence
from brierbook.rules.loading import read_changes
from brierbook.rules.writing import as_toml
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/method", Access.READER)
def method(visit: Visit) -> Reply:
    at = visit.number("tournament")
    tournament = tournaments.find(visit.gate, at) if at else None
    rulebook = (
        tournament.terms.rulebook if tournament else rulebooks.in_force(visit.view, visit.cut)
    )
    rule = "time" if rulebook.forecasts.rule == "auto" else rulebook.forecasts.rule
    adopted = listings.events(visit, [entry.position for entry in rulebooks.adopted(visit.view)])
    context = {
        "tournament": tournament,
        "rulebook": rulebook,
        "toml": as_toml(rulebook),
        "rule_name": rule,
        "rule": sentences.RULES[rule],
        "confidence": confidence(rulebook),
        "meaning": standings.meaning,
        "cohorts": cohorts(visit.view),
        "adopted": adopted,
        "fewest": reveals.FEWEST_OTHERS,
        **dict.fromkeys(["brier", "several", "asked_boards", "numeric"], True),
    }
    return Page("method_page.html", "Method", context, {"rulebooks": adopted})


@routes.post("/method", Access.ADMIN, back=method)
def adopt(visit: Visit) -> Reply:
    reason = visit.form.needed("reason")
    with about("rules"):
        visit.form.needed("rules")
        visit.member.change_rules(changes=read_changes(visit.form.lines("rules")), reason=reason)
    return Redirect("/method", "The new rules are in force, and everyone is rescored.")
