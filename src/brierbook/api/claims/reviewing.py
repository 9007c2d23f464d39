"""The methods that look back over the record: the hindsight scan, and its lists."""

from collections.abc import Iterator

from brierbook.api.claims.intake import Intake
from brierbook.arena.claims import reading, settling, tables
from brierbook.arena.claims.checks import record
from brierbook.arena.claims.dossier import Dossier
from brierbook.arena.cuts import Cut
from brierbook.claims import hindsight
from brierbook.ledger.view import View
from brierbook.model.dossiers import Correction, Coverage, Speaker, Statement
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft


class Reviewing(Intake):
    def people(self) -> list[Speaker]:
        return list(self._seen().speakers.values())

    def statements(self) -> list[Statement]:
        """Return every statement, in the order in which they were taken in."""
        return list(self._seen().statements.values())

    def coverage(self) -> list[Coverage]:
        """Return the list of what was read, with what the finder set aside."""
        return list(self._seen().coverage)

    def corrections(self) -> list[Correction]:
        with self._store.reading() as view:
            return list(reading.read(self._gate(view), Cut.of(view)).corrections)

    def scan(self) -> list[Statement]:
        """Read each admitted coding that is not yet scanned for signs of hindsight.

        Return all the statements that now wait for a review.
        """
        # The reading is slow, so it holds up other writers only if one has changed the claims.
        with self._store.reading() as view:
            scans, size = self._scans(view), view.size
        with self._working("coder") as writer:
            is_stale = tables.any_kept(writer, after=size)
            record(writer, *(self._scans(writer) if is_stale else scans))
        return self.flagged()

    def flagged(self) -> list[Statement]:
        """Return the statements that a scan flagged, or whose event is dated before them."""
        return [
            each
            for each in self.statements()
            if each.maybe_known or (each.scan and each.scan.verdict == "flagged")
        ]

    def review(self, statement: int, *, note: str) -> Statement:
        """Say that you have read a flagged statement again, and that its coding stands."""
        return self._annotate(statement, "scan", "reviewed", note)

    def _scans(self, view: View) -> list[Draft]:
        dossier = self._seen_in(view)
        admitted = (each for each in dossier.statements.values() if each.items)
        return [_scanned(each, dossier) for each in admitted if not each.scan]

    def _seen(self) -> Dossier:
        with self._store.reading() as view:
            return self._seen_in(view)

    def _seen_in(self, view: View) -> Dossier:
        self._require(view, "coder")
        return reading.as_seen(self._gate(view), Cut.of(view))


def _scanned(statement: Statement, dossier: Dossier) -> Draft:
    due = [settling.due_on(item, statement.said_on, dossier.rulebook) for item in statement.items]
    flags = hindsight.scan(
        dict(_written(statement, dossier)),
        quote=statement.quote or "",
        said_on=statement.said_on,
        deadlines=due,
    )
    value = {"type": "scan", "verdict": "flagged" if flags else "clean"}
    text = "; ".join(f"{quote(flag.words.text)} in {flag.field}" for flag in flags)
    return Draft("annotation", value, {"statement": statement.position}, {"text": text or None})


def _written(statement: Statement, dossier: Dossier) -> Iterator[tuple[str, str]]:
    """Give all that coders wrote for a statement, by where it is."""
    for coding in statement.codings:
        if coding.note:
            yield f"the note of coding {coding.position}", coding.note
    for key in (key for item in statement.items for key in (item.event, item.condition) if key):
        for field in ("proposition", "criterion", "readings"):
            if text := getattr(dossier.events[key].terms, field):
                yield f"the {field} of {key}", text
