"""Every page under axe-core, light on a desktop and dark on a phone."""

from pathlib import Path

import pytest

from tests.browsing import DESKTOP, PAGES, PHONE, full_site, sign_in, tab, tour, unfold
from tests.sites import serving

AXE = Path(__file__).parents[2] / ".venv" / "axe" / "axe.min.js"
RUN = "axe.run({resultTypes: ['violations'], preload: false}).then(found => found.violations)"
SHEET = b"forecaster,question,probability,outcome\nA,q1,0.8,yes\nB,q1,0.3,yes\nB,q2,likely,no\n"

pytestmark = pytest.mark.skipif(not AXE.is_file(), reason="there is no axe-core: see .ci/run")


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    with full_site(tmp_path_factory.mktemp("site")) as site:
        yield site


@pytest.fixture(scope="module")
def page(browser, full):
    with tab(browser, full) as page:
        yield page


def faults(page):
    """Return all that axe finds, however slight, by its rule and the theme."""
    page.evaluate(AXE.read_text(encoding="utf-8") + ";0")
    # Axe gives up on the contrast of text over a gradient, such as a table's scroll shadow.
    page.locator(".scroll").evaluate_all("all => all.forEach(box => box.style.background = 'none')")
    found = {}
    for scheme, size in [("dark", PHONE), ("light", DESKTOP)]:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size(size)
        for fault in page.evaluate(RUN):
            found[fault["id"], scheme] = [node["html"] for node in fault["nodes"]]
    return found


def upload(page, label, name, content):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.get_by_label(label, exact=True).set_input_files(file)


def press(page, button, heading):
    page.get_by_role("button", name=button).click()
    page.get_by_role("heading", name=heading, level=1).wait_for()
    unfold(page)


def test_axe_reports_planted_faults(page):
    page.goto("/sign-in")
    page.get_by_text("Password", exact=True).evaluate("label => label.remove()")
    page.get_by_role("heading").evaluate("heading => heading.style.color = '#222'")
    assert set(faults(page)) == {("label", "light"), ("label", "dark"), ("color-contrast", "dark")}


@pytest.mark.parametrize("route", PAGES)
def test_a_page(page, full, route):
    assert {at: found for at in tour(page, full, route) if (found := faults(page))} == {}


@pytest.mark.parametrize(("address", "status"), [("/nowhere", 404), ("/admin", 403)])
def test_a_refusal(page, full, address, status):
    sign_in(page, full, full.people[0])
    assert page.goto(address).status == status
    assert faults(page) == {}


def test_a_form_with_an_error(page, full):
    sign_in(page, full, full.admin)
    page.goto("/account")
    page.get_by_label("Time zone").fill("Nowhere")
    page.get_by_role("button", name="Save").click()
    page.get_by_role("alert").wait_for()
    assert faults(page) == {}


def test_the_pages_that_answer_a_form(page, full):
    sign_in(page, full, full.admin)
    page.goto("/admin")
    press(page, "Invite one person", "An invitation")
    assert faults(page) == {}

    page.goto("/arena")
    press(page, "Make an invitation", "An invitation for an agent")
    assert faults(page) == {}

    page.goto("/arena")
    page.get_by_label("Name", exact=True).fill("Another bot")
    press(page, "Register it", "Another bot is registered")
    assert faults(page) == {}

    page.goto("/proofs")
    receipt = full.admin.get(f"/receipts/{full.questions['binary', 'open']}").response.content
    upload(page, "The receipt", "receipt.json", receipt)
    press(page, "Verify it", "The receipt holds")
    assert faults(page) == {}

    page.goto("/upload")
    upload(page, "Files to import", "old.csv", SHEET)
    with page.expect_popup() as opened:
        page.get_by_role("button", name="Preview").click()
    opened.value.get_by_role("heading", name="A preview").wait_for()
    assert faults(opened.value) == {}


def test_the_report_on_an_uploaded_file(browser, full):
    """Its policy allows no script at all, not even axe."""
    with tab(browser, full, full.admin, bypass_csp=True) as page:
        page.goto("/upload")
        upload(page, "Files", "old.csv", SHEET)
        with page.expect_navigation():
            page.get_by_role("button", name="Score it").click()
        page.get_by_role("heading", name="Method").wait_for()
        unfold(page)
        assert faults(page) == {}


def test_a_prediction_in_one_line_on_a_personal_ledger(browser, ledger):
    with serving(ledger) as site, tab(browser, site, site.admin) as page:
        page.goto("/")
        assert faults(page) == {}
        page.get_by_label("Predict in one line").fill("Will we ship by Friday? 70%")
        press(page, "Preview", "Is this what you meant?")
        assert faults(page) == {}
