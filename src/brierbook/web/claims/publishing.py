"""Write the pages about claims as files that need no server, beside the export that backs them."""

import shutil
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from brierbook.archive import layout
from brierbook.archive.export import export
from brierbook.arena.access import preferences
from brierbook.arena.catalogue import gate_for
from brierbook.arena.claims import reading, tables
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import settings_of
from brierbook.errors import ConflictError, StorageError, UsageError
from brierbook.gate.gate import PUBLIC
from brierbook.ledger.store import Store
from brierbook.model.instants import moment
from brierbook.model.records import Saved
from brierbook.reports.claims.casebook import Casebook
from brierbook.web import rendering
from brierbook.web.claims.addresses import PAGES, VIEWS, Address

_FIRST = Address.of("overview")
_ASSETS = ("site.css", "icon.svg")
_MARK = f"{PAGES}/.brierbook"


def publish(store: Store, folder: Path) -> Saved:
    """An earlier copy is replaced whole, so that no page of what was erased stays behind."""
    with store.reading() as view:
        if not tables.any_kept(view):
            raise UsageError("The ledger has no public claims to publish. See `brierbook claims`.")
    try:
        _check_destination(folder)
        saved = export(store, folder, public=True)
        exported_at = layout.read_manifest(folder).exported_at
        with store.reading() as view:
            dossier = reading.read(gate_for(view, PUBLIC), Cut.of(view, saved.entries))
            day, site = moment(exported_at, settings_of(view).zone).date(), preferences.read(view)
        with TemporaryDirectory(prefix=".publishing-", dir=folder) as name:
            stage = Path(name)
            (stage / PAGES).mkdir()
            for path, content in _files(Casebook(dossier, day), site=site, saved=saved):
                (stage / path).write_bytes(content)
            if (folder / PAGES).exists():
                shutil.rmtree(folder / PAGES)
            for path in (PAGES, _FIRST.file):
                (stage / path).replace(folder / path)
    except OSError as error:
        raise StorageError(
            f"Cannot publish to {folder}: {error.strerror or error}. The ledger is as it was."
        ) from error
    return saved


def _check_destination(folder: Path) -> None:
    taken = [folder / name for name in (_FIRST.file, PAGES) if (folder / name).exists()]
    if taken and not (folder / _MARK).is_file():
        raise ConflictError(f"Publishing would overwrite {taken[0]}. Name another folder.")


def _files(book: Casebook, **about: Any) -> Iterator[tuple[str, bytes]]:
    """Write the first page, and then each page that one before it links to. No link is dead."""
    yield _MARK, b"`brierbook publish` replaces this folder.\n"
    yield from ((f"{PAGES}/{name}", rendering.asset(name)) for name in _ASSETS)
    waiting, seen, root = [_FIRST], {_FIRST}, ""

    def to(view: str, key: int | str | None = None, **query: Any) -> str:
        if (address := Address.of(view, key, **query)) not in seen:
            seen.add(address)
            waiting.append(address)
        return root + address.file

    while waiting:
        address = waiting.pop()
        root, stem = "../" * address.file.count("/"), f"{PAGES}/{address.stem}"
        page = VIEWS[address.view][1](book, address.key, **dict(address.query))
        place = {"frame": "claims/published.html", "to": to, "root": root, "stem": root + stem}
        html = rendering.text(
            page.template, visit=None, page=page, **page.context, **place, **about
        )
        yield address.file, html.encode()
        for name, figure in page.figures.items():
            yield f"{stem}.{name}.svg", rendering.standalone(figure.drawing).encode()
            if figure.has_narrow:
                yield f"{stem}.{name}.narrow.svg", rendering.standalone(figure.narrow).encode()
