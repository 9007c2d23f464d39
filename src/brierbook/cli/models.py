"""The flags that choose a language model."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from brierbook.api.models import ModelOptions, models
from brierbook.cli import printing
from brierbook.model.wording import count

if TYPE_CHECKING:
    from brierbook.services.language import LanguageModel

_MODEL = "Using a language model"


@dataclass(frozen=True)
class Model:
    model: Annotated[
        str | None,
        Option("--model", metavar="NAME", help="Use this model.", rich_help_panel=_MODEL),
    ] = None
    model_url: Annotated[
        str | None,
        Option(metavar="URL", help="An OpenAI-compatible endpoint.", rich_help_panel=_MODEL),
    ] = None
    max_calls: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Stop after this many calls.", rich_help_panel=_MODEL),
    ] = None
    max_tokens: Annotated[
        int | None,
        Option(min=0, metavar="N", help="Stay within this many tokens.", rich_help_panel=_MODEL),
    ] = None

    def keywords(self) -> ModelOptions:
        return ModelOptions(
            model=self.model,
            model_url=self.model_url,
            max_calls=self.max_calls,
            max_tokens=self.max_tokens,
        )


@dataclass(frozen=True)
class OptionalModel(Model):
    """For work that can be done without one."""

    use_model: Annotated[
        bool,
        Option("--use-model", help="Use the model in the environment.", rich_help_panel=_MODEL),
    ] = False

    @contextmanager
    def opened(self) -> Iterator["LanguageModel | None"]:
        """Give the model, if a flag asks for one. The environment alone never sends text out."""
        is_wanted = self.use_model or self.model is not None or self.model_url is not None
        with models(self.keywords()) as model:
            try:
                yield model() if is_wanted else None
            finally:
                tell_cost(model.budget.calls, model.budget.tokens)


def tell_cost(calls: int, tokens: int) -> None:
    if calls:
        printing.remark(f"The model took {count(calls, 'call')} and {count(tokens, 'token')}.")
