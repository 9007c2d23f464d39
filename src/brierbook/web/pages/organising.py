"""What a tournament's organiser does."""

from brierbook.arena import forecasters, showing, tournaments
from brierbook.arena.access import tickets
from brierbook.arena.tournaments import Terms
from brierbook.errors import about
from brierbook.model.wording import shorten
from brierbook.rules.loading import amended, read_changes
from brierbook.rules.rulebook import Rulebook
from brierbook.web import board_readouts
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_AT = "/tournaments/{tournament:int}"
_SCORES = {
    "peer": "Peer: against the others, over time",
    "spot_peer": "Spot Peer: against the others, at one moment",
    "baseline": "Baseline: against even odds, over time",
    "spot_baseline": "Spot Baseline: against even odds, at one moment",
}


@routes.get("/tournaments/new", Access.AUTHOR)
def new_tournament(visit: Visit) -> Reply:
    terms = tournaments.default_terms(visit.view)
    return Page("tournament_new.html", "Start a tournament", {"terms": terms, "scores": _SCORES})


@routes.post("/tournaments/new", Access.AUTHOR, back=new_tournament)
def create(visit: Visit) -> Reply:
    form = visit.form
    with visit.member.writing() as (writer, _):
        terms = _terms(form, tournaments.default_terms(writer).rulebook)
        at = tournaments.create(writer, terms, private="private" in form, blind="blind" in form)
    return Redirect(f"/tournaments/{at}/manage", "Now add questions, and invite people.")


@routes.get(f"{_AT}/manage", Access.AUTHOR)
def manage(visit: Visit, tournament: int) -> Reply:
    found = board_readouts.organised(visit, tournament)
    view, cut = visit.view, visit.cut
    listed = showing.questions(visit.gate, cut, tournaments.listed(view, cut, tournament))
    members = [
        {"name": (person := visit.people[id_]).name, "population": person.population, "team": team}
        for id_, team in tournaments.members(view, cut, tournament).items()
    ]
    context = {
        "t": found,
        "terms": found.terms,
        "scores": _SCORES,
        "listed": {"": "Choose one"} | {str(q.position): shorten(q.title, 80) for q in listed},
        "members": members,
        "is_final": board_readouts.is_frozen(visit, found),
    }
    return Page(
        "tournament_manage.html", f"Manage {found.terms.name}", context, {"members": members}
    )


@routes.get(f"{_AT}/grades", Access.AUTHOR)
def grades(visit: Visit, tournament: int) -> Reply:
    found = board_readouts.organised(visit, tournament)
    rows, league = board_readouts.grades(visit, found)
    context = {"t": found, "rows": rows, "footer": league.footer}
    return Page("grades.html", f"Grade book of {found.terms.name}", context, {"grades": rows})


@routes.post(f"{_AT}/terms", Access.AUTHOR, back=manage)
def amend(visit: Visit, tournament: int) -> Reply:
    with visit.member.writing() as (writer, gate):
        found = tournaments.find(gate, tournament)
        terms = _terms(visit.form, found.terms.rulebook)
        tournaments.amend(writer, found, terms, reason=visit.form.needed("reason"))
    return _done(tournament, "Changed, and logged with your reason.")


@routes.post(f"{_AT}/link", Access.AUTHOR, back=manage)
def join_link(visit: Visit, tournament: int) -> Reply:
    secret = visit.member.renew_join_link(tournament)
    text = f"Whoever has it can join for {tickets.DAYS['join']} days. Earlier links no longer work."
    if not visit.may(Access.ADMIN) and visit.preferences.joining != "anyone":
        text += " They need an account already, unless an admin makes the link."
    context = {
        "links": {"Link": f"/join/{secret}"},
        "text": text,
        "back": f"/tournaments/{tournament}",
    }
    return Page("links.html", "A join link", context)


@routes.post(f"{_AT}/add", Access.AUTHOR, back=manage)
def add_question(visit: Visit, tournament: int) -> Reply:
    form = visit.form
    form.needed("question")
    visit.member.add_to(tournament, form.position("question") or 0, form["round"], form["reason"])
    return _done(tournament, "Added.")


@routes.post(f"{_AT}/take-out", Access.AUTHOR, back=manage)
def take_out(visit: Visit, tournament: int) -> Reply:
    form = visit.form
    form.needed("removed")
    with visit.member.writing() as (writer, gate):
        found, reason = tournaments.find(gate, tournament), form.needed("reason")
        tournaments.take_out(writer, found, form.position("removed") or 0, reason=reason)
    return _done(tournament, "Taken out. The tournament's page says so, with your reason.")


@routes.post(f"{_AT}/members", Access.AUTHOR, back=manage)
def place(visit: Visit, tournament: int) -> Reply:
    form = visit.form
    with visit.member.writing() as (writer, gate):
        with about("member"):
            who = forecasters.find(writer, form.needed("member"))
        found = tournaments.find(gate, tournament)
        tournaments.place(
            writer, found, who, form["team"], is_in="out" not in form, reason=form["reason"]
        )
    return _done(tournament, "Saved.")


@routes.post(f"{_AT}/freeze", Access.AUTHOR, back=manage)
def freeze(visit: Visit, tournament: int) -> Reply:
    visit.member.freeze_tournament(tournament)
    return _done(tournament, "The standings are final.")


def _terms(form: Form, rulebook: Rulebook) -> Terms:
    name = form.needed("name")
    for amount in ("prize_pool", "minimum_prize"):
        with about(amount):
            rulebook = amended(rulebook, {f"tournament.{amount}": form.number(amount, 0)})
    with about("rules"):
        chosen = {"tournament.score": form["score"] or rulebook.tournament.score}
        rulebook = amended(rulebook, chosen | read_changes(form.lines("rules")))
    return Terms(
        name=name,
        description=form["description"],
        rulebook=rulebook,
        counts_claimed="claimed" in form,
        counts_proxy="proxy" in form,
        entrants=form["entrants"] or "people",  # type: ignore[arg-type]
    )


def _done(tournament: int, message: str) -> Reply:
    return Redirect(f"/tournaments/{tournament}", message)
