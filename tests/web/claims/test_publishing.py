import json
from functools import cache
from urllib.parse import urlsplit

import pytest
from bs4 import BeautifulSoup

import brierbook
from brierbook import Ledger
from brierbook.web.claims.publishing import publish
from tests.browsing import PHONE, unfold
from tests.claims_ledgers import fill_claims
from tests.ledgers import Clock

MARKUP = '<img src=x onerror="alert(1)">{{ 7 * 7 }}'
ROW = {"person": "Robin Invented", "date": "2020-01-05", "phrase": "will", "happened": "no"}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A published copy, in which one invented person has enough events for every chart."""
    clock, place = Clock(), tmp_path_factory.mktemp("published")
    rows = [
        ROW | {"quote": f"{n} {MARKUP}", "event": f"{MARKUP} {n}", "area": "../Trams & Co"}
        for n in range(31)
    ]
    with Ledger.create(place / "claims.db", timezone="UTC", clock=clock, shared=True) as ledger:
        fill_claims(ledger, clock)
        ledger.claims.import_(rows, finished=True)
        publish(ledger._store, place / "site")
    return place / "site"


@cache
def parsed(path):
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


@cache
def ids(path):
    return {tag["id"] for tag in parsed(path).select("[id]")}


def test_every_link_is_relative_and_leads_somewhere(folder):
    pages, outside = list(folder.rglob("*.html")), set()
    assert folder / "pages/statements-page-2.html" in pages
    for page in pages:
        for tag in parsed(page).select("[href], [src], [srcset]"):
            link = urlsplit(tag.get("href") or tag.get("src") or tag["srcset"])
            if link.scheme:
                outside.add((tag.name, link.netloc))
                continue
            target = (page.parent / (link.path or page.name)).resolve()
            assert (target.is_file(), target.is_relative_to(folder)) == (True, True), (page, tag)
            assert not link.fragment or link.fragment in ids(target), (page, tag)
    assert outside == {("a", "example.org")}  # The sources that the statements cite.


def test_quotes_and_names_stay_text(folder):
    pages = list(map(parsed, folder.rglob("*.html")))
    assert [page.title for page in pages if page.select("script, [onerror], form")] == []
    assert sum(MARKUP in page.text for page in pages) > 62


def test_the_folder_verifies_and_has_the_scores_that_the_pages_show(folder):
    found = brierbook.verify(folder)
    assert (found.ok, {c.name: c.status for c in found.checks}["pages"]) == (True, "unchecked")
    [robin, *_] = json.loads((folder / "scores.json").read_text())["claims"]["people"]
    assert (robin["name"], robin["n"], robin["brier"]["value"]) == (
        ROW["person"],
        31,
        pytest.approx(0.81),
    )
    assert parsed(folder / "index.html").select_one("tbody tr").text.split()[:4] == [
        "Robin",
        "Invented",
        "31",
        "0.810",
    ]


def test_it_works_from_files_on_a_phone(folder, browser):
    page, asked = browser.new_page(viewport=PHONE), []
    page.on("request", lambda request: asked.append(request.url))
    page.goto((folder / "index.html").as_uri())
    for words in (ROW["person"], "90% by", "Had not happened", "Method", "Overview"):
        page.get_by_role("link", name=words).first.click()
        page.wait_for_load_state()
        unfold(page)
        assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"], page.url
        assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert {urlsplit(url).scheme for url in asked} == {"file"}
    assert any(url.endswith("calibration.svg") for url in asked)


def test_publishing_again_leaves_nothing_of_what_was_erased(command, tmp_path):
    site = tmp_path / "site"
    assert "no public claims" in command("publish", site).err
    with Ledger() as ledger:
        ledger.claims.import_([ROW | {"quote": "An indiscretion", "event": "E"}], finished=True)
        assert command("publish", site, "--format", "json").json["public"]
        (site / "CNAME").write_text("mine")

        def telling():
            files = (path for path in site.rglob("*") if path.is_file())
            return [path for path in files if b"indiscretion" in path.read_bytes()]

        assert telling()
        ledger.erase(ledger.claims.statements()[0].position, reason="Asked for")
    assert "index.html" in command("publish", site).out
    assert (telling(), (site / "CNAME").read_text()) == ([], "mine")
    assert command("verify", site).status == 0


@pytest.mark.parametrize("name", ["index.html", "pages"])
def test_somebody_else_s_site_is_not_overwritten(command, tmp_path, name):
    with Ledger() as ledger:
        ledger.claims.import_([ROW | {"event": "E"}], finished=True)
    (site := tmp_path / "site").mkdir()
    (site / name).write_text("mine")
    run = command("publish", site)
    assert (run.status, "would overwrite" in run.err) == (2, True)
    assert [path.read_text() for path in site.iterdir()] == ["mine"]
