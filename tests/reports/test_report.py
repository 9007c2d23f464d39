import pytest

import brierbook
from brierbook.formats.example import example_csv

ATTACK = "</svg></title><img src=x onerror='document.title=1'><script>document.title=1</script>\"'"


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "example.csv").write_text(example_csv() + "Timid,Oops,work,likely,,,,yes\n")
    scores = brierbook.score(folder / "example.csv", by="domain")
    scores.write_report(folder / "report.html")
    return scores, folder / "report.html"


@pytest.mark.parametrize("width", [1280, 360])
def test_the_report_is_whole_offline_and_fits_the_screen(browser, example, width):
    scores, path = example
    page = browser.new_page(viewport={"width": width, "height": 800})
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(path.as_uri())

    assert requests == [path.as_uri()]
    assert page.locator("figure svg:visible").count() == 4
    text = page.inner_text("body")
    for part in (
        scores.summary,
        "Biggest surprises",
        "up to 30 days",
        "“likely” is not a number",
        "domain: sport",
        "Method",
    ):
        assert part in text
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert page.evaluate("document.documentElement.scrollWidth") == width
    assert page.locator("svg:not([role=img][aria-label])").count() == 0


def test_text_stays_text(browser, tmp_path):
    table = [
        {
            "forecaster": f"{ATTACK}{who}",
            "question": f"{ATTACK}{q}",
            "domain": ATTACK + "\x00\x1b",
            "probability": p,
            "outcome": 1,
        }
        for who in "ab"
        for q, p in enumerate([0.1] * 5 + [ATTACK])
    ]
    scores = brierbook.score(table, by="domain")
    scores.write_report(tmp_path / "report.html")
    for html in ((tmp_path / "report.html").read_text(), scores._repr_html_()):
        page = browser.new_page(bypass_csp=True)
        page.set_content(html)
        assert page.locator("img, script").count() == 0
        assert ATTACK in page.inner_text("body")


def test_surprises_are_the_worst_counted_forecasts(tmp_path):
    said = [("mild", 0.4), ("revised", 0.01), ("revised", 0.9), ("shock", 0.05)]
    brierbook.score(
        [{"question": q, "probability": p, "outcome": 1} for q, p in said]
    ).write_report(tmp_path / "r.html")
    html = (tmp_path / "r.html").read_text()
    assert html.index(">shock<") < html.index(">mild<")
    assert ">revised<" not in html


def test_a_report_with_nothing_to_score_says_why(tmp_path):
    brierbook.score([{"probability": 0.5, "outcome": "open"}]).write_report(tmp_path / "r.html")
    assert (
        "Nothing can be scored yet, with 1 question still open" in (tmp_path / "r.html").read_text()
    )
