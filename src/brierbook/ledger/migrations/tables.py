"""The shorthand in which migrations declare tables. What it means must never change.

Each column is name:type. A ! marks the primary key, and a ? a column that may be null.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import sqlalchemy as sa
from alembic import op

_TYPES = {
    "id": sa.BigInteger().with_variant(sa.Integer(), "sqlite"),
    "big": sa.BigInteger(),
    "int": sa.Integer(),
    "real": sa.Double(),
    "bool": sa.Boolean(),
    "text": sa.Text(),
    "bytes": sa.LargeBinary(),
}


def create(tables: Mapping[str, str], indexes: Iterable[Sequence[str]]) -> None:
    for table, columns in tables.items():
        op.create_table(table, *map(column, columns.split()))
    for table, *indexed in indexes:
        op.create_index(f"ix_{table}_{indexed[0]}", table, indexed)


def column(spec: str) -> sa.Column[Any]:
    name, kind = spec.rstrip("!?").split(":")
    flags = {"primary_key": spec.endswith("!"), "nullable": spec.endswith("?")}
    return sa.Column(name, _TYPES[kind], autoincrement=False, **flags)  # type: ignore[arg-type]
