"""Decide which questions and forecasts count."""

from dataclasses import dataclass, replace
from datetime import UTC, tzinfo

import numpy as np

from brierbook.model.book import Book, Forecasts
from brierbook.model.columns import Bools, Floats, Ints, is_absent, occurs, take
from brierbook.model.figures import QuestionCounts
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.periods import Period, periods_of


@dataclass(frozen=True, slots=True)
class Selection:
    """A book as it stood at one moment."""

    book: Book
    now: float
    zone: tzinfo
    existing: Bools
    """For each forecast: it had been made by then."""
    late: Bools
    """For each forecast: it was made after the close, or after the outcome was known."""
    resolved: Bools
    """For each question: its outcome was known by then."""
    scored: Bools
    """For each question: it has an outcome that counts."""
    asked: Bools
    """For each question: it is of the period, and has a forecast that was made in time."""
    awaited: Bools
    """For each question: it was asked, and has neither an outcome nor an annulment."""
    due: Bools
    """For each question: its scheduled close, if it has one, has passed."""
    opens_at: Floats
    """For each question: its opening, or else its first forecast."""
    dated: Bools
    """For each question: its forecasts have times."""
    period: Period | None
    counts: QuestionCounts

    @property
    def overdue(self) -> Bools:
        """For each question: it is past its close, and still has no outcome."""
        return self.awaited & (self.book.questions.closes_at < self.now)

    def counted(self, among: Bools) -> Bools:
        """For each forecast: it is scored, and on one of the questions marked."""
        return self.existing & ~self.late & take(self.scored & among, self.book.forecasts.question)

    def followed_by(self, added: Forecasts) -> "Selection":
        """Append forecasts that nobody made, which all count."""
        return replace(
            self,
            book=replace(self.book, forecasts=self.book.forecasts.followed_by(added)),
            existing=np.append(self.existing, np.ones(len(added), np.bool_)),
            late=np.append(self.late, np.zeros(len(added), np.bool_)),
        )


def select(
    book: Book,
    rulebook: Rulebook,
    *,
    now: float,
    zone: tzinfo = UTC,
    rewind: bool = False,
    due_only: bool = False,
    period: Period | None = None,
) -> Selection:
    """Select what counts at `now`. With `rewind`, facts dated after `now` are ignored.

    An outcome is dated by `known_at`, or else by the close. One with neither always counts.
    A `period` keeps only its own questions, and always waits for their scheduled close.
    """
    questions, forecasts = book.questions, book.forecasts
    cutoff = now if rewind else np.inf
    # Comparisons with an unknown time are false, which is what each of these needs.
    existing = ~(forecasts.made_at > cutoff)
    late = made_late(book) & existing if rewind else made_late(book)

    decided = ~(questions.decided_at > cutoff)
    resolved = decided & ~np.isnan(questions.outcome)
    annulled = decided & questions.annulled
    due = ~(questions.closes_at > now)
    opens_at, within = _openings(book), np.ones(len(questions), np.bool_)
    if period is not None:
        periods = periods_of(questions, opens_at, rulebook.periods, zone)
        within = periods.spread((periods.names == str(period)).to_numpy(), False)
    scored = within & resolved & (due | (not due_only and period is None))

    in_time = occurs(forecasts.question, len(questions), where=existing & ~late)
    asked = in_time & within
    awaited = asked & ~resolved & ~annulled
    counts = QuestionCounts(
        scored=int((asked & scored).sum()),
        early=int((asked & scored & ~due).sum()),
        waiting=int((asked & resolved & ~scored).sum()),
        open=int(awaited.sum()),
        annulled=int((asked & annulled).sum()),
        other_periods=int((in_time & ~within).sum()),
    )
    dated = occurs(forecasts.question, len(questions), where=~np.isnan(forecasts.made_at))
    return Selection(
        book,
        now,
        zone,
        existing,
        late,
        resolved,
        scored,
        asked,
        awaited,
        due,
        opens_at,
        dated,
        period,
        counts,
    )


def made_late(book: Book) -> Bools:
    """For each forecast: it was made after the close, or after the outcome was known."""
    deadline, forecasts = book.questions.stops_at, book.forecasts
    if np.isnan(deadline).all():
        return np.zeros(len(forecasts), np.bool_)
    return forecasts.made_at > take(deadline, forecasts.question)


def why_late(book: Book, rows: Ints) -> list[str]:
    questions, question = book.questions, book.forecasts.question[rows]
    closes_at = np.nan_to_num(questions.closes_at[question], nan=np.inf)
    return [
        "late: made after the " + ("outcome was known" if early else "question closed")
        for early in questions.known_at[question] < closes_at
    ]


def _openings(book: Book) -> Floats:
    opens_at, forecasts = book.questions.opens_at, book.forecasts
    missing = np.flatnonzero(np.isnan(opens_at))
    if len(missing) == 0 or is_absent(forecasts.made_at):
        return opens_at
    first = np.full(len(opens_at), np.nan)
    np.fmin.at(first, forecasts.question, forecasts.made_at)
    opens_at = opens_at.copy()
    opens_at[missing] = take(first, missing)
    return opens_at
