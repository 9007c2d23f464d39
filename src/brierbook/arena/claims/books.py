"""A ledger's public claims as the book that files give too."""

from collections.abc import Iterator

from brierbook.arena.claims import settling
from brierbook.arena.claims.dossier import Dossier
from brierbook.model.claims import ClaimBook, Decision, Item, Outcome, Person, Price, Rejection
from brierbook.model.dossiers import Coded, Coding, Registered, Statement


def book_of(dossier: Dossier) -> ClaimBook:
    statements, events = dossier.statements.values(), dossier.events.values()
    return ClaimBook.of(
        (item for statement in statements for item in _items(statement)),
        map(_outcome, events),
        people=(Person(each.name, each.coverage) for each in dossier.speakers.values()),
        rejections=(_rejection(each, each.reason) for each in statements if each.reason),
        prices=(Price(e.key, p.quoted_on, p.deadline, p.price) for e in events for p in e.prices),
        decisions=(
            _decisions(*each.codings[:2])
            for each in statements
            if each.coded_by == "two_coders" and each.codings
        ),
    )


def _items(statement: Statement) -> Iterator[Item]:
    for item in statement.items:
        own = {name: getattr(item, name) for name in Item._fields if hasattr(item, name)}
        own |= {"said_on": statement.said_on, "statement": str(statement.position)}
        yield Item(statement.person, **own)


def _outcome(event: Registered) -> Outcome:
    if not (found := event.finding):
        return Outcome(event.key, event.terms.area)
    days = found.happened_on, found.checked_through, found.happened_by
    return Outcome(event.key, event.terms.area, found.state, *days)


def _rejection(statement: Statement, reason: str) -> Rejection:
    checked = statement.confirmation
    confirmed = checked.verdict == "confirmed" if checked and reason == "REPORT" else None
    return Rejection(statement.person, reason, statement.said_on, confirmed)


def _decisions(first: Coding, second: Coding) -> tuple[Decision, Decision]:
    """A compound statement is one observation, given by the items that match least."""

    def decision(coding: Coding, item: Coded | None) -> Decision:
        if item is None:
            return Decision(admit=not coding.reason)
        return Decision(True, item.event, item.deadline, item.bin, item.asserts)

    a, b = (settling.pairs(first, second) or [(None, None)])[-1]
    return decision(first, a), decision(second, b)
