"""The methods that fix the rules, and take in people and what they said."""

from collections.abc import Sequence
from hashlib import file_digest
from os import PathLike
from pathlib import Path

from brierbook.api.claims.session import Desk, Name, checked_link
from brierbook.api.session import When
from brierbook.arena import roles
from brierbook.arena.claims import reading, rulebooks, speakers
from brierbook.arena.claims.checks import in_force, record, value_of
from brierbook.arena.claims.shelves import Shelves
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.arena.wording import checked_name, checked_text
from brierbook.claims import coder
from brierbook.errors import UnreadableError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.dossiers import Speaker, Statement
from brierbook.model.records import Event
from brierbook.proofs.entries import Draft
from brierbook.rules.claims.loading import load_claim_rulebook


class Intake(Desk):
    def adopt(self, rules: str | PathLike[str], *, reason: str | None = None) -> Event:
        """Put a rulebook in force: a built-in one, or a file. A change rescores everyone."""
        with about("rules"):
            rulebook = load_claim_rulebook(rules)
        with self._recording() as writer:
            roles.require(writer, "admin")
            at = rulebooks.adopt(writer, rulebook, checked_text("reason", reason))
            return self._event(writer, at)

    def person(
        self,
        name: str,
        *,
        coverage: str | None = None,
        affiliations: Sequence[str] | None = None,
        searches: Sequence[str] | None = None,
        reason: str | None = None,
    ) -> Speaker:
        """Add a public figure, or change what is given of one who is there.

        `searches` are the fixed strings with which you look for their words in other outlets.
        """
        with self._working("coder") as writer:
            at = speakers.look_up(writer, name := checked_key("name", name))
            old = self._speaker(writer, at) if at else None
            ties = old.affiliations if old else ()
            if affiliations is not None:
                ties = tuple(checked_name("affiliations", a) for a in affiliations if a.strip())
            terms = old.searches if old else ()
            if searches is not None:
                terms = tuple(checked_name("searches", s, 1_000) for s in searches if s.strip())
            coverage = coverage or (old.coverage if old else None)
            if old and (coverage, ties, terms) == (old.coverage, old.affiliations, old.searches):
                return old
            texts = {speakers.NAME: None if old else name, "affiliations": "\n".join(ties) or None}
            texts["searches"] = "\n".join(terms) or None
            texts["reason"] = checked_text("reason", reason)
            ids = value_of(speaker=at)
            [new] = record(writer, Draft("speaker", value_of(coverage=coverage), ids, texts))
            return self._speaker(writer, at or new)

    def add(
        self,
        person: Name,
        quote: str,
        *,
        said_on: When,
        link: str | None = None,
        saved: str | PathLike[str] | None = None,
        sha256: str | None = None,
        context: str | None = None,
        annual_list: bool = False,
        coders: int | None = None,
    ) -> Statement:
        """Take in a statement for the coders. A person who is new is added.

        `saved` is your copy of the source, of which only the `sha256` is kept. Give either. There
        are two `coders` by default in a shared ledger, and one in a personal one.
        """
        digest = sha256 if saved is None else _digest(Path(saved))
        with self._working("coder") as writer:
            day, rulebook = self._day(writer, said_on, "said_on"), in_force(writer, Cut.of(writer))
            with about("quote"):  # What the coder cannot read must not get into its queue.
                words = checked_text("quote", quote) or ""
                coder.read(words, day, rulebook, annual_list=annual_list)
            value = value_of(said_on=day, sha256=digest, annual_list=bool(annual_list))
            value["coders"] = self._coders(writer, coders)
            texts = {"quote": words, "context": checked_text("context", context)}
            ids = {"speaker": self._enrolled(writer, person)}
            draft = Draft("statement", value, ids, texts | {"link": checked_link(link)})
            return self._statement(writer, record(writer, draft)[0])

    def reply(self, statement: int, text: str, *, link: str | None = None) -> Statement:
        """Set the person's own reply beside a statement."""
        return self._annotate(statement, "reply", None, text, link)

    def confirm(
        self, statement: int, confirmed: bool, *, evidence: str, link: str | None = None
    ) -> Statement:
        """Say whether a report turned out to be so."""
        verdict = "confirmed" if confirmed else "refuted"
        return self._annotate(statement, "confirmation", verdict, evidence, link)

    def _annotate(
        self, statement: int, sort: str, verdict: str | None, text: str, link: str | None = None
    ) -> Statement:
        with self._working("coder") as writer:
            ids = {"statement": self._statement(writer, statement).position}
            texts = {"text": checked_text("text", text), "link": checked_link(link)}
            record(writer, Draft("annotation", value_of(type=sort, verdict=verdict), ids, texts))
            return self._statement(writer, statement)

    def _coders(self, view: View, coders: int | None) -> int:
        return 1 + settings_of(view).shared if coders is None else coders

    def _enrolled(self, writer: Writer, person: Name) -> int:
        if not isinstance(person, str) or person.startswith("@"):
            return self._speaker_at(writer, person)
        texts = {speakers.NAME: (name := checked_key("person", person))}
        return speakers.look_up(writer, name) or record(writer, Draft("speaker", texts=texts))[0]

    def _speaker(self, view: View, at: int) -> Speaker:
        everyone = reading.speakers(Shelves(self._gate(view), Cut.of(view), ()))
        return next(each for each in everyone if each.position == at)


def checked_key(field: str, name: str) -> str:
    if (name := checked_name(field, name, 200)).startswith("@"):
        with about(field):
            raise UsageError(f"The {field} cannot begin with @, which names an entry.")
    return name


def _digest(path: Path) -> str:
    try:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()
    except OSError as error:
        with about("saved"):
            raise UnreadableError(f"Cannot read {path}: {error.strerror}.") from None
