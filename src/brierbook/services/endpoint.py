"""Where a language model is, and how to speak to it. A key comes only from the environment."""

import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import urlsplit

from brierbook.errors import UnsetError, UsageError
from brierbook.services.web import LOOPBACK, origin

_LIMIT_FIELDS = ("max_tokens", "max_completion_tokens")


@dataclass(frozen=True, slots=True, kw_only=True)
class Endpoint:
    url: str
    model: str
    key: str = field(default="", repr=False)
    limit_field: str = "max_tokens"
    """Ollama knows only this name, and OpenAI's newer models only `max_completion_tokens`."""
    temperature: float = 0
    seconds: float = 120

    def __post_init__(self) -> None:
        origin(self.url)
        parts = urlsplit(self.url)
        if re.search(r"[?#@\s]", self.url) or not self.url.isprintable():
            raise UsageError(
                "Write the model's address like https://HOST/v1, with no password or query. "
                "A key goes in BRIERBOOK_MODEL_KEY."
            )
        if not re.fullmatch(r"[!-~]*", self.key):
            raise UsageError("BRIERBOOK_MODEL_KEY holds a space, or a character that no key has.")
        if self.key and parts.scheme == "http" and parts.hostname not in LOOPBACK:
            raise UsageError("A key is sent only over https, or to localhost. Change the address.")
        if self.limit_field not in _LIMIT_FIELDS:
            raise UsageError(f"BRIERBOOK_MODEL_LIMIT_FIELD must be {' or '.join(_LIMIT_FIELDS)}.")

    @classmethod
    def configured(cls, *, url: str | None = None, model: str | None = None) -> Self:
        """Take from the environment what is not given. No endpoint is assumed."""
        url, model = url or _setting("_URL"), model or _setting("")
        if not url:
            raise UnsetError(
                "No language model is set. Give the address of an OpenAI-compatible endpoint "
                "with --model-url or BRIERBOOK_MODEL_URL, like http://localhost:11434/v1, and "
                "its key, if it needs one, in BRIERBOOK_MODEL_KEY."
            )
        if not model:
            raise UnsetError("Name the model with --model or BRIERBOOK_MODEL.")
        return cls(
            url=url,
            model=model,
            key=_setting("_KEY"),
            limit_field=_setting("_LIMIT_FIELD") or _LIMIT_FIELDS[0],
            temperature=_number("_TEMPERATURE", default=0, least=0, most=2),
            seconds=_number("_SECONDS", default=120, least=1, most=3600),
        )


def _setting(suffix: str) -> str:
    return os.environ.get(f"BRIERBOOK_MODEL{suffix}", "").strip()


def _number(suffix: str, *, default: float, least: float, most: float) -> float:
    text = _setting(suffix) or str(default)
    if not (re.fullmatch(r"[0-9]*\.?[0-9]+", text) and least <= float(text) <= most):
        raise UsageError(f"BRIERBOOK_MODEL{suffix} must be a number from {least} to {most}.")
    return float(text)
