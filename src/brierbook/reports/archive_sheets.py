"""Imports, exports, stamps and verifications, in words."""

from collections.abc import Iterator, Sequence
from datetime import tzinfo

from brierbook.model.instants import in_words, instant
from brierbook.model.intake import Note, Understood
from brierbook.model.records import Check, Imported, Saved, Stamped, Verification
from brierbook.model.wording import count, listing, quote
from brierbook.reports.grids import Column, Grid, of_facts
from brierbook.reports.sheets import Sheet

_CHANGES_SHOWN = 20
_TABLES_SHOWN = 6
_STATUSES = {"passed": "ok", "failed": "FAILED", "unchecked": "not checked"}


def imported(found: Imported) -> Sheet:
    notes = (*found.notes, *_changes(found))
    if found.restored:
        verb = "Would take over" if found.dry_run else "Took over"
        text = f"{verb} the export's {_entries(found.entries)}, unchanged."
        return Sheet(
            found,
            text if found.entries else "The ledger has all of that export already.",
            notes=notes,
        )
    numbers = {
        "forecast": found.forecasts,
        "question": found.questions,
        "proposed outcome" if found.proposed else "outcome": found.outcomes,
        "withdrawal": found.withdrawals,
        "forecaster": found.forecasters,
    }
    added = listing(count(number, noun) for noun, number in numbers.items() if number)
    text = f"{'Would add' if found.dry_run else 'Added'} {added}." if added else "Nothing is new."
    if found.known:
        text += f" The ledger had {count(found.known, 'forecast')} already."
    footer = "This was a dry run, and nothing was written." if found.dry_run else ""
    if found.position:
        footer = f"`brierbook retract {found.position}` takes this import back."
    grids = _preview(found.understood) if found.dry_run else []
    if found.proposed and found.outcomes:
        text += " Nothing is scored until a different reviewer approves the outcomes."
    return Sheet(found, text, grids, footer, notes, found.rows)


def exported(saved: Saved) -> Sheet:
    verb = "Exported" if saved.files is None else "Released"
    text = f"{verb} {_entries(saved.entries)} to {saved.location}."
    withheld = [
        f"{n:,} {why}" for why, n in (("hidden", saved.hidden), ("private", saved.private)) if n
    ]
    if withheld:
        text += f" Showing only their envelope: {listing(withheld)}."
    if not saved.public:
        text += " It has whatever is private or hidden too; --public leaves that out."
    return Sheet(saved, text, footer=f"Its key is {saved.key}")


def copied(saved: Saved, advice: str) -> Sheet:
    text = f"Copied {_entries(saved.entries)} and the signing key to {saved.location}."
    return Sheet(saved, text, footer=advice)


def stamped(stamps: list[Stamped], zone: tzinfo) -> Sheet:
    def told(stamp: Stamped) -> str:
        first = f"The first {_entries(stamp.entries)}"
        if stamp.stamped_at is None:
            return f"{first}: {stamp.stamped_by}."
        when = in_words(instant(stamp.stamped_at), zone)
        return f"{first} existed by {when}, says {stamp.stamped_by}."

    pending = any(stamp.stamped_at is None for stamp in stamps)
    footer = "A pending stamp proves nothing yet. Run `brierbook stamp` again in a few hours."
    notes = [Note("stamp", stamp.problem) for stamp in stamps if stamp.problem]
    text = " ".join(map(told, stamps)) or "There is nothing new to stamp or to upgrade."
    return Sheet(stamps, text, footer=footer * pending, notes=notes)


def verified(found: Verification) -> Sheet:
    failures = [check.text for check in found.checks if check.status == "failed"]
    unchecked = list(dict.fromkeys(c.name for c in found.checks if c.status == "unchecked"))
    summary = f"Verification failed. {failures[0]}" if failures else "Verified."
    if unchecked and not failures:
        summary = f"Verified, as far as it can be. Not checked: {listing(unchecked)}."
    return Sheet(found, summary, [checks_grid(found.checks)], listed=found.checks)


def checks_grid(checks: Sequence[Check]) -> Grid:
    columns = [
        Column("Check", [check.name for check in checks], "name"),
        Column("Result", [_STATUSES[check.status] for check in checks], "name"),
        Column("", [check.text for check in checks], "prose"),
    ]
    return Grid(columns)


def _preview(tables: Sequence[Understood]) -> list[Grid]:
    """Say how each table was read. Those that were read alike are told of together."""
    alike: dict[tuple[tuple[str, str | None], ...], list[str]] = {}
    for table in tables:
        facts: dict[str, str | None] = {"holds": table.holds, "format": table.format}
        facts |= table.columns
        facts |= {"scale": table.scale, "date order": table.date_order, "zone": table.zone}
        alike.setdefault(tuple(facts.items()), []).append(table.file)
    grids = []
    for ((_, holds), *pairs), files in list(alike.items())[:_TABLES_SHOWN]:
        grids.append(of_facts(dict(pairs), f"The {holds} in {listing(files, most=3)}"))
    return grids


def _changes(found: Imported) -> Iterator[Note]:
    for change in found.changes[:_CHANGES_SHOWN]:
        text = f"{quote(change.question)} is {change.recorded} in the ledger"
        text += f" and {change.imported} in the import"
        done = "Would correct it" if found.dry_run else "Corrected"
        yield Note(
            "changed", f"{text}. {done if change.accepted else '--accept-changes corrects it'}."
        )
    if (more := len(found.changes) - _CHANGES_SHOWN) > 0:
        yield Note("changed", f"{count(more, 'more outcome')} differ, listed by --format json.")


def _entries(number: int) -> str:
    return count(number, "entry", "entries")
