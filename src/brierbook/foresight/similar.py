"""Records whose names are only like a pair's. They are leads for a person, and never count."""

from collections.abc import Callable, Sequence
from dataclasses import fields

import numpy as np
import polars as pl

from brierbook.foresight.names import KEY
from brierbook.model.columns import Floats
from brierbook.model.foresight import NearMatch

LEAST = 0.8
_AT_ONCE = 1_000


def near(
    pairs: pl.DataFrame, records: pl.DataFrame, embed: Callable[[Sequence[str]], Floats]
) -> pl.DataFrame:
    """Give each pair its most similar record from before its prediction, and from after."""
    found = pairs.select(
        pl.col("subject", "object", *KEY).cast(pl.String), "recorded_at", "^position$"
    )
    theirs = records.select(
        pl.col("record", "registered_at").cast(pl.String),
        pl.col("subject", "object").cast(pl.String).name.prefix("record_"),
        pl.col(KEY).cast(pl.String).name.prefix("record_"),
        "earliest",
    )
    subjects = _alike(found["subject_key"], theirs["record_subject_key"], embed)
    # Only the records of similar subjects need their objects read.
    theirs = theirs.join(subjects, on="record_subject_key")
    objects = _alike(found["object_key"], theirs["record_object_key"], embed)
    both = found.join(theirs.join(objects, on="record_object_key"), on=KEY)
    both = both.with_columns(similarity=pl.min_horizontal("^.*_cosine$").round(3))
    return best(both)


def best(found: pl.DataFrame) -> pl.DataFrame:
    found = found.with_columns(later=(pl.col("earliest") > pl.col("recorded_at")).fill_null(False))
    found = found.sort("similarity", "earliest", *KEY, descending=[True, False, False, False])
    return found.unique([*KEY, "later"], keep="first", maintain_order=True)


def listed(found: pl.DataFrame) -> list[NearMatch]:
    names = [field.name for field in fields(NearMatch)]
    return [NearMatch(**row) for row in found.select(names).iter_rows(named=True)]


def _alike(
    ours: pl.Series, theirs: pl.Series, embed: Callable[[Sequence[str]], Floats]
) -> pl.DataFrame:
    ours, theirs = (names.drop_nulls().unique().sort() for names in (ours, theirs))
    cosine = f"{ours.name}_cosine"
    found = [
        pl.DataFrame(schema={ours.name: pl.String, theirs.name: pl.String, cosine: pl.Float64})
    ]
    if ours.is_empty():
        return found[0]
    vectors = embed(ours.to_list())
    for start in range(0, len(theirs), _AT_ONCE):
        some = theirs[start : start + _AT_ONCE]
        cosines = vectors @ embed(some.to_list()).T
        rows, columns = np.nonzero(cosines >= LEAST)
        close = pl.Series(cosine, cosines[rows, columns], pl.Float64)
        found.append(pl.DataFrame([ours.gather(rows), some.gather(columns), close]))
    return pl.concat(found)
