"""A ledger's settings, and the entries that come before a user's first.

They are written with that first entry, so a ledger that was only made can still take in an export.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import tzinfo

from sqlalchemy import func, select

from brierbook.arena import forecasters, rulebooks, tables
from brierbook.errors import UsageError
from brierbook.ledger.store import Store
from brierbook.ledger.view import View, remembered
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import read_zone
from brierbook.proofs.checkpoints import Key
from brierbook.proofs.entries import Draft, Entry
from brierbook.rules.loading import default_rulebook


@dataclass(frozen=True, slots=True)
class Settings:
    timezone: str
    shared: bool
    key: Key | None
    """The one that the log names. An empty ledger has named none yet."""

    @property
    def zone(self) -> tzinfo:
        return read_zone(self.timezone)

    @property
    def draft(self) -> Draft:
        value = {"key": str(self.key), "timezone": self.timezone, "shared": self.shared}
        return Draft("ledger", value)


def intentions(
    *, timezone: str | None = None, shared: bool = False, name: str = forecasters.ME
) -> dict[str, str]:
    """Return what a new ledger keeps until it writes its first entries."""
    if timezone is not None and not isinstance(timezone, str):
        raise UsageError("Name the time zone, like Europe/Paris.")
    zone = _local_zone() if timezone is None else str(read_zone(timezone))
    return {"timezone": zone, "shared": str(bool(shared)), "owner": forecasters.checked(name)}


@remembered
def settings_of(view: View) -> Settings:
    last = view.connection.scalar(select(func.max(tables.settings.c.position)))
    if last is None:
        return Settings(view.secret("timezone"), view.secret("shared") == "True", None)
    value = view.entry(last).value
    return Settings(value["timezone"], value["shared"], Key.read(value["key"]))


def keys_of(view: View) -> list[Key]:
    """Return each key that the log has named or, for an empty one, the key that it will name."""
    named = view.entries(view.connection.scalars(select(tables.settings.c.position)).all())
    return [Key.read(entry.value["key"]) for entry in named] or [view.signer.key]


def key_of(view: View) -> Key:
    return keys_of(view)[-1]


@contextmanager
def recording(
    store: Store, by: int | None = forecasters.OWNER, *, dry_run: bool = False
) -> Iterator[Writer]:
    """Give the writer, acting as somebody. If the block adds nothing, neither does this."""
    with store.writing() as writer:
        announced = announce(writer)
        writer.recorder, before = by, writer.size
        yield writer
        writer.abandoned |= dry_run or (announced and writer.size == before)


def announce(writer: Writer) -> bool:
    """Name the key of a ledger that is new, or was restored from an export, which has no key."""
    settings, key, empty = settings_of(writer), writer.signer.key, writer.size == 0
    if settings.key == key:
        return False
    writer.add(replace(settings, key=key).draft)
    if empty:
        writer.add(forecasters.draft(writer.secret("owner")))
        writer.add(rulebooks.draft(default_rulebook(), None))
        writer.forget("owner")
    return True


def share(writer: Writer) -> None:
    """Make every outcome from now on need a second person. It cannot be undone."""
    if not (settings := settings_of(writer)).shared:
        writer.add(replace(settings, shared=True).draft)


def _local_zone() -> str:
    from tzlocal import get_localzone_name

    try:
        return str(read_zone(get_localzone_name()))
    except (LookupError, ValueError, OSError, UsageError):
        return "UTC"


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        if entry.position > 1 and settings_of(writer).shared:
            insist(entry.value["shared"] is True, entry, "a shared ledger stays shared")
        writer.insert(tables.settings, [(entry.position,)])


KINDS = (Kind("ledger", _project),)
