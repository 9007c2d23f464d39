"""What somebody said, and what is later set beside it: a reply, a scan, or a confirmation."""

import re

from brierbook.arena.claims import codings, tables
from brierbook.arena.claims.checks import Run, kind, one_of
from brierbook.arena.claims.tables import waiting
from brierbook.errors import ConflictError, UsageError, about
from brierbook.ledger.writer import insist
from brierbook.proofs.entries import Entry

FIELDS = {"salt", "said_on", "sha256", "coders", "annual_list", "sampled"}
"""All that its value may hold, which leaves no place for an outcome."""
VERDICTS = {
    "reply": (),
    "scan": ("clean", "flagged", "reviewed"),
    "confirmation": ("confirmed", "refuted"),
}


def check_digest(entry: Entry) -> None:
    if "sha256" in entry.value and not re.fullmatch("[0-9a-f]{64}", entry.value["sha256"]):
        with about("sha256"):
            raise UsageError("A SHA-256 is 64 hexadecimal digits.")


def _project_statement(run: Run, entry: Entry) -> None:
    run.require(entry, "coder")
    run.subject(entry, "speaker")
    insist(entry.value.keys() <= FIELDS, entry, "it holds more than a statement may")
    check_digest(entry)
    said_on, coders = run.past_day(entry, "said_on"), entry.value["coders"]
    if coders not in (1, 2) and not (coders == 0 and "import" in entry.ids):
        with about("coders"):
            raise UsageError("A statement has one coder or two.")
    has_words = "quote" in entry.envelope["commitments"] or not coders
    insist(said_on and has_words, entry, "it lacks its date or its quote")
    run.writer.insert(waiting, [(entry.position, coders)])


def _project_annotation(run: Run, entry: Entry) -> int:
    run.require(entry, "coder")
    statement, sort = run.subject(entry, "statement"), entry.value["type"]
    one_of("type", sort, VERDICTS)
    one_of("verdict", entry.value.get("verdict", None if sort == "reply" else ""), VERDICTS[sort])
    if sort != "reply" and codings.is_waiting(run.writer, statement):
        raise ConflictError("The statement has not been coded yet.")
    if sort == "confirmation":
        standing = codings.standing(run.about(statement, *tables.CODINGS))
        if not any(each.value.get("reason") == "REPORT" for each in standing):
            raise ConflictError("Only a statement that was coded as a REPORT is confirmed.")
    needs_text = entry.value.get("verdict") != "clean" and "import" not in entry.ids
    if needs_text and "text" not in entry.envelope["commitments"]:
        with about("text"):
            raise UsageError("The reply is empty." if sort == "reply" else "Say what you found.")
    if entry.value.get("verdict") == "clean":
        earlier = run.about(statement, "annotation", "recoding")
        scans = [each for each in earlier if each.value.get("type", "scan") == "scan"]
        is_flagged = scans and scans[-1].value.get("verdict") == "flagged"
        insist(not is_flagged, entry, "it clears a flag without a review")
    return statement


KINDS = (
    kind("statement", _project_statement, "speaker", "coverage", "import"),
    kind("annotation", _project_annotation, "statement", "import"),
)
