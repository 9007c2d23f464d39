"""Build a book from a ledger, so that it is scored by the same path as a file."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray
from sqlalchemy import ColumnElement, Table, and_, select, true

from brierbook.arena import agents, cells, tables
from brierbook.arena.answers import TYPES
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import names_of, persons
from brierbook.arena.scopes import EVERYTHING, Scope
from brierbook.arena.states import State, states
from brierbook.arena.values import Mark
from brierbook.arena.wording import Wording, wordings
from brierbook.gate.gate import Gate
from brierbook.ledger.frames import read_frame, read_whole
from brierbook.ledger.view import View
from brierbook.model.book import Book, Forecasts, Questions, Ranges
from brierbook.model.columns import Bools, Floats, Ints, Labels, Ragged, constant, occurs
from brierbook.model.instants import SECOND
from brierbook.model.intake import Note, RowCounts, Skipped
from brierbook.model.records import Person
from brierbook.rules.rulebook import Rulebook
from brierbook.scoring.distributions import cdfs_from_quantiles
from brierbook.scoring.selection import why_late

_COLUMNS = dict.fromkeys(["question", "forecaster", "made_at", "marks"], int) | {
    "probability": float
}
_FEW_QUESTIONS, _FEW_FORECASTERS = 1_000, 20
VERSION = "version"
"""The column to group by for the number of the version that made each forecast."""
_GROUPINGS = ("domain", "cluster", "source")


@dataclass(frozen=True, slots=True)
class Extract:
    """A book, and the entries that its rows came from."""

    book: Book
    states: Sequence[State]
    wordings: Mapping[int, Wording]
    positions: Ints
    marks: Ints
    people: Sequence[Person]
    """The book's forecasters."""
    columns: tuple[str, ...]
    notes: tuple[Note, ...] = ()
    sources: tuple[str, ...] = ("the ledger",)

    @property
    def who(self) -> Ints:
        """For each forecast: the id of its maker."""
        return self._spread([person.position for person in self.people])

    @property
    def voices(self) -> Ints:
        """For each forecast: the id of the person who answers for it."""
        return self._spread([person.principal for person in self.people])

    def _spread(self, of_people: Sequence[int]) -> Ints:
        return np.array(of_people, np.int64)[self.book.forecasts.forecaster.codes]

    def account(self, *, existing: Bools, late: Bools) -> RowCounts:
        reasons = why_late(self.book, np.flatnonzero(late))
        skipped = tuple(
            Skipped("ledger", position, "late", reason)
            for position, reason in zip(self.positions[late].tolist(), reasons, strict=True)
        )
        used, later = int(np.count_nonzero(existing & ~late)), int(np.count_nonzero(~existing))
        return RowCounts(len(self.positions), used, later, skipped)


def extract(
    gate: Gate,
    cut: Cut,
    rulebook: Rulebook,
    scope: Scope = EVERYTHING,
    *,
    keep: Sequence[str] = (),
    versions: bool = False,
) -> Extract:
    """Return what the gate's viewer may see of a cut.

    `keep` names imported columns to group by. `versions` labels each forecast with its agent's
    version, as keeping that column does if no import has one of the name.
    """
    view, table = gate.view, tables.backtests if scope.backtests else tables.forecasts
    narrowed = _narrowing(table, scope)
    # Scoring holds back the forecasts made after an as-of time, and counts them.
    kept = and_(Cut(cut.position, None, cut.retracted).keeps(table), *narrowed)
    if narrowed:
        rows = read_frame(view, table, _COLUMNS, kept)
    else:
        rows = read_whole(view, table, _COLUMNS, cut.unretracted(table), upto=cut.position)
    rows = _visible(rows, gate, scope)

    among: Collection[int] | None = scope.questions
    if narrowed and among is None:
        among = rows["question"].unique().to_list()
    asked, worded = _asked(gate, cut, scope, among)
    ids = np.array([state.position for state in asked], np.int64)
    questions = _questions(view, asked, worded)
    if not (shown := rows["question"].is_in(ids.tolist())).all():
        rows = rows.filter(shown)
    positions, marks, who = (rows[name].to_numpy() for name in ("position", "marks", "forecaster"))

    question = _codes(ids, rows["question"].to_numpy())
    known = rows["forecaster"].unique().sort().to_numpy()
    people, codes = list(persons(view, known.tolist()).values()), _codes(known, who)
    in_pool = marks & Mark.OUT_OF_POOL == 0
    if not (seated := _seated(people, scope)).all():
        in_pool &= seated[codes]
    headers = cells.headers(gate)
    attributes, listed = {}, {}
    for name in dict.fromkeys(["domain", *keep, *rulebook.columns]):
        own = cells.column(view, headers, name)
        if found := _attribute(name, own, worded, positions, question):
            listed[name], attributes[name] = found
    if versions or (VERSION in keep and VERSION not in attributes):
        attributes[VERSION] = _versions(view, who, positions)
    forecasts = Forecasts(
        forecaster=Labels(codes, pl.Series([person.name for person in people], dtype=pl.String)),
        question=question,
        made_at=_times(view, rows, question, len(ids)),
        ends_at=_ends(
            view, cut, positions, _narrowing(tables.withdrawals, Scope(questions=scope.questions))
        ),
        probability=rows["probability"].to_numpy(),
        **_lists(
            view, table, rows, kept, questions.ranges, question, rulebook.numeric.density_floor
        ),
        in_pool=in_pool,
        opted_out=marks & Mark.OPTED_OUT != 0,
        is_price=marks & Mark.PRICE != 0,
        attributes=attributes,
    )
    columns = tuple(dict.fromkeys([*attributes, *headers.values()]))
    book = Book(replace(questions, attributes=listed), forecasts)
    return Extract(book, asked, worded, positions, marks, people, columns)


