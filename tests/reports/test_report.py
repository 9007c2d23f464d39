import pytest

import brierbook
from brierbook.formats.example import example_csv
from tests.books import day, joined, one_question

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


def test_boards_histories_and_fans(browser, tmp_path):
    said = [("a", 0, [0.1, 0.5, 0.9]), ("b", 3, [0.0, 0.2, 0.8])]
    ends = {"buckets": 2, "open_lower": True, "open_upper": True}
    book = joined(
        [
            one_question(
                ("a", 0, 0.3), ("b", 2, 0.8, {"ends_at": day(4)}), question="plain", known_at=day(6)
            ),
            one_question(
                ("a", 0, [0.5, None, 0.5]),
                ("a", 4, [0.2, 0.7, 0.1]),
                question="choice",
                options=[ATTACK, "y", "Other"],
                outcome="y",
            ),
            one_question(
                *said,
                question="log",
                range_min=1,
                range_max=100,
                zero_point=0,
                outcome="above_upper_bound",
                **ends,
            ),
            one_question(
                *said,
                question="date",
                type="date",
                range_min=day(0),
                range_max=day(90),
                outcome=None,
                **ends,
            ),
        ]
    )
    scores = brierbook.score(book, boards="relative", consensus="median")
    scores.write_report(tmp_path / "r.html", charts=["plain", "choice", "log", "date"])
    page = browser.new_page(viewport={"width": 360, "height": 800}, bypass_csp=True)
    page.goto((tmp_path / "r.html").as_uri())
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")

    def drawn(label):
        return page.locator(f'svg[aria-label*="{label}"]:visible').count()

    assert [
        drawn(name)
        for name in ("Relative total", "Peer average", "Baseline total", "Tournament total")
    ] == [1] * 4
    assert [
        drawn(name) for name in ("median's probability", "consensus over time", "last forecast")
    ] == [2] * 3
    assert "The outcome was above the upper bound." in page.inner_text("body")
    assert page.locator("img, script").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") == 360
