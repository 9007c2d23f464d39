"""A site with something on every page, and a tour of those pages in a real browser."""

import re
from contextlib import contextmanager
from datetime import date
from itertools import product

from brierbook import Ledger
from brierbook.web.pages import ROUTES
from tests.claims_ledgers import fill_claims
from tests.ledgers import Clock, look_outside
from tests.panels import sit_at_length
from tests.sites import TERMS, serving

DESKTOP, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
NOT_PAGES = {
    *("/static/{name}", "/provider", "/provider/back", "/receipts/{entry:int}"),
    *("/checkpoint", "/export.zip", "/feed.atom", "/due.ics"),
    *("/openapi.json", "/agents.md", "/docs/{name}", "/docs"),  # The last is Swagger UI's.
}
PAGES = [route.path for route in ROUTES if route.method == "GET" and route.path not in NOT_PAGES]
"""A new route is toured unless it is named above."""

_FOR_VISITORS = ("/sign-in", "/forgot", "/password/{secret}", "/join", "/join/{secret}")
_PYTHON = re.compile(r"\w\(position=|datetime\.date| object at 0x|<bound method")
_LONG_WORD = "Unbroken" * 7
_TYPES = {
    "binary": ({}, lambda n: 0.2 + n / 10, "yes"),
    "choice": (
        {"options": ["Tea", "Juice", _LONG_WORD]},
        lambda n: [0.1 + n / 10, 0.8 - n / 10, 0.1],
        "Tea",
    ),
    "numeric": ({"range_min": 0, "range_max": 100}, lambda n: f"80% between {10 + n} and 60", 33),
    "discrete": (
        {"type": "discrete", "range_min": 0, "range_max": 20},
        lambda n: f"80% between {2 + n} and 15",
        9,
    ),
    "date": (
        {"type": "date", "range_min": "2031-03-04", "range_max": "2031-06-01"},
        lambda n: {"0.1": f"2031-03-1{n}", "0.5": "2031-04-01", "0.9": "2031-05-01"},
        "2031-03-12",
    ),
}


def tab(browser, site, client=None, **options):
    """Open a window of its own, signed in as a client of `tests.sites` if one is given."""
    page = browser.new_page(base_url=site.url, **{"viewport": DESKTOP} | options)
    page.set_default_timeout(20_000)
    if client:
        sign_in(page, site, client)
    return page


def sign_in(page, site, client):
    page.context.clear_cookies()
    page.context.add_cookies(
        [{"name": c.name, "value": c.value, "url": site.url} for c in client.session.cookies]
    )


def unfold(page):
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")


@contextmanager
def full_site(folder):
    """Serve a synthetic ledger. `site.questions` has each by its type and its state."""
    clock = Clock()
    options = {"timezone": "UTC", "clock": clock, "shared": True, "name": "Owner"}
    with Ledger.create(folder / "full.db", **options) as ledger, serving(ledger) as site:
        _fill(site, clock)
        yield site


def tour(page, site, route):
    """Show each variant of a route's page with every fold open, and yield its address."""
    sign_in(page, site, site.visitor if route in _FOR_VISITORS else site.admin)
    for address in _addresses(site, route):
        response = page.goto(address)
        assert (response.status, response.url) == (200, site.url + address), address
        assert response.headers["content-type"].startswith("text/html"), "Add it to NOT_PAGES."
        unfold(page)
        assert not _PYTHON.search(page.inner_text("body")), address
        yield address


def _addresses(site, route):
    shown, a = site.questions, site.people[0]
    variants = {
        "/password/{secret}": [f"/password/{site.first_link}"],
        "/join/{secret}": [site.join_link.removeprefix(site.url)],
        "/questions/{question:int}": [f"/questions/{number}" for number in shown.values()],
        "/boards": ["/boards", "/boards?board=peer", "/boards?board=comments"],
        "/people/{person:int}": [f"/people/{a.id}", f"/people/{site.bot}"],
        "/people/{person:int}/contributions": [
            f"/people/{a.id}/contributions?{query}"
            for query in ("early=1", "domain=none", f"tournament={site.tournament}")
        ],
        "/arena/{person:int}": [f"/arena/{site.bot}"],
        "/foresight/lockboxes/{lockbox:int}": [f"/foresight/lockboxes/{site.lockbox}"],
        "/forecasts/{forecast:int}": [
            f"/forecasts/{at}"
            for at in (
                shown["binary", "panel"],
                site.ledger.show(shown["binary", "open"]).mine.position,
            )
        ],
        "/storylines/{storyline:int}": [f"/storylines/{site.storyline}"],
        "/compare": ["/compare?a=A&b=B"],
    }
    for part, keys in site.claims.items():
        if part in route:
            return [re.sub(r"{.*}", str(key), route) for key in keys]
    numbers = {"question": shown["binary", "open"], "person": a.id, "tournament": site.tournament}
    return variants.get(route) or [re.sub(r"{(\w+).*?}", lambda m: str(numbers[m[1]]), route)]


