"""The arguments and flags that the commands of the workflow share."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from typer import Argument, Context, Option

from brierbook.cli import opening, options

if TYPE_CHECKING:
    from brierbook.api.claims.desk import Claims

Person: TypeAlias = Annotated[str, Argument(metavar="PERSON", help="A public figure's name.")]
Statement: TypeAlias = Annotated[str, Argument(metavar="STATEMENT", help="Its number.")]
Event: TypeAlias = Annotated[str, Argument(metavar="EVENT", help="Its key in the registry.")]
As: TypeAlias = Annotated[
    str | None, Option("--as", metavar="NAME", help="The account whose work you are entering.")
]
Link: TypeAlias = Annotated[str | None, Option(metavar="URL", help="Where anyone can read it.")]
Coders: TypeAlias = Annotated[
    int | None,
    Option(metavar="N", help="1 or 2. By default 2 in a shared ledger, and otherwise 1."),
]
Evidence: TypeAlias = Annotated[str, Option(metavar="TEXT", help="What the source says.")]
Why: TypeAlias = Annotated[str, Option("--note", metavar="TEXT", help="Why, for the record.")]


def desk(context: Context, as_: str | None = None, *, create: bool | None = None) -> "Claims":
    return opening.ledger(context, create=create).claims.for_(as_)


def statement(text: str) -> int:
    return options.position(text, "claims list")
