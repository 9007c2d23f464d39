"""`brierbook storyline`: competing interpretations, and links between questions."""

from typing import Annotated, TypeAlias

from typer import Argument, Context, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.groups import group
from brierbook.model.panel import LinkType

Number: TypeAlias = Annotated[str, Argument(metavar="STORYLINE", help="Its number.")]


def add(
    context: Context,
    title: Annotated[str, Argument(help="What is going on. The panel searches for these words.")],
    interpretations: Annotated[list[str], Argument(help="From 2 to 4, which exclude each other.")],
    weight: Annotated[
        list[float] | None, Option(metavar="N", help="One for each. By default they are alike.")
    ] = None,
    question: Annotated[
        list[str] | None, Option(metavar="SLUG", help="A question that is part of it. Repeat it.")
    ] = None,
    output: flags.Format = "table",
) -> None:
    """Begin a storyline."""
    from brierbook.reports.panel import sheets

    own = opening.ledger(context, create=True).storylines
    made = own.add(title, interpretations, weights=weight, questions=question or ())
    printing.result(sheets.storyline(made), output)


def weigh(
    context: Context,
    storyline: Number,
    ratios: Annotated[list[float], Argument(help="From 0.1 to 10 for each interpretation.")],
    evidence: Annotated[str, Option(metavar="TEXT", help="What has happened.")],
    output: flags.Format = "table",
) -> None:
    """Multiply each interpretation's weight by how well it explains some evidence."""
    from brierbook.reports.panel import sheets

    found = opening.ledger(context).storylines.weigh(_at(storyline), ratios, evidence=evidence)
    printing.result(sheets.storyline(found), output)


def tie(
    context: Context,
    slug: flags.Slug,
    storyline: Annotated[
        str | None, Argument(metavar="[STORYLINE]", help="Its number, or none to take it out.")
    ] = None,
    output: flags.Format = "table",
) -> None:
    """Put a question in a storyline."""
    from brierbook.model.messages import Recorded
    from brierbook.reports.sheets import Sheet

    at = opening.ledger(context).storylines.tie(slug, _at(storyline) if storyline else None)
    text = f"It is in storyline {storyline} now." if storyline else "It is in no storyline now."
    printing.result(Sheet(Recorded(at), text), output)


def link(
    context: Context,
    cause: Annotated[str, Argument(help="A question's slug.")],
    effect: Annotated[str, Argument(help="Another's.")],
    shift: Annotated[
        float, Option(help="What the cause adds to the effect, from -1 to 1. 0 undoes a link.")
    ],
    strength: Annotated[float, Option(help="From 0.3 to 1.")] = 1,
    type_: Annotated[LinkType, Option("--type", help="Only a label.")] = "causes",
    output: flags.Format = "table",
) -> None:
    """Say that one question bears on another, for the panel's cascades."""
    from brierbook.reports.sheets import Sheet

    own = opening.ledger(context).storylines
    made = own.link(cause, effect, shift=shift, strength=strength, type=type_)
    text = f"{'Linked' if shift else 'Unlinked'} them. That is entry {made.position}."
    printing.result(Sheet(made, text), output)


def list_(context: Context, output: flags.Format = "table") -> None:
    """List the storylines."""
    from brierbook.reports.panel import sheets

    printing.result(sheets.storylines(opening.ledger(context).storylines.all()), output)


def show(context: Context, storyline: Number, output: flags.Format = "table") -> None:
    """Show a storyline's interpretations, and its purity."""
    from brierbook.reports.panel import sheets

    found = opening.ledger(context).storylines.show(_at(storyline))
    printing.result(sheets.storyline(found), output)


def _at(storyline: str) -> int:
    return flags.position(storyline, "storyline list")


storyline = group(
    "Keep competing interpretations, and links between questions.",
    {None: [add, weigh, tie, link, list_, show]},
)
