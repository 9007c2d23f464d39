"""Read statements, each with its codings and the items that they settle on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from typing import Any, get_args

from brierbook.arena.claims import codings, settling, tables
from brierbook.arena.claims.checks import day_in, worker_of
from brierbook.arena.claims.shelves import Shelves
from brierbook.model.dossiers import Annotation, Coded, CodedBy, Coding, Registered, Statement
from brierbook.model.instants import instant, moment
from brierbook.proofs.entries import Entry

_CODED_BY: Sequence[CodedBy] = get_args(CodedBy)
_AS_WRITTEN = ("anchor", "bin", "second_bin", "base_class", "void")


def statements(shelves: Shelves, events: Mapping[str, Registered]) -> Iterator[Statement]:
    taken: set[str] = set()

    def unique(item: Coded, statement: int) -> Coded:
        """Two files may have given their items the same ids."""
        if item.item in taken:
            item = replace(item, item=f"{item.item}@{statement}")
        taken.add(item.item)
        return item

    for entry in shelves.of("statement"):
        found = _statement(shelves, entry, events)
        yield replace(found, items=tuple(unique(item, entry.position) for item in found.items))


def _statement(shelves: Shelves, entry: Entry, events: Mapping[str, Registered]) -> Statement:
    value, texts, said_on = entry.value, entry.texts, date.fromisoformat(entry.value["said_on"])
    coded = shelves.about(entry.position, *tables.CODINGS)
    if len(first := codings.originals(coded)) < max(value["coders"], 1):
        first = coded = []
    coded = first + [each for each in coded if each.kind == "recoding"]
    read = {each.position: _coding(shelves, each, texts.get("quote")) for each in coded}
    standing = [read[each.position] for each in codings.standing(coded)]
    reason, items = settling.settle(standing, shelves.rulebook) if coded else (None, ())

    def tagged(item: Coded) -> Coded:
        event = events[item.event]
        fixed_on = shelves.day(max(coded[-1].recorded_at, instant(event.terms.recorded_at)))
        due = settling.due_on(item, said_on, shelves.rulebook)
        return settling.tagged(item, fixed_on, due, event.finding)

    notes: dict[str, list[Annotation]] = {"reply": [], "scan": [], "confirmation": []}
    for each in shelves.about(entry.position, "annotation"):
        notes[each.value["type"]].append(_annotation(each))
    # A scan is of the coding as it then stood.
    scan = next((n for n in notes["scan"][-1:] if n.position > max(read, default=0)), None)
    reviewed = scan.position if scan and scan.verdict == "reviewed" else 0
    findings = filter(None, (events[item.event].finding for item in items))
    return Statement(
        position=entry.position,
        person=shelves.name(entry.ids["speaker"]),
        said_on=said_on,
        **{name: texts.get(name) for name in ("quote", "context", "link")},
        sha256=value.get("sha256"),
        annual_list="annual_list" in value,
        coded_by=_CODED_BY[value["coders"]],
        model_labelled=any(coding.model for coding in standing),
        status="not_admitted" if reason else "admitted" if items else "waiting",
        reason=reason,
        items=tuple(map(tagged, items)),
        codings=tuple(read.values()),
        maybe_known=any(
            found.happened_on and found.happened_on < said_on
            for found in findings
            if found.position > reviewed
        ),
        scan=scan,
        confirmation=notes["confirmation"][-1] if notes["confirmation"] else None,
        replies=tuple(notes["reply"]),
        recorded_at=moment(entry.recorded_at),
    )


def _coding(shelves: Shelves, entry: Entry, quote: str | None) -> Coding:
    texts = entry.texts

    def item(fields: dict[str, Any], place: int) -> Coded:
        own: dict[str, Any] = {name: fields.get(name) for name in _AS_WRITTEN}
        own |= {name: float(fields[name]) if name in fields else None for name in codings.CHANCES}
        for name in codings.SPANS:
            own[name] = quote[slice(*fields[name])] if quote and name in fields else None
        return Coded(
            # Items of one day are merged in the order of their keys.
            item=texts.get(f"item.{place}", f"{entry.position:07}-{place + 1}"),
            event=shelves.name(fields["event"]),
            condition=shelves.name(fields["condition"]) if "condition" in fields else None,
            deadline=day_in(fields, "deadline"),
            asserts="denies" not in fields,
            tags=tuple(fields.get("tags", ())),
            **own,
        )

    return Coding(
        position=entry.position,
        coder=shelves.worker(entry),
        model=entry.value.get("model"),
        proxy=worker_of(entry) != entry.recorded_by,
        reason=entry.value.get("reason"),
        items=tuple(item(each, n) for n, each in enumerate(entry.value.get("items", ()))),
        note=texts.get("note"),
        replaces=entry.ids.get("replaces"),
        recorded_at=moment(entry.recorded_at),
    )


def _annotation(entry: Entry) -> Annotation:
    return Annotation(
        position=entry.position,
        verdict=entry.value.get("verdict"),
        text=entry.texts.get("text"),
        link=entry.texts.get("link"),
        recorded_at=moment(entry.recorded_at),
    )
