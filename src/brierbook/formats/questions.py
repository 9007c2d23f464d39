"""Build the book's questions from the rows."""

from functools import partial

import numpy as np
import polars as pl

from brierbook.formats.cells.answers import ANNULLED, UNKNOWN, read_answers
from brierbook.formats.cells.lists import INTERVAL_SIGN
from brierbook.formats.cells.text import as_text
from brierbook.formats.choices import OptionLists, read_options, read_winners
from brierbook.formats.extras import read_listed
from brierbook.formats.facts import Facts
from brierbook.formats.ranges import read_fact, read_ranges, read_values
from brierbook.formats.roles import KINDS
from brierbook.formats.rows import Part, Rows
from brierbook.formats.tables.table import plain
from brierbook.formats.verdicts import settle_verdicts
from brierbook.model.book import Kind, Questions, Ranges
from brierbook.model.columns import Floats, Ints, Labels, constant, first_rows, occurs
from brierbook.model.wording import listing, quote

_TIMES = ("opens_at", "closes_at", "known_at", "spot_at", "hidden_until")
_HEAVIEST = 1_000_000


def read_questions(rows: Rows) -> tuple[Questions, Facts, OptionLists]:
    facts = Facts(rows, _keys(rows))
    kind = _kinds(facts)
    options = OptionLists({}, constant(0, facts.size), constant(-1, rows.size))
    if (kind == Kind.CHOICE).any():
        options = read_options(facts, kind == Kind.CHOICE)
    ranges = read_ranges(facts, kind)
    outcome = facts.agreed("outcome", _outcomes(facts, kind, options, ranges))
    times = {role: facts.agreed(role, rows.times[role]) for role in _TIMES}
    facts.skip_questions(
        times["closes_at"] < times["opens_at"], "the question closes before it opens"
    )
    for role in filter(rows.unreadable.__contains__, times):
        facts.skip_unknown(role, times[role], rows.unreadable[role])
    weight = _weights(facts)
    _skip_unlisted(facts)
    questions = Questions(
        key=facts.question.names,
        title=facts.first_labels(rows.labels("title")),
        kind=kind,
        options=options.names,
        outcome=np.where(outcome == ANNULLED, np.nan, outcome),
        annulled=outcome == ANNULLED,
        ranges=ranges,
        weight=weight,
        author=facts.first_labels(rows.labels("author")),
        cluster=_clusters(facts),
        erased=constant(False, facts.size),
        attributes=read_listed(facts),
        **times,
    )
    return questions, facts, options


def _keys(rows: Rows) -> Labels:
    def by_line(part: Part) -> Labels:
        prefix = f"{part.table.name} line " if len(rows.parts) > 1 else "line "
        names = prefix + pl.Series(part.table.lines).cast(pl.String)
        return Labels(np.arange(part.size, dtype=np.int32), names)

    if rows.has("question") or len(rows.parts) > 1:
        keys = rows.labels("question", by_line)
    else:
        keys = by_line(rows.parts[0])
    rows.skip(keys.codes < 0, "there is no question")
    return (
        keys if rows.is_data.all() else Labels(np.where(rows.is_data, keys.codes, -1), keys.names)
    )


def _kinds(facts: Facts) -> Ints:
    """Return each question's `type` or, where none is stated, what its forecasts imply."""
    rows = facts.rows
    implied = np.full(facts.size + 1, Kind.BINARY, np.int8)
    for role in filter(rows.has, ("option", "options", "probabilities")):
        cells = facts.option if role == "option" else rows.labels(role)
        implied[facts.question.codes[cells.codes >= 0]] = Kind.CHOICE
    for role in filter(rows.has, ("quantile", "quantiles", "cdf", "range_min", "range_max")):
        implied[facts.question.codes[rows.filled(role)]] = Kind.NUMERIC
    if rows.has("probability"):
        implied[facts.question.codes[_states_interval(rows)]] = Kind.NUMERIC
    if not rows.has("type"):
        return implied[:-1]
    words = rows.labels("type")
    stated = words.spread(
        np.array([KINDS.get(plain(w), np.nan) for w in words.names], float), np.nan
    )
    kinds = listing((kind.name.lower() for kind in Kind), last="or")
    rows.skip(
        np.isnan(stated) & (words.codes >= 0), partial(rows.complaint, "type", f"is not {kinds}")
    )
    stated = facts.agreed("type", stated)
    return np.where(np.isnan(stated), implied[:-1], stated).astype(np.int8)


