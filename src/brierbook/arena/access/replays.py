"""The replies to requests that had an idempotency key, so that a retry does nothing twice."""

from collections.abc import Callable

from sqlalchemy import bindparam, delete, select, update

from brierbook.arena.access.tables import replays
from brierbook.arena.access.tickets import digest
from brierbook.errors import ConflictError, about
from brierbook.ledger.writer import Writer
from brierbook.model.instants import DAY

_EARLIER = select(replays).where(replays.c.key == bindparam("key"))
_EXPIRE = delete(replays).where(replays.c.made_at < bindparam("before"))


def once(
    writer: Writer,
    who: int | str,
    key: str,
    request: bytes,
    act: Callable[[], bytes],
    *,
    keep: bool,
) -> tuple[bytes, bool]:
    """Return a reply, and whether it is an earlier one. A reply with a secret is not for `keep`.

    It is stored in the transaction that acts, so no crash can come between the two.
    """
    own = digest(f"{who} {key}")
    writer.connection.execute(_EXPIRE, {"before": writer.now - DAY})
    if (earlier := writer.connection.execute(_EARLIER, {"key": own}).first()) is None:
        reply = act()
        writer.insert(replays, [(own, request, writer.now, reply if keep else None)])
        return reply, False
    with about("Idempotency-Key"):
        if earlier.request != request:
            raise ConflictError("That Idempotency-Key was used for another request.")
        if earlier.reply is None:
            raise ConflictError("That request was done already, and its reply was not kept.")
    return earlier.reply, True


def forget_replies(writer: Writer) -> None:
    """Any of them may quote a text that is being erased."""
    writer.connection.execute(update(replays).values(reply=None))
