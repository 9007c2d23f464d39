"""What the columns of a table of claims, or of outcomes, may be called."""

from brierbook.formats.translations import TRANSLATIONS
from brierbook.formats.vocabularies import Vocabulary

_EVENT = "event_id event_key | question proposition | ereignis evenement evento gebeurtenis"
_AREA = f"domain category topic | {TRANSLATIONS['domain']}"
_HAPPENED_ON = "occurred_on outcome_date date_happened resolved_on resolved_at resolution_date"
_OF_STATEMENTS = {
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
_OF_OUTCOMES = {
    "event": f"{_EVENT} | id",
    "area": _AREA,
    "state": f"outcome status happened occurred | result resolution | {TRANSLATIONS['outcome']}",
    "happened_on": f"{_HAPPENED_ON} | date",
    "checked_through": "checked checked_on checked_until last_checked | as_of",
}
STATEMENTS = Vocabulary(_OF_STATEMENTS, mark="person", unread=["verdict"])
OUTCOMES = Vocabulary(_OF_OUTCOMES, mark="state")
HINDSIGHT = ("happened", "happened_on", "verdict", "confirmed")
"""The roles of a table of statements that tell how things turned out."""
