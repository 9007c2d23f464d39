"""FRED and its archive of vintages. One request gives every revision of a series."""

from datetime import date, timedelta
from typing import Literal

from pydantic import BaseModel

from brierbook.errors import ServiceError, UnsetError
from brierbook.model.series import Observation, Series
from brierbook.model.wording import quote
from brierbook.services.public.outside import MOST_PAGES, Number, Outside

_PATH = "/fred/series/observations"
_EARLIER = timedelta(750)  # Enough rows to show how often even a yearly series has one.
_NOTHING_YET = "no vintage dates exist"
# All of these have the status 400. FRED's own words are never passed on, as they may hold the key.
_MEANINGS = {
    "api_key": "FRED refused the key. Check BRIERBOOK_FRED_KEY.",
    "alfred": "FRED keeps no vintages of {series}, so its releases cannot be told apart.",
    "does not exist": "FRED has no series {series}.",
    "exceeds the maximum": "FRED has too many vintages of {series} since {since} to send at once.",
    "today's date": "It is not yet {since} where FRED is.",
}


class _Row(BaseModel):
    realtime_start: date
    realtime_end: date
    date: date
    value: Literal["."] | Number


class _Page(BaseModel):
    count: int
    observations: list[_Row]


class _Refusal(BaseModel):
    error_message: str


def series(outside: Outside, name: str, since: date) -> Series:
    if not (key := outside.setting("fred_key")):
        raise UnsetError("FRED needs a key, which is free. Set BRIERBOOK_FRED_KEY.")
    # Without the real-time window, FRED gives revised values. It clips each row's dates to that
    # window, which does no harm here, since nothing is published before the day that it is about.
    query = {"series_id": name, "file_type": "json", "observation_start": since - _EARLIER}
    query |= {"realtime_start": since, "realtime_end": date.max}
    fred, rows, replies = outside["fred"], list[_Row](), b""
    for _ in range(MOST_PAGES):
        reply = fred.get(_PATH, query | {"offset": len(rows)}, explained=[400], key=key)
        replies += reply.body
        if reply.status == 400:
            _explain(fred.read(reply, _Refusal).error_message.lower(), name, since)
            break
        page = fred.read(reply, _Page)
        rows += page.observations
        if len(rows) >= page.count:
            break
        if not page.observations:
            raise ServiceError("FRED sent an empty page before the end of its data.")
    else:
        raise fred.endless()
    found = [
        Observation(r.date, None if r.value == "." else r.value, r.realtime_start, r.realtime_end)
        for r in rows
    ]
    return Series(fred.link(_PATH, query), found, replies, may_keep=False)


def _explain(message: str, name: str, since: date) -> None:
    if _NOTHING_YET not in message:
        meanings = (meaning for words, meaning in _MEANINGS.items() if words in message)
        meaning = next(meanings, "FRED refused the request for {series} (HTTP 400).")
        raise ServiceError(meaning.format(series=quote(name), since=since))
