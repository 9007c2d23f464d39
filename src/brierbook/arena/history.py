"""Entries as people read them. Everything here has passed the gate."""

from collections.abc import Collection
from typing import Any

from brierbook.arena import agents
from brierbook.arena.cuts import Cut
from brierbook.arena.forecasters import persons
from brierbook.arena.wording import Wording, wordings
from brierbook.gate.gate import Gate
from brierbook.ledger import stamps
from brierbook.model.instants import moment, moment_or_none
from brierbook.model.records import Event
from brierbook.proofs.entries import VALUE, Entry


def events(gate: Gate, cut: Cut, positions: Collection[int]) -> list[Event]:
    if not positions:
        return []
    view, entries = gate.view, list(gate.entries(positions))
    asked = {question for entry in entries if (question := question_of(entry))}
    worded = wordings(view, cut, asked - gate.private)
    people = {e.recorded_by for e in entries} | set(map(_forecaster_of, entries))
    known = persons(view, {*filter(None, people)})
    numbers = agents.numbers(view, {e.ids["version"] for e in entries if "version" in e.ids})
    anchors = stamps.finished(view, min((e.position for e in entries), default=view.size))

    def event(entry: Entry) -> Event:
        wording = worded.get(question_of(entry) or 0)
        forecaster, recorder = (
            known.get(at or 0) for at in (_forecaster_of(entry), entry.recorded_by)
        )
        value = _readable(entry.value, wording) if VALUE in entry.parts else None
        anchor = stamps.covering(anchors, entry.position)
        return Event(
            position=entry.position,
            kind=entry.kind,
            question=wording.slug if wording else None,
            forecaster=forecaster.name if forecaster else None,
            population=forecaster.population if forecaster else None,
            version=numbers.get(entry.ids.get("version", 0)),
            target=entry.ids.get("target"),
            proposal=entry.ids.get("proposal"),
            policy=entry.ids.get("policy"),
            made_at=moment_or_none(entry.made_at),
            timing=entry.envelope["timing"],
            recorded_by=recorder.name if recorder else None,
            recorded_by_population=recorder.population if recorder else None,
            recorded_at=moment(entry.recorded_at),
            proxy=entry.kind in ("forecast", "withdrawal") and forecaster != recorder,
            probability=float(value["probability"]) if value and "probability" in value else None,
            value=value,
            texts=entry.texts,
            withheld=gate.withholds(entry, VALUE),
            erased=tuple(part for part in entry.missing if not gate.withholds(entry, part)),
            retracted=entry.ids.get("import", entry.position) in cut.retracted,
            stamped_at=moment_or_none(anchor.stamped_at) if anchor else None,
            stamped_by=anchor.stamped_by if anchor else None,
        )

    return list(map(event, entries))


def question_of(entry: Entry) -> int | None:
    return entry.position if entry.kind == "question" else entry.ids.get("question")


def _forecaster_of(entry: Entry) -> int | None:
    return entry.position if entry.kind == "forecaster" else entry.ids.get("forecaster")


def _readable(value: dict[str, Any], wording: Wording | None) -> dict[str, Any]:
    value = {name: item for name, item in value.items() if name != "salt"}
    if wording and "probabilities" in value:
        options = wording.options(len(value["probabilities"]))
        value["probabilities"] = dict(zip(options, value["probabilities"], strict=True))
    if wording and "option" in value:
        value["outcome"] = wording.options(value.pop("option") + 1)[-1]
    return value
