"""Gather the documents of a folder, a file or a feed."""

from dataclasses import dataclass
from pathlib import Path

from brierbook.errors import TooLargeError, UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.texts import feeds
from brierbook.formats.texts.documents import MOST_BYTES, Document
from brierbook.formats.texts.files import read_file
from brierbook.services.guard import Guard
from brierbook.services.web import origin


@dataclass(frozen=True, slots=True)
class Gathered:
    documents: tuple[Document, ...]
    unread: tuple[tuple[str, str], ...] = ()
    """The name of each file that could not be read, and why."""


def gather(place: str) -> Gathered:
    """Read a folder with those inside it, one file, or the feed at a URL.

    The pages that a feed links to are never fetched.
    """
    if place.lower().startswith(("http://", "https://")):
        body = Guard().fetch(place, most=MOST_BYTES).body
        return Gathered(tuple(feeds.read_feed(body, origin(place))))
    root = Path(place)
    if not (place and root.is_dir()):
        return Gathered(tuple(read_file(root, root.name or place)))
    documents: list[Document] = []
    unread: list[tuple[str, str]] = []
    for path in _files(root):
        name = path.relative_to(root).as_posix()
        try:
            documents += read_file(path, name)
        except (UnreadableError, TooLargeError) as error:
            unread.append((name, str(error)))
    if not documents:
        raise UnreadableError(f"{place} has no text, Markdown, HTML or feed that can be read.")
    return Gathered(tuple(documents), tuple(unread))


def _files(root: Path) -> list[Path]:
    found = []
    for path in root.rglob("*"):
        *folders, name = path.relative_to(root).parts
        # A browser saves a page's pictures and frames beside it, in NAME_files.
        apart = name.startswith(".") or any(
            f.startswith(".") or f.endswith("_files") for f in folders
        )
        if path.is_file() and not apart:
            found.append(path)
        if len(found) > limits.FILES:
            raise limits.too_large(str(root), "the number of its files", limits.FILES, "files")
    return sorted(found)
