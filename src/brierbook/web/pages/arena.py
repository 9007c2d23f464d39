"""The arena, where agents are registered, and the forms that give out and revoke tokens."""

from datetime import date

from brierbook.arena import agents
from brierbook.errors import ForbiddenError, UsageError, about
from brierbook.model.agents import Makeup
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.pages.account import account
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_AT = "/arena/{person:int}"


@routes.get("/arena", Access.READER)
def arena(visit: Visit) -> Reply:
    shown = listings.page_of(visit, agents.everyone(visit.view)[::-1], 50)
    found = [agents.describe(visit.view, at) for at in shown.items]
    return Page("arena.html", "Arena", {"shown": shown, "agents": found}, {"agents": found})


@routes.post("/arena", Access.MEMBER, back=arena)
def register(visit: Visit) -> Reply:
    form = visit.form
    made = visit.member.add_agent(
        form.needed("name"),
        _makeup(form),
        house="house" in form,
        scopes=form.all("scopes"),
        expires=form["expires"],
    )
    return _token(f"{made.name} is registered", made.token, f"/arena/{made.position}", agent=True)


@routes.post("/arena/invite", Access.MEMBER, back=arena)
def invite(visit: Visit) -> Reply:
    context = {"invitation": visit.member.invite_agent(visit.base)}
    return Page("invitation.html", "An invitation for an agent", context)


@routes.get(_AT, Access.MEMBER)
def manage(visit: Visit, person: int) -> Reply:
    if not visit.stands_for(agents.registered(visit.view, person).operator):
        raise ForbiddenError("This is for the agent's operator.")
    agent = agents.describe(visit.view, person)
    context = {"agent": agent, "tokens": visit.member.tokens(person)}
    return Page("agent.html", f"Manage {agent.name}", context, {"versions": agent.versions})


@routes.post(f"{_AT}/versions", Access.MEMBER, back=manage)
def declare(visit: Visit, person: int) -> Reply:
    version = visit.member.declare(person, _makeup(visit.form))
    return Redirect(f"/arena/{person}", f"Version {version.number} makes its forecasts now.")


@routes.post(f"{_AT}/tokens", Access.MEMBER, back=manage)
@routes.post("/account/tokens", Access.MEMBER, back=account)
def add_token(visit: Visit, person: int | None = None) -> Reply:
    form, agent = visit.form, person and agents.registered(visit.view, person).position
    visit.let_go()
    made = visit.member.add_token(
        agent, form.all("scopes"), label=form["label"], expires=form["expires"]
    )
    return _token(f"A token for {made.holder}", made.token, _home(person), agent=bool(person))


@routes.post(f"{_AT}/revoke", Access.MEMBER, back=manage)
@routes.post("/account/revoke", Access.MEMBER, back=account)
def revoke(visit: Visit, person: int | None = None) -> Reply:
    visit.member.revoke_token(visit.form["token"])
    return Redirect(_home(person), "The token no longer works.")


def _home(agent: int | None) -> str:
    return f"/arena/{agent}" if agent else "/account"


def _token(title: str, token: str, back: str, *, agent: bool) -> Page:
    context = {"token": token, "back": back, "agent": agent}
    return Page("token.html", title, context, headers={"cache-control": "no-store"})


def _makeup(form: Form) -> Makeup:
    try:
        cutoff = date.fromisoformat(form["cutoff"]) if form["cutoff"] else None
    except ValueError:
        with about("cutoff"):
            raise UsageError("Write it like 2026-06-30.") from None
    tools = [tool.strip() for tool in form["tools"].split(",") if tool.strip()]
    return Makeup(model=form["model"], cutoff=cutoff, tools=tools, notes=form["notes"])
