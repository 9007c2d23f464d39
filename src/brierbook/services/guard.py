"""Fetch a URL that somebody else chose, without letting it reach the server's own network."""

import os
import socket
from collections.abc import Callable
from concurrent.futures import Future
from dataclasses import dataclass
from functools import partial
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from threading import Thread
from urllib.parse import urljoin, urlsplit

from brierbook.errors import ServiceError, UsageError
from brierbook.model.wording import quote
from brierbook.services.pace import Pace
from brierbook.services.web import BUSY, REDIRECTS, Reply, fetch, origin

ALLOWING = "BRIERBOOK_ALLOW_NETWORKS"
_HOPS = 5
_BETWEEN = 1
_PATIENCE = 60
_OF_ONE_PAGE = (401, 403, 404, 410)
"""These say nothing of the host's other pages, which are still asked for."""
_NAT64 = ip_network("64:ff9b::/96")
_UNICAST = ip_network("2000::/3")


@dataclass(frozen=True, slots=True)
class Fetched:
    url: str
    """Where the redirects ended."""
    body: bytes
    media_type: str


def look_up(host: str) -> list[str]:
    return [str(found[4][0]) for found in socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)]


class Guard:
    def __init__(self) -> None:
        named = os.environ.get(ALLOWING, "").replace(",", " ").split()
        try:
            self._allowed = [ip_network(each, strict=False) for each in named]
        except ValueError:
            raise UsageError(f"Write {ALLOWING} like 10.1.0.0/16,127.0.0.1.") from None
        self._paces: dict[str, Pace] = {}

    def fetch(self, url: str, *, most: int) -> Fetched:
        """GET a URL. Each redirect is checked as the first address is."""
        for _ in range(_HOPS + 1):
            name, sent = _parts(url)
            pace = self._paces.setdefault(name, Pace(name, _BETWEEN))
            reply = pace.call(partial(_in_time, name, partial(self._get, sent, most)))
            if reply.status == 200:
                return Fetched(url, reply.body, reply.headers.get("Content-Type", ""))
            if reply.status in _OF_ONE_PAGE:
                raise ServiceError(f"{name} answered with an error (HTTP {reply.status}).")
            try:
                url = urljoin(url, reply.headers.get("Location", ""))
            except ValueError:
                raise ServiceError(f"{name} redirects to something that is no URL.") from None
        raise ServiceError(f"{name} redirects more than {_HOPS} times.")

    def address(self, host: str) -> str:
        """Return the address to connect to, if every address of the host is allowed."""
        try:
            found = [ip_address(each) for each in look_up(host)]
        except (OSError, ValueError):
            found = []
        if not found:
            raise ServiceError(f"The name {quote(host)} could not be looked up.")
        for each in map(_unwrapped, found):
            if not (_is_public(each) or any(each in network for network in self._allowed)):
                raise ServiceError(
                    f"{quote(host)} has a private or loopback address, so it was not fetched. "
                    f"An admin can allow that with {ALLOWING}."
                )
        return str(min(found, key=lambda each: each.version))

    def _get(self, url: str, most: int) -> Reply:
        # Connecting to the address that was checked leaves no time for the name to change.
        address = self.address(urlsplit(url).hostname or "")
        return fetch(
            url, most=most, expect={200, *REDIRECTS, *BUSY, *_OF_ONE_PAGE}, address=address
        )


def _parts(url: str) -> tuple[str, str]:
    """Return a URL's origin, and the URL as it is sent. Many a page has an @ in its path."""
    try:
        parts = urlsplit(url)
        path, query = (text.replace("@", "%40") for text in (parts.path, parts.query))
        sent = parts._replace(path=path, query=query, fragment="").geturl()
        return origin(sent), sent
    except (ValueError, UsageError):
        raise ServiceError("A link or a redirect is not a usable http or https URL.") from None


def _in_time(name: str, request: Callable[[], Reply]) -> Reply:
    """A server can send its headers a byte at a time, which no socket's time-out ends."""
    reply: Future[Reply] = Future()

    def run() -> None:
        try:
            reply.set_result(request())
        except Exception as error:
            reply.set_exception(error)

    Thread(target=run, daemon=True).start()
    try:
        return reply.result(_PATIENCE)
    except TimeoutError:
        raise ServiceError(f"{name} took too long to answer.") from None


def _unwrapped(address: IPv4Address | IPv6Address) -> IPv4Address | IPv6Address:
    """Return the IPv4 address that an IPv6 one stands for, if it does."""
    if isinstance(address, IPv4Address):
        return address
    if address in _NAT64:
        return IPv4Address(address.packed[-4:])
    return address.ipv4_mapped or address.sixtofour or address


def _is_public(address: IPv4Address | IPv6Address) -> bool:
    is_unicast = address in _UNICAST if address.version == 6 else not address.is_multicast
    return address.is_global and is_unicast
