"""Forecasters. Each is known by the position of its entry, since a name can be erased."""

from collections.abc import Collection, Iterable, Sequence
from typing import get_args

from sqlalchemy import Boolean, Column, Text, select, update

from brierbook.arena.wording import checked_name
from brierbook.errors import ConflictError, NotFoundError, about
from brierbook.ledger import handles
from brierbook.ledger.schema import Position, derived, position, texts
from brierbook.ledger.view import View, batches, remembered
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.records import AccountKind, Person
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft, Entry

OWNER = 2
"""The owner's entry follows the one that founds the ledger."""
ME = "me"
"""Always means the owner, whatever their name."""

# Later entries change the name, `expert` and the roles. The database refuses to change the kind.
people = derived(
    "people",
    position(),
    Column("kind", Text, nullable=False),
    Column("named_by", Position, nullable=False),
    Column("expert", Boolean, nullable=False),
    Column("roles", Text, nullable=False),
    Column("operator", Position, index=True),
)

renamings = derived("renamings", position(), Column("forecaster", Position, nullable=False))


def checked(name: str) -> str:
    return checked_name("name", name)


def draft(name: str, kind: AccountKind = "human", **ids: int) -> Draft:
    return Draft("forecaster", {"kind": kind}, ids, {"name": name})


def look_up(view: View, names: Iterable[str]) -> list[int | None]:
    """Return the id of whoever has each name, or once had it."""
    names = list(names)
    found = handles.look_up(view, "name", names)
    renamed: dict[int | None, int] = dict(view.connection.execute(select(renamings)).all())
    return [
        OWNER if _is_me(name) else renamed.get(id_, id_)
        for name, id_ in zip(names, found, strict=True)
    ]


def find(view: View, name: str) -> int:
    return look_up(view, [name])[0] or handles.find(view, "name", name, what="forecaster")


def enrol(writer: Writer, name: str) -> int:
    """Return a forecaster's id, adding them if they are new."""
    return look_up(writer, [checked(name)])[0] or writer.add(draft(checked(name)))


def rename(writer: Writer, forecaster: int, name: str) -> None:
    """Give a new name. The old one stays in the log, and nobody else can take it."""
    if (name := checked(name)) != names_of(writer, [forecaster])[forecaster]:
        if look_up(writer, [name])[0] != forecaster:
            require_free(writer, name)
        writer.add(Draft("renaming", {}, {"forecaster": forecaster}, {"name": name}))


def require_free(view: View, name: str) -> None:
    if look_up(view, [name])[0]:
        with about("name"):
            raise ConflictError(f"The name {quote(name)} is taken.")


def naming_entries(view: View, forecaster: int) -> list[int]:
    later = select(renamings.c.position).where(renamings.c.forecaster == forecaster)
    return [forecaster, *view.connection.scalars(later.order_by(renamings.c.position))]


def persons(view: View, ids: Collection[int] | None = None) -> dict[int, Person]:
    """Return some forecasters, or all, as they are now and in the order in which they came."""
    named = (texts.c.position == people.c.named_by) & (texts.c.field == "name")
    rows = select(people, texts.c.text).outerjoin(texts, named).order_by(people.c.position)
    queries = [rows]
    if ids is not None:
        queries = [rows.where(people.c.position.in_(b)) for b in batches(iter(sorted(ids)))]
    return {
        id_: Person(
            position=id_,
            name=name or f"[erased @{id_}]",
            population="verified_expert" if expert else kind,
            roles=tuple(roles.split()),
            operator=operator,
        )
        for query in queries
        for id_, kind, _, expert, roles, operator, name in view.connection.execute(query)
    }


@remembered
def person(view: View, id_: int) -> Person:
    if not (found := persons(view, [id_])):
        raise NotFoundError("There is no such forecaster.")
    return found[id_]


def run_by(view: View, operator: int) -> list[int]:
    own = select(people.c.position).filter_by(operator=operator)
    return list(view.connection.scalars(own.order_by(people.c.position)))


@remembered
def household(view: View, forecaster: int) -> frozenset[int]:
    """Return the accounts that count as one person with this one: an operator and their agents."""
    principal = person(view, forecaster).principal
    return frozenset([principal, *run_by(view, principal)])


def names_of(view: View, ids: Collection[int]) -> dict[int, str]:
    found = persons(view, ids)
    return {id_: found[id_].name for id_ in ids}


def _is_me(name: str) -> bool:
    return name.strip().lower() == ME


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(entry.value["kind"] in get_args(AccountKind), entry, "there is no such kind")
    rows = [
        (e.position, e.value["kind"], e.position, False, "admin" * (e.position == OWNER), operator)
        for e in entries
        for operator in [e.ids.get("operator")]
    ]
    writer.insert(people, rows)
    handles.register(writer, entries, "name")
    for entry in (entry for entry in entries if "operator" in entry.ids):
        agent, operator = person(writer, entry.position), person(writer, entry.ids["operator"])
        insist(agent.is_agent and not operator.is_agent, entry, "only a person operates an agent")


def _project_renamings(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        forecaster = entry.ids["forecaster"]
        writer.insert(renamings, [(entry.position, forecaster)])
        own = update(people).where(people.c.position == forecaster)
        writer.connection.execute(own.values(named_by=entry.position))
        if "name" in entry.texts and not handles.look_up(writer, "name", [entry.texts["name"]])[0]:
            handles.register(writer, [entry], "name")


KINDS = (
    Kind("forecaster", _project, {"import", "operator"}),
    Kind("renaming", _project_renamings, {"forecaster"}),
)
