"""What can go wrong. Each error has a stable `code` and a message that says what to do next."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class BrierbookError(Exception):
    """The base of every error that Brierbook raises on purpose."""

    code: str = "error"
    field: str | None = None
    """The input that is at fault, if it is one."""


@contextmanager
def about(field: str) -> Iterator[None]:
    """Lay the errors of a block at one input, so that a form can show them beside it.

    One that has been laid at a narrower input stays there.
    """
    try:
        yield
    except BrierbookError as error:
        error.field = error.field or field
        raise


class UnreadableError(BrierbookError):
    """The input is missing, damaged or not a table."""

    code = "unreadable"


class AmbiguousError(BrierbookError):
    """The input can be read in more than one way. The message names the option that settles it."""

    code = "ambiguous"


class TooLargeError(BrierbookError):
    """The input is past one of the stated limits, or too large for the memory."""

    code = "too_large"


class UnusableRowsError(BrierbookError):
    """Rows cannot be used, and skipping them was ruled out or would leave nothing."""

    code = "unusable_rows"

    def __init__(self, message: str, reasons: Sequence[str] = ()) -> None:
        super().__init__(message)
        self.reasons = reasons


class RulebookError(BrierbookError):
    """A rulebook has an unknown field or a value that cannot work."""

    code = "bad_rulebook"


class UsageError(BrierbookError):
    """An option names something that does not exist."""

    code = "bad_usage"


class ProofError(BrierbookError):
    """A hash, signature, stamp or receipt is malformed or does not hold."""

    code = "bad_proof"


class WrongEntryError(ProofError):
    """A failure of proof that can be laid at one entry."""

    def __init__(self, position: int, fault: str) -> None:
        super().__init__(f"Entry {position:,} is wrong: {fault}.")
        self.position = position


class ServiceError(BrierbookError):
    """An outside service could not be reached, or gave an answer that cannot be used."""

    code = "service_failed"


class UnsetError(UsageError):
    """An outside service needs a setting that it has not been given."""


class BadReplyError(ServiceError):
    """A language model could be reached, but gave no usable reply to one prompt."""


class OverBudgetError(ServiceError):
    """One more call to a language model would pass the limit on calls or on tokens."""

    code = "over_budget"


class RefusedError(BrierbookError):
    """A site refused a client's call. The `code` is the one that the site gave."""

    def __init__(self, message: str, status: int, code: str, field: str | None) -> None:
        super().__init__(message)
        self.status, self.code, self.field = status, code, field


class NotFoundError(BrierbookError):
    """There is no such ledger, or it has no such question, forecaster or entry."""

    code = "not_found"


class ConflictError(BrierbookError):
    """What is already recorded rules this out, as a name that is taken does."""

    code = "conflict"


class ClosedError(BrierbookError):
    """The question takes no forecasts now."""

    code = "question_closed"


class UnauthorizedError(BrierbookError):
    """There is no token, or it is unknown, expired or revoked."""

    code = "unauthorized"


class ScopeError(BrierbookError):
    """The token is good, but not for this."""

    code = "missing_scope"


class ForbiddenError(BrierbookError):
    """It takes a role that this person lacks, or another person."""

    code = "forbidden"


class TooOftenError(BrierbookError):
    """A limit on attempts or on writes was reached."""

    code = "too_often"

    def __init__(self, what: str, seconds: int) -> None:
        wait = f"{seconds} seconds" if seconds < 120 else f"{seconds // 60} minutes"
        super().__init__(f"There were too many {what}. Try again in {wait}.")
        self.seconds = seconds


class NotALedgerError(BrierbookError):
    """The file or database holds something else, or is damaged."""

    code = "not_a_ledger"


class NewerFormatError(BrierbookError):
    """A later version of Brierbook wrote this."""

    code = "newer_format"


class LockedError(BrierbookError):
    """Another writer did not let go of the ledger in time."""

    code = "locked"


class DiskFullError(BrierbookError):
    """There was no room to write."""

    code = "disk_full"


class StorageError(BrierbookError):
    """A database or a folder cannot be reached, read or written."""

    code = "storage_failed"


class ClockError(BrierbookError):
    """The clock is behind the ledger's last entry, so a new one would be backdated."""

    code = "clock_behind"
