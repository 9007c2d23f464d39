"""Format 2 adds the tables of public claims."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.create_table(
        "claim_facts",
        _key("position"),
        sa.Column("witnessed_at", sa.BigInteger()),
        sa.Column("batch", _ID),
        sa.Column("kind", sa.Text(), nullable=False, index=True),
        sa.Column("subject", _ID, nullable=False, index=True),
        sa.Column("worker", _ID),
    )
    op.create_table("claim_links", _key("position"), _key("event"))
    op.create_index("ix_claim_links_event", "claim_links", ["event"])
    op.create_table(
        "claim_queue", _key("position"), sa.Column("coders", sa.Integer(), nullable=False)
    )


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, _ID, primary_key=True, autoincrement=False)
