"""What only an admin does at the desk: change the rules, and freeze a release."""

from typing import Annotated

from starlette.responses import Response

from brierbook.model.records import Event
from brierbook.web import releases
from brierbook.web.access import Access
from brierbook.web.forms import saved
from brierbook.web.rest.calls import Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Prose, examples
from brierbook.web.rest.uploads import MULTIPART, Files

api = Endpoints("The desk")


class Rulebook(Files):
    reason: Prose | None = None


class Release(Body):
    model_config = examples({"name": "spring"})
    name: Line


@api.upload("/desk/rules", "admin", Access.ADMIN)
def adopt(call: Call, upload: Annotated[Rulebook, MULTIPART]) -> Event:
    """Put a rulebook for claims in force, which rescores everyone."""
    with saved(upload.files, "files", most=1) as [path]:
        return call.member.claims.adopt(path, reason=upload.reason)


@api.job("/desk/releases", "admin", Access.ADMIN, media_type=releases.ZIP)
def freeze(call: Call, body: Release) -> Response:
    """Freeze a public release, and download the only copy of its files."""
    return releases.frozen(call, body.name)
