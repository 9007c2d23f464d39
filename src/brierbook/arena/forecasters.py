"""Forecasters. Each is known by the position of its entry, since a name can be erased."""

from collections.abc import Collection, Iterable, Sequence

from brierbook.arena.wording import checked_name, texts_of
from brierbook.ledger import handles
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer
from brierbook.proofs.entries import Draft, Entry

OWNER = 2
"""The owner's entry follows the one that founds the ledger."""
ME = "me"


def checked(name: str) -> str:
    return checked_name("name", name)


def draft(name: str, **ids: int) -> Draft:
    return Draft("forecaster", {}, ids, {"name": name})


def look_up(view: View, names: Iterable[str]) -> list[int | None]:
    names = list(names)
    found = handles.look_up(view, "name", names)
    return [OWNER if _is_me(name) else id_ for name, id_ in zip(names, found, strict=True)]


def find(view: View, name: str | None) -> int:
    if name is None or _is_me(name):
        return OWNER
    return handles.find(view, "name", name, what="forecaster")


def enrol(writer: Writer, name: str | None) -> int:
    """Return a forecaster's id, adding them if they are new."""
    if name is None:
        return OWNER
    return look_up(writer, [checked(name)])[0] or writer.add(draft(checked(name)))


def names_of(view: View, ids: Collection[int]) -> dict[int, str]:
    found = texts_of(view, ids, "name")
    return {id_: found.get(id_, f"[erased @{id_}]") for id_ in ids}


def _is_me(name: str) -> bool:
    return name.strip().lower() == ME


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    handles.register(writer, entries, "name")


KINDS = (Kind("forecaster", _project),)
