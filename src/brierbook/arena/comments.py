"""Comments on a question, and votes on them. While a question is hidden, so are its comments."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Column, Integer, Select, func, select

from brierbook.arena import forecasters
from brierbook.arena.cuts import provenance, provenance_of
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError, ForbiddenError, NotFoundError, UsageError, about
from brierbook.gate.gate import PRIVATE_TEXT, Gate
from brierbook.ledger.erasure import erasures
from brierbook.ledger.schema import Position, derived
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.proofs.entries import VALUE, Draft, Entry

_LONGEST, _LONGEST_REPORT = 10_000, 200_000  # An agent posts the whole of its research.
_PRIVATE = f"{PRIVATE_TEXT}comment"

comments = derived(
    "comments",
    *provenance(),
    Column("question", Position, nullable=False, index=True),
    Column("forecaster", Position, nullable=False),
)

# A person's last vote on a comment is the one that counts.
votes = derived(
    "votes",
    *provenance(),
    Column("comment", Position, nullable=False, index=True),
    Column("voter", Position, nullable=False),
    Column("vote", Integer, nullable=False),
)


@dataclass(frozen=True, slots=True)
class Comment:
    position: int
    forecaster: int
    written_at: int
    text: str | None
    """`None` if it was erased."""
    private: bool
    """Only its writer, their operator and admins see it."""
    votes: int
    my_vote: int


def write(writer: Writer, question: int, text: str, *, private: bool = False) -> int:
    most = (
        _LONGEST_REPORT if forecasters.person(writer, writer.recorder or 0).is_agent else _LONGEST
    )
    if not (checked := checked_text("comment", text, most)):
        with about("comment"):
            raise UsageError("The comment is empty.")
    assert writer.recorder
    ids = {"question": question, "forecaster": writer.recorder}
    return writer.add(Draft("comment", {}, ids, {_PRIVATE if private else "comment": checked}))


def find(gate: Gate, position: int) -> Entry:
    for entry in gate.entries([position]):
        if entry.kind == "comment" and _is_shown(gate, entry):
            return entry
    raise NotFoundError("There is no such comment.")


def vote(writer: Writer, comment: Entry, direction: int) -> None:
    """Vote 1 or -1, or 0 to take a vote back."""
    if direction not in (-1, 0, 1):
        raise UsageError("A vote is 1, 0 or -1.")
    if forecasters.person(writer, writer.recorder or 0).is_agent:
        raise ForbiddenError("Only people vote.")
    if comment.ids["forecaster"] in forecasters.household(writer, writer.recorder or 0):
        raise ConflictError("You cannot vote on your own comment, or on your agent's.")
    if _is_private(comment):
        raise ConflictError("A private comment takes no votes.")
    ids = {"question": comment.ids["question"], "comment": comment.position}
    writer.add(Draft("vote", {"vote": direction}, ids))


def on(gate: Gate, question: int) -> tuple[list[Comment], int]:
    """Return the comments that the viewer may see, the newest first, and how many are hidden."""
    connection = gate.view.connection
    written = select(comments.c.position).where(comments.c.question == question)
    entries = list(gate.entries(connection.scalars(written).all()))
    cast: dict[int, dict[int, int]] = {}
    for comment, voter, direction, _ in connection.execute(standing_votes(written)):
        cast.setdefault(comment, {})[voter] = direction
    shown = [
        Comment(
            entry.position,
            entry.ids["forecaster"],
            entry.recorded_at,
            entry.texts.get(_PRIVATE if _is_private(entry) else "comment"),
            _is_private(entry),
            sum(cast.get(entry.position, {}).values()),
            cast.get(entry.position, {}).get(gate.viewer.forecaster or 0, 0),
        )
        for entry in reversed(entries)
        if _is_shown(gate, entry)
    ]
    return shown, sum(VALUE not in e.parts and not _is_private(e) for e in entries)


def standing_votes(among: Select[int]) -> Select[int, int, int, int]:
    """Select the comment, voter, direction and time of each vote that counts."""
    last = select(func.max(votes.c.position)).where(votes.c.comment.in_(among))
    counts = votes.c.position.in_(last.group_by(votes.c.comment, votes.c.voter))
    return select(votes.c.comment, votes.c.voter, votes.c.vote, votes.c.witnessed_at).where(counts)


def tally(gate: Gate) -> tuple[list[Sequence[int]], list[Sequence[int]]]:
    """Return each visible comment's position, writer and time, and the votes on them that count."""
    table, connection = comments.c, gate.view.connection
    erased = table.position.in_(select(erasures.c.target))
    shown = gate.shows(table.question), table.question.not_in(gate.hidden("comment")), ~erased
    written = select(table.position, table.forecaster, table.witnessed_at).where(*shown)
    cast = standing_votes(select(table.position).where(*shown))
    return (
        [list(row) for row in connection.execute(written.order_by(table.position))],
        [list(row) for row in connection.execute(cast)],
    )


def _is_private(comment: Entry) -> bool:
    return _PRIVATE in comment.envelope["commitments"]


def _is_shown(gate: Gate, comment: Entry) -> bool:
    return not gate.withholds(comment, _PRIVATE if _is_private(comment) else VALUE)


def _project_comments(writer: Writer, entries: Sequence[Entry]) -> None:
    rows = [(*provenance_of(e), e.ids["question"], e.ids["forecaster"]) for e in entries]
    writer.insert(comments, rows)


def _project_votes(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        insist(entry.value["vote"] in (-1, 0, 1), entry, "it is more than one vote")
    rows = [(*provenance_of(e), e.ids["comment"], e.recorded_by, e.value["vote"]) for e in entries]
    writer.insert(votes, rows)


KINDS = (
    Kind("comment", _project_comments, {"question", "forecaster"}),
    Kind("vote", _project_votes, {"question", "comment"}),
)