def _states_interval(rows: Rows) -> Ints:
    """Find the rows that have "80% between 10 and 40" where a probability would be."""
    found = []
    for part in rows.having("probability"):
        column = part.column("probability")
        values = (
            column.dtype.categories.to_series()
            if isinstance(column.dtype, pl.Categorical)
            else column
        )
        if values.dtype == pl.String and values.str.contains(INTERVAL_SIGN).any():
            found.append(
                part.start + as_text(column).str.contains(INTERVAL_SIGN).arg_true().to_numpy()
            )
    return np.concatenate([np.empty(0, np.int64), *found])


def _weights(facts: Facts) -> Floats:
    if not facts.rows.has("weight"):
        return constant(1.0, facts.size)
    weight = np.nan_to_num(read_fact(facts, "weight", among=constant(True, facts.size)), nan=1)
    facts.skip_questions(
        (weight < 0) | (weight > _HEAVIEST), f"weight must be from 0 to {_HEAVIEST:,}"
    )
    return np.clip(weight, 0, _HEAVIEST)


def _outcomes(facts: Facts, kind: Ints, options: OptionLists, ranges: Ranges) -> Floats:
    """Return the outcome that each row states, or NaN."""
    rows = facts.rows
    cells = rows.text("outcome")
    meanings = read_answers(cells.names)
    outcomes = cells.spread(meanings, np.nan)
    if options.names:
        on_choice = facts.question.spread(kind == Kind.CHOICE, False)
        outcomes = np.where(on_choice, read_winners(facts, options, cells, on_choice), outcomes)
    if (numeric := kind >= Kind.NUMERIC).any():
        values = read_values(facts, kind, ranges, cells)
        outcomes = np.where(facts.question.spread(numeric, False), values, outcomes)
    if (meanings == UNKNOWN).any():
        on_binary = facts.question.spread(kind == Kind.BINARY, False)
        outcomes = settle_verdicts(rows, cells, outcomes, on_binary)
    if (unknown := outcomes == UNKNOWN).any():
        rows.skip(unknown, lambda row: f"outcome {_shown(cells[row])} is neither yes nor no")
        outcomes = np.where(unknown, np.nan, outcomes)
    return outcomes


def _shown(cell: str | None) -> str:
    text = (cell or "").strip()
    return text if text.replace(".", "", 1).isdigit() and len(text) < 20 else quote(text)


def _skip_unlisted(facts: Facts) -> None:
    """Skip forecasts that can get no outcome, because the list of questions lacks theirs."""
    rows, question = facts.rows, facts.question
    lists = [part for part in rows.parts if part.table.lists_questions]
    if not lists:
        return
    listed = occurs(question.codes, facts.size, where=rows.usable & ~rows.is_forecast)
    unlisted = ~question.spread(listed, True)
    names = listing(part.table.name for part in lists)
    for part in rows.parts:
        if not part.table.lists_questions and "outcome" not in part.roles:
            rows.skip(
                np.flatnonzero(unlisted[part.span]) + part.start,
                lambda row: f"question {quote(question[row])} has no usable row in {names}",
            )


def _clusters(facts: Facts) -> Ints:
    """Number each cluster by its first question. A question in none is a cluster by itself."""
    own = np.arange(facts.size, dtype=np.int32)
    if not facts.rows.has("cluster"):
        return own
    named = facts.agreed_labels("cluster")
    first = named.spread(first_rows(named.codes, len(named.names)), -1)
    return np.where(first < 0, own, first)
