"""The readers that there are: ours, and those of other installed packages."""

from brierbook.errors import UsageError
from brierbook.formats.exports import (
    fatebook,
    forecastbench,
    gjp,
    hubverse,
    manifold,
    metaculus,
    predictionbook,
)
from brierbook.formats.exports.interface import Reader
from brierbook.formats.tables.table import plain
from brierbook.model.intake import Note
from brierbook.model.wording import listing, quote

PLAIN = "table"
ENTRY_POINT = "brierbook.readers"
OURS: tuple[Reader, ...] = tuple(
    product.READER
    for product in (fatebook, metaculus, predictionbook, manifold, gjp, hubverse, forecastbench)
)
MARKS = frozenset(plain(m) for reader in OURS for kind in reader.files.values() for m in kind.marks)
"""Names that help to find an export's header."""
CLUTTER = frozenset([*hubverse.CLUTTER, *forecastbench.CLUTTER])
"""Files and folders of an export that are not worth opening."""


def installed() -> tuple[list[Reader], list[Note]]:
    """Return every reader, and a note for each that cannot be loaded."""
    from importlib.metadata import entry_points

    readers, notes = list(OURS), []
    for point in entry_points(group=ENTRY_POINT):
        try:
            reader = point.load()
            if not isinstance(reader, Reader):
                raise TypeError(f"{point.value} is not a brierbook.Reader")
            if reader.name in (PLAIN, *(other.name for other in readers)):
                raise ValueError(f"the name {quote(reader.name)} is taken")
        except Exception as error:  # Another package's fault must not stop other input.
            notes.append(Note("reader", f"Cannot load the reader {quote(point.name)}: {error}."))
        else:
            readers.append(reader)
    return readers, notes


def named(name: str) -> Reader:
    readers, notes = installed()
    for reader in readers:
        if reader.name == name:
            return reader
    names = listing([PLAIN, *(reader.name for reader in readers)], most=50)
    faults = "".join(f" {note.text}" for note in notes)
    raise UsageError(f"There is no format {quote(name)}. There are {names}.{faults}")
