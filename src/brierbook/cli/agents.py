"""The commands for agents and tokens."""

import os
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, Annotated, TypeAlias

from typer import Argument, Context, Option, Typer

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.cli.groups import spread
from brierbook.cli.sharing import LOCAL_URL, Name, Url
from brierbook.errors import UsageError
from brierbook.model.agents import USUAL_SCOPES, Makeup
from brierbook.model.wording import quote

if TYPE_CHECKING:
    from brierbook.api.member import Member

Scopes: TypeAlias = Annotated[
    list[str] | None,
    Option("--scope", metavar="SCOPE", help="By default: read, forecast and comment. Repeat it."),
]
Expires: TypeAlias = Annotated[str | None, Option(metavar="WHEN", help="By default, never.")]
Operator: TypeAlias = Annotated[str, Option(metavar="USER", help="The person who answers for it.")]

agent = Typer(no_args_is_help=True, help="Register agents, and their versions.")
token = Typer(no_args_is_help=True, help="Give out and revoke tokens for the API.")


@dataclass(frozen=True)
class Made:
    model: Annotated[str | None, Option(metavar="TEXT", help="The model that it runs on.")] = None
    cutoff: Annotated[str | None, Option(metavar="DATE", help="The end of its training.")] = None
    tool: Annotated[list[str] | None, Option(metavar="NAME", help="A tool. Repeat it.")] = None
    notes: Annotated[str | None, Option(metavar="TEXT", help="Anything else about it.")] = None

    def makeup(self) -> Makeup:
        try:
            cutoff = date.fromisoformat(self.cutoff) if self.cutoff else None
        except ValueError:
            raise UsageError(f"Write --cutoff like 2026-06-30, not {quote(self.cutoff)}.") from None
        return Makeup(model=self.model, cutoff=cutoff, tools=self.tool or (), notes=self.notes)


@agent.command("add")
@spread
def add_agent(
    context: Context,
    name: Name,
    made: Made,
    operator: Operator = "me",
    house: Annotated[bool, Option("--house", help="The site itself runs it.")] = False,
    scope: Scopes = None,
    expires: Expires = None,
    output: flags.Format = "table",
) -> None:
    """Register an agent, and print its token, this once."""
    from brierbook.reports import agent_sheets

    found = _owner(context, create=True).add_agent(
        name,
        made.makeup(),
        operator=operator,
        house=house,
        scopes=scope or USUAL_SCOPES,
        expires=expires,
    )
    printing.result(agent_sheets.registered(found), output)


@agent.command()
def invite(
    context: Context, scope: Scopes = None, url: Url = None, output: flags.Format = "table"
) -> None:
    """Print one line, from which an agent enrols itself as yours."""
    from brierbook.reports import agent_sheets

    base = (url or LOCAL_URL).rstrip("/")
    found = _owner(context, create=True).invite_agent(base, scope or USUAL_SCOPES)
    printing.result(agent_sheets.invited(found), output)


@agent.command()
@spread
def version(context: Context, name: Name, made: Made, output: flags.Format = "table") -> None:
    """Begin a new version of an agent. Give all that it is made of."""
    from brierbook.reports import agent_sheets

    printing.result(
        agent_sheets.declared(name, _owner(context).declare(name, made.makeup())), output
    )


@agent.command("list")
def list_agents(context: Context, output: flags.Format = "table") -> None:
    """List the agents, with their operators and versions."""
    from brierbook.reports import agent_sheets

    printing.result(agent_sheets.agents(_owner(context).agents()), output)


@token.command("add")
def add_token(
    context: Context,
    name: Annotated[str, Argument(metavar="NAME", help="An agent, or a member.")] = "me",
    scope: Scopes = None,
    expires: Expires = None,
    label: Annotated[str | None, Option(metavar="TEXT", help="What it is for.")] = None,
    output: flags.Format = "table",
) -> None:
    """Print a new token, this once. One for somebody else's account is logged."""
    from brierbook.reports import agent_sheets

    found = _owner(context).add_token(name, scope or USUAL_SCOPES, label=label, expires=expires)
    printing.result(agent_sheets.issued(found), output)


@token.command("list")
def list_tokens(context: Context, output: flags.Format = "table") -> None:
    """List the tokens that still work."""
    from brierbook.reports import agent_sheets

    printing.result(agent_sheets.tokens(_owner(context).every_token()), output)


@token.command()
def revoke(
    context: Context,
    id_: Annotated[str, Argument(metavar="ID", help="As `token list` shows it.")],
    output: flags.Format = "table",
) -> None:
    """Stop a token from working, at once."""
    from brierbook.reports import agent_sheets

    printing.result(agent_sheets.revoked(_owner(context).revoke_token(id_)), output)


def mcp(context: Context, url: Url = None) -> None:
    """Serve MCP on standard input and output, as the agent whose token is in BRIERBOOK_TOKEN.

    It calls the site at --url, or without one opens the ledger itself.
    """
    if not ((secret := os.environ.get("BRIERBOOK_TOKEN", "").strip()) and secret.isascii()):
        raise UsageError(
            "Put the agent's token in BRIERBOOK_TOKEN. `brierbook agent add` makes one."
        )
    from brierbook.services.web import origin
    from brierbook.web.mcp import stdio

    stdio.run(origin(url) if url else opening.ledger(context)._store, secret)


def _owner(context: Context, *, create: bool | None = None) -> "Member":
    from brierbook.api.member import Member
    from brierbook.arena.forecasters import OWNER

    return Member(opening.ledger(context, create=create)._store, OWNER)
