"""What the operator decides when starting a server. Secrets come only from the environment."""

import json
import os
from dataclasses import asdict, dataclass
from ipaddress import ip_address, ip_network
from typing import TYPE_CHECKING, Literal, Self
from urllib.parse import urlsplit

from brierbook.errors import UsageError
from brierbook.services.mail import Mailer

if TYPE_CHECKING:
    from brierbook.services.oidc import Provider

_FOR_WORKERS = "BRIERBOOK_SERVING"


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings:
    ledger: str | None = None
    host: str = "127.0.0.1"
    url: str | None = None
    calendars: list[str] | None = None
    explorer: str | None = None
    authority: str | None = None
    writes_a_minute: int = 120
    rate_limit: int = 1_200
    """Calls of the API in a minute, for each account or address. 0 is no limit."""
    largest_group: int = 64
    """How many writes may share a commit."""
    job_seconds: float = 30
    trusted_proxies: list[str] | None = None
    """Whose X-Forwarded-For is believed. By default, this computer's."""
    log_format: Literal["text", "json"] = "text"
    log_requests: bool = False

    def __post_init__(self) -> None:
        parts = urlsplit(self.url or "http://localhost")
        if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/"):
            raise UsageError("Write --url like https://forecasts.example.org, without a path.")
        try:
            list(map(ip_network, self.trusted_proxies or ()))
        except ValueError:
            raise UsageError("Write --trusted-proxy like 10.1.2.3 or 10.1.0.0/16.") from None

    def answers_to(self, hostname: str | None) -> bool:
        """Refuse other names, so that a page elsewhere cannot point its own at a private site."""
        if self.url is None and not is_loopback(self.host):
            return hostname is not None
        return is_loopback(hostname) or bool(self.url and hostname == urlsplit(self.url).hostname)

    def hand_to_workers(self) -> None:
        os.environ[_FOR_WORKERS] = json.dumps(asdict(self))

    @classmethod
    def handed(cls) -> Self:
        return cls(**json.loads(os.environ[_FOR_WORKERS]))

    def provider(self) -> "Provider | None":
        if given := self._all_or_none("OIDC_ISSUER", "OIDC_CLIENT_ID", "OIDC_CLIENT_SECRET"):
            from brierbook.services.oidc import Provider

            return Provider(*given)
        return None

    def mailer(self) -> Mailer | None:
        given = self._all_or_none("SMTP_URL", "SMTP_FROM")
        if given and not self.url:
            raise UsageError("Sending mail needs --url, since a link must not trust a request.")
        return Mailer(*given) if given else None

    def _all_or_none(self, *names: str) -> list[str]:
        given = {name: os.environ.get(name, "") for name in (f"BRIERBOOK_{n}" for n in names)}
        if any(given.values()) and (absent := [name for name in given if not given[name]]):
            raise UsageError(f"Set {absent[0]} too.")
        return list(filter(None, given.values()))


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ip_address(host or "").is_loopback
    except ValueError:
        return False
