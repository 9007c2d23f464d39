"""The keywords that choose a language model, and limit what a run may spend on it."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypedDict

from brierbook.services.budget import Budget

if TYPE_CHECKING:
    from brierbook.services.language import LanguageModel

MOST_CALLS, MOST_TOKENS = 1_000, 1_000_000


class ModelOptions(TypedDict, total=False):
    model: str | None
    """By default BRIERBOOK_MODEL."""
    model_url: str | None
    """An OpenAI-compatible endpoint: by default BRIERBOOK_MODEL_URL."""
    max_calls: int
    max_tokens: int


class Models:
    """Opens a model when it is first wanted, so that a run which needs none needs no settings."""

    def __init__(self, options: ModelOptions, stack: ExitStack) -> None:
        self.budget = Budget(
            calls=options.get("max_calls", MOST_CALLS),
            tokens=options.get("max_tokens", MOST_TOKENS),
        )
        self._options, self._stack = options, stack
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
def models(options: ModelOptions) -> Iterator[Models]:
    with ExitStack() as stack:
        yield Models(options, stack)
