"""The other columns of an imported table.

They may hold anything, such as addresses, so they are private texts. The import's entry has the
headers, and each question or forecast its own cells, under the column's number.
"""

from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select

from brierbook.arena import tables
from brierbook.formats.tables.table import spelt
from brierbook.gate.gate import PRIVATE_TEXT, Gate
from brierbook.ledger.schema import texts
from brierbook.ledger.view import View

_HEADER, _CELL = "header.", "cell."
# A built-in rulebook groups by these, so a public export needs them to give the same scores.
_PUBLIC = {("forecastbench", "round"), ("forecastbench", "kind")}


def header_fields(names: Sequence[str], formats: Collection[str]) -> dict[str, str]:
    """Return the field that holds each header."""
    return {
        name: f"{PRIVATE_TEXT * any((f, name) not in _PUBLIC for f in formats)}{_HEADER}{number}"
        for number, name in enumerate(names)
    }


def cell_field(header_field: str) -> str:
    return header_field.replace(_HEADER, _CELL)


def headers(gate: Gate) -> dict[tuple[int, str], str]:
    """Return each header that the viewer may see, by its import and the field of its cells."""
    imports = gate.view.connection.scalars(select(tables.imports.c.position)).all()
    return {
        (entry.position, cell_field(field)): text
        for entry in gate.entries(imports)
        for field, text in entry.texts.items()
        if _HEADER in field
    }


def column(view: View, known: Mapping[tuple[int, str], str], name: str) -> dict[int, str]:
    """Return a column's cells, by the position of their question or forecast."""
    found: dict[int, str] = {}
    for (batch, field), header in known.items():
        for table in (tables.questions, tables.forecasts) if spelt(header) == spelt(name) else ():
            rows = select(texts.c.position, texts.c.text).where(texts.c.field == field)
            rows = rows.join(table, table.c.position == texts.c.position)
            found.update(view.connection.execute(rows.where(table.c.batch == batch)).all())
    return found
