"""Score files without keeping them, or import them."""

from typing import Annotated, Any

import orjson
from fastapi import Form, UploadFile

from brierbook.api.files import score
from brierbook.errors import UsageError
from brierbook.formats.options import DateOrder, Scale
from brierbook.model.records import AccountKind, Imported
from brierbook.web.access import Access
from brierbook.web.forms import saved
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.encoding import encoded
from brierbook.web.rest.inputs import Id, Line, Options

api = Endpoints("Files")


class Upload(Options):
    model_config = {"extra": "forbid"}
    files: list[UploadFile]
    columns: list[Line] = []
    """Each as ROLE=NAME."""
    scale: Scale | None = None
    date_order: DateOrder | None = None

    def reading(self) -> dict[str, Any]:
        columns = {role: name.strip() for role, _, name in (c.partition("=") for c in self.columns)}
        return {"columns": columns, "scale": self.scale, "date_order": self.date_order}


class Import(Upload):
    population: AccountKind = "unstated"
    tournament: Id | None = None
    accept_changes: bool = False
    dry_run: bool = False


_MULTIPART = Form(media_type="multipart/form-data")


@api.read("/score", Access.MEMBER, method="POST", uploads=True)
def score_files(call: Call, upload: Annotated[Upload, _MULTIPART]) -> dict[str, Any]:
    """Score files as `brierbook score` does, and keep nothing."""
    zone = call.settings.zone
    call.let_go()
    with saved(upload.files, "files") as paths:
        scores = score([str(path) for path in paths], timezone=zone, **upload.reading())
        return _without(f"{paths[0].parent}/", scores.to_dict())  # type: ignore[no-any-return]


@api.read("/imports", Access.ADMIN, scope="admin", method="POST", uploads=True)
def import_files(call: Call, upload: Annotated[Import, _MULTIPART]) -> Imported:
    """Import files as `brierbook import` does.

    Sending them again adds nothing, and `dry_run` only validates.
    """
    if call.request.query_params:
        raise UsageError("An import takes no query. To validate only, send the field dry_run.")
    call.let_go()
    how = upload.model_dump(include={"population", "tournament", "accept_changes", "dry_run"})
    with saved(upload.files, "files") as paths:
        found = call.member.import_([str(path) for path in paths], **how, **upload.reading())
        return _without(f"{paths[0].parent}/", found)  # type: ignore[no-any-return]


def _without(folder: str, result: object) -> Any:
    return orjson.loads(encoded(result).replace(encoded(folder)[1:-1], b""))
