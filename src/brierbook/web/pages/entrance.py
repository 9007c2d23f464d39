"""Signing in and out, and the links that make accounts and set passwords."""

import logging
from collections.abc import Callable

from starlette.background import BackgroundTask

from brierbook.api.entrance import Credentials, link, makes_accounts, tournament_of
from brierbook.arena import forecasters, tournaments
from brierbook.arena.access import passwords
from brierbook.errors import BrierbookError, ForbiddenError, NotFoundError, about
from brierbook.services.mail import checked_address
from brierbook.web import responses
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_log = logging.getLogger("brierbook")


@routes.get("/sign-in", Access.ANYONE)
def sign_in_page(visit: Visit) -> Reply:
    return Page(
        "sign_in.html", "Sign in", {"next": _next(visit.form["next"] or visit.query.get("next"))}
    )


@routes.post("/sign-in", Access.ANYONE, back=sign_in_page)
def sign_in(visit: Visit) -> Reply:
    form = visit.form
    session = visit.site.entrance.sign_in(form.needed("name"), form.raw("password"), visit.address)
    return Redirect(_next(form["next"]), cookies={"session": session})


@routes.post("/sign-out", Access.MEMBER, back=None)
def sign_out(visit: Visit) -> Reply:
    visit.site.entrance.sign_out(visit.secret)
    return Redirect("/sign-in", "You are signed out.", {"session": ""})


@routes.get("/forgot", Access.ANYONE)
def forgot_page(visit: Visit) -> Reply:
    return Page("forgot.html", "Forgot your password?")


@routes.post("/forgot", Access.ANYONE, back=forgot_page)
def forgot(visit: Visit) -> Reply:
    if not (mailer := visit.site.mailer):
        raise NotFoundError("This site sends no mail. Ask an admin for a link.")
    found = visit.site.entrance.reset_by_mail(visit.form.needed("name"), visit.address)
    said = "If that account has an address, a link is on its way."
    response = responses.respond(visit, Redirect("/sign-in", said))
    if found:
        subject = f"Your password at {visit.preferences.name}"
        text = f"This link sets a new password, once:\n\n{visit.base}/password/{found[1]}\n"
        # It is sent afterwards, so that the time taken does not tell who has an account.
        response.background = BackgroundTask(_quietly, lambda: mailer.send(found[0], subject, text))
    return response


@routes.get("/password/{secret}", Access.ANYONE)
def password_page(visit: Visit, secret: str) -> Reply:
    person = forecasters.person(visit.view, link(visit.view, secret, "password").forecaster)
    first = person.name.lower() == forecasters.ME
    title = "Become the first admin" if first else "Set your password"
    return Page("password.html", title, {"person": person, "first": first})


@routes.post("/password/{secret}", Access.ANYONE, back=password_page)
def set_password(visit: Visit, secret: str) -> Reply:
    form = visit.form
    name = form.needed("name") if "name" in form else None
    session = visit.site.entrance.set_password(secret, form.raw("password"), name)
    return Redirect("/admin" if name else "/", "Your password is set.", {"session": session})


@routes.get("/join", Access.ANYONE)
@routes.get("/join/{secret}", Access.ANYONE)
def join_page(visit: Visit, secret: str | None = None) -> Reply:
    ticket = link(visit.view, secret, "invitation", "join") if secret else None
    if not ticket and visit.preferences.joining != "anyone":
        raise ForbiddenError("Joining this site takes a link. Ask an admin for one.")
    tournament = tournament_of(visit.view, ticket) if ticket else None
    if visit.person and not tournament:
        return Redirect("/", "You have an account already.")
    name = tournament.terms.name if tournament else visit.preferences.name
    teams = tournaments.members(visit.view, visit.cut, tournament.position) if tournament else {}
    context = {
        "tournament": tournament,
        "secret": secret,
        "teams": sorted({team for team in teams.values() if team}),
        "by_password": makes_accounts(visit.view, ticket),
        "by_provider": makes_accounts(visit.view, ticket, by_provider=True),
    }
    return Page("join.html", f"Join {name}", context)


@routes.post("/join", Access.ANYONE, back=join_page)
@routes.post("/join/{secret}", Access.ANYONE, back=join_page)
def join(visit: Visit, secret: str | None = None) -> Reply:
    form, entrance = visit.form, visit.site.entrance
    if visit.person:
        return Redirect(
            _after(entrance.accept(secret or "", visit.me, form["team"])), "You are in."
        )
    name = form.needed("name")
    with about("email"):
        email = checked_address(form["email"]) if form["email"] else None
    credentials = Credentials(password=passwords.hashed(form.raw("password")), email=email)
    session, tournament = entrance.join(secret, name, credentials, form["team"])
    return Redirect(_after(tournament), "Welcome.", {"session": session})


@routes.get("/provider", Access.ANYONE)
def to_provider(visit: Visit) -> Reply:
    if not (provider := visit.site.provider):
        raise NotFoundError("This site has no identity provider.")
    visit.let_go()
    address, pending = provider.begin(f"{visit.base}/provider/back")
    invitation = "".join(c for c in visit.query.get("link", "")[:60] if c.isalnum() or c in "-_")
    return Redirect(address, cookies={"signing-in": f"{invitation}~{pending}"})


@routes.get("/provider/back", Access.ANYONE)
def from_provider(visit: Visit) -> Reply:
    if not (provider := visit.site.provider):
        raise NotFoundError("This site has no identity provider.")
    visit.let_go()
    visit.site.forms.count(visit.address)
    invitation, _, pending = visit.cookie("signing-in").partition("~")
    identity = provider.finish(f"{visit.base}/provider/back", visit.query, pending)
    entrance, signed_in = visit.site.entrance, visit.person.position if visit.person else None
    if session := entrance.through_provider(identity.subject, signed_in):
        place = "/account" if signed_in else f"/join/{invitation}" if invitation else "/"
    else:
        credentials = Credentials(subject=identity.subject, email=identity.email)
        session, tournament = entrance.join(invitation or None, identity.name, credentials, None)
        place = _after(tournament)
    return Redirect(place, cookies={"session": session, "signing-in": ""})


def _after(tournament: int | None) -> str:
    return f"/tournaments/{tournament}" if tournament else "/"


def _next(wanted: str | None) -> str:
    """Go back only to a page of this site."""
    ours = wanted and wanted[0] == "/" and wanted[1:2] != "/" and "\\" not in wanted
    return wanted if wanted and ours and wanted.isprintable() else "/"


def _quietly(send: Callable[[], None]) -> None:
    try:
        send()
    except BrierbookError as error:
        _log.error("A password link was not sent: %s", error)
