"""An author's statement that one question bears on another."""

from collections.abc import Sequence
from typing import get_args

from sqlalchemy import func, select

from brierbook.arena import roles
from brierbook.arena.panel.storylines import require_public
from brierbook.arena.panel.tables import links
from brierbook.arena.panel.updates import figure
from brierbook.arena.states import State, present
from brierbook.errors import UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.lookup import check_choice
from brierbook.model.panel import LinkType, QuestionLink
from brierbook.proofs.entries import Draft, Entry

_LEAST = {"strength": 0.3, "shift": -1}


def link(
    writer: Writer, cause: State, effect: State, kind: LinkType, strength: float, shift: float
) -> QuestionLink:
    """It replaces an earlier one between the two, which a shift of 0 undoes."""
    roles.require(writer, "author")
    check_choice("type", kind or "", get_args(LinkType))
    if cause.position == effect.position or {cause.type, effect.type} != {"binary"}:
        raise UsageError("A link joins two different questions of yes or no.")
    for name in _out_of_range(strength=strength, shift=shift):
        with about(name):
            raise UsageError(f"The {name} is from {_LEAST[name]} to 1.")
    for question in (cause, effect):
        require_public(writer, question)
    value = {"type": kind, "strength": figure(strength), "shift": figure(shift)}
    at = writer.add(Draft("link", value, {"cause": cause.position, "effect": effect.position}))
    return _read(writer.entry(at))


def in_force(view: View) -> list[QuestionLink]:
    last = select(func.max(links.c.position)).group_by(links.c.cause, links.c.effect)
    found = map(_read, view.entries(view.connection.scalars(last).all()))
    return [each for each in found if each.shift]


def _out_of_range(**figures: object) -> list[str]:
    return [
        name
        for name, given in figures.items()
        if not (isinstance(given, int | float) and _LEAST[name] <= given <= 1)
    ]


def _read(entry: Entry) -> QuestionLink:
    figures = {name: float(entry.value[name]) for name in ("strength", "shift")}
    return QuestionLink(position=entry.position, type=entry.value["type"], **figures, **entry.ids)  # type: ignore[arg-type]


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(roles.has(writer, entry.recorded_by, "author"), entry, "no author recorded it")
        ends, own = [present(writer, at) for at in {*entry.ids.values()}], _read(entry)
        insist(
            [end and end.type for end in ends] == ["binary"] * 2, entry, "it joins no two questions"
        )
        insist(
            not _out_of_range(strength=own.strength, shift=own.shift), entry, "it is out of range"
        )
        writer.insert(links, [(entry.position, entry.ids["cause"], entry.ids["effect"])])


KINDS = (Kind("link", _project, {"cause", "effect"}),)
