"""Match an import's questions with the ledger's, and add the new ones and their outcomes."""

import math
from collections.abc import Iterator, Mapping
from datetime import tzinfo
from typing import Any

import numpy as np
from sqlalchemy import select

from brierbook.arena import answers, outcomes, tables
from brierbook.arena.cuts import Cut
from brierbook.arena.importing.keys import slugs_by_row
from brierbook.arena.questions import write_close
from brierbook.arena.states import State, states
from brierbook.arena.tables import NEVER
from brierbook.arena.values import outcome_in_words, read_outcome, write_number
from brierbook.arena.wording import wordings
from brierbook.formats.extras import Extras
from brierbook.ledger import handles
from brierbook.ledger.writer import Writer
from brierbook.model.book import Book
from brierbook.model.columns import Labels
from brierbook.model.instants import SECOND, write_instant
from brierbook.model.records import Change
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft


class IncomingQuestions:
    def __init__(self, writer: Writer, book: Book, extras: Extras, zone: tzinfo) -> None:
        self._writer, self._questions, self._extras, self._zone = (
            writer,
            book.questions,
            extras,
            zone,
        )
        self._cut = Cut.of(writer)
        self._first_made = np.full(len(book.questions), np.nan)
        np.fmin.at(self._first_made, book.forecasts.question, book.forecasts.made_at)
        self.slugs = book.questions.key.to_list() if extras.keyed else slugs_by_row(writer, book)
        rows = [row for row in np.flatnonzero(extras.usable).tolist() if self.slugs[row]]
        found = handles.look_up(writer, "slug", (self.slugs[row] for row in rows))
        self.ids = np.zeros(len(self.slugs), np.int64)
        """Each question's position in the ledger, or 0."""
        self.ids[rows] = [position or 0 for position in found]
        self.new = [row for row in rows if not self.ids[row]]
        present = {
            state.position: state for state in states(writer, self._cut, {*filter(None, found)})
        }
        self.known = {row: present[self.ids[row]] for row in rows if self.ids[row]}
        self.wordings = wordings(writer, self._cut, present)
        self.places: dict[int, list[int]] = {}
        """For a known choice question: where each of its options stands in the ledger's list."""
        self.refused = {
            row: why for row, state in self.known.items() if (why := self._misfit(row, state))
        }

    def drafts(
        self,
        batch: int,
        authors: Mapping[str, int],
        cells: Mapping[str, Labels],
        *,
        private: bool,
        blind: bool,
    ) -> Iterator[Draft]:
        """Give the new questions, which must be the next entries to be appended."""
        questions, first = self._questions, self._writer.size + 1
        self.ids[self.new] = np.arange(first, first + len(self.new))
        labels = {"title": questions.title, **self._extras.texts, **cells}
        columns = {field: column.to_series().to_list() for field, column in labels.items()}
        named = list(dict.fromkeys(filter(None, columns["cluster"])))
        clusters = dict(zip(named, handles.look_up(self._writer, "cluster", named), strict=True))
        by = questions.author.to_series().to_list()

        def draft(row: int) -> Draft:
            shape = answers.shape_of(questions, row)
            value = shape.value | self._schedule(row) | ({"blind": True} if blind else {})
            if (weight := questions.weight[row]) != 1:
                value["weight"] = write_number(weight)
            if cluster := columns["cluster"][row]:
                value["cluster"] = clusters[cluster] = clusters[cluster] or int(self.ids[row])
            texts = {field: column[row] for field, column in columns.items()}
            ids = {"import": batch} | ({"author": authors[by[row]]} if by[row] else {})
            texts |= {"slug": self.slugs[row], **shape.texts}
            is_private = private or bool(self._extras.private[row])
            return Draft("question", value, ids, texts, "claimed", private=is_private)

        return map(draft, self.new)

    def outcomes(self, batch: int, *, accept: bool) -> tuple[list[Draft], list[Change]]:
        """Return the new outcomes and, if they are accepted, corrections for the changed ones."""
        drafts, changes, seen = [], [], self._imported_before()
        proposed = self._proposed_before()
        for row in sorted([*self.new, *self.known.keys() - self.refused.keys()]):
            if (outcome := answers.outcome_of(self._questions, row)) is None:
                continue
            if "option" in outcome and row in self.places:
                outcome = {"option": self.places[row][outcome["option"]]}
            state, ids = self.known.get(row), {"question": int(self.ids[row]), "import": batch}
            if (ids["question"], read_outcome(outcome)) in proposed:
                continue
            value = outcomes.dated(outcome, _instant(self._questions.known_at[row]))
            if state is None or state.decided_by is None:
                kind = "annulment" if outcome == outcomes.ANNULMENT else "resolution"
                drafts.append(Draft(kind, value, ids, timing="claimed"))
            elif outcome != state.stated_outcome:
                # An old file must not undo a correction or a reopening that came after it.
                stale = (state.position, read_outcome(outcome)) in seen
                options = self.wordings[state.position].options(state.options)
                recorded = outcome_in_words(state.stated_outcome or {"outcome": "open"}, options)
                if accept or state.decided or stale:
                    imported = outcome_in_words(outcome, options)
                    changes.append(Change(self.slugs[row], recorded, imported, accept))
                if accept or not (state.decided or stale):
                    kind = "correction" if state.decided else "resolution"
                    if "known_at" not in value:
                        value = outcomes.dated(outcome, state.known_at)
                    drafts.append(outcomes.amendment(kind, state, value, None))
                    drafts[-1].ids["import"] = batch
        return drafts, changes

    def moved(self) -> list[int]:
        """Return the known questions whose close is another in the import."""
        closes = self._questions.closes_at
        return [
            row
            for row, state in self.known.items()
            if (at := _instant(closes[row])) is not None and abs(at - (state.closes_at or 0)) > 1
        ]

    def moved_closes(self, batch: int) -> list[Draft]:
        """Give a revision for each moved close, but never of a question that was asked live."""
        rows = {int(self.ids[row]): row for row in self.moved()}
        return [
            Draft(
                "revision",
                write_close(
                    _instant(self._questions.closes_at[rows[asked.position]]) or 0, self._zone
                ),
                {"question": asked.position, "import": batch},
                timing="claimed",
            )
            for asked in self._writer.entries(rows)
            if asked.witnessed_at is None and self._may_move(self.known[rows[asked.position]])
        ]

    def _may_move(self, question: State) -> bool:
        """One person must not change what counts under an outcome that two have agreed."""
        return question.approved_by is None

    def _proposed_before(self) -> set[tuple[int, float | None]]:
        """Return the imported outcomes that still wait for a reviewer, or that one turned down."""
        table = tables.proposals
        rejected = table.c.settled_by.in_(select(tables.rejections.c.position))
        found = select(table.c.position).where(
            table.c.batch.is_not(None),
            table.c.settled_by.is_(None) | rejected,
            self._cut.keeps(table),
        )
        entries = self._writer.entries(self._writer.connection.scalars(found).all())
        return {(entry.ids["question"], read_outcome(entry.value)) for entry in entries}

    def _imported_before(self) -> set[tuple[int, float | None]]:
        table = tables.outcomes
        rows = select(table.c.question, table.c.outcome).where(table.c.batch.is_not(None))
        return set(map(tuple, self._writer.connection.execute(rows.where(self._cut.keeps(table)))))

    def _schedule(self, row: int) -> dict[str, Any]:
        times = {
            name: _instant(getattr(self._questions, name)[row])
            for name in ("opens_at", "spot_at", "hidden_until", "closes_at")
        }
        close = times.pop("closes_at")
        written = {name: write_instant(at) for name, at in times.items() if at is not None}
        return written if close is None else written | write_close(close, self._zone)

    def _misfit(self, row: int, state: State) -> str | None:
        """Say why a question is not the one that the ledger has under its slug, if it is not."""
        shape, name = answers.shape_of(self._questions, row), quote(self.slugs[row])
        if shape.value["type"] != state.type:
            return f"in the ledger, {name} is a {state.type} question"
        closes_at = _instant(self._questions.closes_at[row])
        ended = (state.closes_at or NEVER) if state.decided else NEVER
        if closes_at and ended < min(closes_at, _instant(self._first_made[row]) or 0):
            return (
                f"in the ledger, {name} closed earlier and has its outcome; "
                "tell the two apart with --column question=A+B"
            )
        if shape.value.get("range") not in (None, answers.range_of(state)):
            return f"in the ledger, {name} has another range"
        if shape.options:
            options = self.wordings[state.position].options(state.options)
            own = [option.lower() for option in options]
            if shape.options == options:
                return None
            if strange := [option for option in shape.options if option.lower() not in own]:
                return f"in the ledger, {name} has no option {quote(strange[0])}"
            self.places[row] = [own.index(option.lower()) for option in shape.options]
        return None


def _instant(seconds: float) -> int | None:
    return None if math.isnan(seconds) else round(seconds * SECOND)
