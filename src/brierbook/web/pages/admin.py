"""Running the site: its settings, its members and its cohorts."""

from typing import Any

from brierbook.arena import cohorts, forecasters, roles
from brierbook.arena.access import accounts, jobs, preferences, tickets
from brierbook.arena.access.preferences import Preferences
from brierbook.errors import ServiceError, about
from brierbook.services.mail import checked_address
from brierbook.web import listings
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/admin", Access.ADMIN)
def admin(visit: Visit) -> Reply:
    wanted = visit.query.get("name", "").casefold()
    members = [
        (person, account)
        for account in accounts.everyone(visit.view)
        if wanted in (person := visit.people[account.forecaster]).name.casefold()
    ]
    shown = listings.page_of(visit, members, 100)
    records = [
        {
            "name": p.name,
            "population": p.population,
            "roles": list(p.roles),
            "suspended": a.suspended,
        }
        for p, a in members
    ]
    context = {"members": shown, "runs": jobs.last_runs(visit.view)}
    return Page("admin.html", "Admin", context, {"members": records})


@routes.post("/admin/site", Access.ADMIN, back=admin)
def save_site(visit: Visit) -> Reply:
    form = visit.form
    joining: Any = form["joining"]
    chosen = Preferences(
        name=form["name"],
        notice=form["notice"],
        public="public" in form,
        joining=joining,
        stamping="stamping" in form,
        trials="trials" in form,
        panel="panel" in form,
    )
    with visit.member.writing() as (writer, _):
        preferences.save(writer, chosen)
    return Redirect("/admin", "Saved.")


@routes.post("/admin/invite", Access.ADMIN, back=admin)
def invite(visit: Visit) -> Reply:
    form, mailer = visit.form, visit.site.mailer
    with about("email"):
        email = checked_address(form["email"]) if mailer and form["email"] else None
    secret = visit.member.invite(form.all("roles"))
    text = f"It makes one account, within {tickets.DAYS['invitation']} days."
    if mailer and email:
        try:
            letter = f"You are invited to forecast. {text}\n\n{visit.base}/join/{secret}\n"
            mailer.send(email, f"Join {visit.preferences.name}", letter)
            text += f" It was sent to {email}."
        except ServiceError as error:
            text += f" It could not be mailed, so pass it on yourself. {error}"
    return _link("An invitation", f"/join/{secret}", text)


@routes.post("/admin/join-link", Access.ADMIN, back=admin)
def join_link(visit: Visit) -> Reply:
    secret = visit.member.open_joining()
    text = f"Whoever has it can join as a forecaster, for {tickets.DAYS['join']} days."
    return _link("A join link", f"/join/{secret}", text)


@routes.post("/admin/revoke", Access.ADMIN, back=admin)
def revoke(visit: Visit) -> Reply:
    visit.member.revoke_links()
    return Redirect("/admin", "The site's invitations and join links no longer work.")


@routes.post("/admin/cohorts", Access.ADMIN, back=admin)
def define_cohort(visit: Visit) -> Reply:
    form = visit.form
    with visit.member.writing() as (writer, _):
        with about("members"):
            members = {forecasters.find(writer, name) for name in form.lines("members")}
        cohorts.define(
            writer,
            form["name"],
            form["description"],
            populations=form.all("populations"),
            members=members,
            trait=form["trait"] or None,
        )
    return Redirect("/cohorts", "The cohort is added.")


@routes.get("/admin/people/{person:int}", Access.ADMIN)
def manage(visit: Visit, person: int) -> Reply:
    who = forecasters.person(visit.view, person)
    context = {"person": who, "account": accounts.look_up(visit.view, forecaster=person)}
    return Page("admin_person.html", f"Manage {who.name}", context)


@routes.post("/admin/people/{person:int}/roles", Access.ADMIN, back=manage)
def grant(visit: Visit, person: int) -> Reply:
    with visit.member.writing() as (writer, _):
        roles.grant(writer, person, visit.form.all("roles"))
    return Redirect(f"/people/{person}", "The roles are saved, and logged.")


@routes.post("/admin/people/{person:int}/expert", Access.ADMIN, back=manage)
def verify_expert(visit: Visit, person: int) -> Reply:
    with visit.member.writing() as (writer, _):
        expert, reason = visit.form["expert"] == "yes", visit.form.needed("reason")
        roles.verify_expert(writer, person, expert=expert, reason=reason)
    return Redirect(f"/people/{person}", "That is logged, under your name.")


@routes.post("/admin/people/{person:int}/suspend", Access.ADMIN, back=manage)
def suspend(visit: Visit, person: int) -> Reply:
    with visit.member.writing() as (writer, _):
        accounts.suspend(writer, person, suspended=visit.form["suspended"] == "yes")
    return Redirect(f"/admin/people/{person}", "Saved.")


@routes.post("/admin/people/{person:int}/password", Access.ADMIN, back=manage)
def password_link(visit: Visit, person: int) -> Reply:
    with visit.member.writing() as (writer, _):
        secret = accounts.reset(writer, person)
    text = f"It sets their password once, within {tickets.DAYS['password']} days."
    return _link("A password link", f"/password/{secret}", text)


def _link(title: str, path: str, text: str) -> Page:
    return Page("links.html", title, {"links": {"Link": path}, "text": text, "back": "/admin"})
