"""Score files without keeping them, or import them."""

from typing import Annotated, Any

from brierbook.api.files import score
from brierbook.model.records import AccountKind, Imported
from brierbook.web.access import Access
from brierbook.web.forms import saved
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Id
from brierbook.web.rest.uploads import MULTIPART, Tables, without_folders

api = Endpoints("Files")


class Import(Tables):
    population: AccountKind = "unstated"
    tournament: Id | None = None
    accept_changes: bool = False
    dry_run: bool = False


@api.upload("/score", "read")
def score_files(call: Call, upload: Annotated[Tables, MULTIPART]) -> dict[str, Any]:
    """Score files as `brierbook score` does, and keep nothing."""
    with saved(upload.files, "files") as paths:
        scores = score(list(map(str, paths)), timezone=call.member.timezone, **upload.reading())
        return without_folders(scores.to_dict(), paths[0])


@api.upload("/imports", "admin", Access.ADMIN)
def import_files(call: Call, upload: Annotated[Import, MULTIPART]) -> Imported:
    """Import files as `brierbook import` does.

    Sending them again adds nothing, and `dry_run` only validates.
    """
    how = upload.model_dump(include={"population", "tournament", "accept_changes", "dry_run"})
    with saved(upload.files, "files") as paths:
        found = call.member.import_(list(map(str, paths)), **how, **upload.reading())
        return without_folders(found, paths[0])
