"""The methods of a `Ledger` that look at it. `position` and `as_of` give it as it once was."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Unpack, get_args

from brierbook.api import arguments
from brierbook.api.arguments import CountingOptions
from brierbook.api.session import QuestionName, Session, When
from brierbook.arena import cohorts, finals, forecasters, history, roles, rulebooks, showing, trails
from brierbook.arena.catalogue import KINDS
from brierbook.arena.cuts import Cut
from brierbook.arena.scopes import EVERYTHING, Scope
from brierbook.arena.values import Mark
from brierbook.arena.wording import checked_name
from brierbook.errors import NotFoundError, UsageError
from brierbook.ledger.view import View
from brierbook.model.figures import BoardName
from brierbook.model.instants import DAY, SECOND, instant
from brierbook.model.records import Event, Question
from brierbook.model.wording import quote
from brierbook.rules.loading import load_rulebook
from brierbook.rules.rulebook import Rule
from brierbook.rules.writing import as_toml

if TYPE_CHECKING:
    from brierbook.reports.job import Job
    from brierbook.reports.results import Comparison, Scores


class Reading(Session):
    def __len__(self) -> int:
        """Return the number of entries, which is the position of the last."""
        with self._store.reading() as view:
            return view.size

    def questions(
        self, *, position: int | None = None, as_of: When | None = None
    ) -> list[Question]:
        """Return every question, in the order in which they were asked."""
        with self._store.reading() as view:
            return list(showing.questions(self._gate(view), self._cut(view, position, as_of)))

    def due(self, *, days: float = 7) -> list[Question]:
        """Return the questions that are overdue or close within some days, the earliest first."""
        with self._store.reading() as view:
            found = showing.questions(self._gate(view), Cut.of(view))
            closes = [(instant(q.closes_at), q) for q in found if q.closes_at and not q.outcome]
        return [
            q for at, q in sorted(closes, key=lambda pair: pair[0]) if at <= view.now + days * DAY
        ]

    def show(
        self,
        question: QuestionName,
        *,
        public: bool = False,
        position: int | None = None,
        as_of: When | None = None,
    ) -> Question:
        """Return a question with its history: as the owner sees it, or as anyone would."""
        with self._store.reading() as view:
            gate, cut = self._gate(view, public=public), self._cut(view, position, as_of)
            asked = self._find(view, question).position
            if not (found := next(showing.questions(gate, cut, [asked]), None)):
                why = "is private" if asked in gate.private else "had not been asked by then"
                raise NotFoundError(f"The question {why}.")
            events = history.events(gate, cut, trails.positions_about(gate, cut, asked))
            return replace(found, history=tuple(events))

    def log(self, *, last: int = 20, kinds: str | Sequence[str] | None = None) -> list[Event]:
        """Return the last entries, or the last ones of some kinds, in order."""
        wanted = arguments.chosen("kind", kinds, sorted(kind.name for kind in KINDS))
        with self._store.reading() as view:
            positions = view.latest(max(0, min(last, view.size)), wanted)
            return history.events(self._gate(view), Cut.of(view), positions)

    def rulebook(self) -> str:
        """Return the rulebook in force, as TOML."""
        with self._store.reading() as view:
            return as_toml(rulebooks.in_force(view, Cut.of(view)))

    def board(
        self,
        *,
        by: str | Sequence[str] | None = None,
        reference: str | None = None,
        boards: str | Sequence[str] | None = None,
        consensus: str | Sequence[str] | None = None,
        details: bool = False,
        cohort: str | None = None,
        position: int | None = None,
        witnessed: bool = False,
        final: str | None = None,
        **options: Unpack[CountingOptions],
    ) -> "Scores":
        """Score the ledger, with the keywords of `score` that are not about reading a table.

        `cohort` keeps to one, such as "human". `witnessed` leaves out imported forecasts, and
        `final` names a finalised board.
        """
        from brierbook.reports.results import with_populations

        wanted = arguments.chosen("board", boards, get_args(BoardName))
        with self._store.reading() as view:
            people = forecasters.persons(view)
            scope = scope_of(cohorts.find(view, cohort).scope(people), witnessed=witnessed)
            job = self._job(view, options, position, scope, final, by=by, consensus=consensus)
            if final is not None and not wanted:
                wanted = list(finals.find(self._gate(view), Cut.of(view, position), final).boards)
        scores = job.scores(reference=reference, boards=wanted, details=details)
        return with_populations(scores, people.values())

    def compare(
        self,
        *,
        a: str,
        b: str,
        position: int | None = None,
        witnessed: bool = False,
        **options: Unpack[CountingOptions],
    ) -> "Comparison":
        """Compare two forecasters on the questions that both answered."""
        with self._store.reading() as view:
            job = self._job(view, options, position, scope_of(witnessed=witnessed))
        return job.comparison(a, b)

    def finalise(
        self,
        name: str,
        *,
        boards: str | Sequence[str] | None = None,
        rule: Rule | None = None,
        period: str | int | None = None,
        due_only: bool = False,
        witnessed: bool = False,
    ) -> "Scores":
        """Pin a board to the present rules and position, until one of its outcomes is amended."""
        from brierbook.reports.results import with_populations

        name, wanted = (
            checked_name("name", name),
            arguments.chosen("board", boards, get_args(BoardName)),
        )
        options: dict[str, Any] = {"boards": wanted, "rule": rule, "period": period and str(period)}
        options |= {"due_only": bool(due_only), "witnessed": bool(witnessed)}
        arguments.check_keywords({"rule": rule}, CountingOptions)
        with self._recording() as writer:
            roles.require(writer, "admin")
            if name.startswith(finals.TOURNAMENT):
                raise UsageError(f"Names that begin with {quote(finals.TOURNAMENT)} are taken.")
            chosen = {key: item for key, item in options.items() if item}
            if earlier := finals.require_not_final(self._gate(writer), name):
                chosen = chosen or earlier.options
            finals.finalise(writer, name, chosen)
            # Scoring before the commit keeps a board that cannot be scored out of the log.
            job = self._job(writer, {}, final=name)
            scores = job.scores(boards=chosen.get("boards", ()))
            return with_populations(scores, forecasters.persons(writer).values())

    def _job(
        self,
        view: View,
        options: CountingOptions,
        position: int | None = None,
        scope: Scope = EVERYTHING,
        final: str | None = None,
        **more: Any,
    ) -> "Job":
        from brierbook.reports import ledger_jobs
        from brierbook.scoring.scorer import loading_libraries

        arguments.check_keywords(options, CountingOptions)
        zone, rules = self._zone(view, options.get("timezone")), options.get("rules")
        gate, cut = self._gate(view), self._cut(view, position, options.get("as_of"), zone)
        as_of = None if cut.as_of is None else cut.as_of / SECOND
        request = arguments.request_of(options, zone, now=view.now / SECOND, as_of=as_of, **more)
        arguments.progress_of(options)("Scoring")
        with loading_libraries():
            if final is None:
                rulebook = load_rulebook(rules) if rules else None
                return ledger_jobs.job_at(gate, cut, request, scope, rulebook)
            fixed = options.keys() - {"as_of", "timezone", "progress"}
            if scope != EVERYTHING or any(options.get(name) for name in fixed):
                raise UsageError("A finalised board keeps the rules and the period that it had.")
            return ledger_jobs.final_job(gate, cut, finals.find(gate, cut, final), request)


def scope_of(base: Scope = EVERYTHING, *, witnessed: bool) -> Scope:
    return replace(base, without=Mark.CLAIMED if witnessed else Mark.NONE)
