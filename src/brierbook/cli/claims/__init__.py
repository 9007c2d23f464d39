"""`brierbook claims`: from what a public figure said to a score."""

from collections.abc import Callable

import typer

from brierbook.cli.claims import coding, intake, resolving, scoring, working
from brierbook.cli.groups import spread

claims = typer.Typer(no_args_is_help=True, help="Score what public figures said would happen.")

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Take in": [intake.add, intake.import_, intake.find, intake.cover, intake.person, intake.reply],
    "Code": [
        coding.code,
        working.queue,
        working.show,
        working.event,
        working.admit,
        working.decline,
        working.assist,
        working.price,
        working.scan,
    ],
    "Resolve": [
        resolving.due,
        resolving.resolve,
        resolving.challenge,
        resolving.recheck,
        resolving.confirm,
    ],
    "Score": [scoring.score, working.list_, scoring.rules, intake.adopt],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        claims.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(spread(_command))
