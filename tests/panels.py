"""A scripted endpoint that plays every seat of the panel."""

import os
from contextlib import contextmanager
from unittest.mock import patch

from brierbook.api.member import Member
from brierbook.arena.access import accounts
from brierbook.arena.founding import recording
from brierbook.rules.roster import load_roster
from brierbook.services import pace
from tests import stand_ins
from tests.language_models import evidence, scripted
from tests.public_services import as_json

ROSTER = load_roster(None)
NAMES = [seat.name for seat in ROSTER.analysts]


def task(request):
    return request["response_format"]["json_schema"]["name"]


def told(request):
    return request["messages"][0]["content"]


def seat(request):
    return next((each.name for each in ROSTER.seats if each.prompt in told(request)), None)


def usual(request):
    """Hawks and bulls say 80, the rest 40, and the arbiter takes the weighted mean."""
    shown, name = evidence(request), seat(request) or ""
    match task(request):
        case "forecast":
            is_bold = name.endswith(("hawk", "bull"))
            return {"reasoning": f"So thinks {name}.", "percent": 80 if is_bold else 40}
        case "ruling":
            return {"reasoning": "By the weights.", "percent": shown["weighted_mean"]}
        case "likelihood":
            trigger = shown["evidence"][0]["title"]
            return {"trigger": trigger, "likelihood_ratio": "3", "confidence": "high"}
        case "interpretations":
            return {"summary": "It points one way.", "ratios": ["10", "0.5"]}
        case "drafts":
            title = f"Will {shown['your_field'][0]} calm down?"
            return {"questions": [{"title": title, "criteria": "C", "source": "S", "days": 60}]}
    is_vague = "military" in shown["question"]
    return {"challenge": "One source only.", "soundness": 20 if is_vague else 70}


def asked(server, name, who=None):
    return [r for r in server.asked if task(r) == name and who in (None, seat(r))]


@contextmanager
def playing(script=usual):
    with (
        scripted(script) as server,
        patch.dict(os.environ, BRIERBOOK_MODEL_URL=server.base, BRIERBOOK_MODEL="scripted"),
    ):
        yield server


@contextmanager
def in_the_news(title, day):
    with stand_ins.serving(stand_ins.Server()) as search, patch.object(pace, "sleep"):
        found = {"url": "https://news.example/1", "title": title, "publishedDate": str(day)}
        search.faults["/search"] = as_json({"results": [found | {"content": "It is synthetic."}]})
        with patch.dict(os.environ, BRIERBOOK_SEARXNG_URL=search.url):
            yield


def sit(ledger, *slugs):
    """Have the panel forecast and draft. Return the first question, a storyline and a draft."""
    story = ledger.storylines.add("The harbour works", ["On time", "Late"], questions=slugs)
    with playing(), in_the_news("The cranes have come", story.developments[0].at.date()):
        ledger.panel.run(questions=slugs, draft=True)
    return story.questions[0], story.position, ledger.panel.drafts()[0].position


def sit_at_length(ledger, clock):
    """Go through every kind of entry that the panel makes. Return a question and its storyline."""
    slugs = ["harbour", "ferry", "dredger"]
    for slug in slugs:
        ledger.ask(f"Will the {slug} be ready?", slug=slug, closes="in 5 days", domain="economics")
    question, storyline, draft = sit(ledger, *slugs)
    ledger.panel.dismiss(draft)
    for slug in slugs[1:]:
        ledger.storylines.link(slug, "harbour", shift=-0.3)
    clock.wait(days=1)
    with playing(), in_the_news("The steel is here", clock.now.date()):
        ledger.panel.update()
    made = ledger.resolve("harbour", "yes", evidence="Seen")
    if made.kind == "proposal":
        with recording(ledger._store) as writer:
            reviewer = accounts.enrol(writer, "Harbour master", ["reviewer"])
        Member(ledger._store, reviewer).approve(made)
    return question, storyline