def _fill(site, clock):
    site.choose(public=True, joining="anyone", notice="Every forecast here is synthetic.")
    admin, reviewer = site.admin, site.person("Reviewer", "reviewer")
    site.people = a, b, *_ = [site.person(name) for name in (*"ABCD", _LONG_WORD)]
    cup = site.tournament = admin.submit("/tournaments/new", name="Spring", prize_pool=100).number
    site.join_link = admin.post(f"/tournaments/{cup}/link").link
    for person, team in zip(site.people, ["Red", "Red", "Blue", "Blue", _LONG_WORD], strict=True):
        assert person.post(f"/tournaments/{cup}/join", {"team": team}).status == 200

    def ask(title, kind="binary", crowded=True, **terms):
        shape, belief, _ = _TYPES[kind]
        number = admin.acts.ask(title, tournament=cup, **TERMS | shape | terms).position
        for n, person in enumerate([*site.people, admin] if crowded else [a, admin]):
            person.acts.forecast(number, belief(n), reasoning=None if n else "The **base rate**")
        return number

    bot = site.agent("Bot", a, model=_LONG_WORD, cutoff=date(2031, 12, 31), tools=["search"])
    site.bot = bot.id
    admin.acts.add_token(None, label=_LONG_WORD, expires="in 90 days")
    revealed = [("binary", "resolved"), ("numeric", "blind")]
    shown = site.questions = {
        (kind, state): ask(
            f"How will this {state} {kind} question end?",
            kind,
            crowded=kind == "binary" or (kind, state) in revealed,
            blind=state != "open",
            closes="2031-03-14" if state == "resolved" else "2031-04-14",
            round="First" if state == "resolved" else "Second",
        )
        for kind, state in product(_TYPES, ["open", "blind", "resolved"])
    }
    shown["binary", "annulled"] = ask(f"Will {_LONG_WORD} be annulled?", crowded=False)
    others = [ask(f"Will batch {n} pass?", domain=_LONG_WORD if n else "work") for n in range(4)]
    talked, past = shown["binary", "open"], shown["binary", "resolved"]
    admin.acts.revise(talked, criteria="A tag on `main`", reason="It was vague")
    admin.acts.vote(a.acts.comment(talked, f"> It is late\n\nSee [the method]({site.url})."), 1)
    b.acts.comment(past, _LONG_WORD)
    b.acts.vote(admin.acts.comment(others[0], "The last one passed"), 1)
    for number in (talked, others[0]):
        bot.forecast(f"@{number}", 0.9)
    clock.wait(days=2)
    b.acts.withdraw(talked)
    for key in revealed:
        admin.acts.reveal(shown[key])
    admin.acts.forecast(past, 0.5)

    clock.wait(days=11)
    for kind, (*_, outcome) in _TYPES.items():
        a.acts.resolve(shown[kind, "resolved"], outcome, evidence="The till")
    for n, number in enumerate(others):
        a.acts.resolve(number, "yes" if n % 2 else "no", evidence="The till")
    a.acts.annul(shown["binary", "annulled"], reason="The till broke")
    for proposal in reviewer.acts.proposals():
        reviewer.acts.approve(proposal)
    bot.post(f"/questions/@{others[1]}/backtest", {"probability": 0.8})
    a.acts.dispute(past, reason="The till was wrong")
    admin.acts.resolve(talked, "no", evidence="Seen")
    taken_out = {"removed": shown["binary", "annulled"], "reason": "It was unclear"}
    assert admin.post(f"/tournaments/{cup}/take-out", taken_out).status == 200
    editor = fill_claims(site.ledger, clock, days=5).editor
    editor.challenge("riders", "evidence", note=_LONG_WORD)
    site.claims = {
        "{speaker": [editor.people()[0].position],
        "{event": [editor.event(key).position for key in ("bridge", "riders", "harbour")],
        "/desk/statements/": [each.position for each in editor.statements()],
        "/claims/statements/": [each.position for each in editor.statements() if each.codings],
        "{area": ["society"],
    }
    shown["binary", "found"], site.lockbox = look_outside(site.ledger, clock, _LONG_WORD[:32])
    shown["binary", "panel"], site.storyline = sit_at_length(site.ledger, clock)
    site.first_link = site.state.entrance.first_link()  # The earlier one has expired by now.
