"""Format 1. A migration never changes once it is released, so it names no table of the code."""

from alembic import op

from brierbook.ledger.migrations.tables import create

revision = "1"
down_revision = None

_FACT = "position:id! witnessed_at:big? batch:id?"
_TABLES = {
    "entries": "position:id! leaf:text value:text?",
    "texts": "position:id! field:text! salt:text text:text",
    "head": "checkpoint:text peaks:bytes recorded_at:big",
    "secrets": "name:text! value:text",
    "stamps": "id:id! size:big checkpoint:text method:text proof:bytes header:bytes? "
    "stamped_at:big? stamped_by:text",
    "nodes": "id:id! hash:bytes",
    "private_entries": "position:id!",
    "handles": "handle:bytes! position:id field:text",
    "erasures": "position:id! field:text! target:id",
    "settings": "position:id!",
    "imports": "position:id!",
    "retractions": "position:id! witnessed_at:big? target:id",
    "questions": f"{_FACT} type:text author:id? opens_at:big? closes_at:big? closes_on:text? "
    "spot_at:big? hidden_until:big? blind:bool weight:real cluster:id options:int "
    "range_min:real? range_max:real? zero_point:real? open_lower:bool open_upper:bool "
    "buckets:int reveals_at:big? retracted_by:id?",
    "revisions": f"{_FACT} question:id closes_at:big? closes_on:text?",
    "forecasts": f"{_FACT} question:id forecaster:id made_at:big? marks:int probability:text? "
    "numbers:bytes?",
    "withdrawals": f"{_FACT} question:id forecast:id ends_at:big",
    "outcomes": f"{_FACT} question:id outcome:real? annulled:bool known_at:big? approved_by:id?",
    "proposals": f"{_FACT} question:id? settled_by:id?",
    "rejections": f"{_FACT} question:id?",
    "agenda": "position:id! decided:bool closes_at:big",
    "reveals": f"{_FACT} question:id forecaster:id",
    "comments": f"{_FACT} question:id forecaster:id",
    "votes": f"{_FACT} comment:id voter:id vote:int",
    "people": "position:id! kind:text named_by:id expert:bool roles:text",
    "renamings": "position:id! forecaster:id",
    "appointments": "position:id! expert:id?",
    "resets": "position:id!",
    "cohorts": "position:id!",
    "tournaments": f"{_FACT} tournament:id",
    "memberships": f"{_FACT} tournament:id forecaster:id is_in:bool",
    "listings": f"{_FACT} tournament:id question:id is_in:bool",
    "accounts": "forecaster:id! password:text? subject:text? email:text? timezone:text? "
    "suspended:bool",
    "tokens": "hash:bytes! purpose:text forecaster:id tournament:id? roles:text expires_at:big",
    "attempts": "key:bytes! since:big number:int",
    "preferences": "name:text! value:text",
    "jobs": "name:text! turn:big claimed_at:big done:bool problem:text?",
    "checkpoints": "size:big! checkpoint:text signed_at:big",
    "rulebooks": _FACT,
    "finals": f"{_FACT} name:text",
    "releases": "position:id! name:text",
}
_INDEXES = [
    ("handles", "position"),
    ("erasures", "target"),
    ("questions", "reveals_at"),
    ("revisions", "question"),
    ("forecasts", "question", "forecaster"),
    ("forecasts", "forecaster"),
    ("withdrawals", "question"),
    ("outcomes", "question"),
    ("proposals", "question"),
    ("proposals", "settled_by"),
    ("rejections", "question"),
    ("agenda", "decided", "closes_at"),
    ("reveals", "question"),
    ("comments", "question"),
    ("votes", "comment"),
    ("tournaments", "tournament"),
    ("memberships", "tournament"),
    ("memberships", "forecaster"),
    ("listings", "tournament"),
    ("listings", "question"),
    ("accounts", "subject"),
    ("tokens", "forecaster"),
]

_REFUSAL = "the log is append-only"
_NOT_ERASED = (
    "NOT EXISTS (SELECT 1 FROM erasures WHERE target = OLD.position AND field = OLD.field)"
)
# INSERT OR REPLACE gets past the triggers on UPDATE and DELETE, so inserts have their own.
# Rebuilding a table drops its triggers: a later migration that does so must make them again.
_SQLITE_GUARDS = {
    "entries_update": "UPDATE ON entries",
    "entries_delete": "DELETE ON entries",
    "entries_replace": "INSERT ON entries "
    "WHEN EXISTS (SELECT 1 FROM entries WHERE position = NEW.position)",
    "texts_update": "UPDATE ON texts",
    "texts_delete": f"DELETE ON texts WHEN {_NOT_ERASED}",
    "texts_replace": "INSERT ON texts "
    "WHEN EXISTS (SELECT 1 FROM texts WHERE position = NEW.position AND field = NEW.field)",
    "people_update": "UPDATE OF position, kind ON people",
    "people_replace": "INSERT ON people "
    "WHEN EXISTS (SELECT 1 FROM people WHERE position = NEW.position)",
}
_POSTGRES_GUARDS = {
    "entries_update": "UPDATE ON entries EXECUTE FUNCTION refuse()",
    "entries_delete": "DELETE OR TRUNCATE ON entries EXECUTE FUNCTION refuse()",
    "texts_update": "UPDATE OR TRUNCATE ON texts EXECUTE FUNCTION refuse()",
    "texts_delete": "DELETE ON texts FOR EACH ROW EXECUTE FUNCTION refuse_unless_erased()",
    "people_update": "UPDATE OF position, kind ON people EXECUTE FUNCTION refuse()",
}
_POSTGRES_FUNCTIONS = {
    "refuse": f"RAISE '{_REFUSAL}';",
    "refuse_unless_erased": f"IF {_NOT_ERASED} THEN RAISE '{_REFUSAL}'; END IF; RETURN OLD;",
}


def upgrade() -> None:
    create(_TABLES, _INDEXES)
    if op.get_bind().dialect.name == "sqlite":
        for name, event in _SQLITE_GUARDS.items():
            refusal = f"BEGIN SELECT RAISE(FAIL, '{_REFUSAL}'); END"
            op.execute(f"CREATE TRIGGER {name} BEFORE {event} {refusal}")
    else:
        for name, body in _POSTGRES_FUNCTIONS.items():
            signature = f"{name}() RETURNS trigger LANGUAGE plpgsql"
            op.execute(f"CREATE FUNCTION {signature} AS $$ BEGIN {body} END $$")
        for name, event in _POSTGRES_GUARDS.items():
            op.execute(f"CREATE TRIGGER {name} BEFORE {event}")
