"""The columns that play no part in a score, but that a user may group by or want kept."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial

import numpy as np

from brierbook.formats.facts import Facts
from brierbook.formats.rows import Part
from brierbook.formats.tables.table import plain
from brierbook.formats.vocabularies import find_columns
from brierbook.model.book import Forecasts
from brierbook.model.columns import Bools, Labels, first_rows, occurs

_ABOUT_QUESTIONS = {
    "domain": "domain",
    "criteria": "criteria",
    "resolutioncriteria": "criteria",
    "resolutionsource": "source",
}


@dataclass(frozen=True, slots=True)
class Extras:
    """What a ledger keeps of the input besides its book."""

    keyed: bool
    """The input names its questions, and is not just one question to a row."""
    usable: Bools
    """For each question: some row of it was used."""
    private: Bools
    """For each question: the input says that it is not public."""
    texts: Mapping[str, Labels]
    """Each question's `cluster`, `domain`, `criteria` and `source`, where the input has them."""
    of_questions: Mapping[str, Labels]
    of_forecasts: Mapping[str, Labels]
    """The other columns by their headers. A forecast's cell is empty where its question has it."""


def spare_columns(parts: list[Part]) -> list[str]:
    """Return the headers of the columns that play no role."""
    return [
        name
        for part in parts
        for name in part.table.frame.columns
        if [name] not in part.roles.values()
    ]


def read_attribute(facts: Facts, name: str) -> Labels | None:
    """Return a column by its header or its role. A question's own value fills the gaps."""
    if not any(_find(name, part) for part in facts.rows.parts):
        return None
    own = _cells(facts, name)
    if (own.codes >= 0).all():
        return own
    shared = facts.question.spread(_of_question(facts, name, own).codes, -1)
    return Labels(np.where(own.codes < 0, shared, own.codes), own.names)


def read_listed(facts: Facts) -> dict[str, Labels]:
    """Return what the lists of questions say in the columns that were asked for."""
    lists = [part for part in facts.rows.parts if part.table.lists_questions]
    return {
        name: _of_question(facts, name, _cells(facts, name))
        for name in facts.rows.options.keep
        if any(_find(name, part) for part in lists)
    }


def read_extras(facts: Facts, forecasts: Forecasts) -> Extras:
    rows, question = facts.rows, forecasts.question
    first = first_rows(question, facts.size)
    who = forecasts.forecaster.codes
    crowded = bool((who != who[first[question]]).any())
    texts = {"cluster": facts.agreed_labels("cluster")}
    of_questions, of_forecasts = {}, {}
    for name, own in forecasts.attributes.items():
        field = _ABOUT_QUESTIONS.get(plain(name))
        shared = _of_question(facts, name, _cells(facts, name)).codes
        agreed = np.append(own.codes, -1)[first]
        # With one forecaster to a question, agreement does not show whose a column is.
        if (field or crowded) and (own.codes == agreed[question]).all():
            shared = np.where(agreed < 0, shared, agreed)
        if field and field not in texts:
            texts[field] = Labels(shared, own.names)
        else:
            of_questions[name] = Labels(shared, own.names)
        of_forecasts[name] = Labels(
            np.where(own.codes == shared[question], -1, own.codes), own.names
        )
    usable = occurs(facts.question.codes, facts.size, where=rows.usable)
    private = occurs(facts.question.codes, facts.size, where=rows.flags("is_private") == 1)
    return Extras(rows.has("question"), usable, private, texts, of_questions, of_forecasts)


def _find(name: str, part: Part) -> list[str] | None:
    return part.roles.get(name) or find_columns(part.table, name)


def _cells(facts: Facts, name: str) -> Labels:
    return facts.rows.names(facts.rows.columns(partial(_find, name)), name)


def _of_question(facts: Facts, name: str, own: Labels) -> Labels:
    # A blank in a column such as "team" must not be filled from another forecaster's row.
    codes = (
        own.codes if plain(name) == "domain" else np.where(facts.rows.is_forecast, -1, own.codes)
    )
    return facts.first_labels(Labels(codes, own.names))
