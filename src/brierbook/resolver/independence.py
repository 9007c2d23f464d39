"""Tell how many sources some pages really are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from brierbook.formats.texts.words import levelled

_RUN = 5  # Words.
_SHARED = 0.4
_WIRES = {
    "reuters.com": "Reuters",
    "apnews.com": "AP|Associated Press",
    "afp.com": "AFP|Agence France-Presse",
    "bloomberg.com": "Bloomberg",
    "dpa.com": "dpa",
    "xinhuanet.com": "Xinhua",
    "upi.com": "UPI",
}


@dataclass(frozen=True)
class Origin:
    links: Sequence[str]
    """Where it was found, where that led, and the address that it calls its own."""
    text: str
    quotation: str

    @cached_property
    def publishers(self) -> set[str]:
        credited = {
            site
            for site, names in _WIRES.items()
            if re.search(
                rf"\(({names})\)|^(By|©)( [0-9]{{4}})?( [Tt]he)? ({names})\b", self.text, re.M
            )
        }
        return {*map(publisher, self.links), *credited} - {""}

    @cached_property
    def runs(self) -> set[tuple[str, ...]]:
        words = re.findall(r"\w+", levelled(self.text))
        return set(zip(*(words[start:] for start in range(_RUN)), strict=False))

    def is_one_with(self, other: "Origin") -> bool:
        shorter = min(len(self.runs), len(other.runs))
        return (
            not self.publishers.isdisjoint(other.publishers)
            or len(self.runs & other.runs) > _SHARED * shorter
            or levelled(self.quotation) in levelled(other.text)
            or levelled(other.quotation) in levelled(self.text)
        )


def sources(pages: Sequence[Origin]) -> list[list[int]]:
    """Group the places of pages that share a publisher, much text or their key sentence."""
    groups: list[list[int]] = []
    for place, page in enumerate(pages):
        joined = [group for group in groups if any(page.is_one_with(pages[n]) for n in group)]
        groups = [group for group in groups if group not in joined]
        groups.append([*(n for group in joined for n in group), place])
    return groups


def publisher(link: str) -> str:
    """Return the domain that somebody registered. All bare addresses count as one.

    >>> publisher("https://www.news.example.co.uk/a"), publisher("http://192.0.2.7/")
    ('example.co.uk', 'an address')
    """
    host = ""
    try:
        ip_address(host := urlsplit(link).hostname or "")
    except ValueError:
        return str(_suffixes().privatesuffix(host) or host)
    return "an address"


@cache
def _suffixes() -> Any:
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(only_icann=True)  # Anyone can have many blogs on one host.
