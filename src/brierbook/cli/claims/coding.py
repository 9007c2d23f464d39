"""The command that codes one statement, and the flags for outside facts and language models."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, Annotated, TypeAlias

from typer import Argument, Context, Option

from brierbook.cli import opening, printing
from brierbook.cli import options as flags
from brierbook.errors import UsageError
from brierbook.model.wording import count, quote

if TYPE_CHECKING:
    from brierbook.services.language import LanguageModel

_MODEL = "Using a language model"

Facts: TypeAlias = Annotated[
    list[str] | None,
    Option("--fact", metavar="NAME=DATE", help="An outside date that the coder asked for."),
]
AnnualList: TypeAlias = Annotated[
    bool, Option("--annual-list", help="It is from a list of predictions for the new year.")
]


@dataclass(frozen=True)
class Model:
    use_model: Annotated[
        bool,
        Option("--use-model", help="Use the model in the environment.", rich_help_panel=_MODEL),
    ] = False
    model: Annotated[
        str | None,
        Option("--model", metavar="NAME", help="Use this model.", rich_help_panel=_MODEL),
    ] = None
    model_url: Annotated[
        str | None,
        Option(metavar="URL", help="An OpenAI-compatible endpoint.", rich_help_panel=_MODEL),
    ] = None
    max_calls: Annotated[
        int, Option(min=0, metavar="N", help="Stop after this many calls.", rich_help_panel=_MODEL)
    ] = 1_000
    max_tokens: Annotated[
        int,
        Option(min=0, metavar="N", help="Stay within this many tokens.", rich_help_panel=_MODEL),
    ] = 1_000_000

    @contextmanager
    def opened(self) -> Iterator["LanguageModel | None"]:
        """Give the model, if a flag asks for one. The environment alone never sends text out."""
        if not self.use_model and self.model is None and self.model_url is None:
            yield None
            return
        from brierbook.services.budget import Budget
        from brierbook.services.endpoint import Endpoint
        from brierbook.services.language import LanguageModel

        endpoint = Endpoint.configured(url=self.model_url, model=self.model)
        budget = Budget(calls=self.max_calls, tokens=self.max_tokens)
        with LanguageModel(endpoint, budget) as language:
            try:
                yield language
            finally:
                if budget.calls:
                    spent = f"{count(budget.calls, 'call')} and {count(budget.tokens, 'token')}"
                    printing.remark(f"The model took {spent}.")


def code(
    context: Context,
    text: Annotated[str, Argument(metavar="TEXT", help="What was said, word for word.")],
    said_on: Annotated[str, Option(metavar="DATE", help="When it was said.")],
    model: Model,
    rules: Annotated[
        str | None, Option(metavar="FILE", help="A rulebook of your own, general or psychiatry.")
    ] = None,
    in_force: Annotated[bool, Option("--in-force", help="Use the ledger's rulebook.")] = False,
    fact: Facts = None,
    annual_list: AnnualList = False,
    output: flags.Format = "table",
) -> None:
    """Read a probability and a deadline from someone's words. Nothing is recorded."""
    from brierbook.claims import coder
    from brierbook.reports.claims.readings import reading_sheet
    from brierbook.rules.claims.loading import load_claim_rulebook, read_claim_rulebook

    if in_force and rules is not None:
        raise UsageError("Give either --rules or --in-force.")
    if in_force:
        rulebook = read_claim_rulebook(opening.ledger(context).claims.rulebook())
    else:
        rulebook = load_claim_rulebook(rules)
    day, facts = _day(said_on, "--said-on"), read_facts(fact)
    with model.opened() as language:
        if language is None:
            reading = coder.read(text, day, rulebook, facts=facts, annual_list=annual_list)
        else:
            from brierbook.claims import assisted

            reading = assisted.read(
                text, day, rulebook, language, facts=facts, annual_list=annual_list
            )
    printing.result(reading_sheet(reading, rulebook), output)


def read_facts(pairs: list[str] | None) -> dict[str, date]:
    facts = {}
    for pair in pairs or []:
        name, equals, day = pair.partition("=")
        if not equals:
            raise UsageError(f"--fact {quote(pair)} needs the form NAME=DATE.")
        facts[name.strip()] = _day(day, f"--fact {name.strip()}")
    return facts


def _day(text: str, what: str) -> date:
    from brierbook.formats.texts.documents import read_day

    today = datetime.now(UTC).astimezone().date()
    day = today if text.strip().lower() == "today" else read_day(text)
    if day is None:
        raise UsageError(f"{what} {quote(text)} is not one plain day. Write it like 2031-03-14.")
    return day
