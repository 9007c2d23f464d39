"""How the site writes times, populations and beliefs."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime, tzinfo

from markupsafe import Markup

from brierbook.model.agents import TokenScope
from brierbook.model.figures import Crowd
from brierbook.model.instants import moment, read_instant
from brierbook.model.intake import Note
from brierbook.model.records import POPULATIONS, Event, Person, Question, QuestionType, Status
from brierbook.reports.entry_sheets import value_in_words
from brierbook.reports.numerals import ABSENT, percent, quantity

TYPES: Mapping[QuestionType, str] = {
    "binary": "Yes or no",
    "choice": "One of several",
    "numeric": "A number",
    "discrete": "A count",
    "date": "A date",
}
STATUSES: Mapping[Status, str] = {
    "upcoming": "Upcoming",
    "open": "Open",
    "overdue": "Awaiting its outcome",
    "resolved": "Resolved",
    "annulled": "Annulled",
}
SCOPES: Mapping[TokenScope, str] = {
    "read": "questions, records and boards",
    "forecast": "also withdraw, ask for a reveal, and join a tournament",
    "comment": "and vote, if a person's",
    "propose": "outcomes, for a reviewer to approve",
    "ask": "questions and run tournaments, with the role of author",
    "review": "proposals, with the role of reviewer",
    "claims": "take in, code and resolve public claims, with those roles",
    "manage": "your agents, your tokens and your name",
    "admin": "run the site, with the role of admin",
}
INFORMATION = {"blind": "made blind", "revealed": "made after a reveal", "open": "made in the open"}
_UNSHOWN = ("unscored", "coverage", "medals", "reopened")
_ABOUT_FLAGS = re.compile(r"(^|[.;] )[^.;]*--[a-z][^.;]*\.")


@dataclass(frozen=True, slots=True)
class Belief:
    figure: str
    detail: str
    chances: Mapping[str, float]
    """For a bar each: yes, or every option, or none on a range."""

    def __str__(self) -> str:
        return f"{self.figure} {self.detail}"


def labelled(person: Person) -> str:
    return f"{person.name} ({POPULATIONS[person.population]})"


def when(at: datetime | int | str, zone: tzinfo) -> Markup:
    at = read_instant(at) if isinstance(at, str) else at
    local = (moment(at) if isinstance(at, int) else at).astimezone(zone)
    text = f"{local.day} {local:%b %Y, %H:%M %Z}"
    return Markup('<time datetime="{}">{}</time>').format(local.isoformat(timespec="seconds"), text)


def closing(question: Question, zone: tzinfo, *, exact: bool = False) -> Markup:
    """Write a deadline. A whole day is that day for everyone, wherever they are."""
    day, at = question.closes_on, question.closes_at
    if not (day and at):
        return when(at, zone) if at else Markup("no set time")
    text = Markup('<time datetime="{}">{}</time>').format(day, f"{day.day} {day:%B %Y}")
    return text + Markup(", at the end of the day ({})").format(when(at, zone)) if exact else text


def belief(crowd: Crowd, question: Question, zone: tzinfo) -> Belief:
    if question.type == "binary":
        return Belief(percent(crowd.values[0]), "chance", {"Yes": crowd.values[0] or 0})
    if question.type == "choice":
        chances = {o: p or 0 for o, p in zip(question.options, crowd.values, strict=True)}
        leader = max(chances, key=chances.__getitem__)
        return Belief(percent(chances[leader]), leader, chances)

    def write(number: float | None) -> str:
        if number is None or question.type != "date":
            return quantity(number and (number if abs(number) > 100 else float(f"{number:.3g}")))
        day = moment(round(number * 1e6), zone)
        return f"{day.day} {day:%b %Y}"

    _, low, _, median, _, high, _ = map(write, crowd.values)
    known = ABSENT not in (low, high)
    return Belief(median, f"80% between {low} and {high}" if known else "median", {})


def bounds(question: Question, zone: tzinfo) -> str:
    own = question.range or {}
    low, high = (value_in_words(own[end], zone) for end in ("min", "max"))
    if question.type == "discrete" and float(high) - float(low) == own["buckets"]:
        low, high = f"{float(low) + 0.5:,g}", f"{float(high) - 0.5:,g}"  # The buckets' middles.
    beyond = ["below"] * own["open_lower"] + ["above"] * own["open_upper"]
    return f"{low} to {high}" + (f", or {' or '.join(beyond)}" if beyond else "")


def provenance(event: Event) -> str:
    value = event.value or {}
    told = {
        "imported, so the time is only claimed": event.timing == "claimed",
        "entered by an admin": event.proxy and event.timing == "witnessed",
        INFORMATION.get(value.get("information", ""), ""): "information" in value,
        f"version {event.version}": event.version is not None,
        "research-assisted": "assisted" in value,
        "out of their Peer average": "opted_out" in value,
    }
    return ", ".join(text for text, holds in told.items() if holds)


def notes(found: Iterable[Note]) -> list[str]:
    """Leave out the advice about flags, and what a page shows in its own way."""
    texts = (_ABOUT_FLAGS.sub(".", note.text) for note in found if note.code not in _UNSHOWN)
    return [text.replace("..", ".") for text in texts if text != "."]


def outcome(question: Question, zone: tzinfo) -> str:
    text = question.outcome or ""
    if question.type == "choice" and question.status != "annulled":
        return text
    text = value_in_words(text, zone).replace("_", " ")
    return text[:1].upper() + text[1:]
