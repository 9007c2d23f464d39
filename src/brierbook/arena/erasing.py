"""Work out which texts a request to erase covers, and erase them."""

from collections.abc import Collection

from sqlalchemy import select

from brierbook.arena import forecasters, roles
from brierbook.arena.access import accounts, replays
from brierbook.arena.claims.tables import later_versions
from brierbook.arena.tables import revisions
from brierbook.arena.wording import checked_text, slug_of
from brierbook.errors import UsageError
from brierbook.gate.gate import SUBJECTS
from brierbook.ledger import erasure
from brierbook.ledger.handles import handle
from brierbook.ledger.writer import Writer
from brierbook.model.wording import listing, quote
from brierbook.proofs.entries import Entry


def erase(writer: Writer, target: int, fields: Collection[str], reason: str | None) -> list[int]:
    """Erase texts of an entry, or all of them, and those of its revisions or later names too."""
    entry = writer.entry(target)
    ours = forecasters.household(writer, writer.recorder or 0)
    if not (entry.kind == "comment" and entry.recorded_by in ours):
        roles.require_being(writer, None, "its writer")
    revised = select(revisions.c.position).where(revisions.c.question == target)
    later = [*writer.connection.scalars(revised), *forecasters.naming_entries(writer, target)[1:]]
    later += later_versions(writer, entry)
    holders = [entry, *writer.entries(later), *_same_name(writer, entry)]
    there = sorted({field for holder in holders for field in holder.texts})
    if not there:
        raise UsageError(f"Entry {target:,} has no text to erase. Figures and times never can be.")
    if unknown := sorted(set(fields) - set(there)):
        raise UsageError(
            f"Entry {target:,} has no text {quote(unknown[0])}. It has {listing(there, most=30)}. "
            "Figures and times can never be erased."
        )
    wanted = set(fields or there)
    if "title" in wanted and _slug_repeats_title(entry):
        wanted.add("slug")
    if entry.kind == "forecaster":
        accounts.close(writer, target)
    replays.forget_replies(writer)
    # Being about the same things keeps the erasure as private as they are.
    about = {entry.kind: target} | entry.ids
    ids = {role: about[role] for role in SUBJECTS if role in about}
    reason = checked_text("reason", reason)
    return [
        erasure.erase(writer, holder.position, own, reason, **ids)
        for holder in holders
        if (own := wanted & holder.texts.keys())
    ]


def _same_name(writer: Writer, entry: Entry) -> list[Entry]:
    """Return a person's other spellings of a later name, which are found by one handle."""
    if entry.kind != "renaming" or "name" not in entry.texts:
        return []
    others = writer.entries(
        {*forecasters.naming_entries(writer, entry.ids["forecaster"])} - {entry.position}
    )
    own = handle("name", entry.texts["name"])
    return [other for other in others if handle("name", other.texts.get("name", "")) == own]


def _slug_repeats_title(entry: Entry) -> bool:
    title, slug = entry.texts.get("title"), entry.texts.get("slug", "")
    return title is not None and (slug == title or slug.startswith(slug_of(title)))
