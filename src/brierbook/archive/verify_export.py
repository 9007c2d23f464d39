"""Verify an export, with nothing but its folder."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl

from brierbook import scoring
from brierbook.archive import layout
from brierbook.archive.audit import Audit, Trust
from brierbook.archive.lines import Walk, read_entries, read_json
from brierbook.archive.readings import LATER_COLUMNS, Readings, readings_of
from brierbook.arena.catalogue import gate_for
from brierbook.errors import BrierbookError, ProofError
from brierbook.gate.gate import PUBLIC, SEES_ALL, Gate
from brierbook.ledger.view import View
from brierbook.model.records import Verification
from brierbook.model.wording import count, listing, quote
from brierbook.proofs.entries import VALUE

_TOLERANCE = 1e-9


def verify_export(folder: Path, trust: Trust, now: int) -> Verification:
    audit = Audit(trust)
    with audit.checking("entries"):
        manifest, key = layout.read_manifest(folder), layout.read_key(folder / layout.KEY)
        checkpoint = layout.read_checkpoint(folder / layout.CHECKPOINT)
        with layout.blaming(layout.ENTRIES):
            (folder / layout.ENTRIES).open("rb").close()
        entries, anchors = read_entries(folder / layout.ENTRIES), layout.read_stamps(folder)
        with audit.replaying(checkpoint, entries, anchors, key, manifest.exported_at) as (
            walk,
            view,
        ):
            if key != audit.key:
                audit.say("signature", "failed", f"The file {layout.KEY} is not the log's key.")
            gate = gate_for(view, PUBLIC if manifest.public else SEES_ALL)
            audit.withheld(gate, walk)
            if audit.ok:
                _check_age(audit, gate, walk, now)
                _check_readings(audit, folder, gate, manifest.scorer)
            _check_release(audit, folder)
    if (folder / layout.FIRST_PAGE).exists():
        audit.say("pages", "unchecked", f"The HTML was not read. Compare it with {layout.SCORES}.")
    return audit.result()


def _check_age(audit: Audit, gate: Gate, walk: Walk, now: int) -> None:
    """Tell whether what was rightly hidden at the time of the export is still so today."""
    today = gate_for(View(gate.view.connection, now), gate.viewer)
    entries = gate.view.entries(walk.incomplete if audit.missing["hidden"] else ())
    if due := sum(VALUE not in e.parts and not today.withholds(e, VALUE) for e in entries):
        text = f"The reveal of {count(due, 'hidden entry', 'hidden entries')} has passed since"
        audit.say("withheld", "unchecked", f"{text} this was exported. Ask for a newer export.")


def _check_readings(audit: Audit, folder: Path, gate: Gate, scorer: int) -> None:
    try:
        readings = readings_of(gate)
    except (BrierbookError, ArithmeticError, LookupError, TypeError, ValueError) as error:
        audit.say("scores", "failed", f"The entries were signed, but cannot be scored: {error}")
        return
    with audit.checking("scores"):
        _check_scores(audit, folder, readings, scorer)
    with audit.checking("tables"):
        for name, table in readings.tables.items():
            with layout.blaming(name):
                _compare(folder / name, table)
        names = {path.name for path in (folder / layout.RULEBOOKS).glob("*.toml")}
        for name in sorted(names | readings.rulebooks.keys()):
            with layout.blaming(f"{layout.RULEBOOKS}/{name}"):
                if layout.read_text(folder / layout.RULEBOOKS / name) != readings.rulebooks.get(
                    name
                ):
                    raise ProofError("it is not the rulebook in the log")
        audit.say("tables", "passed", "The plain tables and the rulebooks say what the log says.")


def _check_scores(audit: Audit, folder: Path, readings: Readings, scorer: int) -> None:
    with layout.blaming(layout.SCORES):
        stated = read_json((folder / layout.SCORES).read_bytes())
        differences = _differences(stated, readings.scores, "", loosely=scorer != scoring.VERSION)
        difference = next(differences, None)
    if scorer < 1 or (difference and scorer == scoring.VERSION):
        why = difference or f"there was never a scorer {scorer}"
        raise ProofError(f"The scores do not follow from the log: {why}.")
    if scorer == scoring.VERSION:
        audit.say("scores", "passed", "The scores follow from the log, to nine places.")
        return
    found = f"differs: {difference}" if difference else "agrees with the figures that it has"
    audit.say(
        "scores",
        "unchecked",
        f"The export says that scorer {scorer} made them, which nobody signed. This is scorer "
        f"{scoring.VERSION}, which {found}. For this one's scores, run `brierbook score` on the "
        "plain tables.",
    )


def _differences(stated: Any, ours: Any, path: str, *, loosely: bool) -> Iterator[str]:
    """`loosely` allows for the fields that another version of the scorer lacks."""
    if isinstance(stated, dict) and isinstance(ours, dict):
        if odd := stated.keys() - ours.keys() if loosely else stated.keys() ^ ours.keys():
            yield f"{path}.{min(odd)} is in only one of them".lstrip(".")
        for name in filter(stated.__contains__, ours):
            yield from _differences(stated[name], ours[name], f"{path}.{name}", loosely=loosely)
    elif isinstance(stated, list) and isinstance(ours, list) and len(stated) == len(ours):
        for place, (theirs, own) in enumerate(zip(stated, ours, strict=True)):
            yield from _differences(theirs, own, f"{path}[{place}]", loosely=loosely)
    elif not (stated == ours or _close(stated, ours)):
        yield f"{path.lstrip('.') or 'it'} is {quote(stated)}, and the log gives {quote(ours)}"


def _close(stated: Any, ours: Any) -> bool:
    numbers = isinstance(stated, int | float) and isinstance(ours, float)
    return numbers and math.isclose(stated, ours, rel_tol=_TOLERANCE, abs_tol=_TOLERANCE)


def _compare(path: Path, ours: pl.DataFrame) -> None:
    try:
        stated = pl.read_csv(path.read_bytes(), infer_schema=False)
    except pl.exceptions.PolarsError:
        raise ProofError("it is not a table") from None
    if set(LATER_COLUMNS).isdisjoint(stated.columns):
        ours = ours.drop(LATER_COLUMNS, strict=False)
    if stated.columns != ours.columns:
        raise ProofError(f"its columns are not {listing(ours.columns, most=30)}")
    shared = min(len(stated), len(ours))
    differs = {
        name: int(rows[0])
        for name in ours.columns
        if len(rows := stated[name][:shared].ne_missing(ours[name][:shared]).arg_true())
    }
    if differs:
        name = min(differs, key=differs.__getitem__)
        row = differs[name]
        raise ProofError(
            f"line {row + 2:,} has {quote(stated[row, name] or '')} as its {name}, and entry "
            f"{ours[row, 'position']} has {quote(ours[row, name] or '')}"
        )
    if len(stated) != len(ours):
        raise ProofError(f"it has {count(len(stated), 'row')}, and the log gives {len(ours):,}")


def _check_release(audit: Audit, folder: Path) -> None:
    if not (folder / layout.SUMS).exists():
        return
    with audit.checking("release"), layout.blaming(layout.SUMS):
        stated = set(layout.read_text(folder / layout.SUMS).splitlines())
        if odd := stated ^ set(layout.sums_text(layout.digests(folder)).splitlines()):
            raise ProofError(
                f"{quote(min(odd).partition('  ')[2])} is not the file that was released"
            )
        audit.say(
            "release", "passed", f"Each file matches {layout.SUMS}, of which the ledger has a copy."
        )
