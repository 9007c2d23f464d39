"""Public figures, and the list of what was read of theirs."""

from typing import get_args

from brierbook.arena.claims.checks import Run, kind, one_of
from brierbook.arena.claims.statements import check_digest
from brierbook.errors import ConflictError
from brierbook.ledger import handles
from brierbook.ledger.view import View
from brierbook.ledger.writer import insist
from brierbook.model.dossiers import Availability
from brierbook.model.wording import quote
from brierbook.proofs.entries import Entry
from brierbook.rules.claims.rulebook import by_name

NAME = "person"
"""Not "name", under which forecasters are found."""


def look_up(view: View, name: str) -> int | None:
    return handles.look_up(view, NAME, [name])[0]


def _project_speaker(run: Run, entry: Entry) -> int | None:
    run.require(entry, "coder")
    one_of("coverage", entry.value.get("coverage"), by_name(run.rulebook.coverage_tiers))
    if "speaker" in entry.ids:
        return run.subject(entry, "speaker")
    if NAME in entry.texts and look_up(run.writer, entry.texts[NAME]):
        raise ConflictError(f"There is a person {quote(entry.texts[NAME])} already.")
    handles.register(run.writer, [entry], NAME)
    return None


def _project_coverage(run: Run, entry: Entry) -> int:
    run.require(entry, "coder")
    one_of("status", entry.value["status"], get_args(Availability))
    run.past_day(entry, "published_on")
    check_digest(entry)
    set_aside = entry.value.get("set_aside", 0)
    insist(type(set_aside) is int and set_aside >= 0, entry, "what it set aside is no count")
    return run.subject(entry, "speaker")


KINDS = (
    kind("speaker", _project_speaker, "speaker", "import"),
    kind("coverage", _project_coverage, "speaker"),
)
