"""Cohorts: the groups whose forecasts are reported apart. They are data, so no page lists them."""

import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import get_args

from sqlalchemy import select

from brierbook.arena import roles
from brierbook.arena.scopes import Scope
from brierbook.arena.values import Mark
from brierbook.arena.wording import checked_name, checked_text
from brierbook.errors import ConflictError, UsageError, about
from brierbook.ledger.schema import derived, position
from brierbook.ledger.view import View, remembered
from brierbook.ledger.writer import Kind, Writer
from brierbook.model.lookup import check_choice
from brierbook.model.records import Person, Population
from brierbook.proofs.entries import Draft, Entry

TRAITS = {"assisted": Mark.ASSISTED, "blind": Mark.BLIND, "revealed": Mark.REVEALED}

defined = derived("cohorts", position())


@dataclass(frozen=True, slots=True)
class Cohort:
    """Enumerated by populations and members, or derived from a trait of each forecast."""

    key: str
    name: str
    description: str = ""
    populations: Sequence[Population] = ()
    members: Sequence[int] = ()
    trait: str | None = None

    @property
    def is_population(self) -> bool:
        return len(self.populations) == 1 and not (self.members or self.trait)

    def scope(self, people: Mapping[int, Person]) -> Scope:
        who = None
        if self.populations or self.members:
            among = (id_ for id_, one in people.items() if one.population in self.populations)
            who = frozenset([*self.members, *among])
        return Scope(forecasters=who, having=TRAITS[self.trait] if self.trait else Mark.NONE)


@remembered
def cohorts(view: View) -> list[Cohort]:
    """Return the built-in ones and then the ledger's own. The first is everyone."""
    own = view.entries(view.connection.scalars(select(defined)).all())
    return [*_built_in(), *(_read(entry) for entry in own if "name" in entry.texts)]


def find(view: View, name: str | None) -> Cohort:
    """Find one by its key or its name. Without either, it is everyone."""
    groups = cohorts(view)
    named = {own.casefold(): each for each in groups for own in (each.name, each.key)}
    if name and name.casefold() not in named:
        with about("cohort"):
            check_choice("cohort", name, [each.key for each in groups])
    return named[name.casefold()] if name else groups[0]


def define(
    writer: Writer,
    name: str,
    description: str | None,
    *,
    populations: Collection[str],
    members: Collection[int],
    trait: str | None,
) -> int:
    roles.require(writer, "admin")
    name = checked_name("name", name, 80)
    if name.casefold() in (cohort.name.casefold() for cohort in cohorts(writer)):
        with about("name"):
            raise ConflictError("There is a cohort of that name already.")
    for population in populations:
        check_choice("population", population, get_args(Population))
    check_choice("trait", trait, list(TRAITS))
    if not (populations or members or trait):
        raise UsageError("Choose populations, members or a kind of forecast.")
    value = {"populations": sorted(populations), "members": sorted(members), "trait": trait}
    texts = {"name": name, "description": checked_text("description", description, 1_000)}
    return writer.add(Draft("cohort", value, {}, texts))


@cache
def _built_in() -> list[Cohort]:
    text = (files("brierbook.rules") / "cohorts.toml").read_text("utf-8")
    return [Cohort(key, **fields) for key, fields in tomllib.loads(text).items()]


def _read(entry: Entry) -> Cohort:
    fields = {name: entry.value[name] for name in ("populations", "members", "trait")}
    return Cohort(
        str(entry.position), entry.texts["name"], entry.texts.get("description", ""), **fields
    )


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    writer.insert(defined, [(entry.position,) for entry in entries])


KINDS = (Kind("cohort", _project),)
