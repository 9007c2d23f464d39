"""A probability and an outcome column for each option, such as `prob1` and `prob1_outcome`."""

import json
import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np
import polars as pl

from brierbook.formats.cells.answers import ANNULLED, UNKNOWN, read_answers
from brierbook.formats.cells.probabilities import read_probabilities
from brierbook.formats.cells.text import as_text, joined
from brierbook.formats.options import ReadOptions
from brierbook.formats.roles import FORECAST_ROLES, assign_roles
from brierbook.formats.tables.table import Table, plain, spelt
from brierbook.model.columns import Floats
from brierbook.model.intake import Note
from brierbook.model.wording import listing, quote

_OUTCOME = re.compile(r"^(?:outcome|result)(.+)$|^(.+?)(?:outcome|result)$")
_PROBABILITY = ("", "p", "prob", "probability", "chance")
# The options of one question sum to 1 within this, on most rows.
_ROUNDING, _MOST_ROWS = 0.05, 0.5
_ROW, _COLUMN = "question of the row", "question of the column"


def read_pairs(table: Table, options: ReadOptions) -> Table | None:
    """Return a table with one probability and one outcome column, or `None` if it has no pairs."""
    pairs = _pairs(table.frame.columns)
    if len(pairs) < 2 or options.columns.keys() & {*FORECAST_ROLES, "outcome"}:
        return None
    rest = table.frame.drop(*pairs, *pairs.values())
    roles = assign_roles(replace(table, frame=rest), options.columns) if rest.width else {}
    if roles.keys() & FORECAST_ROLES:
        return None
    roles.pop("outcome", None)

    size = table.frame.height
    cells, marks = (
        pl.concat([as_text(table.frame[name]) for name in names])
        for names in (pairs, pairs.values())
    )
    read = read_probabilities(
        cells.alias(", ".join(pairs)), "probability", options.scale, np.ones(len(cells), np.bool_)
    )
    chances, said = (flat.reshape(-1, size).T for flat in (read.values, read_answers(marks)))
    total = np.nansum(chances[~np.isnan(chances).all(axis=1)], axis=1)
    exclusive = np.count_nonzero(np.abs(total - 1) <= _ROUNDING) > _MOST_ROWS * len(total)

    naming = roles.get("question") or _naming(table, roles, first=next(iter(pairs)))
    key, about_key = (
        f"{PurePath(table.name).stem}, line " + pl.Series(table.lines).cast(pl.String),
        "Each row is a question.",
    )
    if naming:
        key = joined([table.frame[name] for name in naming]).to_series()
        about_key = f"Questions are told apart by {listing(map(quote, naming))}."
    frame = pl.DataFrame([*rest, key.alias(_ROW)])
    names = listing(map(quote, pairs))
    row = np.arange(size)
    if not exclusive:
        text = f"Read each of {names} as a yes/no question, since they do not sum to 1."
        filled = (cells.str.strip_chars() != "").arg_true().to_numpy().astype(np.int64)
        row, column = filled % size, pl.Series(list(pairs)).gather(filled // size)
        added = {"probability": cells.gather(filled), "outcome": marks.gather(filled)}
        frame = frame[row].with_columns(column.alias(_COLUMN))
        roles = {"cluster": [_ROW], **roles, "question": [_ROW, _COLUMN]}
    elif len(pairs) == 2:
        text = f"Read {names} as the two sides of one yes/no question."
        added = {"probability": cells.head(size), "outcome": marks.head(size)}
    else:
        text = f"Read {names} as the options of one question."
        added = _as_choice(list(pairs), chances, said, marks)
    roles.setdefault("question", [_ROW])
    titles = {role: f"{role} of the pairs" for role in added}
    return replace(
        table,
        frame=frame.with_columns(cells.alias(titles[role]) for role, cells in added.items()),
        lines=table.lines[row],
        notes=[*table.notes, Note("format", f"{text} {about_key}"), *read.notes],
        format="pairs",
        roles=roles | {role: [title] for role, title in titles.items()},
        origins={
            "question": "+".join(naming) or "the line",
            **{role: "+".join(pairs.values() if role == "outcome" else pairs) for role in added},
        },
        scale=read.scale,
    )


def _pairs(headers: list[str]) -> dict[str, str]:
    """Return each probability column with its outcome column.

    >>> _pairs(["team", "prob1", "prob1_outcome", "P(draw)", "Outcome: draw"])
    {'prob1': 'prob1_outcome', 'P(draw)': 'Outcome: draw'}
    """
    spellings = {spelt(header): header for header in headers}
    found = {}
    for spelling, header in spellings.items():
        if match := _OUTCOME.match(spelling):
            stem = match[1] or match[2]
            names = [name for word in _PROBABILITY[::-1] for name in (word + stem, stem + word)]
            if partner := next((spellings[name] for name in names if name in spellings), None):
                found[partner] = header
    return found


def _naming(table: Table, roles: dict[str, list[str]], first: str) -> list[str]:
    """Return the columns before the pairs that name a row's question, if they can."""
    leading = table.frame.columns[: table.frame.columns.index(first)]
    # Rows that nothing tells apart are separate events, not one forecast given twice.
    if not leading or table.frame.select(leading).is_duplicated().any():
        return []
    # A bare "date" is more often the event's than the forecast's.
    when = [name for name in roles.get("made_at", []) if plain(name) != "date"]
    return [name for name in leading if name not in (*roles.get("forecaster", []), *when)]


def _as_choice(
    options: list[str], chances: Floats, said: Floats, marks: pl.Series
) -> dict[str, pl.Series]:
    size, yes = len(said), said == 1
    # Where there is no single winner, the marks are passed on to be refused as they stand.
    columns = {str(n): marks.slice(n * size, size).fill_null("") for n in range(len(options))}
    as_written = pl.DataFrame(columns).select(pl.concat_str(pl.all(), separator=", ")).to_series()
    won = (yes.sum(axis=1) == 1) & ~(said == UNKNOWN).any(axis=1)
    verdicts = pl.Series([*options, "annulled", None]).gather(
        np.select(
            [won, (said == ANNULLED).any(axis=1)],
            [yes.argmax(axis=1), len(options)],
            len(options) + 1,
        )
    )
    is_open = np.isnan(said).any(axis=1) & (np.isnan(said) | (said == 0)).all(axis=1)
    numbers = pl.DataFrame(chances, orient="row").select(pl.all().fill_nan(None).cast(pl.String))
    return {
        "probabilities": numbers.select(
            pl.concat_str(pl.all().fill_null("?"), separator=" | ")
        ).to_series(),
        "options": pl.repeat(json.dumps(options), size, eager=True),
        "outcome": verdicts.zip_with(verdicts.is_not_null() | pl.Series(is_open), as_written),
    }