def _narrowing(table: Table, scope: Scope) -> list[ColumnElement[bool]]:
    """Return what an index can find sooner than a pass over the whole table."""
    if scope.questions is not None and len(scope.questions) <= _FEW_QUESTIONS:
        return [table.c.question.in_(scope.questions)]
    if scope.forecasters is not None and len(scope.forecasters) <= _FEW_FORECASTERS:
        return [table.c.forecaster.in_(scope.forecasters)]
    return []


def _visible(rows: pl.DataFrame, gate: Gate, scope: Scope) -> pl.DataFrame:
    who, marks, wanted = pl.col("forecaster"), pl.col("marks"), []
    if hidden := gate.hidden("forecast"):
        is_own = who == (gate.viewer.forecaster or 0)
        wanted.append(is_own | ~pl.col("question").is_in(list(hidden)))
    if scope.forecasters is not None:
        wanted.append(who.is_in(list(scope.forecasters)))
    if scope.barred:
        wanted.append(~who.is_in(list(scope.barred)))
    if scope.having | scope.without:
        wanted.append((marks & int(scope.having | scope.without)) == int(scope.having))
    return rows.filter(*wanted) if wanted else rows


def _seated(people: Sequence[Person], scope: Scope) -> Bools:
    """Tell who is in the pool: the scope's entrants, with one agent for each operator."""
    first = {person.operator: person.position for person in reversed(people)}
    return np.array(
        [
            scope.entrants in ("all", "agents" if person.is_agent else "people")
            and (
                scope.every_agent
                or not person.operator
                or first[person.operator] == person.position
            )
            for person in people
        ],
        np.bool_,
    )


def _versions(view: View, who: Ints, positions: Ints) -> Labels:
    """Label each forecast with the last version that its maker had declared before it."""
    declared = read_frame(view, agents.versions, {"forecaster": int, "number": int}, true())
    codes = np.full(len(who), -1, np.int32)
    if len(rows := np.flatnonzero(np.isin(who, declared["forecaster"]))):
        made = pl.DataFrame({"position": positions[rows], "forecaster": who[rows]})
        found = made.join_asof(declared, on="position", by="forecaster", check_sortedness=False)
        codes[rows] = found["number"].fill_null(0) - 1
    numbers = range(1, codes.max(initial=-1) + 2)
    return Labels(codes, pl.Series(list(map(str, numbers)), dtype=pl.String))


def _asked(
    gate: Gate, cut: Cut, scope: Scope, among: Collection[int] | None
) -> tuple[list[State], Mapping[int, Wording]]:
    asked = [
        state
        for state in states(gate.view, cut, among)
        if state.position not in gate.private
        and state.position <= (scope.asked_by or cut.position)
        and (scope.since is None or (state.decided_at or 0) >= scope.since)
    ]
    worded = wordings(gate.view, cut, [state.position for state in asked])
    if scope.domain is not None:
        worded = {at: w for at, w in worded.items() if w.texts.get("domain") == scope.domain}
    return [state for state in asked if state.position in worded], worded


def _questions(view: View, asked: Sequence[State], worded: Mapping[int, Wording]) -> Questions:
    def column(name: str, kind: type = np.float64) -> NDArray[Any]:
        place = State._fields.index(name)
        return np.array([state[place] for state in asked], kind)

    times = ("opens_at", "closes_at", "known_at", "spot_at", "hidden_until")
    authors = names_of(view, {state.author for state in asked if state.author})
    _, first, cluster = np.unique(column("cluster", np.int64), True, True)
    return Questions(
        key=pl.Series([wording.slug for wording in worded.values()], dtype=pl.String),
        title=_labels([wording.texts.get("title") for wording in worded.values()]),
        kind=np.array([TYPES.index(state.type) for state in asked], np.int8),
        options={
            row: worded[state.position].options(state.options)
            for row, state in enumerate(asked)
            if state.options
        },
        outcome=column("outcome"),
        annulled=column("annulled", np.bool_),
        ranges=Ranges(
            column("range_min"),
            column("range_max"),
            column("zero_point"),
            column("open_lower", np.bool_),
            column("open_upper", np.bool_),
            column("buckets", np.int64),
        ),
        weight=column("weight"),
        author=_labels([authors.get(state.author or 0) for state in asked]),
        cluster=first[cluster].astype(np.int32),
        erased=np.array([wording.lost_its_terms for wording in worded.values()], np.bool_),
        **{name: column(name) / SECOND for name in times},
    )


