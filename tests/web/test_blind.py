"""What is hidden or private is in no page, table, chart, feed or export."""

import io
import re
import zipfile
from urllib.parse import urlsplit

import pytest
from pytest import approx

import brierbook
from brierbook import BrierbookError
from brierbook.web.endpoints import ENDPOINTS
from brierbook.web.pages import ROUTES
from tests.sites import TERMS, Caller, on_both, serving

PLANTED = re.compile(r"0\.1372|13\.72|73\.51|0\.7351|4321\.5|[Pp]lanted")
UNREAD = ("/sign-out", "/provider", "/password", "/join", "/static", "/docs", "/openapi")


def crawl(client, starts):
    """Follow every link and image, and ask for each page as JSON too. Return what came back."""
    found, waiting = {}, list(starts)
    while waiting:
        if (path := waiting.pop()) in found or path.startswith(UNREAD):
            continue
        reply = client.get(path, allow_redirects=False)
        found[path] = readable(reply.response)
        if reply.headers.get("content-type", "").startswith("text/html") and reply.status == 200:
            page = reply.page
            links = [tag.get("href") or tag.get("src") for tag in page.select("a[href], img[src]")]
            waiting += [link.partition("#")[0] for link in links if link.startswith("/")]
            waiting.append(f"{path}{'&' if '?' in path else '?'}format=json")
    return found


def every_route(site, **ids):
    paths = set()
    for route in (route for route in ROUTES if route.method == "GET"):
        names = re.findall(r"\{(\w+)", route.path)
        for id_ in ids.get(names[0], ()) if names else [None]:
            paths.add(re.sub(r"\{.*\}", str(id_), route.path))
    boards = [f"/boards?board={b}&early=1&cohort=everyone" for b in ("brier", "blind", "comments")]
    return [*paths, *boards, "/questions?q=it", "/compare?a=A&b=B"]


def call_everything(caller, **ids):
    """Read every endpoint, for each of some ids, and return what came back."""
    ids |= {"slug": [f"@{at}" for at in ids["question"]], "post": ids["question"]}
    ids |= {"board": ["brier", "blind", "peer", "comments"]}
    queries = {
        "/events": ["after=0&follow=false"],
        "/compare": ["a=A&b=B"],
        "/divergence": ["", *(f"question={slug}" for slug in ids["slug"])],
        "/leaderboard": ["early=1&cohort=everyone"],
        "/questions": ["status=any", "status=open", "answered=true", "q=0.137"],
    }
    found = {}
    for endpoint in (each for each in ENDPOINTS if each.method == "GET"):
        names = re.findall(r"\{(\w+)", endpoint.path)
        for id_ in ids.get(names[0], ()) if names else [None]:
            for query in queries.get(endpoint.path[endpoint.path.rindex("/") :], [""]):
                path = f"{re.sub(r'{.*}', str(id_), endpoint.path)}?{query}"
                found[path] = readable(caller.request("GET", path))
    return found


def readable(response):
    if response.headers.get("content-type") != "application/zip":
        return response.text
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    return "".join(archive.read(name).decode() for name in archive.namelist())


