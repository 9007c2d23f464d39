"""The site as people use it, in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from tests.browsing import PAGES, PHONE, full_site, tab, tour
from tests.sites import PASSWORD, TERMS, serving

TITLE = "Will it ship?"


@pytest.fixture(scope="module")
def full(tmp_path_factory):
    with full_site(tmp_path_factory.mktemp("site")) as site:
        yield site


def fill(page, fields):
    for label, text in fields.items():
        page.get_by_label(label, exact=True).fill(text)


def press(page, button):
    with page.expect_navigation():
        page.get_by_role("button", name=button, exact=True).click()


def follow(page, *links):
    for link in links:
        with page.expect_navigation():
            page.get_by_role("link", name=link, exact=True).click()


def says(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def join(page, link, name):
    page.goto(link)
    fill(page, {"Your name": name, "Password": PASSWORD})
    press(page, "Join")
    expect(page.get_by_role("status")).to_have_text("Welcome.")


def board(page, name):
    """Return each forecaster's score, in the order of the rows."""
    page.goto("/boards")
    follow(page, name)
    rows = page.get_by_role("row").filter(has=page.get_by_role("link")).all_inner_texts()
    return [re.search(r"(\w+) human\s+([\d.]+)", row).groups() for row in rows]


def test_from_the_first_admin_to_the_board_without_javascript(browser, new_ledger, clock):
    with (
        serving(new_ledger()) as site,
        tab(browser, site, java_script_enabled=False) as admin,
        tab(browser, site, java_script_enabled=False) as reviewer,
        tab(browser, site, java_script_enabled=False) as a,
    ):
        admin.goto(f"/password/{site.first_link}")
        fill(admin, {"Your name": "Owner", "New password": PASSWORD})
        press(admin, "Save and sign in")
        assert a.goto(f"/password/{site.first_link}").status == 404

        admin.get_by_role("checkbox", name=re.compile("^Reviewer")).check()
        press(admin, "Invite one person")
        join(reviewer, admin.get_by_label("Link").input_value(), "Reviewer")
        follow(admin, "Go back")
        press(admin, "Make a link for many")
        join(a, admin.get_by_label("Link").input_value(), "A")

        follow(admin, "Questions", "Ask a question")
        fill(admin, {"Question": TITLE} | {name.title(): text for name, text in TERMS.items()})
        admin.get_by_role("checkbox", name="Blind").check()
        press(admin, "Ask it")
        question = int(admin.url.rpartition("/")[2])

        # With four others, the consensus would give them away.
        others = [site.person(name) for name in "BCDEF"]
        for other, chance in zip(others, [0.5, 0.6, 0.7, 0.8], strict=False):
            other.acts.forecast(question, chance)
        a.reload()
        follow(a, TITLE)
        expect(a.locator("input[type=range]")).to_have_count(0)
        fill(a, {"Chance of yes, in %": "20"})
        press(a, "Commit my forecast")
        says(a, "20% made blind")
        press(a, "Reveal the consensus")
        expect(a.get_by_role("alert")).to_contain_text("Fewer than 5 other people")
        expect(a.get_by_role("heading", name="The crowd", exact=True)).to_have_count(0)

        others[-1].acts.forecast(question, 0.9)
        press(a, "Reveal the consensus")
        says(a, "70% chance What 5 others believed")
        clock.now = clock.now.replace(day=9, hour=6, minute=0, second=0)
        fill(a, {"Chance of yes, in %": "60"})
        press(a, "Revise my forecast")
        says(a, "60% made after a reveal")

        follow(admin, "Revise")
        fill(admin, {"Criteria": "A tag on main", "Justification": "It was vague"})
        press(admin, "Revise it")
        a.reload()
        says(a, "What decides it A tag on main")
        says(a, "It was vague Earlier criteriaAs written")

        clock.wait(days=7)
        admin.reload()
        admin.get_by_text("Propose an outcome").click()
        admin.get_by_role("radio", name="Yes").check()
        fill(admin, {"Evidence": "The tag is there"})
        press(admin, "Propose it")
        follow(admin, "Review 1")
        says(admin, "This is yours, so a different reviewer must approve it.")
        expect(admin.get_by_role("button", name="Approve")).to_have_count(0)
        assert board(admin, "Brier") == []

        reviewer.reload()
        follow(reviewer, "Review 1")
        press(reviewer, "Approve")

        # Each of the others scores (1 − p)². A held 20% for half of the question's 11.5 days and
        # 60% for the rest, which is (0.64 + 0.16) / 2. On the blind board only the 20% counts.
        rest = [("F", "0.010"), ("E", "0.040"), ("D", "0.090"), ("C", "0.160"), ("B", "0.250")]
        assert board(admin, "Brier") == [*rest, ("A", "0.400")]
        assert board(admin, "Blind") == [*rest, ("A", "0.640")]

        a.reload()
        says(a, "The outcome: Yes")
        says(a, "Approved by Reviewer")
        a.get_by_text("Dispute the outcome").click()
        fill(a, {"Why it should not stand": "The tag came late"})
        press(a, "Dispute it")
        reviewer.reload()
        says(reviewer, "The tag came late")
        press(reviewer, "Uphold")
        a.reload()
        says(a, "Annulled, and not scored")
        expect(a.get_by_role("cell", name="Resolution", exact=True)).to_be_visible()
        assert board(admin, "Brier") == board(admin, "Blind") == []


