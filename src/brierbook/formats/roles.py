"""Match a table's columns to the roles that they play."""

from collections.abc import Callable, Mapping
from functools import cache

import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.cells.answers import read_answers
from brierbook.formats.cells.lists import INTERVAL_SIGN
from brierbook.formats.cells.probabilities import read_numbers
from brierbook.formats.cells.text import as_text, fold, is_coded
from brierbook.formats.cells.times import TimeColumn
from brierbook.formats.tables.table import Table, plain, spelt
from brierbook.formats.translations import PREDICTION, PREDICTION_TOO, TRANSLATIONS
from brierbook.model.book import Kind
from brierbook.model.wording import listing, quote

# A role's own name is its best match. After it come these synonyms, with "|" between a better
# group and a worse. A name that serves two roles is told apart by the cells under it.
_SYNONYMS = {
    "probability": "prob p confidence how_sure credence likelihood chance probability_yes p_yes "
    "wahrscheinlichkeit probabilite probabilidad probabilita probabilidade kans | "
    "forecast prediction predicted estimate interval percent y_prob y_pred",
    "probabilities": "",
    "quantile": "quantile_level percentile",
    "value": "",
    "quantiles": "",
    "cdf": "continuous_cdf",
    "question": "question_id question_key qid slug | "
    "event statement claim frage pregunta domanda pergunta vraag | "
    "prediction forecast vorhersage prevision prediccion previsione voorspelling",
    "title": "question_title question_text",
    "forecaster": "forecaster_name predictor tipster analyst user username participant player "
    "pundit | forecaster_id user_id model model_id agent person who | name nom nombre nome naam",
    "made_at": "made made_on forecast_date forecast_time forecast_at predicted_at predicted_on "
    "prediction_date date_made submitted submitted_at | timestamp created created_at | "
    "date datetime datum fecha data | time",
    "ends_at": "withdrawn_at withdrawn",
    "option": "",
    "side": "",
    "in_pool": "",
    "opted_out": "opt_out",
    "is_price": "",
    "is_private": "",
    "opens_at": "opens opened opened_at open_date open_time",
    "closes_at": "closes close close_date close_time closing_date closed_at due due_date due_at "
    "deadline resolve_by resolves_by frist echeance scadenza",
    "known_at": "resolved_at resolved_on resolution_date date_resolved resolve_date | resolved",
    "outcome": "result resolution happened occurred actual observed resolved_to did_it_happen "
    "what_happened ergebnis resultat resultado risultato esito uitkomst | "
    "answer truth label y_true | resolved",
    "type": "question_type",
    "options": "choices",
    "cluster": "",
    "spot_at": "spot_time",
    "hidden_until": "reveal_at reveal_time",
    "weight": "question_weight",
    "author": "question_author",
    "range_min": "",
    "range_max": "",
    "zero_point": "",
    "open_lower": "open_lower_bound",
    "open_upper": "open_upper_bound",
    "buckets": "",
    "domain": "category topic | area",
}
ROLES = tuple(_SYNONYMS)
FORECAST_ROLES = frozenset(["probability", "probabilities", "quantile", "quantiles", "cdf"])
"""A table holds forecasts if it has one of these."""
KINDS = {
    **dict.fromkeys(["binary", "yesno", "boolean", "bool"], Kind.BINARY),
    **dict.fromkeys(["choice", "multiplechoice", "categorical"], Kind.CHOICE),
    **dict.fromkeys(["numeric", "number", "continuous"], Kind.NUMERIC),
    "discrete": Kind.DISCRETE,
    "date": Kind.DATE,
}
LAYOUTS = ("form", "pairs")
_JOINABLE = ("question", "title", "forecaster", "cluster", "domain", "option")
_SIDES = ("prediction", "predicted", "forecast", "pick", "choice", "call", "guess", "bet")
_SAMPLE_ROWS = 200


def _is_numeric(cells: pl.Series) -> bool:
    return cells.dtype.is_numeric() or bool(np.isfinite(read_numbers(cells)[0]).mean() >= 0.5)


def _is_forecasts(cells: pl.Series) -> bool:
    """Allow for intervals in words, which a sheet may mix with probabilities."""
    return bool(as_text(cells).str.contains(INTERVAL_SIGN).any()) or _is_numeric(cells)


def _is_times(cells: pl.Series) -> bool:
    return TimeColumn(cells).has_a_time()


def _is_answers(cells: pl.Series) -> bool:
    return bool(np.isin(read_answers(as_text(cells)), (0, 1)).mean() > 0.5)


def _is_prose(cells: pl.Series) -> bool:
    return not (_is_forecasts(cells) or _is_answers(cells))


def _is_kinds(cells: pl.Series) -> bool:
    return any(plain(word) in KINDS for word in as_text(cells))


# What a column must look like before a name that could mean something else is believed.
_LOOKS: dict[tuple[str, str], Callable[[pl.Series], bool]] = {
    ("probability", "forecast"): _is_forecasts,
    ("probability", "prediction"): _is_forecasts,
    ("question", "forecast"): _is_prose,
    ("question", "prediction"): _is_prose,
    ("made_at", "data"): _is_times,
    ("made_at", "time"): _is_times,
    ("ends_at", "withdrawn"): _is_times,
    ("known_at", "resolved"): _is_times,
    ("type", "type"): _is_kinds,
    ("weight", "weight"): _is_numeric,
    ("probability", "interval"): _is_forecasts,
    ("probability", "estimate"): _is_forecasts,
    **{("probability", plain(name)): _is_forecasts for name in PREDICTION.split()},
    **{("question", plain(name)): _is_prose for name in PREDICTION_TOO.split()},
    **{("made_at", plain(name)): _is_times for name in TRANSLATIONS["made_at"].split()},
    **{("closes_at", plain(name)): _is_times for name in TRANSLATIONS["closes_at"].split()},
}


