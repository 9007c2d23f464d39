"""Work out which texts a request to erase covers, and erase them."""

from collections.abc import Collection

from sqlalchemy import select

from brierbook.arena.tables import revisions
from brierbook.arena.wording import checked_text, slug_of
from brierbook.errors import UsageError
from brierbook.ledger import erasure
from brierbook.ledger.writer import Writer
from brierbook.model.wording import listing, quote
from brierbook.proofs.entries import Entry


def erase(writer: Writer, target: int, fields: Collection[str], reason: str | None) -> list[int]:
    """Erase texts of an entry, or all of them. A question's go from each of its revisions too."""
    entry = writer.entry(target)
    is_question = entry.kind == "question"
    revised = select(revisions.c.position).where(revisions.c.question == target)
    holders = [entry, *writer.entries(writer.connection.scalars(revised).all())]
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
    question = target if is_question else entry.ids.get("question")
    # Referring to the question keeps the erasure as private as that is.
    ids = {"question": question} if question else {}
    reason = checked_text("reason", reason)
    return [
        erasure.erase(writer, holder.position, own, reason, **ids)
        for holder in holders
        if (own := wanted & holder.texts.keys())
    ]


def _slug_repeats_title(entry: Entry) -> bool:
    title, slug = entry.texts.get("title"), entry.texts.get("slug", "")
    return title is not None and (slug == title or slug.startswith(slug_of(title)))
