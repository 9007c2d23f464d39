"""The other columns of an imported table.

They may hold anything, such as addresses, so they are private texts. The import's entry has the
headers, and each question or forecast its own cells, under the column's number.
"""

from collections.abc import Mapping

from sqlalchemy import select

from brierbook.arena import tables
from brierbook.formats.tables.table import spelt
from brierbook.gate.gate import PRIVATE_TEXT, Gate
from brierbook.ledger.schema import texts
from brierbook.ledger.view import View

HEADER, CELL = f"{PRIVATE_TEXT}header.", f"{PRIVATE_TEXT}cell."


def headers(gate: Gate) -> dict[tuple[int, str], str]:
    """Return each header that the viewer may see, by its import and the field of its cells."""
    imports = gate.view.connection.scalars(select(tables.imports.c.position)).all()
    return {
        (entry.position, CELL + field.removeprefix(HEADER)): text
        for entry in gate.entries(imports)
        for field, text in entry.texts.items()
        if field.startswith(HEADER)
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
