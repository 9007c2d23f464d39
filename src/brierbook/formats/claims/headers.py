"""Match the columns of a table of claims, or of outcomes, to the roles that they play."""

from collections.abc import Iterator, Mapping

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.roles import find_columns
from brierbook.formats.tables.table import Table, plain
from brierbook.formats.translations import TRANSLATIONS
from brierbook.model.wording import listing, quote

# A role's own name is its best match. After it come these synonyms, with "|" between a better
# group and a worse.
_EVENT = "event_id event_key | question proposition | ereignis evenement evento gebeurtenis"
_AREA = f"domain category topic | {TRANSLATIONS['domain']}"
_HAPPENED_ON = "occurred_on outcome_date date_happened resolved_on resolved_at resolution_date"
OF_STATEMENTS = {
    "person": f"speaker pundit forecaster | who name author | {TRANSLATIONS['forecaster']}",
    "item": "item_id | id",
    "event": _EVENT,
    "said_on": f"said said_at date_said statement_date made_on made_at | date when published | "
    f"datum fecha data | {TRANSLATIONS['made_at']}",
    "deadline": f"due due_date due_on by_when | frist echeance | {TRANSLATIONS['closes_at']}",
    "quote": "quotation | statement words text | claim prediction | zitat citation cita",
    "link": "url source_url | source | quelle fuente",
    "bin": "first_bin",
    "second_bin": "bin_2 bin_b",
    "phrase": "wording word hedge",
    "asserts": "",
    "stated_probability": "probability prob p | confidence chance likelihood",
    "tags": "tag",
    "base_rate": "",
    "base_class": "base_rate_class",
    "condition": "",
    "market_price": "market",
    "area": _AREA,
    "coverage": "coverage_tier",
    "reason": "reason_code not_admitted",
    "confirmed": "",
    "happened": "outcome occurred did_it_happen came_about | result resolution state | "
    f"ergebnis resultat resultado | {TRANSLATIONS['outcome']}",
    "happened_on": _HAPPENED_ON,
    "verdict": "correct right came_true accurate resolved brier score checked_through",
}
OF_OUTCOMES = {
    "event": f"{_EVENT} | id",
    "area": _AREA,
    "state": f"outcome status happened occurred | result resolution | {TRANSLATIONS['outcome']}",
    "happened_on": f"{_HAPPENED_ON} | date",
    "checked_through": "checked checked_on checked_until last_checked | as_of",
}
HINDSIGHT = ("happened", "happened_on", "verdict", "confirmed")
"""The roles of a table of statements that tell how things turned out."""


def known_names(pinned: Mapping[str, str]) -> set[str]:
    """Return every name that marks a row as a header."""
    roles = OF_STATEMENTS | OF_OUTCOMES
    if unknown := [role for role in pinned if role not in roles]:
        raise UsageError(f"{quote(unknown[0])} is not a role. There are {', '.join(roles)}.")
    pairs = (*OF_STATEMENTS.items(), *OF_OUTCOMES.items())
    names = {name for pair in pairs for group in _groups(*pair) for name in group}
    return names | {plain(name) for name in pinned.values() if name}


def assign(table: Table, synonyms: Mapping[str, str], pinned: Mapping[str, str]) -> dict[str, str]:
    """Return the column that plays each role. A role that is pinned to "" is left out."""
    roles = {
        role: found[0]
        for role, name in pinned.items()
        if role in synonyms and name and len(found := find_columns(table, name) or []) == 1
    }
    for role, names in synonyms.items():
        if role in roles or pinned.get(role) == "":
            continue
        free = [column for column in table.frame.columns if column not in roles.values()]
        matches = ([c for c in free if plain(c) in group] for group in _groups(role, names))
        best = next(filter(None, matches), [])
        if len(best) > 1 and role != "verdict":  # Which is never read, only noticed.
            raise AmbiguousError(
                f"{table.name}: {listing(map(quote, best))} could each be the {role}. "
                f'Say which with --column "{role}={best[0]}".'
            )
        if best:
            roles[role] = best[0]
    return roles


def _groups(role: str, synonyms: str) -> Iterator[list[str]]:
    return (list(map(plain, group.split())) for group in (role, *synonyms.split("|")))
