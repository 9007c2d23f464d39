"""The rulebooks for claims that a ledger has adopted. Each entry holds a whole one."""

from collections.abc import Iterator

from brierbook.arena.claims import tables
from brierbook.arena.claims.checks import RULEBOOK, Run, in_force, kind, record, rulebook_in
from brierbook.arena.cuts import Cut
from brierbook.arena.rulebooks import named
from brierbook.errors import ConflictError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer, insist
from brierbook.model.wording import quote
from brierbook.proofs.entries import VALUE, Draft, Entry
from brierbook.rules.claims.loading import BUILT_IN, built_in
from brierbook.rules.claims.rulebook import ClaimRulebook, by_name
from brierbook.rules.writing import as_toml


def adopted(view: View) -> list[Entry]:
    return list(view.entries(tables.positions(view, Cut(view.size), RULEBOOK)))


def begin(writer: Writer) -> ClaimRulebook:
    """Return the rulebook in force. A ledger's first claim fixes the general one, if none is."""
    if not tables.any_kept(writer):
        recorder, writer.recorder = writer.recorder, None
        record(writer, _draft(built_in(), None))
        writer.recorder = recorder
    return in_force(writer, Cut.of(writer))


def adopt(writer: Writer, rulebook: ClaimRulebook, reason: str | None) -> int:
    """Put a rulebook in force, under a name and version that the ledger has not used."""
    earlier = adopted(writer)
    present = in_force(writer, Cut.of(writer)) if earlier else None
    published = built_in(rulebook.name) if rulebook.name in BUILT_IN else None
    return record(writer, _draft(named(rulebook, present, earlier, published), reason))[0]


def _draft(rulebook: ClaimRulebook, reason: str | None) -> Draft:
    value = {"name": rulebook.name, "version": rulebook.version, "toml": as_toml(rulebook)}
    return Draft(RULEBOOK, value, {}, {"reason": reason})


def _project(run: Run, entry: Entry) -> None:
    rulebook, earlier = rulebook_in(entry.value["toml"]), adopted(run.writer)
    label = rulebook.name, rulebook.version
    insist(label == (entry.value["name"], entry.value["version"]), entry, "it is misnamed")
    if earlier or entry.recorded_by is not None:
        run.require(entry, "admin")
    is_new = label not in {(each.value["name"], each.value["version"]) for each in earlier}
    insist(is_new, entry, "other rules have had its name and version")
    if earlier and "reason" not in entry.envelope["commitments"]:
        with about("reason"):
            raise UsageError("A change of rules needs a reason, for the corrections log.")
    for table, name in sorted(set(_in_use(run))):
        if name not in by_name(getattr(rulebook, table)):
            raise ConflictError(f"Claims rest on {quote(name)}, which its {table} lack.")


def _in_use(run: Run) -> Iterator[tuple[str, str]]:
    """Give each row of the rulebook that scoring needs, with the name of its table."""
    used = tables.positions(run.writer, run.cut, *tables.CODINGS)
    used = [*used, *tables.positions(run.writer, Cut(run.cut.position), "speaker", "event")]
    homes = {"bin": "bins", "second_bin": "bins", "base_class": "base_rates"}
    homes |= {"reason": "reasons", "coverage": "coverage_tiers", "void": "voids", "area": "areas"}
    for entry in run.writer.entries(used):
        # An imported event keeps whatever area its file gave it.
        if VALUE in entry.parts and not (entry.kind == "event" and "import" in entry.ids):
            for fields in (entry.value, *entry.value.get("items", ())):
                yield from ((homes[name], fields[name]) for name in homes if name in fields)


KINDS = (kind(RULEBOOK, _project),)
