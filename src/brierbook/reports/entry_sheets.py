"""Questions and their entries, in words."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from datetime import datetime, time, tzinfo
from decimal import Context, Decimal
from functools import partial
from typing import Any

from brierbook.model import criteria
from brierbook.model.instants import in_words, instant, moment, read_instant
from brierbook.model.records import Event, Invited, Person, Question
from brierbook.model.wording import count, listing, quote, shorten
from brierbook.reports.grids import Column, Grid, cells, filled, of_facts
from brierbook.reports.sheets import Sheet

RESOLVER = "the resolver"
"""It makes the proposals that no person recorded."""
_SHOWN = 100
_ACTIONS = {
    "resolution": "{outcome}",
    "correction": "a correction to {outcome}",
    "annulment": "an annulment",
    "reopening": "a reopening",
    "dispute": "an annulment, by dispute",
    "retraction": "retracting import {target}",
}
_CLAIM_KINDS = (
    *("speaker", "coverage", "statement", "annotation", "event", "price"),
    *("coding", "second_coding", "recoding", "finding", "recheck"),
)
_REMARKS = ("reasoning", "reason", "evidence", "note", "comment", "trigger")
_TIMING = {
    "witnessed": "Witnessed times are from the ledger's own clock.",
    "claimed": "Claimed times are only what an imported file said.",
}


def asked(question: Question, zone: tzinfo, *, dry_run: bool = False) -> Sheet:
    said = f"{quote(question.title)} as {question.slug}"
    verb = "Would record" if dry_run else "Recorded"
    text = f"{verb} {what(question.mine, zone)} on {said}." if question.mine else f"Asked {said}."
    hidden = " Forecasts are hidden until then." if question.blind else ""
    hooked = f" It is resolved by “{question.criterion}”." if question.criterion else ""
    return Sheet(question, text, footer=f"It closes {_close(question, zone)}.{hidden}{hooked}")


def recorded(event: Event, zone: tzinfo) -> Sheet:
    on, said = event.question, what(event, zone)
    whose = f" for {event.forecaster}" if event.proxy else ""
    text = {
        "forecast": f"Recorded {said}{whose} on {on}",
        "withdrawal": f"Withdrew the forecast{whose} on {on}",
        "resolution": f"Resolved {on} as {said}",
        "correction": f"Corrected {on} to {said}",
        "annulment": f"Annulled {on}",
        "reopening": f"Reopened {on}",
        "revision": f"Revised {on}: {said}",
        "rulebook": f"Adopted the rulebook {said}, which rescores everyone",
        "claims_rulebook": f"Adopted the rulebook {said} for claims",
        "retraction": f"Retracted {said}",
        "proposal": f"Proposed {said}{f' on {on}' if on else ''}, for another reviewer to approve",
    }[event.kind]
    return Sheet(event, f"{text}. That is entry {event.position}.")


def erased(events: list[Event]) -> Sheet:
    return Sheet(events, f"Erased {gone(events)}.", footer="Earlier exports and backups have it.")


def gone(erasures: Sequence[Event]) -> str:
    return listing(
        f"the {listing((e.value or {})['fields'])} of entry {e.target}" for e in erasures
    )


def questions(found: list[Question], zone: tzinfo, summary: str) -> Sheet:
    def name(question: Question) -> str:
        return question.slug if len(question.slug) <= 36 else f"@{question.position}"

    is_titled = any(question.title != name(question) for question in found)
    columns = [
        Column("Slug", cells(found, name), "name"),
        Column("Question", [shorten(q.title, 120) * is_titled for q in found], "name"),
        Column("Closes", cells(found, lambda q: _short_close(q, zone)), "name"),
        Column(
            "Status",
            [value_in_words(q.outcome, zone) if q.outcome else q.status for q in found],
            "name",
        ),
        Column("Mine", [shorten(what(q.mine, zone), 40) if q.mine else "" for q in found], "name"),
        Column("Forecasts", cells(found, lambda q: f"{q.forecasts:,}"), spare=True),
    ]
    return Sheet(found, summary, [Grid(filled(columns))] if found else [])


def question(shown: Question, zone: tzinfo) -> Sheet:
    events, bounds = shown.history or (), shown.range
    known = f", known {in_words(instant(shown.known_at), zone)}" if shown.known_at else ""
    known += " (self-resolved)" * shown.self_resolved
    marks = {"blind": shown.blind, "private": shown.private, "a crisis": shown.crisis}
    facts = {
        "Slug": f"{shown.slug} (@{shown.position})",
        "Status": ", ".join([shown.status, *filter(marks.get, marks)]),
        "Outcome": shown.outcome and f"{value_in_words(shown.outcome, zone)}{known}",
        "Closes": shown.closes_at and _close(shown, zone).removeprefix("on ").removeprefix("at "),
        "Type": shown.type if shown.type != "binary" else None,
        "Options": ", ".join(shown.options),
        "Range": bounds
        and " to ".join(value_in_words(bounds[end], zone) for end in ("min", "max")),
        "Criteria": shown.criteria,
        "Source": shown.source,
        "Domain": shown.domain,
        "Criterion": shown.criterion,
        "Market": shown.market,
    }
    terms = of_facts(facts)
    return Sheet(shown, shown.title, [terms, _history(events, zone, of_one=True)], listed=events)


def log(events: list[Event], zone: tzinfo) -> Sheet:
    summary = f"The last {count(len(events), 'entry', 'entries')}." if events else "There are none."
    return Sheet(events, summary, [_history(events, zone, of_one=False)] if events else [])


def invited(person: Person, link: str) -> Sheet:
    text = f"Send this link to {person.name}. It sets their password, once, within three days."
    return Sheet(Invited(**asdict(person), link=link), text, footer=link)


def waiting(events: list[Event], zone: tzinfo) -> Sheet:
    summary = f"{count(len(events), 'proposal waits', 'proposals wait')} for a reviewer."
    return Sheet(events, summary, [_history(events, zone, of_one=False)] if events else [])


def reviewed(events: list[Event]) -> Sheet:
    verb = "Rejected" if events[0].kind == "rejection" else "Approved"
    return Sheet(events, f"{verb} {count(len(events), 'proposal')}.")


def what(event: Event, zone: tzinfo) -> str:
    """Say in a few words what an entry holds."""
    value, texts = event.value, event.texts
    if value is None:
        return f"[{event.withheld}]"
    outcome = value_in_words(value.get("outcome") or "", zone)
    tellers: dict[str, Callable[[], str]] = {
        "forecast": lambda: _forecast(value, zone) + " (a price)" * ("is_price" in value),
        "backtest": lambda: _forecast(value, zone),
        "version": lambda: texts.get("model", ""),
        "resolution": lambda: outcome,
        "correction": lambda: outcome,
        "proposal": lambda: _ACTIONS[value["action"]].format(outcome=outcome, target=event.target),
        "question": lambda: _terms(value, texts, zone),
        "revision": lambda: _terms(value, texts, zone),
        "rulebook": lambda: f"{value['name']} {value['version']}",
        "claims_rulebook": lambda: f"{value['name']} {value['version']}",
        **{kind: partial(_of_claims, value, texts) for kind in _CLAIM_KINDS},
        **dict.fromkeys(
            ("criterion", "market"),
            lambda: "" if event.erased else str(criteria.read(value, texts)),
        ),
        "crisis": lambda: "never to be approved automatically",
        "attempt": lambda: f"{value['service']}: {value['result'].replace('_', ' ')}",
        "policy": lambda: f"automatic approval {'on' if value['automatic'] else 'off'}",
        "prediction": lambda: " · ".join(texts[n] for n in ("subject", "object") if n in texts),
        **dict.fromkeys(("survey", "readout"), lambda: count(value["records"], "record")),
        "sighting": lambda: texts.get("record", ""),
        "lockbox": lambda: f"{count(len(value['predictions']), 'pair')}, until {value['read_on']}",
        "briefing": lambda: f"{count(len(value['evidence']), 'piece')} of evidence",
        "step": lambda: texts.get("failure", value["part"]),
        "update": lambda: f"{_percent(value['prior'])} to {_percent(value['posterior'])}",
        **dict.fromkeys(("storyline", "suggestion"), lambda: texts.get("title", "")),
        "development": lambda: ", ".join(map(_percent, value["weights"])),
        "tie": lambda: "its storyline",
        "link": lambda: f"{value['type']}, by {value['shift']}",
        "erasure": lambda: gone([event]),
        "retraction": lambda: f"import {event.target}",
        "listing": lambda: "added to a tournament" if value["in"] else "taken out of a tournament",
        "membership": lambda: (
            "placed in a tournament" if value["in"] else "taken out of a tournament"
        ),
        "tournament": lambda: texts.get("name", ""),
        "reset": lambda: "a way in to their account",
        "import": lambda: texts.get("private.files") or ", ".join(value["formats"]),
        "grant": lambda: ", ".join(value["roles"]) or "forecaster",
        "verification": lambda: "expert" if value["expert"] else "not an expert",
    }
    if event.kind in tellers:
        return tellers[event.kind]()
    return str(value.get("name") or value.get("timezone") or "")


def remarks(event: Event) -> list[str]:
    """Return what was said with an entry, and what a reader should know of it."""
    found = [event.texts[name] for name in _REMARKS if name in event.texts]
    found += ["the approver had forecast it"] * ("approver_forecast" in (event.value or ()))
    return found + [f"{name} erased" for name in event.erased]


def _of_claims(value: Mapping[str, Any], texts: Mapping[str, str]) -> str:
    said = [texts[name] for name in ("person", "event", "title", "quote") if name in texts]
    said += [
        value[name]
        for name in ("type", "state", "reason", "ground", "verdict", "price")
        if name in value
    ]
    said += [count(len(value["items"]), "item")] if "items" in value else []
    return ", ".join(said)


def _terms(value: Mapping[str, Any], texts: Mapping[str, str], zone: tzinfo) -> str:
    named = [name for name in ("title", "criteria", "source", "domain") if name in texts]
    words = [f"{name} {quote(texts[name])}" for name in named]
    if "closes_at" in value:
        words.append(f"closes {value.get('closes_on') or value_in_words(value['closes_at'], zone)}")
    return ", ".join(words)


def _history(events: Sequence[Event], zone: tzinfo, *, of_one: bool) -> Grid:
    shown = events[-_SHOWN:] if of_one else events

    def said(event: Event) -> str:
        notes = remarks(event)
        words = f"{what(event, zone)} {'— ' * bool(notes)}{'; '.join(notes)}"
        return shorten(" ".join(words.split()).removeprefix("— "), 300)

    def timing(event: Event) -> str:
        by = [f"entered by {event.recorded_by}"] * (event.proxy and event.timing == "witnessed")
        stamp = [f"stamped {_short(event.stamped_at, zone)}"] if event.stamped_at else []
        return ", ".join([event.timing, *by, *stamp, *["retracted"] * event.retracted])

    columns = [
        Column("Entry", cells(shown, lambda event: str(event.position))),
        Column("When", [_short(e.made_at, zone) if e.made_at else "" for e in shown], "name"),
        Column("Kind", [event.kind for event in shown], "name"),
        Column("Question", [shorten(e.question or "", 40) * (not of_one) for e in shown], "name"),
        Column("Who", [e.forecaster or _by(e) for e in shown], "name"),
        Column("What", cells(shown, said), "name"),
        Column("Time", cells(shown, timing), "name"),
    ]
    caption = [f"Times are in {zone}."]
    caption += [text for word, text in _TIMING.items() if any(e.timing == word for e in shown)]
    if len(events) > len(shown):
        caption.append(f"These are the last {_SHOWN} of {len(events):,}; CSV and JSON have all.")
    return Grid(filled(columns), caption=" ".join(caption))


def _by(event: Event) -> str:
    """Name the recorder only where a second person is the point."""
    is_review = event.kind in ("proposal", "rejection") or event.proposal is not None
    return (event.recorded_by or RESOLVER) * is_review


def _forecast(value: Mapping[str, Any], zone: tzinfo) -> str:
    if "probability" in value:
        return _percent(value["probability"])
    if "probabilities" in value:
        chances = value["probabilities"].items()
        return ", ".join(f"{option} {_percent(chance)}" for option, chance in chances if chance)
    if "quantiles" in value:
        levels = sorted(value["quantiles"], key=float)
        if levels == ["0.1", "0.5", "0.9"]:
            low, middle, high = (value_in_words(value["quantiles"][p], zone) for p in levels)
            return f"{middle} (80% between {low} and {high})"
        return ", ".join(
            f"{_percent(p)} ≤ {value_in_words(value['quantiles'][p], zone)}" for p in levels
        )
    return f"a CDF of {count(len(value['cdf']), 'point')}"


def _percent(decimal: str) -> str:
    """Write a chance as it was given, where a score's percentages are rounded."""
    return f"{Context(prec=6).multiply(Decimal(decimal), 100).normalize():f}%"


def value_in_words(text: str, zone: tzinfo) -> str:
    """Write an outcome or a quantile. The start or the end of a day is just that day."""
    try:
        at = read_instant(text) if text.endswith("Z") else None
    except ValueError:
        at = None
    if at is None:
        return text
    local = moment(at, zone)
    is_day = local.time() in (time.min, time.max)
    return f"{local.day} {local:%b %Y}" if is_day else in_words(at, zone)


def _close(question: Question, zone: tzinfo) -> str:
    assert question.closes_at
    day, at = question.closes_on, instant(question.closes_at)
    if day and question.closes_at.astimezone(zone).time() == datetime.min.time():
        return f"at the end of {in_words(at - 1, zone)} ({zone})"
    return f"on {in_words(at, zone)}"


def _short_close(question: Question, zone: tzinfo) -> str:
    if question.closes_on or not question.closes_at:
        return str(question.closes_on or "")
    return f"{question.closes_at.astimezone(zone):%Y-%m-%d %H:%M %Z}"


def _short(when: datetime, zone: tzinfo) -> str:
    return f"{when.astimezone(zone):%Y-%m-%d %H:%M}"
