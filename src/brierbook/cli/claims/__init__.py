"""`brierbook claims`: from what a public figure said to a score."""

from collections.abc import Callable

import typer

from brierbook.cli.claims import coding, scoring
from brierbook.cli.groups import spread

claims = typer.Typer(no_args_is_help=True, help="Score what public figures said would happen.")

_PANELS: dict[str, list[Callable[..., None]]] = {
    "Code": [coding.code],
    "Score": [scoring.score, scoring.rules],
}
for _panel, _commands in _PANELS.items():
    for _command in _commands:
        claims.command(_command.__name__.rstrip("_"), rich_help_panel=_panel)(spread(_command))
