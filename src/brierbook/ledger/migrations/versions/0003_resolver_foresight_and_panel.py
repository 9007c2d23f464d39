"""Format 3: the resolver, foresight and the panel. No earlier entry has a row in these tables."""

from brierbook.ledger.migrations.tables import create

revision = "3"
down_revision = "2"

_FACT = "position:id! witnessed_at:big? batch:id?"
_TABLES = {
    "resolver_terms": f"{_FACT} question:id kind:text",
    "resolver_attempts": f"{_FACT} question:id service:text result:text proposal:id? approval:id? "
    "automatic:bool",
    "resolver_policies": "position:id! approver:id?",
    "predictions": f"{_FACT} forecaster:id",
    "surveys": f"{_FACT} through:id complete:bool",
    "sightings": f"{_FACT} prediction:id earliest:big? similarity:real?",
    "lockboxes": "position:id! readout:id?",
    "briefings": "position:id! purpose:text subject:id?",
    "steps": "position:id! briefing:id part:text forecaster:id failed:bool",
    "updates": f"{_FACT} question:id forecaster:id has_shadow:bool",
    "developments": "position:id! storyline:id",
    "ties": f"{_FACT} question:id storyline:id?",
    "links": "position:id! cause:id effect:id",
    "suggestions": "position:id! vetted_by:id? settled_by:id?",
}
_INDEXES = [
    ("resolver_terms", "question"),
    ("resolver_attempts", "question"),
    ("resolver_attempts", "proposal"),
    ("resolver_attempts", "approval"),
    ("briefings", "subject"),
    ("steps", "briefing"),
    ("updates", "question"),
    ("developments", "storyline"),
    ("ties", "question"),
]


def upgrade() -> None:
    create(_TABLES, _INDEXES)
