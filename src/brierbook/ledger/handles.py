"""Find an entry by a name or slug of its own, however that is spelt."""

import unicodedata
from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from hashlib import sha256

from sqlalchemy import Column, LargeBinary, Text, select

from brierbook.errors import NotFoundError
from brierbook.ledger.schema import Position, derived, texts
from brierbook.ledger.view import View, batches
from brierbook.ledger.writer import Writer
from brierbook.model.wording import quote
from brierbook.proofs.entries import Entry

_MOST_COMPARED = 20_000

# A handle is a hash only so that a long name fits an index. It goes when its text is erased.
handles = derived(
    "handles",
    Column("handle", LargeBinary, primary_key=True),
    Column("position", Position, nullable=False, index=True),
    Column("field", Text, nullable=False),
)


def tidy(name: str) -> str:
    return unicodedata.normalize("NFC", " ".join(name.split()))


def handle(field: str, name: str) -> bytes:
    """Ignore case and a final full stop, except in identifiers, as the reading of tables does."""
    name = tidy(name)
    if " " in name or not any(map(str.isdecimal, name)):
        name = unicodedata.normalize("NFKC", name).lower().removesuffix(".")
    return sha256(f"{field}\n{name}".encode(errors="replace")).digest()[:16]


def register(writer: Writer, entries: Sequence[Entry], field: str) -> None:
    named = [(entry, entry.parts[field]["text"]) for entry in entries if field in entry.parts]
    writer.insert(handles, [(handle(field, name), e.position, field) for e, name in named])


def look_up(view: View, field: str, names: Iterable[str]) -> list[int | None]:
    """Return the position of the entry that has each name, or `None`."""
    wanted = [handle(field, name) for name in names]
    found: dict[bytes, int] = {}
    for batch in batches(iter(wanted)):
        rows = select(handles.c.handle, handles.c.position).where(handles.c.handle.in_(batch))
        found.update(view.connection.execute(rows).all())
    return list(map(found.get, wanted))


def find(view: View, field: str, name: str, *, what: str, advice: str = "") -> int:
    """Return the position of the entry that has a name, or say what may have been meant."""
    if (position := look_up(view, field, [name])[0]) is not None:
        return position
    named = (texts.c.position == handles.c.position) & (texts.c.field == handles.c.field)
    recent = select(texts.c.text).join(handles, named).where(handles.c.field == field)
    known = view.connection.scalars(
        recent.order_by(handles.c.position.desc()).limit(_MOST_COMPARED)
    ).all()
    near = [text for text in known if name.lower() in text.lower()] or get_close_matches(
        name, known
    )
    hint = f"Did you mean {quote(near[0])}?" if near else advice
    raise NotFoundError(f"There is no {what} {quote(name)}. {hint}".strip())
