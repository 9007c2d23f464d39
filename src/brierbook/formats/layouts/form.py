"""A form's responses: a row for each submission, a column for each question, and a key apart."""

import re
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from brierbook.formats.cells.probabilities import is_titled_percent
from brierbook.formats.cells.text import as_text, joined, tidy
from brierbook.formats.roles import FORECAST_ROLES, assign_roles, known_names
from brierbook.formats.tables.table import Table, plain, spelt
from brierbook.model.intake import Note
from brierbook.model.wording import count, listing, quote

# What form tools call whoever answered, where the form asked for no name.
_RESPONDENTS = ("yourname", "fullname", "respondent", "emailaddress", "email", "emailadresse")
_SUBMITTED = ("completiontime", "submissiondate", "recordeddate", "enddate")


def questions_in(table: Table, pinned: Mapping[str, str]) -> dict[str, str]:
    """Return an answer key's questions, by each name that a form's column may have for them."""
    roles = assign_roles(table, pinned)
    if "question" not in roles or roles.keys() & FORECAST_ROLES:
        return {}
    if "outcome" not in roles and not table.lists_questions:
        return {}
    keys, titles = (
        tidy(joined([table.frame[name] for name in roles.get(role, roles["question"])]).to_series())
        for role in ("question", "title")
    )
    pairs = [*zip(titles, keys, strict=True), *zip(keys, keys, strict=True)]
    return {name: key for name, key in pairs if name and key}


def read_form(
    table: Table, questions: Mapping[str, str], pinned: Mapping[str, str]
) -> Table | None:
    """Return a row for each filled cell, or `None` if the table is not a form."""
    ours = known_names(pinned)
    asked = _matched([c for c in table.frame.columns if spelt(c) not in ours], questions)
    if not asked:
        return None
    rest = table.frame.drop(list(asked))
    roles = assign_roles(replace(table, frame=rest), pinned) if rest.width else {}
    if roles.keys() & {*FORECAST_ROLES, "question"}:
        return None
    for role, names in (("forecaster", _RESPONDENTS), ("made_at", _SUBMITTED)):
        found = [c for name in names for c in rest.columns if plain(c) == name]
        if found and role not in roles and role not in pinned:
            roles[role] = found[:1]
    # The other columns are about the respondent, and so say nothing of a question.
    roles = {role: roles[role] for role in ("forecaster", "made_at", "in_pool") if role in roles}

    cells = pl.concat([as_text(table.frame[column]) for column in asked])
    height = table.frame.height
    filled = (cells.str.strip_chars() != "").arg_true().to_numpy().astype(np.int64)
    filled = filled[np.argsort(filled % height, kind="stable")]
    row = filled % height
    # A percent sign in the headers is evidence of the scale.
    answers = "answers (%)" if all(map(is_titled_percent, asked)) else "answers"
    melted = {
        "question asked": pl.Series(list(asked.values())).gather(filled // height),
        answers: cells.gather(filled),
    }
    frame = rest[row].with_columns(**melted) if rest.width else pl.DataFrame(melted)

    text = (
        f"Read it as a form, with a column for each of {count(len(asked), 'question')}. "
        "Each filled cell counts as a row."
    )
    if "forecaster" not in roles and height > 1:
        text += " No column names who answered, so all rows are one person's revisions."
    used = {name for names in roles.values() for name in names}
    if others := [quote(name) for name in rest.columns if name not in used]:
        text += f" Not in the answer key, and so not scored: {listing(others)}."
    return replace(
        table,
        frame=frame,
        lines=table.lines[row],
        notes=[*table.notes, Note("format", text)],
        format="form",
        roles={**roles, "question": ["question asked"], "probability": [answers]},
        origins={"question": "the headers", "probability": listing(asked, most=3)},
    )


def _matched(headers: Sequence[str], questions: Mapping[str, str]) -> dict[str, str]:
    """Pair headers with questions by the strictest spelling that leaves no doubt."""
    found: dict[str, str] = {}
    spellings: tuple[Callable[[str], str], ...] = (str.casefold, _loose, _unbracketed, _bracketed)
    for spelling in spellings:
        keys, columns = defaultdict(set), defaultdict(list)
        for name, key in questions.items():
            keys[spelling(name)].add(key)
        for header in headers:
            columns[spelling(header)].append(header)
        for name, (header, *rivals) in columns.items():
            if not rivals and len(keys[name]) == 1 and keys[name].isdisjoint(found.values()):
                found.setdefault(header, *keys[name])
    return {header: found[header] for header in headers if header in found}


def _loose(header: str) -> str:
    """Drop case, spaces and punctuation, but not the signs that change a number's meaning.

    >>> _loose("@1.Over 1.5 goals?"), _loose("Growth < -2%")
    ('1over1.5goals', 'growth<-2')
    """
    return "".join(re.findall(r"[^\W_]|[<>≤≥]|(?<=\d)[.,](?=\d)|-(?=\d)", header.casefold()))


def _unbracketed(header: str) -> str:
    """A form's header may end in a hint, such as "(0-100)"."""
    return _loose(re.sub(r"\([^()]*\)\W*$", "", header))


def _bracketed(header: str) -> str:
    """A grid's columns are called "How likely? [the question]"."""
    return _loose(header.rpartition("[")[2])
