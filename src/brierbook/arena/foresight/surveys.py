"""A look at a registry, and each record that it found for a predicted pair."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from sqlalchemy import func, select

from brierbook.arena import roles
from brierbook.arena.cuts import Cut, provenance_of
from brierbook.arena.foresight.tables import sightings, surveys
from brierbook.arena.values import read_time, write_number
from brierbook.gate.gate import PRIVATE_TEXT
from brierbook.ledger.view import View
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.model.foresight import TRIALS
from brierbook.model.instants import write_instant
from brierbook.proofs.entries import Draft, Entry

_TEXTS = ("record", "registered_at", "record_subject", "record_object")


def record(
    writer: Writer, name: str, facts: Mapping[str, Any], found: Iterable[Mapping[str, Any]]
) -> int:
    """A table may be the wrong one, so it comes in as an import, which can be retracted."""
    ids = {}
    if facts["registry"] != TRIALS:
        texts = {f"{PRIVATE_TEXT}files": name}
        ids["import"] = writer.add(Draft("import", {"formats": ["registry"]}, texts=texts))
    survey = writer.add(Draft("survey", dict(facts), ids))
    writer.append(_sighting(row, ids | {"survey": survey}) for row in found)
    return survey


def checked_through(view: View, cut: Cut) -> int:
    """Return the position up to which every prediction has been looked up."""
    last = select(func.max(surveys.c.through)).where(surveys.c.complete, cut.keeps(surveys))
    return view.connection.scalar(last) or 0


def _sighting(row: Mapping[str, Any], ids: dict[str, int]) -> Draft:
    value = {"earliest": None if row["earliest"] is None else write_instant(row["earliest"])}
    if similarity := row.get("similarity"):
        value["similarity"] = write_number(similarity)
    texts = {name: row.get(name) for name in _TEXTS}
    return Draft("sighting", value, ids | {"prediction": row["position"]}, texts)


def _project_surveys(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        by, value = entry.recorded_by, entry.value
        is_scheduled = by is None and value["registry"] == TRIALS
        insist(is_scheduled or roles.has(writer, by, "reviewer"), entry, "no reviewer recorded it")
        insist(value["through"] < entry.position, entry, "it covers predictions that came after it")
        writer.insert(surveys, [(*provenance_of(entry), value["through"], value["complete"])])


def _project_sightings(writer: Writer, entries: Sequence[Entry]) -> None:
    looks = {each.position: each for each in writer.entries({e.ids["survey"] for e in entries})}
    rows = []
    for entry in entries:
        survey, earliest = looks[entry.ids["survey"]], read_time(entry.value["earliest"])
        is_part = survey.kind == "survey" and all(
            survey.envelope.get(name) == entry.envelope.get(name)
            for name in ("recorded_at", "recorded_by")
        )
        insist(is_part, entry, "it is no part of a survey")
        insist((earliest or 0) <= entry.recorded_at, entry, "its record is dated in the future")
        similarity = float(entry.value["similarity"]) if "similarity" in entry.value else None
        rows.append((*provenance_of(entry), entry.ids["prediction"], earliest, similarity))
    writer.insert(sightings, rows)


KINDS = (
    Kind("survey", _project_surveys, {"import"}),
    Kind("sighting", _project_sightings, {"prediction", "survey", "import"}),
)
