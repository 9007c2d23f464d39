"""Freeze a public release for whoever asks, and hand it to them."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from starlette.responses import Response

from brierbook.arena.claims.blinds import require_sighted
from brierbook.errors import about
from brierbook.web.replies import attachment
from brierbook.web.viewing import Viewing

ZIP = "application/zip"


def frozen(viewing: Viewing, name: str) -> Response:
    require_sighted(viewing.gate)
    viewing.let_go()
    with TemporaryDirectory() as folder, about("name"):
        viewing.member.freeze(name, made := Path(folder) / "release", public=True)
        archive = Path(shutil.make_archive(str(made), "zip", folder, made.name)).read_bytes()
    return Response(archive, headers=attachment("release.zip"), media_type=ZIP)
