"""Checkpoints, receipts and stamps, and the way to verify them."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, TypedDict, Unpack

from brierbook.api import arguments
from brierbook.api.session import QuestionName, Session
from brierbook.archive import layout, receipts
from brierbook.archive.audit import Trust
from brierbook.arena import forecasters, forecasts, roles, states
from brierbook.arena.cuts import Cut
from brierbook.arena.founding import announce, key_of
from brierbook.errors import NotFoundError, ProofError, UsageError
from brierbook.ledger.store import real_clock
from brierbook.model.instants import instant
from brierbook.model.records import Event, Stamped, Verification
from brierbook.proofs.checkpoints import Checkpoint, Key

Evidence: TypeAlias = str | PathLike[str] | Mapping[str, Any]
"""The path of an export, a receipt or a checkpoint, or the receipt or checkpoint itself."""


class TrustOptions(TypedDict, total=False):
    key: str | PathLike[str] | None
    """The key that the owner published, or a file that holds it."""
    since: Evidence | None
    """An earlier checkpoint, with which the log must begin."""
    ca: str | PathLike[str] | None
    """A PEM file of the roots that are trusted to vouch for RFC 3161 authorities."""
    explorer: str | None
    """The URL of an Esplora API that is trusted for Bitcoin headers."""


class Proving(Session):
    @property
    def key(self) -> str:
        """The public key that checks this ledger's checkpoints. Publish it."""
        with self._store.reading() as view:
            return str(key_of(view))

    def rotate_key(self) -> str:
        """Sign with a new key from now on, and return it. The log names both."""
        with self._recording() as writer:
            roles.require(writer, "admin")
            writer.replace_key()
            announce(writer)
            return str(key_of(writer))

    def checkpoint(self) -> str:
        """Return the signed size and root. Whoever keeps one can later catch any rewriting."""
        with self._store.reading() as view:
            return view.checkpoint.note

    def receipt(
        self,
        of: QuestionName | Event | None = None,
        *,
        forecaster: str | None = None,
        since: Evidence | None = None,
    ) -> dict[str, Any]:
        """Prove an entry or, given a question, the last forecast on it. It is plain JSON data.

        With `since`, it also proves that the log has only grown since that checkpoint.
        """
        if of is None and since is None:
            raise UsageError("Name a question or an entry such as @12, or give --since.")
        with self._store.reading() as view:
            position = None if of is None else self._position(view, of)
            is_number = isinstance(of, Event) or (isinstance(of, str | int) and states.numbered(of))
            if position is not None and (forecaster or not is_number):
                who = forecasters.find(view, forecaster) if forecaster else self._actor or 0
                position = forecasts.latest(view, Cut.of(view), who, [position]).get(position)
                if position is None:
                    whose = f"{forecaster} has" if forecaster else "You have"
                    raise NotFoundError(f"{whose} made no forecast on that question.")
            return receipts.receipt(
                self._gate(view), position, None if since is None else _checkpoint(since)
            )

    def stamp(
        self,
        *,
        calendars: str | Sequence[str] | None = None,
        authority: str | None = None,
        explorer: str | None = None,
        upgrade_only: bool = False,
    ) -> list[Stamped]:
        """Upgrade pending stamps and get a new one, by OpenTimestamps or from an `authority`.

        Only a hash is sent. Without `calendars` and `explorer`, public ones are used.
        """
        from brierbook.archive import anchoring
        from brierbook.services import stamping

        if authority and (calendars or explorer or upgrade_only):
            raise UsageError("An authority's stamp needs no calendar, explorer or upgrade.")
        chosen = arguments.several(calendars) or stamping.CALENDARS
        found = (
            []
            if authority
            else anchoring.upgrade_pending(self._store, chosen, explorer or stamping.EXPLORER)
        )
        new = None if upgrade_only else anchoring.stamp_latest(self._store, chosen, authority)
        return [*found, new] if new else found

    def verify(self, **options: Unpack[TrustOptions]) -> Verification:
        """Check every entry, the signature, the stamps, and the tables against the log."""
        from brierbook.archive.verify_ledger import verify_ledger

        return verify_ledger(self._store, _trust(options))


def verify(evidence: Evidence, **options: Unpack[TrustOptions]) -> Verification:
    """Check an export or a receipt, without the ledger that it came from.

    `key` catches a forgery signed with another key, and `since` a history that was rewritten.
    `ca` and `explorer` vouch for stamps. The result says what could not be checked without them.
    """
    trust = _trust(options)
    if isinstance(evidence, Mapping):
        return receipts.verify_receipt(dict(evidence), trust)
    if not os.path.exists(evidence):  # noqa: PTH110 (never raises)
        raise NotFoundError(f"There is no export or receipt at {evidence}.")
    path = Path(evidence)
    if path.is_dir() or path.name == layout.ENTRIES:
        from brierbook.archive.verify_export import verify_export

        folder = path if path.is_dir() else path.parent
        if [each.name for each in folder.iterdir()] == ["export"]:  # A site's zip, unpacked.
            folder /= "export"
        if not layout.is_export(folder):
            raise UsageError(f"{folder} is not an export: it has no {layout.ENTRIES}.")
        return verify_export(folder, trust, instant(real_clock()))
    if path.suffix == ".zip":
        raise UsageError(f"Unzip {path}, and verify the folder that it makes.")
    try:
        document = receipts.read_receipt(path)
    except ProofError:
        raise UsageError(
            f"{path} is neither an export nor a receipt. A ledger is named with --ledger, "
            "and a checkpoint with --since."
        ) from None
    return receipts.verify_receipt(document, trust)


def _trust(options: TrustOptions) -> Trust:
    arguments.check_keywords(options, TrustOptions)
    key, since, ca, explorer = (
        options.get("key"),
        options.get("since"),
        options.get("ca"),
        options.get("explorer"),
    )
    roots = header_at = None
    if ca is not None:
        with layout.blaming(os.fspath(ca)):
            roots = layout.read_small(Path(ca))
    if explorer is not None:
        from brierbook.services import stamping

        header_at = partial(stamping.header_at, explorer)
    return Trust(
        None if key is None else _key(key),
        None if since is None else _checkpoint(since),
        roots,
        header_at,
    )


def _key(key: str | PathLike[str]) -> Key:
    is_file = os.path.exists(key)  # noqa: PTH110 (never raises)
    return layout.read_key(Path(key)) if is_file else Key.read(os.fspath(key))


def _checkpoint(evidence: Evidence) -> Checkpoint:
    if isinstance(evidence, Mapping):
        with layout.blaming("The receipt"):
            return Checkpoint.read(evidence["checkpoint"])
    if isinstance(evidence, str) and "\n" in evidence:
        return Checkpoint.read(evidence.strip() + "\n")
    with layout.blaming(os.fspath(evidence)):
        path = Path(evidence)
        path = path / layout.CHECKPOINT if path.is_dir() else path
        with path.open("rb") as file:
            is_receipt = file.read(1) == b"{"
    return _checkpoint(receipts.read_receipt(path)) if is_receipt else layout.read_checkpoint(path)
