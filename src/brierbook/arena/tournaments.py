"""Tournaments: their terms, their members and teams, and their questions by round."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import get_args

from sqlalchemy import Boolean, Column, Table, func, select

from brierbook.arena import forecasts, roles, rulebooks
from brierbook.arena.cuts import Cut, provenance, provenance_of
from brierbook.arena.scopes import Entrants, Scope
from brierbook.arena.states import State, states
from brierbook.arena.values import Mark
from brierbook.arena.wording import checked_name, checked_text, texts_of
from brierbook.errors import ConflictError, ForbiddenError, NotFoundError, UsageError, about
from brierbook.gate.gate import Gate
from brierbook.ledger.schema import Position, derived, private_entries
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.lookup import check_choice
from brierbook.model.wording import ERASED
from brierbook.proofs.entries import Draft, Entry
from brierbook.rules.loading import amended, read_rulebook
from brierbook.rules.rulebook import Rulebook
from brierbook.rules.writing import as_toml, by_field

_LONGEST_LABEL = 80


def _of_tournament() -> Column[int]:
    return Column("tournament", Position, nullable=False, index=True)


# In each of these, the last row for a tournament, a member or a question is what holds.
tournaments = derived("tournaments", *provenance(), _of_tournament())
memberships = derived(
    "memberships",
    *provenance(),
    _of_tournament(),
    Column("forecaster", Position, nullable=False, index=True),
    Column("is_in", Boolean, nullable=False),
)
listings = derived(
    "listings",
    *provenance(),
    _of_tournament(),
    Column("question", Position, nullable=False, index=True),
    Column("is_in", Boolean, nullable=False),
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Terms:
    """What an organiser may change later."""

    name: str
    description: str | None
    rulebook: Rulebook
    counts_claimed: bool = False
    counts_proxy: bool = False
    entrants: Entrants = "people"


@dataclass(frozen=True, slots=True)
class Tournament:
    position: int
    organiser: int
    private: bool
    blind: bool
    terms: Terms


def default_terms(view: View) -> Terms:
    """Return what a new tournament starts from: the ledger's rules, with no smallest prize."""
    rulebook = amended(rulebooks.in_force(view, Cut.of(view)), {"tournament.minimum_prize": 0})
    return Terms(name="", description=None, rulebook=rulebook)


def create(writer: Writer, terms: Terms, *, private: bool, blind: bool) -> int:
    roles.require(writer, "author")
    draft = _draft(terms, writer.size + 1, 1)
    position = writer.add(replace(draft, value=draft.value | {"blind": blind}, private=private))
    assert writer.recorder
    writer.add(membership(position, writer.recorder, None))
    return position


def amend(writer: Writer, tournament: Tournament, terms: Terms, *, reason: str) -> int:
    """Change the terms. New rules get a new version, and everyone is rescored."""
    require_organiser(writer, tournament)
    present = tournament.terms.rulebook
    changed = replace(terms.rulebook, name=present.name, version=present.version) != present
    draft = _draft(terms, tournament.position, int(present.version[1:]) + changed)
    texts = {**(draft.texts or {}), "reason": checked_name("reason", reason)}
    return writer.add(replace(draft, ids={"tournament": tournament.position}, texts=texts))


def require_organiser(writer: Writer, tournament: Tournament) -> None:
    roles.require_being(writer, tournament.organiser, "its organiser")


def join(writer: Writer, tournament: Tournament, team: str | None, *, invited: bool) -> None:
    """Enter the recorder. They choose a team once, and before they have a score to bring."""
    who, cut, at = writer.recorder, Cut.of(writer), tournament.position
    assert who
    present = members(writer, cut, at)
    if who in holding(writer, cut, memberships, "forecaster", at, is_in=False):
        raise ForbiddenError(
            "You were taken out of this tournament. Only its organiser can undo that."
        )
    if who not in present and tournament.private and not invited:
        raise ForbiddenError("This tournament is joined by its link.")
    if team:
        theirs = states(writer, cut, forecasts.latest(writer, cut, who, listed(writer, cut, at)))
        if present.get(who) or any(state.decided for state in theirs):
            with about("team"):
                raise ConflictError("You have a team or a score already. Ask the organiser.")
    if who not in present or team:
        writer.add(membership(at, who, _as_spelt(team, present)))


def place(
    writer: Writer,
    tournament: Tournament,
    forecaster: int,
    team: str | None,
    *,
    is_in: bool,
    reason: str | None = None,
) -> None:
    """Add a member, change their team, or take them out. After an outcome, that needs a reason."""
    require_organiser(writer, tournament)
    cut = Cut.of(writer)
    begun = any(
        state.decided for state in states(writer, cut, listed(writer, cut, tournament.position))
    )
    team = _as_spelt(team, members(writer, cut, tournament.position))
    draft = membership(tournament.position, forecaster, team, is_in=is_in)
    occasion = None if is_in else "To take somebody out,"
    why = _reason(reason, "Results are in, so" if begun else occasion)
    writer.add(replace(draft, texts={**(draft.texts or {}), "reason": why}))


