"""Taking in people and statements: one at a time, from a table, or from whole texts."""

from contextlib import nullcontext
from typing import Annotated, Literal

from fastapi import UploadFile

from brierbook.model.desk import Found, TakenIn
from brierbook.model.dossiers import Availability, Coverage, Speaker, Statement
from brierbook.web.access import Access
from brierbook.web.forms import saved
from brierbook.web.rest.calls import Act, Call
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Line, Needed, Position, Prose, When, examples
from brierbook.web.rest.uploads import MULTIPART, Files, Tables, without_folders

api = Endpoints("The desk")


class PublicFigure(Body):
    model_config = examples({"name": "Pat Invented", "coverage": "B", "affiliations": ["A ferry"]})
    name: Line
    coverage: Line | None = None
    """A tier of the rulebook, which says how fully their words were read."""
    affiliations: list[Line] | None = None
    searches: list[Line] | None = None
    """The fixed strings with which other outlets are searched for their words."""
    reason: Prose | None = None


class Saying(Body):
    model_config = examples(
        {"person": "Pat Invented", "quote": "It will open by June.", "said_on": "2025-03-01"}
    )
    person: Line
    quote: Needed
    said_on: When
    link: Line | None = None
    sha256: Line | None = None
    """Of your saved copy of the source, in hexadecimal."""
    context: Prose | None = None
    annual_list: bool = False
    coders: Literal[1, 2] | None = None


class Reply(Body):
    model_config = examples({"text": "I meant the footbridge."})
    text: Needed
    link: Line | None = None


class Text(Body):
    model_config = examples({"person": "Pat Invented", "title": "A podcast", "status": "missing"})
    person: Line
    title: Line
    status: Availability = "read"
    published_on: When | None = None
    link: Line | None = None


class Sheet(Tables):
    outcomes: UploadFile | None = None
    finished: bool = False
    new_events: bool = False
    coders: int | None = None
    dry_run: bool = False


class Texts(Files):
    person: Line
    said_on: When | None = None
    """Of the texts that have no date."""
    coders: int | None = None
    dry_run: bool = False


@api.write("/desk/people", "claims", Access.CODER, method="PUT")
def person(act: Act, body: PublicFigure) -> Speaker:
    """Add a public figure, or change what is given of one."""
    return act.member.claims.person(**dict(body))


@api.write("/desk/statements", "claims", Access.CODER)
def add(act: Act, body: Saying) -> Statement:
    """Take in a statement for the coders."""
    return act.member.claims.add(**dict(body))


@api.write("/desk/statements/{statement}/replies", "claims", Access.CODER)
def reply(act: Act, statement: Position, body: Reply) -> Statement:
    """Set the person's own reply beside a statement."""
    return act.member.claims.reply(statement, **dict(body))


@api.write("/desk/coverage", "claims", Access.CODER)
def cover(act: Act, body: Text) -> Coverage:
    """List something that you read yourself, or could not get."""
    return act.member.claims.cover(**dict(body))


@api.upload("/desk/imports", "claims", Access.CODER)
def import_table(call: Call, upload: Annotated[Sheet, MULTIPART]) -> TakenIn:
    """Take in a table of statements, as `brierbook claims import` does.

    One that skips the coders takes an admin.
    """
    how = upload.model_dump(include={"finished", "new_events", "coders", "dry_run"})
    beside = saved([upload.outcomes], "outcomes") if upload.outcomes else nullcontext([None])
    with beside as [outcomes, *_], saved(upload.files, "files", most=1) as [table]:
        taken = call.member.claims.import_(table, outcomes=outcomes, **how, **upload.reading())
        return without_folders(taken, table, outcomes)


@api.upload("/desk/texts", "claims", Access.CODER)
def find(call: Call, upload: Annotated[Texts, MULTIPART]) -> Found:
    """Take in the likely claims in somebody's writing, and a sample of the other sentences."""
    how = upload.model_dump(exclude={"files"})
    with saved(upload.files, "files") as [first, *_]:
        return without_folders(call.member.claims.find(place=first.parent, **how), first)
