"""The files of an export, other than its entries and what is computed from them."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from hashlib import file_digest
from pathlib import Path

from brierbook.archive.lines import read_json
from brierbook.errors import NewerFormatError, ProofError
from brierbook.ledger.stamps import Anchor
from brierbook.model.instants import read_instant, write_instant
from brierbook.proofs.checkpoints import Checkpoint, Key
from brierbook.proofs.stamps import Method, Stamp
from brierbook.reports.documents import as_json

FORMAT = 3
ENTRIES, CHECKPOINT, KEY, MANIFEST = "entries.jsonl", "checkpoint", "key", "manifest.json"
SCORES, QUESTIONS, FORECASTS, SUMS = "scores.json", "questions.csv", "forecasts.csv", "SHA256SUMS"
RULEBOOKS, STAMPS = "rulebooks", "stamps"
NAMES = (ENTRIES, KEY, SCORES, QUESTIONS, FORECASTS, RULEBOOKS, STAMPS, MANIFEST, CHECKPOINT)
FIRST_PAGE = "index.html"
"""Of a published site, which has its export beside it."""
_SUFFIXES: dict[Method, str] = {"opentimestamps": ".ots", "rfc3161": ".tsr"}
_MOST_BYTES = 1 << 20


@dataclass(frozen=True, slots=True)
class Manifest:
    exported_at: int
    public: bool
    scorer: int

    def to_text(self) -> str:
        fields = {"exported_at": write_instant(self.exported_at), "public": self.public}
        return as_json({"format": FORMAT, **fields, "scorer": self.scorer}, indented=True)


def is_export(path: Path) -> bool:
    return (path / ENTRIES).is_file() or (path / CHECKPOINT).is_file()


@contextmanager
def blaming(name: str) -> Iterator[None]:
    """Name the file that is missing or malformed."""
    try:
        yield
    except OSError as error:
        raise ProofError(f"Cannot read {name}: {error.strerror}.") from None
    except ProofError as error:
        raise ProofError(f"{name}: {str(error).rstrip('.')}.") from None
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError):
        raise ProofError(f"{name} is malformed.") from None


def read_small(path: Path) -> bytes:
    with path.open("rb") as file:
        if len(raw := file.read(_MOST_BYTES + 1)) > _MOST_BYTES:
            raise ProofError("it is too large")
    return raw


def read_text(path: Path) -> str:
    """Read a short text, whatever line endings it was given on the way."""
    return read_small(path).decode("utf-8-sig").replace("\r\n", "\n")


def read_checkpoint(path: Path) -> Checkpoint:
    with blaming(path.name):
        return Checkpoint.read(read_text(path).strip() + "\n")


def read_key(path: Path) -> Key:
    with blaming(path.name):
        return Key.read(read_text(path))


def read_manifest(folder: Path) -> Manifest:
    with blaming(MANIFEST):
        fields = read_json(read_small(folder / MANIFEST))
        if fields["format"] > FORMAT:
            raise NewerFormatError(
                f"The export has format {fields['format']}, and this Brierbook reads up to "
                f"{FORMAT}. Upgrade Brierbook."
            )
        return Manifest(
            read_instant(fields["exported_at"]), fields["public"] is True, int(fields["scorer"])
        )


def write_stamps(folder: Path, anchors: Iterable[Anchor]) -> None:
    """Lay stamps out so that `ots verify` and `openssl ts -verify` can read them too."""
    (folder / STAMPS).mkdir()
    for anchor in anchors:
        stem = folder / STAMPS / f"{anchor.checkpoint.size}-{anchor.id}.checkpoint"
        stem.write_bytes(anchor.checkpoint.note.encode())
        Path(f"{stem}{_SUFFIXES[anchor.stamp.method]}").write_bytes(anchor.stamp.proof)
        if anchor.stamp.header:
            Path(f"{stem}.header").write_bytes(anchor.stamp.header)


def read_stamps(folder: Path) -> list[Anchor]:
    found = []
    for method, suffix in _SUFFIXES.items():
        for proof in (folder / STAMPS).glob(f"*{suffix}"):
            header = proof.with_suffix(".header")
            with blaming(f"{STAMPS}/{proof.name}"):
                stamp = Stamp(
                    method, read_small(proof), read_small(header) if header.exists() else None
                )
            found.append(
                (
                    list(map(int, re.findall("[0-9]+", proof.name))),
                    Anchor(read_checkpoint(proof.with_suffix("")), stamp),
                )
            )
    return [anchor for _, anchor in sorted(found, key=lambda pair: pair[0])]


def digests(folder: Path) -> dict[str, str]:
    """Return the SHA-256 of each of an export's own files."""

    def digest(path: Path) -> str:
        with path.open("rb") as file:
            return file_digest(file, "sha256").hexdigest()

    paths = [path for name in NAMES for path in (folder / name, *(folder / name).glob("*"))]
    return {p.relative_to(folder).as_posix(): digest(p) for p in sorted(paths) if p.is_file()}


def sums_text(files: dict[str, str]) -> str:
    return "".join(f"{digest}  {name}\n" for name, digest in files.items())
