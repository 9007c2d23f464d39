"""One request to an OpenAI-compatible endpoint, and what its answer means."""

import time
from collections.abc import Iterable, Mapping
from importlib.util import find_spec
from typing import Any

from pydantic import BaseModel, Field, NonNegativeInt, ValidationError

from brierbook.errors import BadReplyError, ServiceError, UsageError
from brierbook.services.endpoint import Endpoint
from brierbook.services.web import asked_wait, origin

_CONNECT_SECONDS = 5
_REPLY_BYTES = 4 << 20
_TOO_LONG = ("exceed_context_size_error", "context_length_exceeded")
_ADVICE = {
    401: " Check BRIERBOOK_MODEL_KEY.",
    403: " Check BRIERBOOK_MODEL_KEY.",
    404: " Check the model's name, and the address, which usually ends in /v1.",
    "max_tokens": " Set BRIERBOOK_MODEL_LIMIT_FIELD=max_completion_tokens.",
    "temperature": " Set BRIERBOOK_MODEL_TEMPERATURE=1.",
}


class _Message(BaseModel):
    content: str | None = None
    refusal: str | None = None


class _Choice(BaseModel):
    message: _Message
    finish_reason: str | None = None


class _Usage(BaseModel):
    total_tokens: NonNegativeInt | None = None


class Completion(BaseModel):
    model: str | None = None
    choices: list[_Choice] = Field(min_length=1)
    usage: _Usage | None = None


class PassingError(ServiceError):
    """A failure that another attempt may not meet."""

    def __init__(self, message: str, *, billed: bool, wait: float | None = None) -> None:
        super().__init__(message)
        self.billed = billed
        """Whether the model may have done the work all the same."""
        self.wait = wait
        """The seconds that the endpoint asked for."""


class Chat:
    def __init__(self, endpoint: Endpoint) -> None:
        if not find_spec("openai"):
            raise UsageError(
                "A language model needs the openai package. "
                'Install Brierbook with pip install ".[models]".'
            )
        import openai

        self.name, self._endpoint = origin(endpoint.url), endpoint
        # Left unsaid, these would come from OPENAI_ variables that were meant for another host.
        self._headers: dict[str, Any] = {
            "Authorization": f"Bearer {endpoint.key}" if endpoint.key else openai.omit,
            "OpenAI-Organization": openai.omit,
            "OpenAI-Project": openai.omit,
        }
        self._client = openai.OpenAI(
            base_url=endpoint.url,
            api_key="unused",
            max_retries=0,  # Every attempt has to pass the budget.
            timeout=openai.Timeout(endpoint.seconds, connect=_CONNECT_SECONDS),
            http_client=openai.DefaultHttpxClient(follow_redirects=False),
        )

    def close(self) -> None:
        self._client.close()

    def complete(self, messages: Iterable[Any], shape: Any, most_tokens: int) -> Completion:
        import httpx2
        import openai

        deadline, body = time.monotonic() + self._endpoint.seconds, bytearray()
        try:
            with self._client.chat.completions.with_streaming_response.create(
                model=self._endpoint.model,
                messages=messages,
                temperature=self._endpoint.temperature,
                response_format={"type": "json_schema", "json_schema": shape},
                extra_body={self._endpoint.limit_field: most_tokens},
                extra_headers=self._headers,
            ) as response:
                for chunk in response.iter_bytes():
                    body += chunk
                    if len(body) > _REPLY_BYTES:
                        raise self._passing(f"sent more than {_REPLY_BYTES:,} bytes")
                    if time.monotonic() > deadline:
                        raise TimeoutError
            return Completion.model_validate_json(body)
        # The libraries' messages are dropped, as they quote the endpoint's, which can quote a key.
        except openai.APIStatusError as error:
            raise self._refusal(error.status_code, error.body, error.response.headers) from None
        except (openai.APITimeoutError, httpx2.TimeoutException, TimeoutError):
            raise self._passing("took too long to answer") from None
        except (openai.APIConnectionError, httpx2.HTTPError) as error:
            if isinstance(error.__cause__, httpx2.ConnectError):
                raise self._passing("could not be reached", billed=False) from None
            raise self._passing("broke off or garbled its answer") from None
        except ValidationError:
            raise self._passing("answered with something that is not a chat completion") from None

    def _passing(self, what: str, *, billed: bool = True) -> PassingError:
        return PassingError(f"{self.name} {what}.", billed=billed)

    def _refusal(self, status: int, body: object, headers: Mapping[str, str]) -> ServiceError:
        error = body if isinstance(body, dict) else {}
        kinds = [error.get("type"), error.get("code")]
        if any(kind in _TOO_LONG for kind in kinds):
            return BadReplyError(f"The text is too long for the model at {self.name}.")
        if "content_filter" in kinds:
            return BadReplyError(f"The content filter at {self.name} refused the text.")
        if "insufficient_quota" in kinds:
            return ServiceError(f"The account at {self.name} has no credit left (HTTP {status}).")
        what = "a redirect, which is not followed" if status < 400 else "an error"
        message = f"{self.name} answered with {what} (HTTP {status})."
        if status in (408, 429) or status >= 500:
            return PassingError(message, billed=False, wait=asked_wait(headers))
        return ServiceError(message + _ADVICE.get(str(error.get("param")), _ADVICE.get(status, "")))
