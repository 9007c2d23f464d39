"""A member's own account."""

from brierbook.errors import about
from brierbook.services.mail import checked_address
from brierbook.web.access import Access
from brierbook.web.replies import Page, Redirect, Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()


@routes.get("/account", Access.MEMBER)
def account(visit: Visit) -> Reply:
    return Page("account.html", "Your account", {"tokens": visit.member.tokens(visit.me)})


@routes.post("/account", Access.MEMBER, back=account)
def change(visit: Visit) -> Reply:
    form = visit.form
    with about("email"):
        email = checked_address(form["email"]) if form["email"] else None
    visit.member.change_account(form["name"], timezone=form["timezone"], email=email)
    return Redirect("/account", "Saved.")


@routes.post("/account/password", Access.MEMBER, back=account)
def change_password(visit: Visit) -> Reply:
    present, new = visit.form.raw("present"), visit.form.raw("password")
    session = visit.site.entrance.change_password(visit.me, present, new, visit.address)
    return Redirect(
        "/account", "Changed. You are signed out everywhere else.", {"session": session}
    )


@routes.post("/account/feeds", Access.MEMBER, back=account)
def feeds(visit: Visit) -> Reply:
    key = visit.member.renew_feed_key()
    links = {"News": f"/feed.atom?key={key}", "Calendar": f"/due.ics?key={key}"}
    text = "Whoever has these can read the titles and outcomes that you can. Older ones are void."
    return Page("links.html", "Your feeds", {"links": links, "text": text, "back": "/account"})
