"""The keywords that choose a language model, and limit what a run may spend on it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypedDict

from brierbook.services.budget import Budget

if TYPE_CHECKING:
    from brierbook.services.language import LanguageModel


class ModelOptions(TypedDict, total=False):
    model: str | None
    """By default BRIERBOOK_MODEL."""
    model_url: str | None
    """An OpenAI-compatible endpoint: by default BRIERBOOK_MODEL_URL."""
    max_calls: int | None
    max_tokens: int | None


class Models:
    """Opens a model when it is first wanted, so that a run which needs none needs no settings."""

    def __init__(self, options: ModelOptions, budget: Budget, stack: ExitStack) -> None:
        self._options, self.budget, self._stack = options, budget, stack
        self._opened: dict[str | None, LanguageModel] = {}

    def __call__(self, name: str | None = None) -> "LanguageModel":
        """Return the chosen model or, by its name, another at the same endpoint."""
        from brierbook.services.endpoint import Endpoint
        from brierbook.services.language import LanguageModel

        if (name := name or self._options.get("model")) not in self._opened:
            endpoint = Endpoint.configured(url=self._options.get("model_url"), model=name)
            self._opened[name] = self._stack.enter_context(LanguageModel(endpoint, self.budget))
        return self._opened[name]


@contextmanager
def models(
    options: ModelOptions, *, calls: int = 1_000, tokens: int = 1_000_000
) -> Iterator[Models]:
    """`calls` and `tokens` are the budget where the options give none."""
    budget = Budget(
        calls=calls if (given := options.get("max_calls")) is None else given,
        tokens=tokens if (given := options.get("max_tokens")) is None else given,
    )
    with ExitStack() as stack:
        yield Models(options, budget, stack)
