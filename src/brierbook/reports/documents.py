"""Results as JSON, and as CSV that is safe to open in a spreadsheet."""

import csv
import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields, is_dataclass
from datetime import date
from functools import cache
from io import StringIO
from typing import Any

from brierbook.reports.escaping import inert

_AS_THEY_ARE = (str, int, float, bool, type(None))


def as_dict(result: Any) -> dict[str, Any]:
    """Return a dataclass's public fields as plain data."""
    return {key: plain(getattr(result, name)) for name, key in _keys(result.__class__)}


def as_json(document: object, *, indented: bool) -> str:
    # Escaping all but ASCII keeps control characters out of a terminal, and suits any locale.
    return json.dumps(document, allow_nan=False, indent=2 if indented else None) + "\n"


def as_csv(rows: Iterable[Iterable[object]]) -> str:
    text = StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [inert(cell) if isinstance(cell, str) else cell for cell in row] for row in rows
    )
    return text.getvalue()


def records_as_csv(records: Sequence[Mapping[str, Any]]) -> str:
    """Write a row for each record. A cell that has parts is written as JSON."""

    def flat(cell: object) -> object:
        if isinstance(cell, Mapping | list):
            return json.dumps(cell, ensure_ascii=False) if cell else None
        return cell

    return as_csv([records[0], *(map(flat, item.values()) for item in records)]) if records else ""


@cache
def _keys(kind: Any) -> list[tuple[str, str]]:
    # A trailing underscore, as in `from_`, only avoids a keyword.
    public = (f for f in fields(kind) if not f.name.startswith("_"))
    return [(f.name, f.metadata.get("alias") or f.name.rstrip("_")) for f in public]


def plain(value: Any) -> Any:
    if isinstance(value, _AS_THEY_ARE):
        return value
    if is_dataclass(value):
        return as_dict(value)
    if isinstance(value, Mapping):
        return {key: plain(item) for key, item in value.items()}
    if hasattr(value, "to_dicts"):  # A frame, whose library a ledger's commands need not load.
        return value.to_dicts()
    if isinstance(value, date):
        return value.isoformat()
    return [plain(item) for item in value]
