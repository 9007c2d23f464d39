"""The stream of public events."""

import json

from tests.sites import TERMS, Caller


def events(reply):
    assert reply.headers["content-type"].startswith("text/event-stream")
    fields = {}
    for line in reply.iter_lines(chunk_size=None, decode_unicode=True):
        if line:
            fields.update([line.split(": ", 1)])
        elif "data" in fields:
            yield int(fields["id"]), fields["event"], json.loads(fields.pop("data"))


def test_a_stream_shows_what_happens_and_ends_with_its_token(site):
    bot = site.agent("Bot")
    with bot.request("GET", "/api/v1/events", stream=True) as reply:
        stream = events(reply)
        site.ledger.ask("Private?", private=True, **TERMS)
        asked = site.ledger.ask(
            "Two\n\ndata: lines?",
            slug="blind",
            blind=True,
            criteria="a\n\ndata: b",
            closes="2031-04-01",
        )
        position, kind, event = next(stream)
        assert (position, kind, event["texts"]["criteria"]) == (
            asked.position,
            "question",
            "a\n\ndata: b",
        )
        bot.forecast("blind", 0.137)
        _, kind, event = next(stream)
        assert (kind, event["forecaster"], event["population"]) == (
            "forecast",
            "Bot",
            "external_agent",
        )
        assert (event["withheld"], event["probability"]) == (
            "hidden",
            None,
        )  # Though it is its own.
        site.admin.acts.revoke_token(bot.get("/me")["credential"]["id"])
        assert list(stream) == []


def test_a_stream_goes_on_from_its_last_event(site):
    site.choose(public=True)
    first, *later = (site.ledger.ask(f"{n}?", **TERMS).position for n in range(3))
    reply = Caller(site.url, None).request(
        "GET", "/events?after=0&follow=false", headers={"last-event-id": str(first)}
    )
    assert [position for position, *_ in events(reply)] == later
