"""Match an import's forecasts with the ledger's, and add the new ones and their withdrawals."""

import math
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
import polars as pl
from sqlalchemy import select

from brierbook.arena import agents, answers, tables
from brierbook.arena.access.tables import accounts
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import OWNER
from brierbook.arena.founding import settings_of
from brierbook.arena.importing.questions import IncomingQuestions
from brierbook.arena.states import unrevealed
from brierbook.arena.values import numbers_of, write_number
from brierbook.ledger.view import BATCH, batches
from brierbook.ledger.writer import Writer
from brierbook.model.book import Book, Forecasts
from brierbook.model.columns import Ints, Labels
from brierbook.model.instants import DAY
from brierbook.model.time_columns import instants, write_instants
from brierbook.proofs.entries import Draft

_SCHEMA = pl.Schema(
    {
        "question": pl.Int64,
        "forecaster": pl.Int64,
        "made_at": pl.Int64,
        "probability": pl.Float64,
        "numbers": pl.Binary,
    }
)
_MOMENT = ["question", "forecaster", "made_at"]
_BACKTEST = "a registered agent's record holds only what it forecast live; send this as a backtest"


class IncomingForecasts:
    def __init__(
        self, writer: Writer, book: Book, questions: IncomingQuestions, people: Ints
    ) -> None:
        """`people` has the id of each of the book's forecasters, or 0 for one who is new."""
        self._writer, self._book, self._questions = writer, book, questions
        self._cut = Cut.of(writer)
        forecasts = book.forecasts
        self.ids = np.zeros(len(forecasts), np.int64)
        """Each forecast's position in the ledger, or 0."""
        self.refused: dict[int, str] = {}
        self._witnessed: list[int] = []
        """Those that were made live, which no file can withdraw."""
        on_misfit = np.isin(forecasts.question, list(questions.refused))
        for row in np.flatnonzero(on_misfit).tolist():
            self.refused[row] = questions.refused[forecasts.question[row]]
        on_known = np.flatnonzero((questions.ids[forecasts.question] > 0) & ~on_misfit)
        if len(on_known):
            self._match(on_known, people)
        if len(on_known) and settings_of(writer).shared:
            self._keep_off_live_questions(on_known[self.ids[on_known] == 0], people)
        if len(run := np.intersect1d(people, agents.everyone(writer))):
            theirs = np.isin(people[forecasts.forecaster.codes], run) & (self.ids == 0)
            self.refused |= dict.fromkeys(np.flatnonzero(theirs).tolist(), _BACKTEST)
        self.known = int(np.count_nonzero(self.ids))
        is_new = self.ids == 0
        is_new[list(self.refused)] = False
        self.new = np.flatnonzero(is_new)

    def drafts(self, batch: int, people: Ints, cells: Mapping[str, Labels]) -> Iterator[Draft]:
        """Give the new forecasts, which must be the next entries to be appended."""
        forecasts, first = self._book.forecasts, self._writer.size + 1
        self.ids[self.new] = np.arange(first, first + len(self.new))
        written = cache(write_number)
        for start in range(0, len(self.new), BATCH):
            rows = self.new[start : start + BATCH]
            columns = {field: column.take(rows).to_series() for field, column in cells.items()}
            for row, question, forecaster, probability, made_at, flags, texts in zip(
                rows.tolist(),
                self._questions.ids[forecasts.question[rows]].tolist(),
                people[forecasts.forecaster.codes[rows]].tolist(),
                forecasts.probability[rows].tolist(),
                write_instants(forecasts.made_at[rows]).to_list(),
                _flags(forecasts, rows),
                pl.DataFrame(columns).to_dicts() or [{}] * len(rows),
                strict=True,
            ):
                is_plain = not math.isnan(probability)
                value: dict[str, Any] = (
                    {"probability": written(probability)} if is_plain else self._list(row)
                )
                value.update(flags)
                ids = {"question": question, "forecaster": forecaster, "import": batch}
                yield Draft("forecast", value, ids, texts, "claimed", made_at)

    def withdrawals(self, batch: int, people: Ints) -> Iterator[Draft]:
        forecasts, table = self._book.forecasts, tables.withdrawals
        already = self._writer.connection.scalars(
            select(table.c.forecast).where(self._cut.keeps(table))
        )
        rows = np.flatnonzero((self.ids > 0) & ~np.isnan(forecasts.ends_at))
        rows = rows[~np.isin(self.ids[rows], [*already, *self._witnessed])]
        for row, ends_at in zip(
            rows.tolist(), write_instants(forecasts.ends_at[rows]), strict=True
        ):
            ids = {
                "question": int(self._questions.ids[forecasts.question[row]]),
                "forecaster": int(people[forecasts.forecaster.codes[row]]),
                "forecast": int(self.ids[row]),
                "import": batch,
            }
            yield Draft("withdrawal", {}, ids, None, "claimed", ends_at)

    def _list(self, row: int) -> dict[str, Any]:
        """Write a forecast that holds a list, with any options in the ledger's order."""
        value, question = answers.list_of(self._book, row), self._book.forecasts.question[row]
        if places := self._questions.places.get(question):
            given = dict(zip(places, value["probabilities"], strict=True))
            size = self._questions.known[question].options
            value["probabilities"] = [given.get(place) or "0" for place in range(size)]
        return value

    def _match(self, rows: Ints, people: Ints) -> None:
        """Find the forecasts that the ledger has, and refuse those that would rewrite one."""
        forecasts = self._book.forecasts
        listed = np.isnan(forecasts.probability[rows])
        incoming = pl.DataFrame(
            [
                self._questions.ids[forecasts.question[rows]],
                people[forecasts.forecaster.codes[rows]],
                instants(forecasts.made_at[rows]),
                pl.Series(forecasts.probability[rows]).fill_nan(None),
                [
                    numbers_of(self._list(r)) if is_list else None
                    for r, is_list in zip(rows, listed, strict=True)
                ],
            ],
            _SCHEMA,
        ).with_columns(row=rows)
        recorded = self._recorded(incoming["question"].unique().to_list())

        same = [*_SCHEMA, "turn"]
        turn = pl.int_range(pl.len()).over(list(_SCHEMA))
        incoming, recorded = incoming.with_columns(turn=turn), recorded.with_columns(turn=turn)
        pairs = incoming.join(recorded, same, nulls_equal=True)
        self.ids[pairs["row"].to_numpy()] = pairs["position"].to_numpy()
        self._witnessed = pairs.filter(~pl.col("claimed"))["position"].to_list()

        fresh = incoming.join(recorded, same, how="anti", nulls_equal=True)
        lost = recorded.join(incoming, same, how="anti", nulls_equal=True)
        undated = pl.col("made_at").is_null()
        decided = [state.position for state in self._questions.known.values() if state.decided]
        claimed = recorded.filter("claimed").select("question", other=~undated).unique()
        faults = {
            "the ledger has another forecast for the same moment: retract its import first": (
                fresh.join(lost, _MOMENT, how="semi")
            ),
            "it has no time, and would replace a forecast on a question that has its outcome": (
                fresh.filter(undated, pl.col("question").is_in(decided)).join(
                    recorded, _MOMENT[:2], how="semi"
                )
            ),
            "the ledger has it at a time that differs by whole hours; check --timezone": (
                fresh.join(lost, [name for name in _SCHEMA if name != "made_at"], nulls_equal=True)
                .with_columns(gap=(pl.col("made_at") - pl.col("made_at_right")).abs())
                .filter(pl.col("gap") <= DAY, pl.col("gap") % (DAY // 48) == 0)
            ),
            "only some of the question's forecasts would have a time; retract the other import": (
                fresh.with_columns(other=undated).join(claimed, ["question", "other"], how="semi")
            ),
        }
        for reason, faulty in faults.items():
            self.refused |= dict.fromkeys(faulty["row"], reason)

    def _keep_off_live_questions(self, rows: Ints, people: Ints) -> None:
        """One admin must not backdate a member's forecast, or add any once the outcome is in."""
        table, connection = tables.questions.c, self._writer.connection
        live = set(connection.scalars(select(table.position).where(table.batch.is_(None))))
        members = set(connection.scalars(select(accounts.c.forecaster))) | {OWNER}
        forecasts = self._book.forecasts
        for row in rows[
            np.isin(self._questions.ids[forecasts.question[rows]], list(live))
        ].tolist():
            if self._questions.known[forecasts.question[row]].decided:
                self.refused[row] = "the question was asked here, and has its outcome"
            elif people[forecasts.forecaster.codes[row]] in members:
                self.refused[row] = (
                    "the question was asked here, so a member must forecast it themselves"
                )

    def _recorded(self, questions: list[int]) -> pl.DataFrame:
        table = tables.forecasts
        rows = select(
            *(table.c[name] for name in _SCHEMA), table.c.position, table.c.witnessed_at.is_(None)
        )
        # Which rows match a hidden forecast would tell the importer what it is.
        known = table.c.witnessed_at.is_(None) | table.c.question.not_in(unrevealed(self._writer))
        rows = rows.where(self._cut.keeps(table), known).order_by(table.c.position)
        schema = pl.Schema({**_SCHEMA, "position": pl.Int64(), "claimed": pl.Boolean()})
        schema["probability"] = pl.String
        frames = [
            pl.DataFrame(list(map(tuple, part)), schema, orient="row")
            for some in batches(iter(questions))
            for part in self._writer.connection.execute(
                rows.where(table.c.question.in_(some))
            ).partitions(50_000)
        ]
        return pl.concat([pl.DataFrame(schema=schema), *frames]).cast({"probability": pl.Float64})


def _flags(forecasts: Forecasts, rows: Ints) -> list[dict[str, bool]]:
    """Return, for each of some forecasts, those of its flags that are not the usual ones."""
    flags: list[dict[str, bool]] = [{}] * len(rows)
    for name, usual in (("in_pool", True), ("opted_out", False), ("is_price", False)):
        for place in np.flatnonzero(getattr(forecasts, name)[rows] != usual).tolist():
            flags[place] = flags[place] | {name: not usual}
    return flags
