"""Agents. Each has one operator for good, and a history of versions."""

from collections.abc import Collection, Sequence
from dataclasses import fields
from datetime import date

from sqlalchemy import Column, Integer, select

from brierbook.arena import forecasters, roles
from brierbook.arena.forecasters import people
from brierbook.arena.wording import checked_name, checked_text
from brierbook.errors import ConflictError, NotFoundError, TooLargeError, UsageError, about
from brierbook.ledger.schema import Position, derived, position
from brierbook.ledger.view import View, remembered
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.agents import Agent, Makeup, Version
from brierbook.model.instants import moment
from brierbook.model.records import Person
from brierbook.model.wording import quote
from brierbook.proofs.entries import Draft, Entry

MOST_FOR_ONE, MOST_TOOLS = 200, 50

versions = derived(
    "versions",
    position(),
    Column("forecaster", Position, nullable=False, index=True),
    Column("number", Integer, nullable=False),
)


def register(writer: Writer, name: str, operator: int, makeup: Makeup, *, house: bool) -> int:
    roles.require_being(writer, operator, "its operator")
    if house:
        roles.require(writer, "admin")
    if forecasters.person(writer, operator).is_agent:
        with about("operator"):
            raise UsageError("An operator is a person, and that is an agent.")
    if len(forecasters.run_by(writer, operator)) >= MOST_FOR_ONE:
        raise ConflictError(f"One operator can have {MOST_FOR_ONE} agents. Give one a new version.")
    forecasters.require_free(writer, name)
    agent = writer.add(
        forecasters.draft(name, "house_agent" if house else "external_agent", operator=operator)
    )
    declare(writer, agent, makeup)
    return agent


def declare(writer: Writer, agent: int, makeup: Makeup) -> Version:
    """Begin a new version, unless the present one is made alike."""
    if writer.recorder != agent:
        roles.require_being(writer, registered(writer, agent).operator, "its operator")
    makeup, now = _checked(makeup), present(writer, agent)
    if now is None or any(getattr(now, f.name) != getattr(makeup, f.name) for f in fields(Makeup)):
        texts = {"model": makeup.model, "tools": "\n".join(makeup.tools) or None}
        value = {"cutoff": makeup.cutoff and makeup.cutoff.isoformat()}
        writer.add(Draft("version", value, {"forecaster": agent}, texts | {"notes": makeup.notes}))
    return history(writer, agent)[-1]


def registered(view: View, agent: int) -> Person:
    if (person := forecasters.person(view, agent)).operator is None:
        raise NotFoundError(f"{quote(person.name)} is not a registered agent.")
    return person


@remembered
def present(view: View, forecaster: int) -> Version | None:
    """Return the version that makes an agent's forecasts now. Nobody else has one."""
    return next(reversed(history(view, forecaster)), None)


def history(view: View, agent: int) -> list[Version]:
    own = view.connection.scalars(select(versions.c.position).filter_by(forecaster=agent)).all()
    return [_read(entry, number) for number, entry in enumerate(view.entries(own), 1)]


def numbers(view: View, positions: Collection[int]) -> dict[int, int]:
    """Return the number of each of some versions."""
    rows = select(versions.c.position, versions.c.number).where(versions.c.position.in_(positions))
    return dict(view.connection.execute(rows).all()) if positions else {}


def describe(view: View, agent: int) -> Agent:
    person = registered(view, agent)
    return Agent(
        position=agent,
        name=person.name,
        population=person.population,
        operator=forecasters.person(view, person.principal).name,
        versions=history(view, agent),
    )


def everyone(view: View) -> list[int]:
    run = select(people.c.position).where(people.c.operator.is_not(None))
    return list(view.connection.scalars(run.order_by(people.c.position)))


def _checked(makeup: Makeup) -> Makeup:
    if len(makeup.tools) > MOST_TOOLS:
        with about("tools"):
            raise TooLargeError(f"A version can name up to {MOST_TOOLS} tools.")
    return Makeup(
        model=checked_name("model", makeup.model, 200) if makeup.model else None,
        cutoff=makeup.cutoff,
        tools=tuple(checked_name("tools", tool, 100) for tool in makeup.tools),
        notes=checked_text("notes", makeup.notes, 10_000),
    )


def _read(entry: Entry, number: int) -> Version:
    texts, cutoff = entry.texts, entry.value["cutoff"]
    return Version(
        model=texts.get("model"),
        cutoff=cutoff and date.fromisoformat(cutoff),
        tools=tuple(texts.get("tools", "").splitlines()),
        notes=texts.get("notes"),
        number=number,
        position=entry.position,
        since=moment(entry.recorded_at),
    )


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        agent, by = forecasters.person(writer, entry.ids["forecaster"]), entry.recorded_by
        insist(agent.operator, entry, "it is not a registered agent's")
        may = by == agent.position or roles.stands_for(writer, by, agent.operator)
        insist(may, entry, "neither the agent nor its operator recorded it")
        number = _read(entry, len(history(writer, agent.position)) + 1).number
        writer.insert(versions, [(entry.position, agent.position, number)])


KINDS = (Kind("version", _project, {"forecaster"}),)
