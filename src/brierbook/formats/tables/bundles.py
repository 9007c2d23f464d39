"""Folders and zip files. A zip is read in memory, so its paths never touch the disk."""

import os
import zipfile
import zlib
from collections.abc import Collection, Iterator
from io import BytesIO
from pathlib import Path, PurePosixPath

from brierbook.errors import UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.tables.source import Source, open_source, unpacked

_SUFFIXES = (".csv", ".tsv", ".tab", ".json", ".jsonl", ".ndjson", ".parquet", ".xlsx")
_NO_TABLES = "holds no CSV, xlsx, Parquet or JSON file"
_ENCRYPTED = 0x1


def in_folder(folder: Path, clutter: Collection[str]) -> Iterator[Source]:
    """Open the tables at any depth, in the order of their paths."""

    def fail(error: OSError) -> None:
        raise UnreadableError(f"Cannot read {error.filename}: {error.strerror}.") from error

    paths = []
    for parent, folders, names in os.walk(folder, onerror=fail):
        folders[:] = [name for name in folders if not _is_clutter(name, clutter)]
        # Opening a pipe would wait for ever.
        paths += [p for n in names if _is_table(n, clutter) and (p := Path(parent, n)).is_file()]
        if len(paths) > limits.FILES:
            raise limits.too_large(str(folder), "its content", limits.FILES, "tables")
    if not paths:
        raise UnreadableError(f"The folder {folder} {_NO_TABLES}.")
    return map(open_source, sorted(paths))


def is_zip(source: Source) -> bool:
    """Tell a zip of files from a workbook, which is a zip too."""
    if not source.starts_with(b"PK\x03\x04", b"PK\x05\x06"):
        return False
    try:
        with zipfile.ZipFile(BytesIO(source.data)) as archive:
            return "xl/workbook.xml" not in archive.namelist()
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        return source.name.lower().endswith(".zip")


def in_zip(source: Source, clutter: Collection[str]) -> Iterator[Source]:
    """Unpack the tables one by one, within one limit for them all."""
    room = limits.DOCUMENT_BYTES
    try:
        with zipfile.ZipFile(BytesIO(source.data)) as archive:
            for member in _members(source.name, archive, clutter):
                # A member that lies about its size is cut off there, and fails its checksum.
                with archive.open(member) as packed:
                    data = packed.read(member.file_size + 1)
                found = unpacked(Source(f"{source.name}/{member.filename}", data), room)
                if (room := room - len(found.data)) < 0:
                    raise _too_large(source.name)
                yield found
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise UnreadableError(
            f"{source.name} is a damaged or incomplete zip file: {error}. Download it again."
        ) from error


def _members(
    name: str, archive: zipfile.ZipFile, clutter: Collection[str]
) -> list[zipfile.ZipInfo]:
    members = []
    for member in sorted(archive.infolist(), key=lambda member: member.filename):
        path = PurePosixPath(member.filename.replace("\\", "/"))
        if _is_table(path.name, clutter) and not any(_is_clutter(p, clutter) for p in path.parts):
            members.append(member)
    if not members:
        raise UnreadableError(f"{name} is a zip file of something else: it {_NO_TABLES}.")
    if len(members) > limits.FILES:
        raise limits.too_large(name, "its content", limits.FILES, "tables")
    limits.take_room(size=(size := sum(member.file_size for member in members)))
    if size > limits.DOCUMENT_BYTES:
        raise _too_large(name)
    # The standard library cannot bound what the other methods unpack to.
    usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    if any(m.flag_bits & _ENCRYPTED or m.compress_type not in usual for m in members):
        raise UnreadableError(
            f"{name} has a password or an unusual compression. Unpack it, and give the folder."
        )
    return members


def _too_large(name: str) -> Exception:
    return limits.too_large(name, "its unpacked size", limits.DOCUMENT_BYTES, "bytes")


def _is_table(name: str, clutter: Collection[str]) -> bool:
    return name.lower().removesuffix(".gz").endswith(_SUFFIXES) and not _is_clutter(name, clutter)


def _is_clutter(name: str, clutter: Collection[str]) -> bool:
    hidden = name.startswith((".", "~$", "__MACOSX")) and name != ".."
    return hidden or name in clutter
