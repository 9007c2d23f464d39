"""Each public page about claims, as a function of the casebook and of nothing about the visitor."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from typing import Any

from brierbook.arena.claims.corrections import coding_in_words
from brierbook.claims.finder import missed
from brierbook.model.dossiers import Coverage, Registered, Statement
from brierbook.reports.claims import figures, frames, grids, person_grids, sentences
from brierbook.reports.claims.casebook import Casebook, area_key
from brierbook.reports.claims.dossiers import disclosures
from brierbook.rules.writing import as_toml
from brierbook.web.claims.choosing import KINDS, Choice, pick
from brierbook.web.paging import Paged
from brierbook.web.replies import Page, Records

_STATEMENTS, _EVENTS, _LATEST = 30, 200, 5


def overview(book: Casebook, key: None = None) -> Page:
    scores, rulebook = book.scores, book.rulebook
    people, everyone = scores.people, len(scores)
    tables = {
        "people": lambda: scores.to_frame().to_dicts(),
        "scores": grids.scores(people, rulebook, everyone),
        "states": grids.states(people, everyone),
        "references": grids.references(scores.references, rulebook),
        "sensitivity": grids.sensitivity(people, rulebook),
        "pairs": grids.pairs(scores.pairs),
    }
    context = {
        "kinds": Choice().by_kind(book),
        "notes": [*disclosures(book.dossier.statements.values()), *sentences.unchecked(people)],
        "shared": [
            e for e in _most_predicted(book) if len(book.clusters_on.get(e.position, ())) > 1
        ],
    }
    facts = {"rules": scores.rules, "as_of": scores.as_of, "position": scores.position}
    drawn = figures.board(people, rulebook)
    return _page(book, "overview", "Public claims", context, tables, drawn, facts)


def person(book: Casebook, key: int) -> Page:
    speaker, rulebook = pick(book.speakers, key, "person"), book.rulebook
    card, said = book.cards[speaker.name], book.said_by.get(speaker.name, [])
    read = [each for each in book.dossier.coverage if each.person == speaker.name]
    clusters = book.clusters_of.get(speaker.name, [])
    context = {
        "speaker": speaker,
        "card": card,
        "summary": sentences.of_person(card, rulebook),
        "notes": [*disclosures(said), *sentences.unchecked([card])],
        "kinds": Choice(person=key).by_kind(book),
        "latest": said[:_LATEST],
        "clusters": sorted(clusters, key=lambda c: (c.brier is None, -(c.brier or 0))),
        "read": read,
        "sample": _sample(read),
    }
    tables = {
        "claims": lambda: frames.claims(book.scorer, speaker.name).to_dicts(),
        "scores": grids.scores([card], rulebook),
        "states": grids.states([card]),
        "composition": person_grids.composition(card, rulebook),
        "sensitivity": person_grids.sensitivity(card, rulebook),
        "references": person_grids.skills(card, rulebook),
        "areas": person_grids.areas(card, rulebook),
        "pairs": grids.pairs(book.scorer.pairs(speaker.name)),
        "coverage": read,
    }
    drawn = figures.of_person(card, book.scorer)
    return _page(book, "person", speaker.name, context, tables, drawn, {"card": card})


def statements(book: Casebook, key: None = None, *, page: int = 1, **query: Any) -> Page:
    choice = Choice(**query)
    kinds = choice.by_kind(book)
    found = kinds[choice.show]
    context = {
        "choice": choice,
        "query": {name: value for name, value in asdict(choice).items() if value},
        "kinds": kinds,
        "paged": Paged.of(found, page, _STATEMENTS),
    }
    title = KINDS[choice.show][0] if choice.show in ("commitments", "reports") else "Statements"
    return _page(book, "statements", title, context, {"statements": _rows(book, found)})


def statement(book: Casebook, key: int) -> Page:
    said = pick(book.statements, key, "statement")
    title = f"{said.person}, {said.said_on}" if said.said_on else said.person
    tables = {"items": _rows(book, [said]), "codings": said.codings, "replies": said.replies}
    return _page(
        book, "statement", title, {"statement": said, "coding_in_words": coding_in_words}, tables
    )


def events(book: Casebook, key: None = None, *, page: int = 1) -> Page:
    found = _most_predicted(book)
    context = {"paged": Paged.of(found, page, _EVENTS)}
    return _page(book, "events", "Events", context, {"events": found})


def event(book: Casebook, key: int) -> Page:
    found = pick(book.events, key, "event")
    clusters = book.clusters_on.get(key, [])
    said = {line.statement.position: line.statement for c in clusters for line in c.lines}
    ordered = sorted(said.values(), key=lambda each: (each.said_on, each.position))
    context = {"event": found, "clusters": clusters, "paged": Paged.of(ordered, 1, _STATEMENTS)}
    tables = {
        "statements": _rows(book, ordered),
        **{name: getattr(found, name) for name in ("versions", "findings", "rechecks", "prices")},
    }
    return _page(book, "event", found.terms.proposition or found.key, context, tables)


def area(book: Casebook, key: str) -> Page:
    found = pick(book.areas, key, "area")
    within = [each for each in _most_predicted(book) if each.terms.area == found.name]
    tables = {"scores": grids.in_area(book.scores.people, found.name, book.rulebook)}
    context = {"area": found, "key": key, "events": within}
    return _page(book, "area", found.label, context, {**tables, "events": within})


def method(book: Casebook, key: None = None) -> Page:
    dossier = book.dossier
    context = {
        "toml": as_toml(book.rulebook),
        "confidence": sentences.confidence(book.rulebook),
        "variants": grids.variant_labels(book.rulebook),
        "notes": disclosures(dossier.statements.values()),
        "sample": _sample(dossier.coverage),
        "rechecks": [each for event in book.events.values() for each in event.rechecks],
    }
    tables = {
        "corrections": dossier.corrections,
        "agreement": grids.agreement(book.scores.agreement),
    }
    return _page(book, "method", "How claims are scored", context, tables)


def _page(book: Casebook, name: str, title: str, context: Mapping[str, Any], *more: Any) -> Page:
    shared = {
        "book": book,
        "rulebook": book.rulebook,
        "footer": sentences.rules_line(book.rulebook, book.scores.as_of, book.scores.position),
        "KINDS": KINDS,
        "STATES": grids.STATES,
        "area_key": area_key,
        "has_rows": grids.has_rows,
    }
    return Page(f"claims/{name}.html", title, {**shared, **context}, *more)


def _most_predicted(book: Casebook) -> list[Registered]:
    return sorted(book.events.values(), key=lambda e: -len(book.clusters_on.get(e.position, ())))


def _sample(read: Sequence[Coverage]) -> dict[str, Any]:
    """How many forecasts the finder may have missed, going by the sample that was read again."""
    names = ("set_aside", "reread", "admitted")
    sums = {name: sum(getattr(each, name) for each in read) for name in names}
    return {**sums, "missed": missed(**sums)}


def _rows(book: Casebook, found: Sequence[Statement]) -> Callable[[], Records]:
    return lambda: [row for each in found for row in book.rows_of(each)]