def membership(tournament: int, forecaster: int, team: str | None, *, is_in: bool = True) -> Draft:
    ids = {"tournament": tournament, "forecaster": forecaster}
    return Draft("membership", {"in": is_in}, ids, {"team": _label("team", team)})


def add_questions(
    writer: Writer,
    tournament: Tournament,
    questions: Sequence[State],
    round_: str | None,
    reason: str | None = None,
) -> None:
    """Add questions. One that is over needs a reason, since its scores may be known."""
    require_organiser(writer, tournament)
    private = set(writer.connection.scalars(select(private_entries)))
    if tournament.blind and not all(question.blind for question in questions):
        raise ConflictError(
            "A blind tournament takes only questions that were blind from the start."
        )
    for question in (question for question in questions if question.position in private):
        if not tournament.private:
            raise ConflictError("A public tournament cannot have a private question.")
        roles.require_being(writer, question.author, "the author of a private question")
    over = any(question.status(writer.now) not in ("open", "upcoming") for question in questions)
    texts = {
        "round": _label("round", round_),
        "reason": _reason(reason, "It is over, so" if over else None),
    }
    writer.append(_listing(tournament, state.position, texts, is_in=True) for state in questions)


def take_out(writer: Writer, tournament: Tournament, question: int, *, reason: str) -> None:
    require_organiser(writer, tournament)
    if question not in listed(writer, Cut.of(writer), tournament.position):
        raise ConflictError("The question is not in the tournament.")
    texts = {"reason": checked_name("reason", reason)}
    writer.add(_listing(tournament, question, texts, is_in=False))


def visible(gate: Gate, cut: Cut, among: Collection[int] | None = None) -> list[Tournament]:
    """Return the tournaments that the viewer may see, the newest first."""
    table = tournaments.c
    rows = select(table.tournament, func.max(table.position)).group_by(table.tournament)
    rows = rows.where(cut.keeps(tournaments), gate.shows(table.tournament))
    rows = rows if among is None else rows.where(table.tournament.in_(among))
    latest = dict(gate.view.connection.execute(rows).all())
    entries = {e.position: e for e in gate.view.entries({*latest, *latest.values()})}
    return [_read(entries[first], entries[latest[first]]) for first in sorted(latest, reverse=True)]


def find(gate: Gate, position: int, cut: Cut | None = None) -> Tournament:
    for found in visible(gate, cut or Cut.of(gate.view), [position]):
        return found
    raise NotFoundError("There is no such tournament.")


def members(view: View, cut: Cut, tournament: int) -> dict[int, str | None]:
    """Return each member's team."""
    return _labelled(view, holding(view, cut, memberships, "forecaster", tournament), "team")


def listed(view: View, cut: Cut, tournament: int) -> dict[int, str | None]:
    """Return each question's round."""
    return _labelled(view, holding(view, cut, listings, "question", tournament), "round")


def taken_out(view: View, cut: Cut, tournament: int) -> dict[int, str | None]:
    """Return the reason for each question that was taken out."""
    gone = holding(view, cut, listings, "question", tournament, is_in=False)
    return _labelled(view, gone, "reason")


def holding(
    view: View, cut: Cut, table: Table, key: str, tournament: int, *, is_in: bool = True
) -> dict[int, int]:
    """Return the entry that last put each member or question in, or else that took it out."""
    own = select(table.c[key], table.c.position, table.c.is_in).order_by(table.c.position)
    rows = view.connection.execute(own.where(table.c.tournament == tournament, cut.keeps(table)))
    last = {id_: (at, inside) for id_, at, inside in rows}
    return {id_: at for id_, (at, inside) in last.items() if inside == is_in}


def of_member(view: View, forecaster: int) -> set[int]:
    return _having(view, memberships, "forecaster", forecaster)


def organised_by(view: View, person: int) -> set[int]:
    """An organiser is the first member, and keeps the tournament even after standing aside."""
    first = memberships.c.position == memberships.c.tournament + 1
    own = select(memberships.c.tournament).where(first, memberships.c.forecaster == person)
    return set(view.connection.scalars(own))


def of_question(view: View, question: int) -> set[int]:
    return _having(view, listings, "question", question)


def amendments(view: View, tournament: int) -> dict[int, list[str]]:
    """Return, by entry, what each change to a tournament's terms changed."""
    own = select(tournaments.c.position).where(tournaments.c.tournament == tournament)
    entries = list(view.entries(view.connection.scalars(own).all()))

    def fields(entry: Entry) -> dict[str, object]:
        terms = _read(entries[0], entry).terms
        counts = {
            "imported forecasts count": terms.counts_claimed,
            "proxy forecasts count": terms.counts_proxy,
            "entrants": terms.entrants,
        }
        return by_field(terms.rulebook) | counts | {"name": terms.name}

    pairs = pairwise(map(fields, entries))
    return {
        entry.position: [
            f"{name}: {old[name]} → {new[name]}" for name in new if new[name] != old[name]
        ]
        for entry, (old, new) in zip(entries[1:], pairs, strict=True)
    }


