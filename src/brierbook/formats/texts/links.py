"""Addresses on the web, and which of them are fit to keep."""

import re
from urllib.parse import parse_qsl, urlsplit

_SECRET = re.compile(
    r".*(key|token|secret|password|signature)|(app|user)[-_]?id|auth|sig", re.IGNORECASE
)
_KEY = re.compile(r"[0-9a-f]{32,}", re.IGNORECASE)


def read_link(text: str | None) -> str | None:
    text = (text or "").strip(" \t\r\"'<>")
    return text if re.fullmatch(r"https?://\S{1,2000}", text, re.IGNORECASE) else None


def holds_secret(url: str) -> bool:
    """Tell whether a URL seems to carry a password or a key."""
    parts = urlsplit(url)
    query = parse_qsl(parts.query)
    return "@" in parts.netloc or any(_SECRET.fullmatch(k) or _KEY.fullmatch(v) for k, v in query)


def storable_link(text: str | None) -> str | None:
    try:
        link = read_link(text)
        return link if link and link.isprintable() and not holds_secret(link) else None
    except ValueError:
        return None
