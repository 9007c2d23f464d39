"""A ledger as one person on a site uses it. It is not part of the public API."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path

from brierbook.api.branches import Branches
from brierbook.api.feedback import Feedback
from brierbook.api.moving import Moving
from brierbook.api.offering import Offering
from brierbook.api.operating import Operating
from brierbook.api.proving import Proving
from brierbook.api.resolving import Resolving
from brierbook.api.session import QuestionName
from brierbook.arena import (
    comments,
    erasing,
    finals,
    forecasters,
    outcomes,
    reveals,
    roles,
    search,
    tournaments,
)
from brierbook.arena.access import accounts, tickets
from brierbook.arena.cuts import Cut
from brierbook.arena.search import Filter
from brierbook.arena.wording import wordings
from brierbook.errors import BrierbookError, ConflictError, UnusableRowsError, about
from brierbook.gate.gate import Gate
from brierbook.ledger.store import Store
from brierbook.ledger.writer import Writer
from brierbook.model.instants import read_zone
from brierbook.model.records import Event
from brierbook.model.wording import count


class Member(Offering, Operating, Resolving, Feedback, Moving, Proving, Branches):
    """The rules that it acts under are those of the command, with another person as the actor."""

    def __init__(self, store: Store, person: int | None) -> None:
        self._store, self._actor, self._chosen_zone = store, person, None

    @property
    def person(self) -> int:
        assert self._actor, "a visitor is nobody"
        return self._actor

    @contextmanager
    def writing(self) -> Iterator[tuple[Writer, Gate]]:
        with self._recording() as writer:
            yield writer, self._gate(writer)

    def invite(self, granted: Collection[str]) -> str:
        """Return the secret of a link that opens one account, with some roles."""
        with self._as_admin() as writer:
            return tickets.issue(writer, "invitation", self.person, roles=roles.checked(granted))

    def open_joining(self) -> str:
        """Return the secret of a link that opens any number of accounts."""
        with self._as_admin() as writer:
            return tickets.issue(writer, "join", self.person)

    def revoke_links(self) -> None:
        with self._as_admin() as writer:
            tickets.revoke_links(writer, None)

    def ask_all(self, table: Path, tournament: int | None) -> int:
        """Ask a question for each row of a table, or none if any row is at fault."""
        from brierbook.formats.question_lists import read_question_list

        rows, faults = read_question_list(table), []
        with self._recording() as writer:
            gate = self._gate(writer)
            running = search.find(gate, Filter(stage="running", tournament=tournament), most=10_000)
            asked = {own.title for own in wordings(writer, Cut.of(writer), running).values()}
            for row in rows:
                try:
                    title, terms = row.terms()
                    if title in asked:
                        raise ConflictError("A question with this title is running already.")
                    self._ask(writer, title, {**terms, "tournament": tournament})  # type: ignore[typeddict-item]
                except BrierbookError as error:
                    faults.append(f"Line {row.line}: {error}".replace("--", ""))
            if faults:
                headline = f"{count(len(faults), 'row')} cannot be used, so nothing was asked."
                raise UnusableRowsError("\n  ".join([headline, *faults[:20]]), faults)
        return len(rows)

    def add_to(self, tournament: int, question: QuestionName, round_: str, reason: str) -> None:
        with self.writing() as (writer, gate):
            found = tournaments.find(gate, tournament)
            with about("question"):
                tournaments.add_questions(
                    writer, found, [self._find(writer, question)], round_, reason
                )

    def freeze_tournament(self, tournament: int) -> None:
        with self.writing() as (writer, gate):
            finals.freeze_tournament(writer, gate, tournaments.find(gate, tournament))
            # Standings that cannot be scored must stay out of the log, or every export would fail.
            job = self._job(writer, {}, final=finals.of_tournament(tournament))
            job.scores(boards=["tournament"])

    def renew_join_link(self, tournament: int) -> str:
        with self.writing() as (writer, gate):
            tournaments.require_organiser(writer, tournaments.find(gate, tournament))
            tickets.revoke_links(writer, tournament)
            return tickets.issue(writer, "join", self.person, tournament=tournament)

    def renew_feed_key(self) -> str:
        with self._recording() as writer:
            tickets.revoke(writer, self.person, "feed")
            return tickets.issue(writer, "feed", self.person)

    def change_account(self, name: str, *, timezone: str | None, **more: str | None) -> None:
        with about("timezone"):
            timezone = str(read_zone(timezone)) if timezone else None
        with self._recording() as writer:
            forecasters.rename(writer, self.person, accounts.checked(name))
            accounts.change(writer, self.person, timezone=timezone, **more)

    def reveal(self, question: QuestionName) -> reveals.Reveal:
        with self._recording() as writer:
            return reveals.reveal(writer, self._find(writer, question))

    def dispute(self, question: QuestionName, *, reason: str) -> Event:
        return self._submit(question, lambda _, state: outcomes.dispute(state, reason=reason))

    def comment(self, question: QuestionName, text: str, *, private: bool = False) -> int:
        with self._recording() as writer:
            asked = self._find(writer, question).position
            return comments.write(writer, asked, text, private=private)

    def vote(self, comment: int, direction: int) -> None:
        with self.writing() as (writer, gate):
            comments.vote(writer, comments.find(gate, comment), direction)

    def remove_comment(self, comment: int) -> None:
        """Erase its text. Compacting the database would stop the site, so that is left."""
        with self.writing() as (writer, gate):
            erasing.erase(writer, comments.find(gate, comment).position, (), None)

    @contextmanager
    def _as_admin(self) -> Iterator[Writer]:
        with self._recording() as writer:
            roles.require(writer, "admin")
            yield writer
