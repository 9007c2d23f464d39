"""The roles that columns play in a table of forecasts or questions."""

from collections.abc import Mapping

import numpy as np
import polars as pl

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.cells.answers import read_answers
from brierbook.formats.cells.lists import INTERVAL_SIGN
from brierbook.formats.cells.probabilities import read_numbers
from brierbook.formats.cells.text import as_text
from brierbook.formats.cells.times import TimeColumn
from brierbook.formats.tables.table import Table, plain
from brierbook.formats.translations import PREDICTION, PREDICTION_TOO, TRANSLATIONS
from brierbook.formats.vocabularies import Looks, Vocabulary, find_columns, header_names, looks_like
from brierbook.model.book import Kind
from brierbook.model.wording import quote

# A name that serves two roles is told apart by the cells under it.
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


_LOOKS: dict[tuple[str, str], Looks] = {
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


_VOCABULARY = Vocabulary(
    {role: f"{names} | {TRANSLATIONS.get(role, '')}" for role, names in _SYNONYMS.items()},
    "probability",
    looks=_LOOKS,
)


def known_names(pinned: Mapping[str, str]) -> set[str]:
    return header_names(pinned, _VOCABULARY)


def assign_roles(table: Table, pinned: Mapping[str, str]) -> dict[str, list[str]]:
    """Return the columns that play each role in a table."""
    roles = _pinned_roles(table, pinned)
    if table.roles is not None:
        given = {role: names for role, names in table.roles.items() if pinned.get(role) != ""}
        # A layout has built its keys from what was pinned already.
        return roles | given if table.format in LAYOUTS else given | roles
    free = [column for column in table.frame.columns if [column] not in roles.values()]
    settled = [*roles, *(role for role, name in pinned.items() if name == "")]
    roles |= {role: [name] for role, name in _VOCABULARY.assign(table, settled, free).items()}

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
        if not (is_side or doubts_outcome) or not looks_like(table.frame[name], _is_answers):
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