def test_a_forecast_by_keyboard_alone(browser, site):
    question = site.admin.ask(TITLE)

    def tab_to(target):
        for _ in range(12):
            page.keyboard.press("Tab")
            if target.evaluate("element => element === document.activeElement"):
                return expect(target).to_have_css("outline-style", "solid")
        pytest.fail(f"Tab does not reach {target}")

    with tab(browser, site, site.person("A")) as page:
        page.goto(f"/questions/{question}")
        page.keyboard.press("Tab")
        expect(page.get_by_role("link", name="Skip to the content")).to_be_focused()
        page.keyboard.press("Enter")
        tab_to(page.get_by_label("Chance of yes"))
        page.keyboard.type("64")
        page.keyboard.press("ArrowUp")
        page.keyboard.press("Tab")
        page.keyboard.type("Nearly done")
        page.keyboard.press("Tab")
        page.keyboard.press("Space")
        tab_to(page.get_by_role("button", name="Commit my forecast"))
        page.keyboard.press("Enter")
        expect(page.get_by_role("status")).to_contain_text("Recorded 65%")
        expect(page.get_by_role("cell", name="Nearly done")).to_be_visible()
        expect(page.get_by_label("I had help")).to_be_checked()


def test_sliders_follow_their_boxes_and_the_sum_runs(browser, site):
    question = site.admin.ask("Which drink?", type="choice", options="Tea\nJuice\nWater")
    with tab(browser, site, site.admin) as page:
        page.goto(f"/questions/{question}")
        sliders = page.get_by_role("slider", include_hidden=True)
        page.get_by_role("spinbutton", name="Tea").fill("33.3")
        page.get_by_role("spinbutton", name="Juice").fill("16.7")
        expect(sliders.first).to_have_value("33")
        says(page, "They add up to 50, and must add up to 100.")
        sliders.last.click()
        expect(page.get_by_role("spinbutton", name="Water")).to_have_value("50")
        says(page, "They add up to 100.")
        press(page, "Commit my forecast")
        expect(page.get_by_role("status")).to_contain_text("Water 50%")


def test_an_error_stands_beside_its_field_which_has_the_focus(browser, site):
    typed = {"Question": TITLE, "Criteria": "One line\nand <another>", "Source": "The till"}
    typed |= {"Domain": "work", "Closes": "whenever"}
    with tab(browser, site, site.admin, viewport=PHONE, java_script_enabled=False) as page:
        page.goto("/questions/new")
        fill(page, typed)
        page.get_by_role("checkbox", name="Blind").check()
        press(page, "Ask it")
        field, error = page.get_by_label("Closes", exact=True), page.get_by_role("alert")
        expect(field).to_be_focused()
        expect(field).to_have_accessible_description(re.compile(re.escape(error.inner_text())))
        expect(error).to_be_in_viewport()
        box = field.bounding_box()
        assert 0 <= error.bounding_box()["y"] - box["y"] - box["height"] < 16
        assert {name: page.get_by_label(name, exact=True).input_value() for name in typed} == typed
        expect(page.get_by_role("checkbox", name="Blind")).to_be_checked()


def test_a_chart_is_an_image_that_follows_the_theme(browser, full):
    corner = """async image => {
        await image.decode();
        const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
        canvas.drawImage(image, 0, 0);
        return [...canvas.getImageData(1, 1, 1, 1).data];
    }"""
    seen = {}
    for scheme in ("light", "dark"):
        with tab(browser, full, color_scheme=scheme) as page:
            page.goto(f"/questions/{full.questions['binary', 'open']}")
            seen[scheme] = page.get_by_role("figure").get_by_role("img").evaluate(corner)
    assert seen == {"light": [255, 255, 255, 255], "dark": [0x14, 0x17, 0x1A, 255]}


def test_every_page_fits_a_phone_and_loads_cleanly_from_the_site_alone(browser, full):
    """Chromium reports a breach of the content security policy as an error in the console."""
    broken = "[...document.images].filter(image => !image.naturalWidth).map(image => image.src)"
    errors, requests, widths = [], [], {}
    with tab(browser, full, viewport=PHONE) as page:
        page.on("console", lambda said: said.type == "error" and errors.append(said.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        for route in PAGES:
            for address in tour(page, full, route):
                widths[address] = page.evaluate("document.documentElement.scrollWidth")
                assert page.evaluate(broken) == []
        assert errors == []
        assert [url for url in requests if not url.startswith((f"{full.url}/", "data:"))] == []
        assert {at: width for at, width in widths.items() if width > PHONE["width"]} == {}

        with page.expect_console_message():
            page.evaluate("document.body.setAttribute('style', 'color: red')")
        assert "Content Security Policy" in errors[0]
