"""Write a ledger out as a folder that anyone can verify."""

import errno
import shutil
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from brierbook import scoring
from brierbook.archive import layout
from brierbook.archive.lines import as_line
from brierbook.archive.readings import readings_of
from brierbook.arena import releases
from brierbook.arena.catalogue import gate_for
from brierbook.arena.founding import key_of, recording
from brierbook.errors import ConflictError, DiskFullError, StorageError
from brierbook.gate.gate import PUBLIC, SEES_ALL, Gate
from brierbook.ledger import stamps
from brierbook.ledger.store import Store
from brierbook.model.records import Saved
from brierbook.proofs.entries import VALUE
from brierbook.reports.documents import as_json


def export(store: Store, folder: Path, *, public: bool) -> Saved:
    """Export one state of the ledger. An earlier export in the folder is replaced."""
    with _staging(folder, public=public) as stage, store.reading() as view:
        return _write(gate_for(view, PUBLIC if public else SEES_ALL), stage, folder)


def freeze(store: Store, name: str, folder: Path, *, public: bool, by: int | None) -> Saved:
    """Export, and log the name of the release with the SHA-256 of each file."""
    with _staging(folder, public=public) as stage:
        with store.reading() as view:
            releases.require_unused(view, name)
            saved = _write(gate_for(view, PUBLIC if public else SEES_ALL), stage, folder)
        files = layout.digests(stage)
        (stage / layout.SUMS).write_bytes((sums := layout.sums_text(files)).encode())
        with recording(store, by) as writer:
            releases.record(writer, name, saved.entries, sums, public=public)
    return replace(saved, files=files)


def _write(gate: Gate, stage: Path, folder: Path) -> Saved:
    view, withheld = gate.view, Counter[str | None]()
    with (stage / layout.ENTRIES).open("wb") as file:
        for entry in gate.log():
            file.write(as_line(entry))
            if VALUE not in entry.parts:
                withheld[gate.withholds(entry, VALUE)] += 1
    readings, key = readings_of(gate), key_of(view)
    texts = {
        layout.CHECKPOINT: view.checkpoint.note,
        layout.KEY: f"{key}\n",
        layout.MANIFEST: layout.Manifest(
            view.now, gate.viewer == PUBLIC, scoring.VERSION
        ).to_text(),
        layout.SCORES: as_json(readings.scores, indented=True),
        **{f"{layout.RULEBOOKS}/{name}": text for name, text in readings.rulebooks.items()},
    }
    (stage / layout.RULEBOOKS).mkdir()
    for name, text in texts.items():
        (stage / name).write_bytes(text.encode())
    for name, table in readings.tables.items():
        table.write_csv(stage / name)
    layout.write_stamps(stage, stamps.anchors(view))
    return Saved(
        location=str(folder),
        entries=view.size,
        root=view.checkpoint.root.hex(),
        key=str(key),
        public=gate.viewer == PUBLIC,
        hidden=withheld["hidden"],
        private=withheld["private"],
    )


@contextmanager
def _staging(folder: Path, *, public: bool) -> Iterator[Path]:
    """Give a place to write, and move what is there into the folder only once all is written."""
    try:
        _check_destination(folder, public=public)
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".exporting-", dir=folder) as stage:
            yield Path(stage)
            for path in sorted(Path(stage).iterdir()):
                if path.is_dir() and (folder / path.name).exists():
                    shutil.rmtree(folder / path.name)
                path.replace(folder / path.name)
    except OSError as error:
        reason = error.strerror or str(error)
        full = error.errno in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT)
        raise (DiskFullError if full else StorageError)(
            f"Cannot export to {folder}: {reason}. The ledger is as it was."
        ) from error


def _check_destination(folder: Path, *, public: bool) -> None:
    if (folder / layout.SUMS).exists():
        raise ConflictError(
            f"{folder} holds a release, which must not change. Name another folder."
        )
    is_earlier = all((folder / name).is_file() for name in (layout.ENTRIES, layout.MANIFEST))
    if is_earlier and not public and layout.read_manifest(folder).public:
        raise ConflictError(
            f"{folder} holds a public export, and a complete one has what is private too. "
            "Add --public, or name another folder."
        )
    if not is_earlier and (taken := [name for name in layout.NAMES if (folder / name).exists()]):
        raise ConflictError(f"An export would overwrite {folder / taken[0]}. Name another folder.")
