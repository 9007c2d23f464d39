"""Facts about a question may be repeated on many rows, which must then agree."""

from functools import cached_property

import numpy as np

from brierbook.errors import AmbiguousError
from brierbook.formats.cells.text import NOT_GIVEN, fold
from brierbook.formats.rows import Rows
from brierbook.model.columns import (
    Bools,
    Floats,
    Ints,
    Labels,
    constant,
    first_rows,
    is_absent,
    occurs,
)
from brierbook.model.parallel import stretches
from brierbook.model.wording import quote


class Facts:
    """Gathers one value for each question from the rows that state it."""

    def __init__(self, rows: Rows, question: Labels) -> None:
        self.rows, self.question = rows, question
        self.size = len(question.names)

    @cached_property
    def option(self) -> Labels:
        """The `option` column, less any "NA" that is all a question has there."""
        option = self.rows.labels("option")
        empty = option.spread(fold(option.names).is_in(NOT_GIVEN).to_numpy(), True)
        if len(option.names) == 0 or not empty.any():
            return option
        real = self.question.spread(occurs(self.question.codes, self.size, where=~empty), False)
        return Labels(np.where(real, option.codes, -1), option.names)

    def agreed(self, role: str, by_row: Floats) -> Floats:
        """Return each question's value, or NaN. Refuse a question that is given two."""
        if is_absent(by_row):
            return constant(np.nan, self.size)
        codes = self.question.codes
        values = np.full(self.size + 1, np.nan)  # The spare slot takes rows without a question.
        np.fmax.at(values, codes, by_row)
        values[-1] = np.nan
        for part in stretches(len(codes)):
            if (differs := by_row[part] < values.take(codes[part])).any():
                row = part.start + int(differs.argmax())
                other = int(((codes == codes[row]) & (by_row == values[codes[row]])).argmax())
                raise self.conflict(role, row, other)
        return values[:-1]

    def agreed_labels(self, role: str) -> Labels:
        if not self.rows.has(role):
            return Labels.repeat(None, self.size)
        labels = self.rows.labels(role)
        codes = self.agreed(role, np.where(labels.codes < 0, np.nan, labels.codes))
        return Labels(np.nan_to_num(codes, nan=-1).astype(np.int32), labels.names)

    def first_labels(self, labels: Labels) -> Labels:
        """Return each question's first label, where a difference between rows does no harm."""
        if len(labels.names) == 0:
            return Labels.repeat(None, self.size)
        first: Ints = first_rows(np.where(labels.codes < 0, -1, self.question.codes), self.size)
        return Labels(np.append(labels.codes, -1)[first], labels.names)

    def skip_questions(self, faulty: Bools, reason: str) -> None:
        if faulty.any():
            self.rows.skip(self.question.spread(faulty, False), reason)

    def skip_unknown(self, role: str, values: Floats, unreadable: Ints) -> None:
        """Skip the questions that have a fact only on `unreadable` rows. It may decide a score."""
        lost = np.isin(np.arange(self.size), self.question.codes[unreadable]) & np.isnan(values)
        self.skip_questions(lost, f"the question's {role} cannot be read")

    def conflict(self, role: str, *rows: int) -> AmbiguousError:
        first, second = (
            f"{quote(self.rows.cell(role, row))} on {self.rows.places.describe(row)}"
            for row in sorted(rows)
        )
        return AmbiguousError(
            f"The question {quote(self.question[rows[0]])} has two values for {role}: {first} and "
            f"{second}. Correct one or, if these are two questions, name the columns that tell "
            "them apart with --column question=NAME+NAME."
        )