@pytest.mark.sweep
def test_a_planted_value_is_found_by_nobody_else(site):
    site.choose(public=True)
    holder, peer, staff = (
        site.person("A"),
        site.person("B"),
        site.person("Staff", "author", "reviewer"),
    )
    ask = staff.acts.ask
    cup = staff.submit("/tournaments/new", name="Cup", blind="yes").number
    club = site.admin.submit("/tournaments/new", name="Planted club", private="yes").number
    done = ask("Done?", closes="2031-04-01", tournament=cup).position
    for person in (holder, peer):
        person.acts.forecast(done, 0.5)
    site.admin.acts.approve(holder.acts.resolve(done, "yes"))
    hidden = {
        ask("Is it blind?", closes="2031-04-01", tournament=cup).position: 0.1372,
        ask("Is it hidden?", closes="2031-04-01", hidden_until="2031-03-20").position: 0.7351,
        ask("Which?", closes="2031-04-01", blind=True, options=["a", "b"]).position: [
            0.1372,
            0.8628,
        ],
        ask("How many?", closes="2031-04-01", blind=True, range_min=0, range_max=9000).position: {
            0.1: 4000,
            0.5: 4321.5,
            0.9: 5000,
        },
    }
    bot, rival = site.agent("Bot", holder), site.agent("Rival", peer)
    bot.forecast(f"@{next(iter(hidden))}", 0.1372, reasoning="Planted reasoning")
    bot.post(f"/questions/@{done}/comments", {"text": "Planted notes", "private": True})
    for question, value in hidden.items():
        holder.acts.forecast(question, value, reasoning="Planted reasoning", assisted=True)
        holder.acts.comment(question, "Planted comment")
    peer.acts.forecast(first := next(iter(hidden)), 0.5)
    assert peer.submit(f"/questions/{first}", "/reveal").status == 409
    holder.acts.resolve(first, "yes")  # A proposal lifts nothing.
    secret = site.admin.acts.ask(
        "Planted title", closes="2031-04-01", domain="planted", tournament=club
    )
    site.admin.acts.comment(secret, "Planted remark")
    site.admin.acts.revise(secret, criteria="Planted terms", reason="Planted reason")
    site.admin.acts.resolve(secret, "yes", evidence="Planted evidence")

    ids = {
        "question": [*hidden, secret.position],
        "tournament": [cup, club],
        "person": [holder.id, bot.id],
    }
    ids["entry"] = range(first, len(site.ledger) + 1)
    starts = every_route(site, **ids)
    callers = {site.visitor: Caller(site.url, None), peer: rival}
    for client in (site.visitor, peer, staff, site.admin):
        caller = callers.get(client) or site.token(client)
        found = crawl(client, starts) | call_everything(caller, **ids)
        if client is site.admin:  # An admin sees what is private, but nothing that is hidden.
            found = {
                path: re.sub(r"(?i)planted(?! (reasoning|comment))", "", text)
                for path, text in found.items()
            }
        assert [path for path, text in found.items() if PLANTED.search(text)] == []
        assert {"/export.zip", "/feed.atom", "/due.ics"} < found.keys()
        assert '"withheld":"hidden"' in found["/api/v1/events?after=0&follow=false"]
        assert any(text.startswith("<svg") for text in found.values())

    own = "".join(holder.get(f"/questions/{question}").text for question in hidden)
    assert {*PLANTED.findall(own)} == {"13.72", "73.51", "4321.5", "Planted"}


@pytest.mark.sweep
def test_two_sites_that_differ_only_in_hidden_forecasts_look_alike(new_ledger, clock):
    def as_seen_by_b(values):
        clock.__init__()
        with serving(new_ledger(shared=True, name="Owner")) as site:
            a, b = site.person("A"), site.person("B")
            asked = [site.admin.acts.ask(t, closes="2031-04-01", blind=True).position for t in "XY"]
            for question, value in zip(asked, values, strict=True):
                a.acts.forecast(question, value)
                b.acts.forecast(question, 0.5)
            lists = [f"/questions?{q}" for q in ("order=new", "status=open", "mine=yes", "q=0.137")]
            found = crawl(b, [*every_route(site, question=asked), *lists])
            found |= call_everything(site.agent("Bot", b), question=asked, person=[a.id])
        # Keys, salts and ports are each site's own, and the clock ticks at every request.
        random = (
            r"[0-9a-f]{12,}|\+[0-9a-f]{8}\+[\w+/]{44}|127\.0\.0\.1:\d+|\d\d:\d\d(:\d\d)?|T\d{6}Z"
        )
        proofs = ("/receipts", "/export.zip", "/checkpoint", "/proofs")
        return {
            p: re.sub(random, "", text)
            for p, text in found.items()
            if not urlsplit(p).path.removeprefix("/api/v1").startswith(proofs)
        }

    assert as_seen_by_b([0.137, 0.862]) == as_seen_by_b([0.862, 0.137])


def test_you_always_see_your_own(site):
    a, b, question = site.person("A"), site.person("B"), site.admin.ask(blind="yes")
    a.forecast(question, 62)
    b.forecast(question, 11)
    for path in (f"/questions/{question}", "/questions"):
        assert ("62%" in a.get(path).text, "11%" in a.get(path).text) == (True, False)
    assert a.json(f"/questions/{question}")["mine"]["probability"] == 0.62
    with pytest.raises(BrierbookError, match="hidden"):
        site.ledger.receipt(question, forecaster="A")


