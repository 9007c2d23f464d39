"""Every route in every role, and the guards that hold for all of them."""

import gzip
import re
from zipfile import ZIP_DEFLATED, ZipFile

import polars as pl
import pytest
from xlsxwriter import Workbook

from brierbook import score
from brierbook.formats.tables import limits
from brierbook.web.endpoints import ENDPOINTS
from brierbook.web.pages import ROUTES
from brierbook.web.watching import PROBES
from tests.sites import PASSWORD, Client, serving

RANKS = ["visitor", "forecaster", "author", "reviewer", "coder", "resolver", "admin"]
MEMBERS = RANKS[1:]
# Written apart from the routes, so that a new one fails here until somebody decides who it is for.
FOR = {
    r"/(sign-in|forgot|password|join|provider|static|docs|openapi|agents.md).*": RANKS,
    r"/admin.*|POST /method|/upload/import": ["admin"],
    r"/desk/rules.*": ["admin"],
    r"/desk/outcomes.*": ["resolver", "admin"],
    r"/desk/events/\S+/challenge": MEMBERS,
    r"/desk.*": ["coder", "admin"],
    r"POST /(foresight|panel/.*|storylines.*)": ["author", "admin"],
    r"/review.*|POST /resolver/policy": ["reviewer", "admin"],
    r"/predict|/(questions|tournaments)/(new|upload)|.*/revise": ["author", "admin"],
    r"/tournaments/\S+/(manage|grades|terms|link|add|take-out|members|freeze)": ["author", "admin"],
    r"/sign-out|/account.*|/upload.*|POST /(questions|tournaments)/\S+": MEMBERS,
    r"/arena/.*|POST /(arena|forecasts/.*)": MEMBERS,
    r"/people/\S+/contributions": None,
    r"/|/(questions|tournaments|people|receipts|forecasts).*": None,
    r"/(arena|boards|compare|cohorts|corrections|method|claims.*)": None,
    r"/(resolver|foresight.*|panel|storylines.*)": None,
    r"/proofs.*|/checkpoint|/export.zip|/feed.atom|/due.ics": None,
}


def allowed(route, public):
    names = (route.path, f"{route.method} {route.path}")
    [who, *_] = [
        who for pattern, who in FOR.items() if any(re.fullmatch(pattern, n) for n in names)
    ]
    kept_out = ["resolver"] if route.path.startswith(("/claims", "/export.zip")) else []
    return [role for role in who or (RANKS if public else MEMBERS) if role not in kept_out]


@pytest.mark.parametrize("public", [False, True], ids=["private", "public"])
@pytest.mark.sweep
def test_every_route_in_every_role(site, public):
    site.choose(public=public, joining="anyone")
    clients = {"visitor": site.visitor, "admin": site.admin, "forecaster": site.person("F")}
    clients |= {role: site.person(role, role) for role in RANKS[2:-1]}
    tournament = clients["author"].submit("/tournaments/new", name="Cup").number
    question = clients["author"].ask()
    entry = site.admin.acts.forecast(question, 0.5).position
    parts = {"question": question, "tournament": tournament, "person": site.admin.id}
    parts |= {"entry": entry, "comment": entry, "secret": "none", "name": "site.css"}
    parts |= dict.fromkeys(["statement", "event", "speaker", "area", "lockbox"], entry)
    parts |= dict.fromkeys(["forecast", "draft", "storyline"], entry)
    served = {(m, r.path) for r in site.app.routes for m in r.methods - {"HEAD"}}
    declared = {(route.method, route.path) for route in (*ROUTES, *ENDPOINTS)}
    assert served == declared | {("POST", "/mcp"), *(("GET", path) for path in PROBES)}

    for route in sorted(ROUTES, key=lambda route: route.path == "/sign-out"):
        path = route.path.replace(":int", "").format(**parts)
        for role, client in clients.items():
            before = len(site.ledger)
            if route.method == "GET":
                reply = client.get(path, allow_redirects=False)
            else:
                reply = client.post(path, allow_redirects=False)
            to_sign_in = reply.headers.get("location", "").startswith("/sign-in")
            refused = reply.status == 403 or (to_sign_in and role == "visitor")
            assert refused == (role not in allowed(route, public)), (route.method, path, role)
            assert not refused or len(site.ledger) == before


def test_every_post_needs_its_own_visitors_token(site):
    other = site.person("B").get("/account").page.find("input", {"name": "csrf"})["value"]
    question = site.admin.ask()
    for route in (route for route in ROUTES if route.method == "POST"):
        path = re.sub(r"\{\w+(:int)?\}", str(question), route.path)
        for data in ({}, {"csrf": other}):
            assert site.admin.request("POST", path, data=data).status in (403, 404), path
    fields, path = {"chance-0": "70"}, f"/questions/{question}/forecast"
    assert site.admin.post(path, fields, headers={"sec-fetch-site": "cross-site"}).status == 403
    assert site.ledger.show(question).forecasts == 0
    assert site.admin.post(path, fields).status == 200


@pytest.mark.parametrize("path", ["/", "/absent", "/sign-in", "/static/site.js", "/feed.atom"])
def test_headers(site, path):
    headers = site.admin.get(path).headers
    policy = headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    assert "frame-ancestors 'none'" in policy
    assert headers["x-content-type-options"] == "nosniff"


def test_cookies_are_out_of_scripts_reach_and_secure_behind_tls(new_ledger):
    for url, name in ((None, "brierbook-"), ("https://forecasts.example", "__Host-")):
        with serving(new_ledger(), url=url) as site:
            cookie = site.visitor.get("/sign-in").headers["set-cookie"]
        assert cookie.startswith(name)
        assert ("HttpOnly" in cookie, "SameSite=lax" in cookie) == (True, True)
        assert ("Secure" in cookie) == bool(url)


