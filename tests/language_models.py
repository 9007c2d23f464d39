"""A scripted OpenAI-compatible endpoint on loopback. It shares no code with Brierbook."""

import json
import os
import threading
from contextlib import contextmanager

import pytest

from tests.stand_ins import Answer, Server, serving

MODEL = "scripted-2031-03"
TOKENS = 15


def completion(content, *, finish="stop", refusal=None, tokens=TOKENS):
    """A chat completion. `content` is sent as JSON, unless it is text already."""
    text = content if isinstance(content, str | None) else json.dumps(content)
    message = {"role": "assistant", "content": text, "refusal": refusal}
    body = {
        "id": "c1",
        "object": "chat.completion",
        "model": MODEL,
        "choices": [{"index": 0, "finish_reason": finish, "message": message}],
    }
    if tokens is not None:
        body["usage"] = {
            "prompt_tokens": tokens - 6,
            "completion_tokens": 6,
            "total_tokens": tokens,
        }
    return Answer(body=json.dumps(body).encode(), headers={"Content-Type": "application/json"})


def failure(status, headers=(), **error):
    body = {"error": {"message": "It failed.", "type": "server_error", "code": None} | error}
    headers = {"Content-Type": "application/json", **dict(headers)}
    return Answer(status, json.dumps(body).encode(), headers)


class Scripted(Server):
    """Gives each step of `script` in turn, and the last one from then on.

    A step is an Answer, the content of a reply, or a function from the request to either.
    """

    def __init__(self, script):
        super().__init__()
        self.script = list(script)
        self._lock = threading.Lock()

    @property
    def base(self):
        return f"{self.url}/v1"

    @property
    def asked(self):
        return [json.loads(body) for _, body, _ in self.requests]

    def answer(self, path, body):
        if path != "/v1/chat/completions":
            return super().answer(path, body)
        with self._lock:
            step = self.script.pop(0) if len(self.script) > 1 else self.script[0]
        step = step(json.loads(body)) if callable(step) else step
        return step if isinstance(step, Answer) else completion(step)


def scripted(*script):
    return serving(Scripted(script))


def evidence(request):
    return json.loads(request["messages"][1]["content"])


@contextmanager
def scripted_model(*script, budget=None, **settings):
    """Give a client, and the endpoint behind it, whose `waits` are those that the client made."""
    from brierbook.services.endpoint import Endpoint
    from brierbook.services.language import LanguageModel

    with scripted(*script) as server:
        server.waits = []
        endpoint = Endpoint(url=server.base, model="scripted", **settings)
        with LanguageModel(endpoint, budget, sleep=server.waits.append) as model:
            yield model, server


def real_model_url():
    if not (url := os.environ.get("BRIERBOOK_TEST_MODEL")):
        pytest.skip("there is no language model: set BRIERBOOK_TEST_MODEL, or use .ci/with-model")
    return url