def known_names(pinned: Mapping[str, str]) -> set[str]:
    """Return every name that marks a row as a header."""
    if unknown := [role for role in pinned if role not in ROLES]:
        raise UsageError(f"{quote(unknown[0])} is not a role. There are {', '.join(ROLES)}.")
    if not all(isinstance(name, str) for name in pinned.values()):
        raise UsageError('Name each column as text, and join several as "A+B".')
    names = [name for role in ROLES for group in _groups(role) for name in group]
    parts = [part for name in pinned.values() for part in (name, *name.split("+"))]
    return {*names, *map(plain, parts)} - {""}


def find_columns(table: Table, name: str) -> list[str] | None:
    """Return the column that a user means by `name`, or the several that `A+B` joins."""

    def one(wanted: str) -> str | None:
        columns = table.frame.columns
        if wanted.strip() in columns:
            return wanted.strip()
        # A unit in brackets may be left out, but one that is given must match.
        found = [c for c in columns if spelt(c) == spelt(wanted)] or [
            c for c in columns if plain(c) == spelt(wanted)
        ]
        if len(found) > 1:
            raise AmbiguousError(
                f"{table.name}: {quote(wanted)} could be {listing(map(quote, found), last='or')}. "
                "Give the whole name."
            )
        return next(iter(found), None)

    if name.strip() in table.frame.columns:
        return [name.strip()]
    found = [column for part in name.split("+") if (column := one(part))]
    return found if len(found) == name.count("+") + 1 else None


def assign_roles(table: Table, pinned: Mapping[str, str]) -> dict[str, list[str]]:
    """Return the columns that play each role in a table."""
    roles = _pinned_roles(table, pinned)
    if table.roles is not None:
        given = {role: names for role, names in table.roles.items() if pinned.get(role) != ""}
        # A layout has built its keys from what was pinned already.
        return roles | given if table.format in LAYOUTS else given | roles
    free = [column for column in table.frame.columns if [column] not in roles.values()]
    for role in ROLES:
        if role not in roles and pinned.get(role) != "" and (best := _best(table, role, free)):
            roles[role] = [best]
            free.remove(best)

    if len(half := roles.keys() & {"quantile", "value"}) == 1 and not half & pinned.keys():
        free += roles.pop(half.pop())  # Either name alone is an ordinary column.

    identifier = next((c for c in free if plain(c) in ("questionid", "questionkey", "qid")), None)
    if "question" not in pinned:
        if identifier:
            # Beside an id, the column named "question" holds its text.
            roles.setdefault("title", roles["question"])
            roles["question"] = [identifier]
        elif "question" not in roles and "title" in roles:
            roles["question"] = roles["title"]
    _refuse_traps(table, roles, free, pinned)
    return roles


def _pinned_roles(table: Table, pinned: Mapping[str, str]) -> dict[str, list[str]]:
    roles = {}
    for role, name in pinned.items():
        if name and (columns := find_columns(table, name)):
            if len(columns) > 1 and role not in _JOINABLE:
                raise UsageError(f"{role} takes one column. Only keys can be joined with +.")
            roles[role] = columns
    return roles


def _refuse_traps(
    table: Table, roles: dict[str, list[str]], free: list[str], pinned: Mapping[str, str]
) -> None:
    """Refuse layouts in which passing over a column of yes and no could invert the scores."""
    doubts_outcome = "outcome" not in pinned and plain(roles.get("outcome", [""])[0]) == "resolved"
    doubts_side = "side" not in pinned and "side" not in roles and "probability" in roles
    for name in free:
        is_side = doubts_side and plain(name) in _SIDES
        if not (is_side or doubts_outcome) or not _looks(table.frame[name], _is_answers):
            continue
        if is_side:
            raise AmbiguousError(
                f"{table.name}: {quote(name)} holds yes and no. If the probability is the "
                f'confidence in that answer, add --column "side={name}". If it is always the '
                "chance of yes, add --column side=."
            )
        raise AmbiguousError(
            f"{table.name}: {quote(roles['outcome'][0])} may say only whether a question is over. "
            f'Say which column is the outcome, as in --column "outcome={name}".'
        )


@cache
def _groups(role: str) -> list[list[str]]:
    groups = (role, *_SYNONYMS[role].split("|"), *TRANSLATIONS.get(role, "").split("|"))
    return [list(map(plain, group.split())) for group in groups]


def _best(table: Table, role: str, free: list[str]) -> str | None:
    for group in _groups(role):
        found = [c for c in free if plain(c) in group and _looks_right(role, table.frame[c])]
        if len(found) > 1:
            raise AmbiguousError(
                f"{table.name}: {listing(map(quote, found))} could each be the {role}. "
                f'Say which with --column "{role}={found[0]}".'
            )
        if found:
            return found[0]
    return None


def _looks_right(role: str, column: pl.Series) -> bool:
    looks = _LOOKS.get((role, plain(column.name)))
    return looks is None or _looks(column, looks)


def _looks(column: pl.Series, looks: Callable[[pl.Series], bool]) -> bool:
    cells = column.drop_nulls().head(_SAMPLE_ROWS)
    cells = cells.cast(pl.String) if is_coded(cells) else cells
    cells = cells.filter(fold(as_text(cells)) != "")
    return len(cells) > 0 and looks(cells)
