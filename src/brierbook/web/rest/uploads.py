"""What the endpoints that take files have in common."""

from pathlib import Path
from typing import Any, TypeVar, cast

import orjson
from fastapi import Form, UploadFile

from brierbook.formats.options import DateOrder, Scale, read_roles
from brierbook.web.rest.encoding import encoded
from brierbook.web.rest.inputs import Line, Options

_T = TypeVar("_T")
MULTIPART = Form(media_type="multipart/form-data")


class Files(Options):
    model_config = {"extra": "forbid"}  # noqa: RUF012
    files: list[UploadFile]


class Tables(Files):
    columns: list[Line] = []  # noqa: RUF012
    """Each as ROLE=NAME."""
    scale: Scale | None = None
    date_order: DateOrder | None = None

    def reading(self) -> dict[str, Any]:
        columns = read_roles(self.columns)
        return {"columns": columns, "scale": self.scale, "date_order": self.date_order}


def without_folders(result: _T, *files: Path | None) -> _T:
    """Return a result as plain data, in which saved files have only their own names."""
    text = encoded(result)
    for file in filter(None, files):
        text = text.replace(encoded(f"{file.parent}/")[1:-1], b"")
    return cast("_T", orjson.loads(text))
