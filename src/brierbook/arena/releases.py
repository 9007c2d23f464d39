"""Releases: exports that the log has named, with the SHA-256 of each file."""

from collections.abc import Sequence

from sqlalchemy import select

from brierbook.arena.tables import releases
from brierbook.errors import ConflictError
from brierbook.gate.gate import PRIVATE_TEXT
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft, Entry


def require_unused(view: View, name: str) -> None:
    if view.connection.scalar(select(releases.c.position).where(releases.c.name == name)):
        raise ConflictError(f"There is a release {quote(name)} already. Choose another name.")


def record(writer: Writer, name: str, entries: int, sums: str, *, public: bool) -> int:
    require_unused(writer, name)
    # A hidden forecast could be guessed from the hash of a table that holds it.
    texts = {"sums" if public else f"{PRIVATE_TEXT}sums": sums}
    return writer.add(Draft("release", {"name": name, "entries": entries}, {}, texts))


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(releases, [(entry.position, entry.value["name"]) for entry in entries])


KINDS = (Kind("release", _project),)
