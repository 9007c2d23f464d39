"""A real server on loopback, and a client that fills in the forms that its pages really have."""

import socket
import time
from contextlib import contextmanager
from threading import Thread

import pytest
import requests
import uvicorn
from bs4 import BeautifulSoup

from brierbook.api.member import Member
from brierbook.arena import founding
from brierbook.arena.access import accounts, preferences, tickets
from brierbook.arena.forecasters import OWNER
from brierbook.model.agents import SCOPES, USUAL_SCOPES, Makeup
from brierbook.web.app import create_app
from brierbook.web.settings import Settings

PASSWORD = "several plain words"
TERMS = {"criteria": "As written", "source": "The till", "domain": "work", "closes": "2031-03-14"}


class Site:
    """`admin` is the ledger's owner, and `visitor` is not signed in."""

    def __init__(self, ledger, url, app):
        self.ledger, self.store, self.url = ledger, ledger._store, url
        self.app, self.state = app, app.state.site
        self.state.entrance.open()
        self.first_link = self.state.entrance.first_link()
        self.admin, self.visitor = self._signed_in(OWNER), Client(url)

    def person(self, name, *roles):
        """Open an account without its password, which is slow to hash."""
        with founding.recording(self.store) as writer:
            who = accounts.enrol(writer, name, roles)
        return self._signed_in(who)

    def agent(self, name, operator=None, scopes=USUAL_SCOPES, **makeup):
        made = (operator or self.admin).acts.add_agent(name, Makeup(**makeup), scopes=scopes)
        return Caller(self.url, made.token, made.position, "/api/v1/agent")

    def token(self, client, *scopes):
        """Call the API as a person, by default with every scope."""
        return Caller(self.url, client.acts.add_token(None, scopes or SCOPES).token, client.id)

    def choose(self, **chosen):
        with founding.recording(self.store) as writer:
            preferences.save(writer, preferences.Preferences(**chosen))

    def _signed_in(self, who):
        client = Client(self.url)
        client.id, client.acts = who, Member(self.store, who)
        with self.store.writing() as writer:
            secret = tickets.issue(writer, "session", who)
        name = f"brierbook-{self.url.rpartition(':')[2]}-session"
        client.session.cookies.set(name, secret, domain="127.0.0.1", path="/")
        return client


@contextmanager
def serving(ledger, **settings):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        usual = {"url": url, "writes_a_minute": 10_000, "rate_limit": 0, "job_seconds": 3600}
        app = create_app(ledger._store, Settings(**usual | settings))
        server = uvicorn.Server(uvicorn.Config(app, log_config=None, access_log=False))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            while not server.started and thread.is_alive():
                time.sleep(0.005)
            yield Site(ledger, url, app)
        finally:
            server.should_exit = True
            thread.join()


class Reply:
    def __init__(self, response):
        assert response.status_code != 500, response.url
        self.response, self.status, self.headers = response, response.status_code, response.headers
        self.path = "/" + response.url.split("/", 3)[3]

    @property
    def page(self):
        return BeautifulSoup(self.response.text, "html.parser")

    @property
    def text(self):
        return " ".join(self.page.find("main").get_text(" ").split())

    @property
    def number(self):
        """That of the question or the tournament whose page this is."""
        assert self.status == 200, self.text
        return int(self.path.split("/")[2])

    @property
    def link(self):
        return self.page.find("input", readonly=True)["value"]

    @property
    def errors(self):
        """Return what is said beside each field that is at fault."""
        page = self.page
        return {
            field["name"]: page.find(id=field["aria-describedby"]).find(class_="error").text
            for field in page.select("[aria-invalid]")
        }


class Client:
    def __init__(self, url):
        self.url, self.session = url, requests.Session()
        self.session.trust_env = False
        self.session.headers["connection"] = "close"

    def request(self, method, path, **options):
        address = path if path.startswith(self.url) else self.url + path
        return Reply(self.session.request(method, address, timeout=60, **options))

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def json(self, path, table=None):
        reply = self.get(path, params={"format": "json"} | ({"table": table} if table else {}))
        assert reply.status == 200, reply.response.text
        return reply.response.json()["items"] if table else reply.response.json()

    def post(self, path, fields=(), **options):
        """Post with a good CSRF token, whether or not a page offers such a form."""
        csrf = self.get("/sign-in").page.find("input", {"name": "csrf"})["value"]
        return self.request("POST", path, data={"csrf": csrf, **dict(fields)}, **options)

    def submit(self, path, action="", files=None, **fields):
        """Fill in the form on a page whose action ends so. Underscores may stand for hyphens."""
        reply = self.get(path)
        form = reply.page.select_one(f'form[method=post][action$="{action or reply.path}"]')
        assert form, f"There is no such form on {path}: {reply.text}"
        data, names = _defaults(form), {control["name"] for control in form.select("[name]")}
        for name, value in fields.items():
            data[name if name in names else name.rstrip("_").replace("_", "-")] = value
        assert data.keys() <= names
        return self.request("POST", form["action"], data=data, files=files)

    def ask(self, title="Will it ship?", **fields):
        return self.submit("/questions/new", title=title, **TERMS | fields).number

    def forecast(self, question, percent, **fields):
        return self.submit(f"/questions/{question}", "/forecast", chance_0=percent, **fields)

    def propose(self, question, outcome, **fields):
        fields = {"outcome": outcome, "evidence": "Seen"} | fields
        return self.submit(f"/questions/{question}", "/resolve", **fields)

    def approve_all(self):
        for proposal in self.json("/review", "proposals"):
            done = self.submit("/review", f"/review/{proposal['position']}", verdict="approve")
            assert done.status == 200, done.text


class Caller:
    """A program with a token. A path that does not begin with /api is under its `root`."""

    def __init__(self, url, token, id_=None, root="/api/v1"):
        self.url, self.token, self.id, self.root = url, token, id_, root

    def request(self, method, path, body=None, headers=None, **options):
        address = self.url + (path if path.startswith("/api") else self.root + path)
        own = {"authorization": f"Bearer {self.token}"} if self.token else {}
        with requests.Session() as session:
            session.trust_env = False
            reply = session.request(
                method, address, json=body, headers=own | (headers or {}), timeout=60, **options
            )
        assert reply.status_code != 500, path
        return reply

    def get(self, path, **query):
        reply = self.request("GET", path, params=query)
        assert reply.status_code == 200, reply.text
        return reply.json()

    def post(self, path, body=None, status=201, **options):
        reply = self.request("POST", path, body, **options)
        assert reply.status_code == status, reply.text
        return reply.json()

    def forecast(self, slug, probability, status=201, **more):
        return self.post(
            f"/questions/{slug}/forecast", {"probability": probability, **more}, status
        )


def _defaults(form):
    data = {}
    for control in form.select("input[name], textarea, select"):
        if control.name == "select":
            data[control["name"]] = (control.select_one("[selected]") or control.option)["value"]
        elif control.name == "textarea":
            data[control["name"]] = control.text
        elif control.get("type") not in ("checkbox", "radio", "file") or "checked" in control.attrs:
            data[control["name"]] = control.get("value", "")
    return data


on_both = pytest.mark.parametrize("place", ["sqlite", "postgres"], indirect=True)
