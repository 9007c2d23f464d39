from datetime import date
from hashlib import sha256

import pytest

from brierbook.claims.sources import gather
from brierbook.errors import ServiceError, UnreadableError
from tests.stand_ins import Answer, Server, serving

DAY, LINK = date(2031, 3, 4), "https://pundit.example/bridge"
PAGE = f"""<!DOCTYPE html><html><head><title>The bridge</title>
<link rel="canonical" href="{LINK}">
<meta property="article:published_time" content="2031-03-04T23:30:00-05:00">
<script>var will = "It will crash."</script></head>
<body><nav>You may like</nav><article><h1>The bridge</h1><!-- It will hide. -->
<p>It <em>will</em>
open&nbsp;soon &amp; stay.<p>Fares<br>fall</article>
<div id="comments"><article>It will never open.</article></div></body></html>"""
RSS = f"""<?xml version="1.0"?>
<rss version="2.0" xmlns:content="http://purl.org/rss/1.0/modules/content/"><channel><title>P</title>
<item><title>The bridge</title><link>{LINK}</link><pubDate>Tue, 04 Mar 2031 23:30:00 -0500</pubDate>
<description>A teaser</description>
<content:encoded><![CDATA[<p>It will <b>open</b>.</p>]]></content:encoded></item>
<item><title>Paid</title><link>javascript:alert(1)</link><description>A teaser</description></item>
</channel></rss>"""
ATOM = f"""<feed xmlns="http://www.w3.org/2005/Atom"><title>P</title>
<entry><title>The bridge</title><link href="{LINK}"/><updated>2031-05-01T00:00:00Z</updated>
<published>2031-03-04T10:00:00Z</published><content>Fares will be &lt;b pence.</content></entry>
</feed>"""


def only(path):
    (document,) = gather(str(path)).documents
    return document


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.html", PAGE, "The bridge\n\nIt will open soon & stay.\n\nFares\n\nfall"),
        (
            "a.md",
            f'---\ntitle: "The bridge"\ndate: 2031-03-04\nurl: {LINK}\n---\nIt *will* [open](x).',
            "It will open.",
        ),
        (
            "a.txt",
            f"Title: The bridge\r\nDate: March 4, 2031\r\nSource: {LINK}\r\n\r\nIt won’t.".encode(
                "cp1252"
            ),
            "It won’t.",
        ),
        (
            "2031-03-04-bridge.TXT",
            f"The bridge\n{LINK}\n\nIt will.".encode("utf-16"),
            f"The bridge\n{LINK}\n\nIt will.",
        ),
    ],
    ids=["html", "markdown", "headed text", "named text"],
)
def test_a_saved_file_gives_its_text_date_link_and_hash(file, name, content, text):
    path = file(content, name)
    found = only(path)
    assert (found.title, found.published, found.link, found.text) == ("The bridge", DAY, LINK, text)
    assert found.sha256 == sha256(path.read_bytes()).hexdigest()


@pytest.mark.parametrize(
    "text", ["Date: 03/04/2031\n\nIt will.", "March 2031\nIt will.", "It will open by 2031-03-04"]
)
def test_a_date_is_never_guessed(file, text):
    assert only(file(text, "a.txt")).published is None


@pytest.mark.parametrize("line", ["2031-03-04", "Posted on Tuesday, March 4, 2031", "4 Mar 2031"])
def test_a_date_may_stand_on_a_line_near_the_top(file, line):
    assert only(file(f"The bridge\n{line}\n\nIt will.", "a.txt")).published == DAY


def test_a_page_may_nest_deeply(file):
    assert only(file("<div>" * 1500 + "It will.", "a.html")).text == "It will."


def test_a_folder_lists_what_it_could_not_read(file, tmp_path):
    for folder in ("2031", "a_files", ".git"):
        (tmp_path / folder).mkdir()
        file("It will.", f"{folder}/b.txt")
    file(b"%PDF-1.7", "c.pdf")
    file(bytes(range(32)) * 9, "d.txt")
    file(RSS, "feed.xml")
    found = gather(str(tmp_path))
    assert [each.name for each in found.documents] == ["2031/b.txt", "feed.xml#1", "feed.xml#2"]
    assert [name for name, reason in found.unread if "Save it" in reason] == ["c.pdf", "d.txt"]


def test_a_feed_gives_each_entry_on_its_writers_day(monkeypatch):
    monkeypatch.setenv("BRIERBOOK_ALLOW_NETWORKS", "127.0.0.1")
    with serving(Server()) as server:
        server.faults["/feed"] = Answer(body=RSS.encode())
        whole, stub = gather(f"{server.url}/feed?token=made-up").documents
        with pytest.raises(ServiceError, match="HTTP 404"):
            gather(f"{server.url}/gone")
    assert (whole.published, whole.link, whole.text) == (DAY, LINK, "It will open.")
    assert whole.sha256 == sha256(b"<p>It will <b>open</b>.</p>").hexdigest()
    assert (whole.stub, stub.stub, stub.published, stub.link) == (False, True, None, None)
    assert "made-up" not in whole.name


def test_an_atom_entry_is_dated_when_it_was_first_published(file):
    found = only(file(ATOM, "feed"))
    assert (found.published, found.link, found.text) == (DAY, LINK, "Fares will be <b pence.")


def test_bad_sources_are_refused_with_the_cause(file, tmp_path):
    (tmp_path / "empty").mkdir()
    causes = {
        tmp_path / "empty": "has no text",
        tmp_path / "absent.txt": "No such file",
        file(RSS[:-60], "cut.xml"): "cut off",
        file(PAGE, "page.xml"): "not an RSS or Atom feed",
        file(str(file(RSS, "real.xml")), "path.xml"): "not an RSS or Atom feed",
    }
    for path, cause in causes.items():
        with pytest.raises(UnreadableError, match=cause):
            gather(str(path))
