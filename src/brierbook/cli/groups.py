"""Groups of commands, and groups of flags that a command receives as one object."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import is_dataclass
from functools import wraps
from inspect import Parameter, signature
from typing import Any, TypeAlias

from typer import Typer

Panels: TypeAlias = Mapping[str | None, Sequence[Callable[..., None]]]
"""Commands, under the headings that help gives them."""


def group(about: str, panels: Panels) -> Typer:
    return filled(Typer(no_args_is_help=True, help=about), panels)


def filled(app: Typer, panels: Panels) -> Typer:
    for panel, commands in panels.items():
        for command in commands:
            name = command.__name__.rstrip("_").replace("_", "-")
            app.command(name, rich_help_panel=panel)(spread(command))
    return app


def spread(command: Callable[..., None]) -> Callable[..., None]:
    """Show typer the fields of each parameter that is a dataclass, in that parameter's place."""
    own = signature(command).parameters.values()
    groups: dict[str, Any] = {p.name: p.annotation for p in own if is_dataclass(p.annotation)}
    flags = [
        flag.replace(kind=Parameter.KEYWORD_ONLY)
        for p in own
        for flag in (signature(p.annotation).parameters.values() if p.name in groups else [p])
    ]

    @wraps(command)
    def run(**given: Any) -> None:
        for name, group in groups.items():
            given[name] = group(**{flag: given.pop(flag) for flag in signature(group).parameters})
        command(**given)

    run.__signature__ = signature(command).replace(parameters=flags)  # type: ignore[attr-defined]
    run.__annotations__ = {flag.name: flag.annotation for flag in flags}
    return run
