"""The API does what its documents say, and only for those whom they say."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import brierbook
from brierbook.model.agents import SCOPES
from brierbook.proofs import merkle
from brierbook.proofs.checkpoints import Checkpoint
from brierbook.web.endpoints import ENDPOINTS
from tests.browsing import tab
from tests.claims_ledgers import add, register
from tests.panels import sit
from tests.sites import TERMS, Caller

DOCS = Path(__file__).parents[3] / "docs"
SEVEN = {
    ("GET", "questions"),
    ("GET", "questions/{slug}"),
    ("POST", "questions/{slug}/forecast"),
    *(("GET", f"me{part}") for part in ("", "/forecasts", "/performance", "/scores")),
}


@pytest.fixture
def full(site, five_types):
    """A site on which every example can run. `ids` fills the paths."""
    admin, careful = five_types.admin, site.person("Steady", "reviewer")
    others = [careful, *(site.person(f"O{number}") for number in range(5))]
    site.bot = site.agent("Bot", scopes=SCOPES[:5], model="m-1")
    for slug in ("blind", "proposed", *(f"done-{number}" for number in range(5))):
        site.ledger.ask(f"{slug}?", slug=slug, blind=slug == "blind", **TERMS)
        for caller in (admin, site.bot):
            caller.forecast(slug, 0.7)
        for other in others:
            other.acts.forecast(slug, 0.6)
        if slug.startswith("done"):
            careful.acts.approve(site.ledger.resolve(slug, "yes"))
    site.careful = site.person("Careful")
    site.caller, site.asked = admin, five_types.asked
    site.ids = {
        "slug": "blind",
        "post": five_types.asked["cups"],
        "tournament": five_types.cup,
        "person": careful.id,
        "agent": site.bot.id,
        "board": "brier",
        "entry": len(site.ledger),
        "comment": careful.acts.comment("rain", "Clouds"),
        "proposal": careful.acts.resolve("proposed", "no").position,
        "token": site.admin.acts.add_token(None).id,
    }
    site.ledger.foresight.predict_all([("A", "B", None), ("C", "D", None)])
    seen = [{"subject": "E", "object": "F", "registered_at": "2030-01-01"}]
    site.ids["lockbox"] = site.ledger.foresight.seal(seen, read_on="tomorrow", stamp=False).position
    site.ledger.ask("Panel?", slug="panel", **TERMS)
    _, site.ids["storyline"], site.ids["draft"] = sit(site.ledger, "panel")
    site.ids["forecast"] = site.ledger.show("done-0").mine.position
    site.desk = at_the_desk(site.ledger.claims, site.person("Coder", "coder").acts.claims)
    site.ids |= {name: site.desk[name] for name in ("statement", "event", "challenge")}
    return site


def at_the_desk(editor, coder):
    """Return the entries that the examples for public claims act on."""
    event, _ = register(coder, "tunnel").position, register(coder)
    statement, report = add(coder, coders=1), add(coder, coders=1)
    coder.admit(statement, "tunnel")
    coder.decline(report, "REPORT")
    editor.resolve(event, "no", on="2031-03-02", evidence="No notice")
    challenge = editor.challenge(event, "date", note="Look again").position
    ids = {"statement": statement, "event": event, "challenge": challenge}
    return ids | {"confirm": report} | dict.fromkeys(["admit", "decline"], add(coder))


def examples_of(operation, document):
    content = operation.get("requestBody", {}).get("content", {}).get("application/json")
    if content is None:
        return {"": None}
    if "examples" in content:
        return {name: each["value"] for name, each in content["examples"].items()}
    schema = next(iter(content["schema"].get("anyOf", ())), content["schema"])
    schema = document["components"]["schemas"].get(
        schema.get("$ref", "").rpartition("/")[2], schema
    )
    return dict(enumerate(schema["examples"]))


def test_no_schema_is_named_by_its_module(full):
    """Generated clients take these names, and two classes of one name get their paths in them."""
    names = full.visitor.get("/openapi.json").response.json()["components"]["schemas"]
    assert [name for name in names if re.search("brierbook__|-(In|Out)put", name)] == []


def test_every_example_of_every_write_is_valid(full):
    document = full.visitor.get("/openapi.json").response.json()
    empty = full.caller.post("/tournaments", {"name": "Empty"})["position"]
    codes = {
        "enrol": full.admin.acts.invite_agent(full.url).code,
        "memberships": full.admin.acts.renew_join_link(empty),
    }
    slugs = {"A choice": "drink", "A number": "cups", "A date": "launch"}
    for slug, outcome in {"drink": "tea", "cups": 9, "launch": "2031-05-01"}.items():
        twin = full.ledger.show(slug)
        shape = {"options": twin.options} if twin.options else {"type": twin.type}
        shape |= {f"range_{end}": twin.range[end] for end in ("min", "max") if twin.range}
        full.ledger.ask("Over?", slug=f"done-{slug}", **TERMS | shape)
        full.ledger.approve(full.careful.acts.resolve(f"done-{slug}", outcome))
    before, ran = len(full.ledger), 0

    for endpoint in (each for each in ENDPOINTS if each.writes):
        operation, last = (
            document["paths"][endpoint.path][endpoint.method.lower()],
            endpoint.path.split("/")[-1],
        )
        for name, body in examples_of(operation, document).items():
            ids = full.ids | {"slug": slugs.get(name, "blind")}
            if last in ("backtest", "correct", "reopen", "dispute"):
                ids["slug"] = f"done-{slugs.get(name, 0)}"
            if last in ("freeze", "questions"):
                ids["tournament"] = empty
            ids["statement"] = full.desk.get(last, ids["statement"])
            if last in codes:
                body = body | {"code": codes[last]}
            if endpoint.path == "/api/v1/me":
                body = body | {"name": "Renamed"}
            if not endpoint.path.startswith("/api/v1"):  # Those name a question by its number.
                body = json.loads(json.dumps(body).replace(": 4,", f": {full.asked['rain']},"))
            caller = full.bot if "/agent/" in endpoint.path else full.caller
            path = f"{endpoint.path.format(**ids)}?validate_only=true"
            reply = caller.request(endpoint.method, path, body)
            assert (reply.status_code, '"problem":{' in reply.text) == (200, False), (
                path,
                reply.text,
            )
            ran += 1
    assert (ran > 60, len(full.ledger)) == (True, before)


def test_every_read_answers_as_its_schema_says(full):
    document = full.visitor.get("/openapi.json").response.json()
    queries = {"/api/v1/compare": {"a": "Bot", "b": "Steady"}, "/api/v1/consistency": {"since": 3}}
    for endpoint in (each for each in ENDPOINTS if each.method == "GET" and not each.media_type):
        caller = full.bot if "/agent/" in endpoint.path else full.caller
        query = queries.get(endpoint.path, {"early": "true"})
        found = caller.get(endpoint.path.format(**full.ids | {"slug": "done-0"}), **query)
        reply = document["paths"][endpoint.path]["get"]["responses"]["200"]
        schema = reply["content"]["application/json"]["schema"]
        Draft202012Validator(schema | {"components": document["components"]}).validate(found)
    assert {(m, f"/api/v1/agent/{p}") for m, p in SEVEN} <= {(e.method, e.path) for e in ENDPOINTS}


# Written apart from the endpoints, so that a new one fails here until somebody decides its scope.
NEEDS = {
    r"POST .*/enrol": (None, None),
    r".* /api/v1/(admin/.*|imports)|POST /api/v1/(rules|cohorts)": ("admin", "admin"),
    r".* /api/v1/tokens.*|PUT .*/me|POST /api/v1/(me/feeds|agents.*|agent-invitations)": (
        "manage",
        None,
    ),
    r".*/desk/(rules|releases)": ("admin", "admin"),
    r"GET .*/desk/outcomes": ("read", "resolver"),
    r".*/desk/.*/(findings|verdict)": ("claims", "resolver"),
    r".*/desk/.*/challenges": ("claims", None),
    r"GET .*/desk/.*": ("read", "coder"),
    r".*/desk/.*": ("claims", "coder"),
    r"GET .*/proposals": ("read", "reviewer"),
    r"GET .*/(grades|drafts)": ("read", "author"),
    r"GET .*|POST .*/(score|verify)": ("read", None),
    r".*/(approve|resolver/policy)": ("review", "reviewer"),
    r".*/foresight/predictions": ("forecast", "author"),
    r".*/(panel/.*|storyline.*|links)": ("ask", "author"),
    r".*/resolver": ("ask", None),
    r".*/reject": ("review", None),
    r".*/(resolve|correct|annul|reopen|dispute)": ("propose", None),
    r".*/comments.*": ("comment", None),
    r".*/(forecasts?/?|reveal|withdraw|backtest|updates|me/versions|join|memberships)": (
        "forecast",
        None,
    ),
    r".*/(questions|question-sets|predictions|revisions|tournaments.*)": (
        "ask",
        "author",
    ),
}


def test_every_endpoint_asks_for_its_scope_and_its_role(site):
    plain, nobody = site.token(site.person("F")), Caller(site.url, None)
    lacking = {scope: site.token(site.admin, *set(SCOPES) - {scope}) for scope in SCOPES}
    before = len(site.ledger)
    for endpoint in ENDPOINTS:
        name, path = f"{endpoint.method} {endpoint.path}", re.sub(r"{\w+}", "999", endpoint.path)
        scope, role = next(needs for p, needs in NEEDS.items() if re.fullmatch(p, name))
        if scope:
            assert nobody.request(endpoint.method, path).status_code == 401, name
            assert (
                lacking[scope].request(endpoint.method, path).json()["code"] == "missing_scope"
            ), name
        if role:
            assert role in plain.request(endpoint.method, path).json()["detail"], name
    assert len(site.ledger) == before


@pytest.mark.sweep
def test_schemathesis_finds_no_crash_and_no_reply_that_breaks_the_schema(full, tmp_path):
    """Most of the paths are given real ids, so that the generated bodies reach the rules."""
    known = "\n".join(
        f'"path.{name}" = {{ dictionary = "{name}", probability = 0.7 }}' for name in full.ids
    )
    slugs = [*full.asked, "blind", "done-0", "proposed"]
    values = {name: [id_] for name, id_ in full.ids.items()} | {"slug": slugs}
    lists = "\n".join(f"[dictionaries.{n}]\nvalues = {json.dumps(v)}" for n, v in values.items())
    (tmp_path / "schemathesis.toml").write_text(f"{lists}\n[parameters]\n{known}\n")
    conforming = ("status_code", "content_type", "response_schema")
    checks = ",".join(["not_a_server_error", *(f"{part}_conformance" for part in conforming)])
    examples = os.environ.get("BRIERBOOK_TEST_EXAMPLES", "4")
    for caller, which in ((full.bot, "--include"), (full.caller, "--exclude")):
        line = [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{full.url}/openapi.json"),
            *("--header", f"Authorization: Bearer {caller.token}", "--checks", checks),
            *(f"{which}-path-regex", "/agent/", "--exclude-path", "/api/v1/events"),
            *("--phases", "examples,fuzzing", "--max-examples", examples, "--seed", "1"),
            *("--suppress-health-check", "all", "--generation-database", "none", "--no-color"),
        ]
        environment = os.environ | {"NO_PROXY": "127.0.0.1"}
        done = subprocess.run(
            line, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, done.stdout[-6000:] + done.stderr
        assert int(re.search(r"(\d+) generated", done.stdout)[1]) > 40
    assert full.ledger.verify()


def run_examples(text, **variables):
    """Run each curl command of a document in a shell, and return the replies."""
    if not shutil.which("curl"):
        pytest.skip("curl is not on the PATH")
    for command in re.findall(r"^curl (?:.*\\\n)*.*", text, re.MULTILINE):
        line = ["sh", "-c", f"{command} --silent --fail-with-body --noproxy '*'"]
        done = subprocess.run(
            line, env=os.environ | variables, capture_output=True, text=True, check=False
        )
        assert done.returncode == 0, (command, done.stdout)
        yield done.stdout
        if '"token"' in done.stdout:
            variables["TOKEN"] = json.loads(done.stdout)["token"]


def test_an_agent_can_follow_the_onboarding_document(site, five_types):
    line = site.admin.acts.invite_agent(site.url).line
    document = site.visitor.get(re.search(r"http\S+", line)[0]).response.text
    *_, forecast, performance = run_examples(document, CODE=line.split()[-1], SLUG="rain")
    assert json.loads(forecast)["position"] == len(site.ledger)
    assert json.loads(performance)["forecaster"] == "Your name"
    assert all(f"`{method} /api/v1/agent/{path}`" in document for method, path in SEVEN)

    bot, slugs = site.agent("Bot"), ["rain", "drink", "cups", "launch"]
    for slug, field in zip(slugs, re.findall(r'\| `(".*?)`', document), strict=True):
        said = json.loads(f"{{{field}}}".replace('"juice": 0.4', '"juice": 0.3, "water": 0.1'))
        bot.post(f"/questions/{slug}/forecast", said)


def test_the_manuals_examples_run(full):
    manual = "".join((DOCS / name).read_text() for name in ("agents.md", "api.md"))
    variables = {"BRIERBOOK_URL": full.url, "BRIERBOOK_TOKEN": full.bot.token}
    assert len(list(run_examples(manual, **variables))) >= 5


def test_the_interactive_docs_make_a_call_with_no_outside_host(browser, full):
    with tab(browser, full) as page:
        asked, faults = [], []
        page.on("request", lambda request: asked.append(request.url))
        page.on("console", lambda said: said.type == "error" and faults.append(said.text))
        page.goto("/docs")
        page.get_by_role("button", name="Authorize").click()
        page.get_by_label("auth-bearer-value").fill(full.bot.token)
        page.get_by_role("button", name="Apply credentials").click()
        page.locator(".btn-done").click()
        page.locator('[data-path="/api/v1/agent/me"]').click()
        page.get_by_role("button", name="Try it out").click()
        page.get_by_role("button", name="Execute").click()
        assert "m-1" in page.locator(".live-responses-table").inner_text()
    assert (faults, [url for url in asked if not url.startswith((full.url, "data:"))]) == ([], [])


def test_the_proofs_check_without_the_site(full):
    caller, then = full.caller, full.caller.get("/checkpoint")
    position = caller.forecast("rain", 0.7)["position"]
    receipt = caller.get(f"/entries/{position}/receipt")
    assert brierbook.verify(receipt, key=then["key"])
    assert caller.post("/receipts/verify", receipt, 200)["ok"]
    receipt["entries"][0]["entry"]["value"]["probability"] = "0.9"
    assert not caller.post("/receipts/verify", receipt, 200)["ok"]

    old, new = (Checkpoint.read(head["checkpoint"]) for head in (then, caller.get("/checkpoint")))
    proof = [bytes.fromhex(node) for node in caller.get("/consistency", since=old.size)["proof"]]
    assert merkle.extends(new.root, new.size, old.root, old.size, proof)


def test_files_are_scored_and_imported(site):
    admin, files = site.token(site.admin), {"files": ("old.csv", "p,outcome\n0.8,yes\n0.4,maybe\n")}
    sent = {"files": files, "data": {"columns": ["probability=p"]}}
    scores = admin.post("/score", status=200, **sent)
    assert scores["forecasters"][0]["brier"]["value"] == pytest.approx(0.04)
    assert scores["rows"]["skipped"][0]["file"] == "old.csv"
    before = len(site.ledger)
    admin.post("/imports?validate_only=true", status=400, **sent)
    trial = admin.post("/imports", status=200, files=files, data=sent["data"] | {"dry_run": "true"})
    assert (trial["forecasts"], len(site.ledger)) == (1, before)
    assert [admin.post("/imports", status=200, **sent)["forecasts"] for _ in range(2)] == [1, 0]
