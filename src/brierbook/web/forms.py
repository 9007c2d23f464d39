"""What was typed into a form, and what was wrong with it."""

import re
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path, PurePath
from shutil import copyfileobj
from tempfile import TemporaryDirectory

from starlette.datastructures import FormData, UploadFile

from brierbook.errors import BrierbookError, UsageError, about
from brierbook.formats.tables import limits

_COMMAND = re.compile(r"(^|(?<=\. ))[^.]*`brierbook [^`]*`[^.]*\. ?")
_FILE_NAME = re.compile(r"\S+\.\w")
_MOST_FILES = 20


class Form:
    def __init__(self, action: str = "", data: FormData | None = None) -> None:
        self.action, self.submitted, self._data = action, data is not None, data or FormData()
        self.error: BrierbookError | None = None
        self.is_drawn = self.error_is_drawn = False

    def __getitem__(self, name: str) -> str:
        return self.raw(name).strip()

    def __contains__(self, name: str) -> bool:
        return name in self._data

    def raw(self, name: str) -> str:
        item = self._data.get(name)
        return item.replace("\r\n", "\n").replace("\0", "") if isinstance(item, str) else ""

    def all(self, name: str) -> list[str]:
        return [item for item in self._data.getlist(name) if isinstance(item, str)]

    def lines(self, name: str) -> list[str]:
        return [line.strip() for line in self[name].splitlines() if line.strip()]

    def needed(self, name: str) -> str:
        if not self[name]:
            with about(name):
                raise UsageError("Fill this in.")
        return self[name]

    def number(self, name: str, default: float) -> float:
        try:
            return float(self[name] or default)
        except ValueError:
            with about(name):
                raise UsageError("Write a number, such as 2 or 0.5.") from None

    def position(self, name: str) -> int | None:
        """Read the number of an entry, which may end a pasted link."""
        if not self[name]:
            return None
        if not (found := re.fullmatch(r"(?:.*/|@)?([0-9]{1,15})", self[name][-200:])):
            with about(name):
                raise UsageError("Give its number, or paste its address.")
        return int(found[1])

    def has_file(self, name: str) -> bool:
        return any(isinstance(f, UploadFile) and f.filename for f in self._data.getlist(name))

    def files(self, name: str) -> AbstractContextManager[list[Path]]:
        return saved(self._data.getlist(name), name)

    # The rest is for templates.

    def shown(self, name: str, default: object = "") -> str:
        return self.raw(name) if self.submitted else "" if default is None else str(default)

    def ticked(self, name: str, value: str, default: object = False) -> bool:
        return value in self.all(name) if self.submitted else bool(default)

    def fault(self, *names: str) -> list[str]:
        if not (self.error and self.error.field in names):
            return []
        self.error_is_drawn = True
        return in_plain_words(self.error)

    def typed(self) -> list[str]:
        """Return the prose that would be lost if the form is no longer on its page."""
        return [self[n] for n in ("reasoning", "comment", "evidence", "reason", "note") if self[n]]


@contextmanager
def saved(uploads: Iterable[object], name: str, most: int = _MOST_FILES) -> Iterator[list[Path]]:
    """Give a field's uploads as files in a folder of their own, and keep its path out of errors."""
    sent = [f for f in uploads if isinstance(f, UploadFile) and f.filename]
    with TemporaryDirectory() as folder, about(name), limits.for_upload():
        if not 0 < len(sent) <= most:
            raise UsageError(f"Choose from 1 to {most} files." if most > 1 else "Choose one file.")
        paths: list[Path] = []
        for upload in sent:
            own = re.sub(r"[^\w .+-]", "_", PurePath(upload.filename or "").name)[-60:]
            path = Path(folder) / (own.lstrip(". ") or "upload")
            paths.append(path.with_name(f"{len(paths)}-{path.name}") if path in paths else path)
            with paths[-1].open("wb") as file:
                copyfileobj(upload.file, file)
        try:
            yield paths
        except BrierbookError as error:
            error.args = (str(error).replace(f"{folder}/", ""),)
            raise


def in_plain_words(error: BrierbookError) -> list[str]:
    """Return an error's lines, without its advice about commands and with flags as words."""
    text = _COMMAND.sub("", str(error)) or str(error)
    if error.field and error.field not in ("file", "files"):
        text = re.sub(r"--([a-z-]+)", lambda flag: flag[1].replace("-", " "), text)
    lines = text.strip().split("\n  ")
    return [line if _FILE_NAME.match(line) else line[:1].upper() + line[1:] for line in lines]
