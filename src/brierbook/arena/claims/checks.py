"""How the kinds of public claims state their rules.

A rule is written once, in a kind's projection, as the error that a user should see. To `verify`
it is a wrong entry, and `record` gives the user the error itself.
"""

from collections.abc import Callable, Collection, Sequence
from datetime import date
from functools import cache, cached_property, lru_cache, partial
from typing import Any

from sqlalchemy import func, select

from brierbook.arena import roles
from brierbook.arena.claims import tables
from brierbook.arena.claims.tables import facts
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.founding import Settings, settings_of
from brierbook.errors import BrierbookError, UsageError, WrongEntryError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.instants import moment
from brierbook.model.lookup import check_choice
from brierbook.model.records import Role
from brierbook.proofs.entries import Draft, Entry
from brierbook.rules.claims.loading import built_in, read_claim_rulebook
from brierbook.rules.claims.rulebook import ClaimRulebook

RULEBOOK = "claims_rulebook"
rulebook_in = lru_cache(maxsize=8)(read_claim_rulebook)


def in_force(view: View, cut: Cut) -> ClaimRulebook:
    """Return the rulebook under which the last entry that counts was made."""
    last = select(func.max(facts.c.position))
    reach = view.connection.scalar(last.where(cut.keeps(facts))) or cut.position
    found = view.connection.scalar(last.where(facts.c.kind == RULEBOOK, facts.c.position <= reach))
    return rulebook_in(view.entry(found).value["toml"]) if found else built_in()


class Run:
    """What the entries of one kind in a row are checked against."""

    def __init__(self, writer: Writer) -> None:
        self.writer, self.cut = writer, Cut.of(writer)
        self._require_of = cache(partial(roles.require_of, writer))

    @cached_property
    def rulebook(self) -> ClaimRulebook:
        return in_force(self.writer, self.cut)

    @cached_property
    def settings(self) -> Settings:
        return settings_of(self.writer)

    def day_of(self, entry: Entry) -> date:
        return moment(entry.recorded_at, self.settings.zone).date()

    def about(self, subject: int, *kinds: str) -> list[Entry]:
        found = tables.positions(self.writer, self.cut, *kinds, about=subject)
        return list(self.writer.entries(found))

    def subject(self, entry: Entry, kind: str) -> int:
        """Return the speaker, event or statement among an entry's ids."""
        insist(tables.is_a(self.writer, entry.ids.get(kind), kind), entry, f"it has no {kind}")
        return entry.ids[kind]

    def require(self, entry: Entry, role: Role) -> None:
        self._require_of(worker_of(entry), role)
        if worker_of(entry) != entry.recorded_by:
            roles.require_proxy(self.writer, entry.recorded_by)

    def past_day(self, entry: Entry, field: str) -> date | None:
        if (day := day_in(entry.value, field)) and day > self.day_of(entry):
            with about(field):
                raise UsageError(f"{day} is in the future.")
        return day


def kind(name: str, project: Callable[[Run, Entry], int | None], *ids: str) -> Kind:
    """Declare a kind whose `project` checks one entry, and returns its subject if it has one."""

    def project_all(writer: Writer, entries: Sequence[Entry]) -> None:
        run = Run(writer)
        for entry in entries:
            is_claimed = entry.witnessed_at is None
            insist(is_claimed == ("import" in entry.ids), entry, "only an import's time is claimed")
            try:
                subject = project(run, entry) or entry.position
            except WrongEntryError:
                raise
            except BrierbookError as error:
                fault = str(error).partition(". ")[0].rstrip(".")
                raise WrongEntryError(entry.position, fault[:1].lower() + fault[1:]) from error
            worker = None if "model" in entry.value else worker_of(entry)
            writer.insert(facts, [(*provenance_of(entry), name, subject, worker)])

    return Kind(name, project_all, set(ids))


def record(writer: Writer, *drafts: Draft) -> range:
    try:
        return writer.append(drafts)
    except WrongEntryError as wrong:
        raise (wrong.__cause__ or wrong) from None


def worker_of(entry: Entry) -> int | None:
    """Return whose work an entry is. An admin may have recorded it for them."""
    return entry.ids.get("forecaster", entry.recorded_by)


def one_of(field: str, given: object, choices: Collection[str]) -> None:
    with about(field):
        if given is not None and not choices:
            raise UsageError(f"The rulebook has no {field.replace('_', ' ')} to choose.")
        check_choice(f"The {field.replace('_', ' ')}", given, choices)


def value_of(**fields: Any) -> dict[str, Any]:
    """Return the value of an entry: dates as text, and nothing that is absent or false."""
    return {
        name: item.isoformat() if isinstance(item, date) else item
        for name, item in fields.items()
        if item is not None and item is not False and item != []
    }


def day_in(value: dict[str, Any], field: str) -> date | None:
    return date.fromisoformat(value[field]) if field in value else None