def test_another_host_name_is_refused(site):
    assert site.visitor.get("/sign-in", headers={"host": "elsewhere.example"}).status == 421


@pytest.mark.parametrize(
    "wanted", ["//elsewhere.example", "/\\elsewhere.example", "https://x.example"]
)
def test_signing_in_leads_only_to_this_site(site, wanted):
    site.visitor.submit(f"/password/{site.first_link}", password=PASSWORD)
    fields = {"name": "Owner", "password": PASSWORD, "next": wanted}
    assert (
        Client(site.url).post("/sign-in", fields, allow_redirects=False).headers["location"] == "/"
    )


def test_bodies_and_uploads_have_limits(site):
    question = site.admin.ask()
    path = f"/questions/{question}/comments"
    assert site.admin.post(path, {"comment": "x" * 600_000, "more": "x" * 600_000}).status == 413
    long = site.admin.post(path, {"comment": "x" * 10_001})
    assert "The limit is 10,000" in long.errors["comment"]
    assert site.admin.post(path, files={"file": ("a.csv", b"x")}).status == 400
    assert (
        site.admin.post("/upload/score", files={"files": ("a.csv", bytes(21 << 20))}).status == 413
    )


def test_an_upload_has_one_room_to_unpack_into(site, tmp_path, monkeypatch):
    def sent(*paths):
        files = [("files", (path.name, path.read_bytes())) for path in paths]
        return site.admin.post("/upload/score", files=files).status

    monkeypatch.setattr(limits, "UPLOAD_BYTES", 100_000)
    rows = pl.DataFrame({"probability": [0.7] * 8_000, "outcome": "yes"})  # 64 kB of CSV
    half, packed = tmp_path / "half.csv.gz", [tmp_path / f"a.{to}" for to in ("zip", "xlsx", "pq")]
    half.write_bytes(gzip.compress(rows.write_csv().encode()))
    with ZipFile(packed[0], "w", ZIP_DEFLATED) as archive:
        archive.writestr("a.csv", pl.concat([rows, rows]).write_csv())
    with Workbook(packed[1]) as book:
        book.add_worksheet().write("Z1000", "far away")
    rows.write_parquet(packed[2])
    assert [sent(half), sent(half), sent(half, half)] == [200, 200, 413]
    assert list(map(sent, packed)) == [413] * 3
    monkeypatch.setattr(limits, "UPLOAD_ROWS", 7_999)
    assert sent(half) == 413
    score(packed[2])  # Other callers have no such limit.


def test_writes_are_limited_for_each_person(new_ledger):
    with serving(new_ledger(), writes_a_minute=3) as site:
        question, other = site.admin.ask(), site.person("B")
        replies = [site.admin.forecast(question, 70, reasoning="Kept") for _ in range(3)]
        assert [reply.status for reply in replies] == [200, 200, 429]
        assert 0 < int(replies[-1].headers["retry-after"]) <= 61
        assert replies[-1].page.find("textarea", {"name": "reasoning"}).text == "Kept"
        assert other.forecast(question, 70).status == 200


@pytest.mark.parametrize(
    "query",
    (  # noqa: SIM905
        "page=-1 page=99999999999999999999 page=999999999 format=pdf table=x&format=csv q=%00%25_ "
        "chart=x&format=svg domain=%ff period=x window=7 tournament=3 a=%00&b=x "
        "cohort=x&board=x&round=x&status=x format=json&table="
    ).split(),
)
def test_a_bad_query_is_no_crash(site, query):
    question = site.admin.ask()
    pages = ["/questions", f"/questions/{question}", "/boards", "/people/2", "/compare", "/method"]
    for path in [
        *pages,
        "/review",
        "/corrections",
        f"/people/{10**30}",
        f"/questions/{question + 1}",
    ]:
        assert site.admin.get(f"{path}?{query}").status in (200, 400, 404)


def test_users_text_stays_text(site):
    hostile = '<script>alert(1)</script>"><img src=x onerror=alert(1)>'
    person = site.person("<b onclick=x>=1+1", "author")
    links = "[a](javascript:alert(1)) ![b](https://x.example/b.png) [c](https://x.example) **d**"
    question = person.ask(f"={hostile}", criteria=f"{hostile}\n\n{links}", domain=hostile)
    person.forecast(question, 70, reasoning=hostile)
    person.submit(f"/questions/{question}", "/comments", comment=hostile)
    person.propose(question, "yes", evidence=hostile)
    site.admin.approve_all()
    for path in (
        "/",
        "/questions",
        f"/questions/{question}",
        f"/people/{person.id}",
        "/boards?early=1",
    ):
        main = site.admin.get(path).page.find("main")
        assert main.select("script, [onerror], [onclick], img[src^=http], [href^=javascript]") == []
    page = site.admin.get(f"/questions/{question}").page
    criteria = page.find("h2", string="What decides it").find_next(class_="prose")
    assert hostile in criteria.text
    assert criteria.strong.text == "d"
    assert all("nofollow" in link["rel"] for link in criteria.select("a"))
    assert (
        f"'={hostile}".replace('"', '""') in site.admin.get("/questions?format=csv").response.text
    )
    chart = site.admin.get("/boards?early=1&format=svg&chart=human")
    assert (
        "<b " in chart.response.text,
        "sandbox" in chart.headers["content-security-policy"],
    ) == (False, True)
