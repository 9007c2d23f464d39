"""All that a viewer may know of a ledger's public claims."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

from brierbook.arena.claims import sayings
from brierbook.arena.claims.blinds import require_sighted
from brierbook.arena.claims.checks import day_in
from brierbook.arena.claims.corrections import corrections
from brierbook.arena.claims.dossier import Dossier
from brierbook.arena.claims.registry import registry
from brierbook.arena.claims.shelves import Shelves
from brierbook.arena.cuts import Cut
from brierbook.gate.gate import Gate
from brierbook.model.dossiers import Coverage, Speaker, Statement


def read(gate: Gate, cut: Cut) -> Dossier:
    """Return the record, which is the same for everyone who is not kept from it."""
    require_sighted(gate)
    return as_seen(gate, cut)


def as_seen(gate: Gate, cut: Cut) -> Dossier:
    """Return what passes the gate: for a coder or a resolver at work, only a part."""
    shelves = Shelves(gate, cut)
    events = registry(shelves)
    statements = {found.position: found for found in sayings.statements(shelves, events)}
    named = {
        key
        for statement in statements.values()
        for coding in statement.codings
        for item in coding.items
        for key in (item.event, item.condition)
    }
    quoted = {entry.ids["speaker"] for entry in shelves.of("statement")}
    events = {k: e for k, e in events.items() if k in named or e.position in shelves.counted}
    return Dossier(
        position=cut.position,
        rulebook=shelves.rulebook,
        speakers={
            speaker.name: speaker
            for speaker in speakers(shelves)
            if speaker.position in quoted or speaker.position in shelves.counted
        },
        events=events,
        statements=statements,
        coverage=tuple(_coverage(shelves, statements)),
        corrections=tuple(corrections(gate, cut, shelves, events, statements)),
    )


def coverage_at(gate: Gate, at: int, statements: Collection[int]) -> Coverage:
    """Return one text of the coverage list, given the statements that came from it."""
    shelves = Shelves(gate, Cut.of(gate.view), statements)
    found = {each.position: each for each in sayings.statements(shelves, registry(shelves))}
    return next(each for each in _coverage(shelves, found) if each.position == at)


def speakers(shelves: Shelves) -> Iterator[Speaker]:
    for first in shelves.firsts("speaker"):
        last = shelves.about(first.position, "speaker")[-1]
        yield Speaker(
            position=first.position,
            name=shelves.name(first.position),
            coverage=last.value.get("coverage"),
            affiliations=tuple(last.texts.get("affiliations", "").splitlines()),
            searches=tuple(last.texts.get("searches", "").splitlines()),
        )


def _coverage(shelves: Shelves, statements: Mapping[int, Statement]) -> Iterator[Coverage]:
    found: dict[tuple[int | None, bool], list[str]] = defaultdict(list)
    for entry in shelves.of("statement"):
        status = statements[entry.position].status
        found[entry.ids.get("coverage"), "sampled" in entry.value].append(status)
    for entry in shelves.of("coverage"):
        value, sample = entry.value, found[entry.position, True]
        yield Coverage(
            position=entry.position,
            person=shelves.name(entry.ids["speaker"]),
            title=entry.texts.get("title"),
            link=entry.texts.get("link"),
            published_on=day_in(value, "published_on"),
            status=value["status"],
            sha256=value.get("sha256"),
            model=value.get("model"),
            proposed=len(found[entry.position, False]),
            set_aside=value.get("set_aside", 0),
            seed=value.get("seed"),
            sampled=len(sample),
            reread=len(sample) - sample.count("waiting"),
            admitted=sample.count("admitted"),
        )
