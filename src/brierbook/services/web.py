"""Make HTTP requests with retries, time limits and a limit on the reply's size."""

import logging
import re
import time
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, Self
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter
from urllib3.exceptions import HTTPError, NewConnectionError
from urllib3.exceptions import TimeoutError as TimedOut
from urllib3.util import Retry

from brierbook.errors import ServiceError, UsageError

LOOPBACK = ("localhost", "127.0.0.1", "::1")
"""The only hosts that may be sent a secret in the clear."""
BUSY = frozenset({429, 500, 502, 503, 504})
REDIRECTS = frozenset({301, 302, 303, 307, 308})
_CONNECT_SECONDS = 5
_REPLY_SECONDS = 15
_KEY = re.compile(r"(?<=api_key=)\w+")


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes
    """Empty for a redirect, and from a server that is busy."""
    headers: Mapping[str, str] = field(default_factory=dict, compare=False)


def fetch(
    url: str,
    *,
    most: int,
    body: bytes | None = None,
    headers: Mapping[str, str] | None = None,
    expect: Collection[int] = (200,),
    address: str | None = None,
) -> Reply:
    """GET `url`, or POST `body` to it, and read at most `most` bytes.

    A request may be sent three times, so it must be safe to repeat. Any status but those in
    `expect` is a ServiceError; that includes redirects, which are never followed. With an
    `address`, it connects to that one, without a proxy, whatever the host's name now stands for.
    """
    name = origin(url)
    try:
        with (
            _Session(BUSY.difference(expect), address) as session,
            session.request(
                "GET" if body is None else "POST",
                url,
                data=body,
                headers={"User-Agent": "brierbook", **(headers or {})},
                timeout=(_CONNECT_SECONDS, _REPLY_SECONDS),
                stream=True,
            ) as response,
        ):
            status = response.status_code
            if status not in expect:
                what = "a redirect, which is not followed" if response.is_redirect else "an error"
                raise ServiceError(f"{name} answered with {what} (HTTP {status}).")
            is_read = status not in BUSY | REDIRECTS
            return Reply(status, _body(response, name, most) if is_read else b"", response.headers)
    except (OSError, HTTPError, ValueError) as error:
        # The libraries' own messages quote the URL, which can hold a password or a key.
        raise ServiceError(f"{name} {_trouble(error)}.") from None


def origin(url: str) -> str:
    """Return a URL's scheme, host and port: the parts that are safe to show.

    >>> origin("https://ann:secret@example.org:8443/key?token=1")
    'https://example.org:8443'
    """
    try:
        parts = urlsplit(url)
        # A raw / ? or # in a password makes the start of the credentials look like the host.
        astray = "@" in parts.path + parts.query + parts.fragment
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and not astray:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    except ValueError:
        pass
    raise UsageError(
        "A service's address is not a usable URL. Write it as https://HOST/PATH, and "
        "percent-encode any special characters in a password or a path."
    )


def asked_wait(headers: Mapping[str, str]) -> float | None:
    """Read a Retry-After header, which holds either seconds or a date."""
    text = headers.get("Retry-After", "")
    if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", text):
        return float(text)
    try:
        return max(0, (parsedate_to_datetime(text) - datetime.now(UTC)).total_seconds())
    except (TypeError, ValueError):
        return None


def _without_keys(record: logging.LogRecord) -> bool:
    record.msg, record.args = _KEY.sub("…", record.getMessage()), ()
    return True


# FRED takes its key only in the query, and urllib3 logs each query that it sends or retries.
for _logger in ("urllib3.connection", "urllib3.connectionpool", "urllib3.util.retry"):
    logging.getLogger(_logger).addFilter(_without_keys)


class _Retry(Retry):
    def increment(self, *arguments: Any, **options: Any) -> Self:
        retry = super().increment(*arguments, **options)
        # urllib3 would read the failed reply to its end first, however long it is.
        if (response := options.get("response")) is not None:
            response.close()
        return retry


class _Pinned(HTTPAdapter):
    """Connects to one address. The host's name is still what is sent, and what TLS checks."""

    def __init__(self, address: str, retry: Retry) -> None:
        super().__init__(max_retries=retry)
        self._address = address

    def add_headers(self, request: requests.PreparedRequest, **_: Any) -> None:
        request.headers["Host"] = urlsplit(request.url or "").netloc.rpartition("@")[2]

    def build_connection_pool_key_attributes(self, *given: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*given, **named)
        return {**host, "host": self._address}, {**pool, "server_hostname": host["host"]}


class _Session(requests.Session):
    def __init__(self, retried: Collection[int], address: str | None) -> None:
        super().__init__()
        self.trust_env = address is None
        retry = _Retry(
            total=2,
            read=1,
            other=0,
            backoff_factor=0.2,
            status_forcelist=retried,
            allowed_methods=None,
            raise_on_status=False,
            respect_retry_after_header=False,  # It could ask for a wait of hours.
        )
        for scheme in ("http://", "https://"):
            self.mount(
                scheme, _Pinned(address, retry) if address else HTTPAdapter(max_retries=retry)
            )

    def get_redirect_target(self, resp: requests.Response) -> None:
        # With allow_redirects=False, requests still reads a redirect's body without a limit.
        return None


def _body(response: requests.Response, name: str, most: int) -> bytes:
    deadline = time.monotonic() + _REPLY_SECONDS
    body = bytearray()
    # read1 returns whatever has come, so a trickle cannot outlast the deadline.
    while chunk := response.raw.read1(most + 1 - len(body), decode_content=True):
        body += chunk
        if len(body) > most:
            raise ServiceError(f"{name} sent more than the limit of {most:,} bytes.")
        if time.monotonic() > deadline:
            raise TimeoutError
    return bytes(body)


def _trouble(error: Exception) -> str:
    cause = getattr(error.args[0], "reason", error) if error.args else error
    if isinstance(error, requests.exceptions.SSLError):
        return "could not be reached securely: its certificate or TLS setup was refused"
    if isinstance(error, requests.exceptions.ProxyError):
        return "could not be reached through the proxy"
    if isinstance(cause, NewConnectionError) or isinstance(error, ValueError):
        return "could not be reached"
    if isinstance(cause, TimedOut | TimeoutError):
        return "took too long to answer"
    return "broke off or garbled its answer"
