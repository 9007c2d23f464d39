"""From a book, wherever it came from, to its results."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import UTC, datetime, tzinfo
from typing import Any, Protocol

import polars as pl

from brierbook.errors import UsageError
from brierbook.model.book import Book
from brierbook.model.columns import Bools
from brierbook.model.figures import BoardName
from brierbook.model.intake import Note, RowCounts
from brierbook.model.lookup import find
from brierbook.model.records import Basis
from brierbook.model.wording import count, listing, quote
from brierbook.reports import caveats
from brierbook.reports.results import Comparison, RulesUsed, Scores
from brierbook.rules.loading import with_missing
from brierbook.rules.rulebook import Method, Missing, Rule, Rulebook
from brierbook.scoring.details import details as details_of
from brierbook.scoring.grouping import DERIVED
from brierbook.scoring.periods import Period
from brierbook.scoring.scorer import Scorer
from brierbook.scoring.selection import select


class Source(Protocol):
    """A book with the account of its rows: from files, or from a ledger."""

    @property
    def book(self) -> Book: ...
    @property
    def notes(self) -> tuple[Note, ...]: ...
    @property
    def sources(self) -> tuple[str, ...]: ...
    @property
    def columns(self) -> tuple[str, ...]: ...
    def account(self, *, existing: Bools, late: Bools) -> RowCounts: ...


@dataclass(frozen=True, slots=True, kw_only=True)
class Request:
    """What is to be scored, and when."""

    now: float
    rewind: bool = False
    """Facts dated after `now` are ignored."""
    zone: tzinfo = UTC
    rule: Rule | None = None
    missing: Missing | None = None
    impute_limit: float | None = None
    due_only: bool = False
    period: Period | None = None
    by: Sequence[str] = ()
    consensus: Sequence[Method] = ()


class Job:
    def __init__(
        self, source: Source, rulebook: Rulebook, request: Request, basis: Basis | None = None
    ) -> None:
        if request.rule:
            rulebook = replace(rulebook, forecasts=replace(rulebook.forecasts, rule=request.rule))
        rulebook = with_missing(rulebook, request.missing, request.impute_limit)
        self._source, self._request, self._basis = source, request, basis
        # This is of the book as it came, before any consensus was added.
        self._selection = select(
            source.book,
            rulebook,
            now=request.now,
            zone=request.zone,
            rewind=request.rewind,
            due_only=request.due_only,
            period=request.period,
        )
        self.scorer = Scorer(self._selection, rulebook, request.consensus)

    def scores(
        self,
        *,
        reference: str | None = None,
        boards: Sequence[BoardName] = (),
        details: bool = False,
    ) -> Scores:
        scorer, by = self.scorer, self._request.by
        for name in by:
            if name not in scorer.book.forecasts.attributes and name not in DERIVED:
                names = dict.fromkeys([*self._source.columns, *DERIVED])
                there = listing(map(quote, names), most=30)
                raise UsageError(
                    f"There is no column {quote(name)} to group by. There are {there}."
                )
        against = None if reference is None else self._forecaster(reference)
        cards = scorer.cards(against)
        found = tuple(map(scorer.tournament.board, boards))
        timed = details or set(boards) - {"writing"}
        return Scores(
            **self._common(
                *caveats.about_board(scorer, cards),
                *(caveats.about_timed_scores(scorer, found) if timed else ()),
                *caveats.about_medals(scorer, found),
            ),
            question_counts=scorer.selection.counts,
            forecasters=cards,
            groups=scorer.groups(by, against),
            period=str(scorer.selection.period) if scorer.selection.period else None,
            boards=found,
            details=self.details() if details else None,
            _scorer=scorer,
            _sources=self._source.sources,
        )

    @property
    def intake_notes(self) -> tuple[Note, ...]:
        """What there is to say of the book as it came."""
        skipped = self._account().skipped
        unusable = [row for row in skipped if row.code == "unusable"]
        text = f"Skipped {count(len(unusable), 'unusable row')}, which `score` lists."
        return (*self._source.notes, *[Note("skipped", text)] * bool(unusable))

    def details(self, *, relative: bool = True) -> pl.DataFrame:
        return details_of(self.scorer, with_relative=relative)

    def comparison(self, a: str, b: str) -> Comparison:
        first, second = self._forecaster(a), self._forecaster(b)
        if first == second:
            raise UsageError(f"{quote(a)} and {quote(b)} are the same forecaster. Name two.")
        return Comparison(**self._common(), **vars(self.scorer.compare(first, second)))

    def _forecaster(self, name: str) -> int:
        return find("forecaster", name, self.scorer.book.forecasts.forecaster.names)

    def _account(self) -> RowCounts:
        return self._source.account(existing=self._selection.existing, late=self._selection.late)

    def _common(self, *notes: Note) -> dict[str, Any]:
        """Return the fields that every result has."""
        scorer, request, selection = self.scorer, self._request, self._selection
        by_horizon = (
            "horizon" in request.by and "horizon" not in selection.book.forecasts.attributes
        )
        about_questions = caveats.about_questions(
            scorer, rewound=request.rewind, need_closes=request.due_only or by_horizon
        )
        return {
            "rules": RulesUsed(scorer.rulebook.name, scorer.rulebook.version, scorer.weigher.rule),
            "as_of": datetime.fromtimestamp(request.now, request.zone) if request.rewind else None,
            "ledger": self._basis,
            "rows": self._account(),
            "notes": tuple(
                note
                for note in (*self._source.notes, *about_questions, *notes)
                if not (self._basis and note.code == "revisions")  # A ledger knows who is who.
            ),
            "_rulebook": scorer.rulebook,
        }
