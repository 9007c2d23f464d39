"""Draw up a lockbox, read it out, and say what it showed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date
from typing import Any

import polars as pl

from brierbook.arena import forecasters
from brierbook.arena.cuts import Cut
from brierbook.arena.foresight import lockboxes
from brierbook.arena.tables import NEVER
from brierbook.arena.values import read_time
from brierbook.errors import ConflictError
from brierbook.foresight import controls, matching, stored
from brierbook.foresight.names import KEY
from brierbook.formats.foresight import Rows
from brierbook.ledger import stamps
from brierbook.ledger.view import View
from brierbook.model.foresight import Lockbox, Readout, Sealed, Standing
from brierbook.model.instants import moment, write_instant
from brierbook.model.wording import count
from brierbook.proofs.entries import Draft, Entry
from brierbook.scoring.contingency import fisher_greater


def arms_of(
    pairs: pl.DataFrame, predicted: pl.DataFrame, seen: pl.DataFrame, records: Rows, seed: str
) -> dict[str, Any]:
    """Choose the two arms from some distinct pairs, as a lockbox's entry writes them."""
    fresh = pairs.join(matching.registered(pairs, records, NEVER), on=KEY, how="anti")
    fresh, known = fresh.join(seen, on=KEY, how="anti").sort("position"), records.frame
    mixed = known.filter(*(pl.col(name).is_in(fresh[name].implode()) for name in KEY))
    real = {*mixed.select(KEY).iter_rows(), *predicted.select(KEY).iter_rows()}
    busy = [dict(known[name].value_counts().iter_rows()) for name in KEY]
    found = controls.partners(fresh.select(KEY).rows(), real, busy, seed)
    if not found:
        raise ConflictError(
            f"There is nothing to seal. Of {count(pairs.height, 'pair')} predicted in the last 365 "
            f"days, {count(fresh.height, 'is', 'are')} not registered. It takes two of those that "
            "can swap objects to make controls."
        )
    positions = fresh["position"].to_list()
    return {
        "seed": seed,
        "predictions": [positions[place] for place in sorted(found)],
        "partners": [positions[found[place]] for place in sorted(found)],
        "registered": pairs.height - fresh.height,
        "unpaired": fresh.height - len(found),
    }


def sealed_pairs(box: Mapping[str, Any], predicted: pl.DataFrame) -> pl.DataFrame:
    """Return the names in both arms. A control has one pair's subject and another's object."""
    subjects = predicted.select("position", "subject", "subject_key", "erased")
    objects = predicted.select("object", "object_key", partner="position", lost="erased")
    own = box["predictions"]
    arms = pl.DataFrame(
        {
            "arm": ["predictions"] * len(own) + ["controls"] * len(own),
            "position": own * 2,
            "partner": own + box["partners"],
        }
    )
    arms = arms.join(subjects, on="position", maintain_order="left")
    arms = arms.join(objects, on="partner", maintain_order="left")
    return arms.with_columns(erased=pl.col("erased") | pl.col("lost"))


def readout(box: Entry, arms: pl.DataFrame, records: Rows, facts: Mapping[str, Any]) -> Draft:
    """An erased prediction misses and its controls hit, so that erasing gains nothing."""
    found = matching.registered(arms, records, lockboxes.ends_at(box) - 1)
    # One record can hold a drug under many names, and is one piece of luck however many it has.
    is_hit = pl.col("earliest") > box.recorded_at
    is_first = pl.struct("arm", "record", is_hit).is_first_distinct()
    rows = [
        *arms.join(found, on=KEY, maintain_order="left")
        .with_columns(repeat=is_hit & pl.col("record").is_not_null() & ~is_first)
        .to_dicts(),
        *arms.filter("erased", arm="controls").to_dicts(),
    ]
    value = [
        {"arm": row["arm"], "position": row["position"]}
        | {"earliest": None if (at := row.get("earliest")) is None else write_instant(at)}
        | {mark: True for mark in ("repeat", "erased") if row.get(mark)}
        for row in rows
    ]
    names = ("record", "registered_at")
    texts = {f"{name}.{place}": row.get(name) for place, row in enumerate(rows) for name in names}
    return Draft("readout", {**facts, "found": value}, {"lockbox": box.position}, texts)


def every(view: View) -> list[Lockbox]:
    return [describe(view, at) for at in lockboxes.every(view)]


def describe(view: View, position: int, *, with_pairs: bool = False) -> Lockbox:
    box, at = lockboxes.find(view, position), lockboxes.every(view)[position]
    value, opened = box.value, view.entry(at) if at else None
    anchor = stamps.covering(stamps.finished(view, position), position)
    return Lockbox(
        position=position,
        title=box.texts.get("title"),
        sealed_by=forecasters.person(view, box.recorded_by or 0).name,
        forecaster=forecasters.person(view, whose).name if (whose := value["forecaster"]) else None,
        sealed_at=moment(box.recorded_at),
        stamped_at=moment(anchor.stamped_at) if anchor and anchor.stamped_at else None,
        read_on=date.fromisoformat(value["read_on"]),
        alpha=float(value["alpha"]),
        size=len(value["predictions"]),
        **{n: value[n] for n in ("registry", "rule", "test", "seed", "registered", "unpaired")},
        overdue=not opened and view.now >= lockboxes.ends_at(box),
        readout=_counted(box, opened) if opened else None,
        pairs=list(_pairs(view, box, opened)) if with_pairs else None,
    )


def _standing(box: Entry, found: Mapping[str, Any]) -> Standing:
    is_later = (read_time(found["earliest"]) or 0) > box.recorded_at
    return "hit" if is_later or found.get("erased") else "saturated"


def _counted(box: Entry, opened: Entry) -> Readout:
    found = Counter(
        (each["arm"], "repeat" if each.get("repeat") else _standing(box, each))
        for each in opened.value["found"]
    )
    size = len(box.value["predictions"])
    ours, theirs = (
        (found[arm, "hit"], size - sum(n for (own, _), n in found.items() if own == arm))
        for arm in ("predictions", "controls")
    )
    p_value = fisher_greater(ours, theirs)
    return Readout(
        position=opened.position,
        at=moment(opened.recorded_at),
        prediction_hits=ours[0],
        prediction_misses=ours[1],
        control_hits=theirs[0],
        control_misses=theirs[1],
        void=found["predictions", "saturated"] + found["controls", "saturated"],
        repeats=found["predictions", "repeat"] + found["controls", "repeat"],
        p_value=p_value,
        skill=p_value <= float(box.value["alpha"]),
    )


def _pairs(view: View, box: Entry, opened: Entry | None) -> Iterator[Sealed]:
    found, texts = opened.value["found"] if opened else [], opened.texts if opened else {}
    places = {(each["arm"], each["position"]): place for place, each in enumerate(found)}
    arms = sealed_pairs(box.value, stored.predictions(view, Cut.of(view, box.position)))
    for row in arms.select("arm", "position", "subject", "object").iter_rows(named=True):
        place = places.get((row["arm"], row["position"]))
        standing = "open" if place is None else _standing(box, found[place])
        yield Sealed(
            **row,
            standing=standing if opened else None,
            record=texts.get(f"record.{place}"),
            registered_at=texts.get(f"registered_at.{place}"),
        )
