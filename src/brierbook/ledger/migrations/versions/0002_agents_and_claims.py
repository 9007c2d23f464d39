"""Format 2: agents, their tokens, and public claims. No earlier entry has a row in these tables."""

from alembic import op

from brierbook.ledger.migrations.tables import column, create

revision = "2"
down_revision = "1"

_TABLES = {
    "versions": "position:id! forecaster:id number:int",
    "backtests": "position:id! witnessed_at:big? batch:id? question:id forecaster:id made_at:big? "
    "marks:int probability:text? numbers:bytes?",
    "credentials": "hash:bytes! id:text forecaster:id label:text? scopes:text created_at:big "
    "expires_at:big? revoked_at:big?",
    "replays": "key:bytes! request:bytes made_at:big reply:bytes?",
    "claim_facts": "position:id! witnessed_at:big? batch:id? kind:text subject:id worker:id?",
    "claim_links": "position:id! event:id!",
    "claim_queue": "position:id! coders:int",
}
_INDEXES = [
    ("people", "operator"),
    ("versions", "forecaster"),
    ("backtests", "question", "forecaster"),
    ("backtests", "forecaster"),
    ("credentials", "id"),
    ("credentials", "forecaster"),
    ("replays", "made_at"),
    ("claim_facts", "kind"),
    ("claim_facts", "subject"),
    ("claim_links", "event"),
]


def upgrade() -> None:
    op.add_column("people", column("operator:id?"))
    create(_TABLES, _INDEXES)