def _having(view: View, table: Table, key: str, id_: int) -> set[int]:
    own = select(table.c.tournament, table.c.is_in).where(table.c[key] == id_)
    last = dict(view.connection.execute(own.order_by(table.c.position)).all())
    return {tournament for tournament, is_in in last.items() if is_in}


def scope_of(view: View, cut: Cut, tournament: Tournament, round_: str | None = None) -> Scope:
    """Everyone who forecasts a public tournament's questions is in it, unless taken out."""
    at, terms = tournament.position, tournament.terms
    rounds = listed(view, cut, at)
    return Scope(
        questions=frozenset(q for q, own in rounds.items() if round_ in (None, own)),
        forecasters=frozenset(members(view, cut, at)) if tournament.private else None,
        barred=frozenset(holding(view, cut, memberships, "forecaster", at, is_in=False)),
        without=Mark(
            Mark.CLAIMED * (not terms.counts_claimed) | Mark.PROXY * (not terms.counts_proxy)
        ),
        entrants=terms.entrants,
    )


def _draft(terms: Terms, position: int, version: int) -> Draft:
    with about("entrants"):
        check_choice("entrants", terms.entrants, get_args(Entrants))
    rulebook = replace(terms.rulebook, name=f"tournament-{position}", version=f"v{version}")
    value = {
        "toml": as_toml(rulebook),
        "claimed": terms.counts_claimed,
        "proxy": terms.counts_proxy,
        "entrants": terms.entrants,
    }
    texts = {
        "name": checked_name("name", terms.name, 200),
        "description": checked_text("description", terms.description),
    }
    return Draft("tournament", value, {}, texts)


def _listing(
    tournament: Tournament, question: int, texts: Mapping[str, str | None], *, is_in: bool
) -> Draft:
    ids = {"tournament": tournament.position, "question": question}
    return Draft("listing", {"in": is_in}, ids, texts)


def _read(first: Entry, last: Entry) -> Tournament:
    terms = Terms(
        name=last.texts.get("name", ERASED),
        description=last.texts.get("description"),
        rulebook=read_rulebook(last.value["toml"]),
        counts_claimed=last.value["claimed"],
        counts_proxy=last.value["proxy"],
        entrants=last.value.get("entrants", "all"),
    )
    private = first.envelope.get("private", False)
    return Tournament(first.position, first.recorded_by or 0, private, first.value["blind"], terms)


def _as_spelt(team: str | None, teams: Mapping[int, str | None]) -> str | None:
    known = {name.casefold(): name for name in teams.values() if name}
    return known.get((team or "").casefold(), team)


def _reason(text: str | None, needed_because: str | None) -> str | None:
    if (reason := checked_text("reason", text, 1_000)) is None and needed_because:
        with about("reason"):
            raise UsageError(f"{needed_because} give a reason, which all will see.")
    return reason


def _label(what: str, text: str | None) -> str | None:
    return checked_name(what, text, _LONGEST_LABEL) if text and text.strip() else None


def _labelled(view: View, entries: Mapping[int, int], field: str) -> dict[int, str | None]:
    labels = texts_of(view, entries.values(), field)
    return {id_: labels.get(position) for id_, position in entries.items()}


def insist_on_organiser(writer: Writer, entries: Sequence[Entry]) -> None:
    alike = {(entry.ids["tournament"], entry.recorded_by): entry for entry in reversed(entries)}
    for (tournament, by), entry in alike.items():
        holds = roles.stands_for(writer, by, writer.entry(tournament).recorded_by)
        insist(holds, entry, "the organiser did not record it")


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    insist_on_organiser(writer, [entry for entry in entries if entry.ids])
    rows = [(*provenance_of(e), e.ids.get("tournament", e.position)) for e in entries]
    writer.insert(tournaments, rows)


def _placing(name: str, table: Table, key: str) -> Kind:
    def project(writer: Writer, entries: Sequence[Entry]) -> None:
        joining = [e.value["in"] and e.ids.get("forecaster", 0) == e.recorded_by for e in entries]
        insist_on_organiser(writer, [e for e, own in zip(entries, joining, strict=True) if not own])
        rows = [
            (*provenance_of(e), e.ids["tournament"], e.ids[key], e.value["in"] is True)
            for e in entries
        ]
        writer.insert(table, rows)

    return Kind(name, project, {"tournament", key})


KINDS = (
    Kind("tournament", _project, {"tournament"}, may_be_private=True),
    _placing("membership", memberships, "forecaster"),
    _placing("listing", listings, "question"),
)