def _attribute(
    name: str,
    own: Mapping[int, str],
    worded: Mapping[int, Wording],
    positions: Ints,
    question: Ints,
) -> tuple[Labels, Labels] | None:
    """Label each question with its cell of a column, and each forecast with its own or that."""
    of_questions = [
        own.get(position) or (wording.texts.get(name) if name in _GROUPINGS else None)
        for position, wording in worded.items()
    ]
    if not (own or any(of_questions)):
        return None
    holders = np.array(list(own), np.int64)
    holders = holders[np.isin(holders, positions)]
    both = _labels([*of_questions, *map(own.get, holders.tolist())])
    listed = replace(both, codes=both.codes[: len(worded)])
    codes = listed.codes[question]
    codes[np.searchsorted(positions, holders)] = both.codes[len(worded) :]
    return listed, replace(both, codes=codes)


def _codes(ids: Ints, of_rows: Ints) -> Ints:
    place = np.zeros(ids.max(initial=0) + 1, np.int32)
    place[ids] = np.arange(len(ids))
    return place[of_rows]


def _labels(cells: Sequence[str | None]) -> Labels:
    names = dict.fromkeys(cell for cell in cells if cell is not None)
    codes: dict[str | None, int] = {name: code for code, name in enumerate(names)}
    found = np.array([codes.get(cell, -1) for cell in cells], np.int32)
    return Labels(found, pl.Series(list(names), dtype=pl.String))


def _times(view: View, rows: pl.DataFrame, question: Ints, size: int) -> Floats:
    """Return when each forecast was made.

    Where live forecasts follow undated imported ones, those count from when they were imported.
    """
    if rows["made_at"].null_count() == len(rows):
        return constant(np.nan, len(rows))
    made_at: Floats = rows["made_at"].to_numpy() / SECOND
    if (undated := np.isnan(made_at)).any():
        mixed = np.flatnonzero(undated & occurs(question, size, where=~undated)[question])
        entries = view.entries(rows["position"].gather(mixed).to_list())
        made_at[mixed] = [entry.recorded_at / SECOND for entry in entries]
    return made_at


def _ends(view: View, cut: Cut, positions: Ints, narrowed: Sequence[ColumnElement[bool]]) -> Floats:
    table = tables.withdrawals
    found = read_frame(
        view, table, {"forecast": int, "ends_at": int}, and_(cut.keeps(table), *narrowed)
    )
    if found.is_empty():
        return constant(np.nan, len(positions))
    found = found.filter(np.isin(found["forecast"], positions))
    ends_at, rows = np.full(len(positions), np.nan), np.searchsorted(positions, found["forecast"])
    np.fmin.at(ends_at, rows, found["ends_at"].to_numpy() / SECOND)
    return ends_at


def _lists(
    view: View,
    table: Table,
    rows: pl.DataFrame,
    kept: ColumnElement[bool],
    ranges: Ranges,
    question: Ints,
    floor: float,
) -> dict[str, Ragged]:
    distribution = levels = quantiles = Ragged.empty(len(rows))
    if len(listed := np.flatnonzero(rows["probability"].is_null())):
        packed = select(table.c.position, table.c.numbers).where(table.c.numbers.is_not(None), kept)
        by_position = dict(view.connection.execute(packed).all())
        blobs = [by_position[position] for position in rows["position"].gather(listed)]
        lengths = np.array([len(blob) // 8 for blob in blobs])
        numbers = Ragged.packed(np.frombuffer(b"".join(blobs), "<f8"), lengths)
        stated = rows["marks"].to_numpy()[listed] & Mark.QUANTILES != 0
        distribution = distribution.replacing(
            listed[~stated], numbers.take(np.flatnonzero(~stated))
        )
        starts, half = numbers.starts[stated], lengths[stated] // 2
        levels = levels.replacing(listed[stated], Ragged(numbers.values, starts, half))
        quantiles = quantiles.replacing(listed[stated], Ragged(numbers.values, starts + half, half))
        ranged = listed[stated & ~np.isnan(ranges.low[question[listed]])]
        cdfs = cdfs_from_quantiles(
            ranges[question[ranged]], levels.take(ranged), quantiles.take(ranged), floor
        )
        distribution = distribution.replacing(ranged, cdfs)
    return {"distribution": distribution, "levels": levels, "quantiles": quantiles}