@on_both
def test_a_reveal_takes_a_commitment_and_five_others(site, clock):
    person, others = site.person("A"), [site.person(f"O{n}") for n in range(5)]
    cup = site.admin.submit("/tournaments/new", name="Cup", blind="yes").number
    at = f"/questions/{(question := site.admin.ask(tournament=str(cup)))}"
    for other, said in zip(others, [0.6, 0.7, 0.8, 0.85, 0.9], strict=True):
        other.acts.forecast(question, said)
    assert "of your own first" in person.post(f"{at}/reveal").text
    person.forecast(question, 20)
    others[0].acts.withdraw(question)
    assert "Fewer than 5" in person.submit(at, "/reveal").text
    person.forecast(question, 30)
    others[0].acts.forecast(question, 0.6)
    assert person.json(at)["consensus"] is None
    person.submit(at, "/reveal")
    others[2].acts.forecast(question, 0.01)
    person.post(f"{at}/reveal")
    assert person.json(at)["consensus"] == {
        "forecasters": 5,
        "values": [0.8],
        "operators": 5,
        "unpooled": None,
    }
    person.post(f"{at}/forecast", {"chance-0": "70", "information": "blind"})
    states = [event["value"]["information"] for event in person.json(at, "forecasts")]
    assert states == ["revealed", "blind", "blind"]
    person.acts.withdraw(question)

    clock.wait(days=13)
    site.admin.acts.approve(person.acts.resolve(question, "yes"))
    blind = {row["forecaster"]: row["brier"] for row in person.json("/boards?board=blind", "human")}
    assert blind["A"] == approx(0.49)
    # From 0.3 to 0.7 is four fifths of the way to 0.8, and turns 0.49 into 0.09.
    [herding] = person.json("/cohorts", "herding")
    assert (herding["shift"]["value"], herding["gain"]["value"]) == approx((0.8, 0.4))
    for path in ("/cohorts", f"/tournaments/{cup}?board=blind"):
        assert "80% of the way" in person.get(path).text
    assert site.ledger.verify()


def test_a_hidden_period_ends_by_itself(site, clock, tmp_path):
    a, b = site.person("A"), site.person("B")
    at = f"/questions/{(question := site.admin.ask(hidden_until='2031-03-05'))}"
    a.forecast(question, 62, reasoning="Mine")
    a.acts.comment(question, "Early")
    assert "1 comment is hidden" in b.get(at).text
    clock.wait(days=3)
    assert all(
        words in b.forecast(question, 40).text for words in ("Mine", "Early", "made in the open")
    )
    zipfile.ZipFile(io.BytesIO(b.get("/export.zip").response.content)).extractall(
        tmp_path / "unzipped"
    )
    assert brierbook.verify(tmp_path / "unzipped", key=site.ledger.key)
    assert ",0.62," in (tmp_path / "unzipped/export/forecasts.csv").read_text()


def test_every_way_into_a_blind_tournament_is_blind(site):
    cup, a, b = (
        site.admin.submit("/tournaments/new", name="Cup", blind="yes").number,
        site.person("A"),
        site.person("B"),
    )
    site.admin.ask("By form", tournament=str(cup))
    site.ledger.ask("By library", closes="2031-04-01", tournament=cup)
    by_api = {"title": "By API", "tournament": cup, "blind": False, **TERMS}
    site.token(site.admin).post("/questions", by_api)
    table = "title,closes,criteria,source,domain,blind\nBy table,2031-04-01,c,s,d,no\n"
    site.admin.submit("/questions/upload", files={"file": ("q.csv", table)}, tournament=str(cup))
    row = {
        "forecaster": "A",
        "question": "By import",
        "probability": 0.1372,
        "closes_at": "2031-04-01",
    }
    site.ledger.import_([row], tournament=cup)
    refused = site.admin.submit(
        f"/tournaments/{cup}/manage", "/add", question=str(site.admin.ask("Seen"))
    )
    assert "blind from the start" in refused.errors["question"]

    listed = b.json(f"/tournaments/{cup}", "questions")
    assert [question["blind"] for question in listed] == [True] * 5
    for question in listed:
        a.acts.forecast(question["position"], 0.1372)
    asked = [question["position"] for question in listed]
    found = crawl(b, ["/", "/export.zip"]) | call_everything(
        site.token(b), question=asked, tournament=[cup]
    )
    assert not PLANTED.search("".join(found.values()))
