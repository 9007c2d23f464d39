"""A typed time of day and its zone, in the spellings that files may use."""

import re
from datetime import timedelta, timezone, tzinfo

# CST, IST and BST are left out: each names several zones.
ZONES = {"z": 0, "utc": 0, "gmt": 0, "cet": 1, "cest": 2, "eet": 2, "eest": 3, "jst": 9}
ZONES |= {"edt": -4, "est": -5, "cdt": -5, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_CLOCK = re.compile(
    r"(?:^|(?<=\d)t| )(?:at )?(?P<hour>\d\d?)(?=:| ?[ap]\.?m)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d(?:[.,]\d+)?))?)?(?: ?(?P<half>[ap])\.?m\.?)?"
    r"(?: ?(?:utc|gmt)? ?(?P<sign>[-+−])(?P<hours>\d\d?):?(?P<minutes>[0-5]\d)?"
    rf"| ?(?P<zone>{'|'.join(ZONES)}))?(?: on | |$)"
)
_PACKED = re.compile(r"(?<=\dt)(\d\d)(\d\d)?(\d\d)?(?=$|[-+z]|(?(3)[.,]|$))")


def split_clock(text: str, zone: tzinfo) -> tuple[str, timedelta | None, tzinfo]:
    """Return the other words, the time since midnight and its zone, or raise ValueError.

    >>> split_clock("friday at 5pm cet", timezone.utc)[:2]
    ('friday', datetime.timedelta(seconds=61200))
    """
    # As a deadline, midnight ends the day that it is said of.
    text = re.sub(r"\b(?:12 )?midnight\b", "24:00", re.sub(r"\b(?:12 )?noon\b", "12:00", text))
    text = _PACKED.sub(lambda packed: ":".join(packed.groups("00")), text)
    match = _CLOCK.search(text)
    if not match or (match.start() and match.end() < len(text)):
        return text, None, zone
    hour, minute = int(match["hour"]), int(match["minute"] or 0)
    second = float((match["second"] or "0").replace(",", "."))
    if match["half"]:
        if not 1 <= hour <= 12:
            raise ValueError("am and pm go with 1 to 12")
        hour = hour % 12 + (12 if match["half"] == "p" else 0)
    clock = timedelta(hours=hour, minutes=minute, seconds=second)
    if minute > 59 or second >= 61 or clock > timedelta(1) or int(match["hours"] or 0) > 14:
        raise ValueError("no clock shows that")
    if match["zone"]:
        zone = timezone(timedelta(hours=ZONES[match["zone"]]))
    elif match["sign"]:
        # “5pm-6” and “9:00-11:00” are more likely stretches of time than offsets.
        if not re.search(r"utc|gmt|^\d{4}", text):
            return text, None, zone
        offset = timedelta(hours=int(match["hours"]), minutes=int(match["minutes"] or 0))
        zone = timezone(offset if match["sign"] == "+" else -offset)
    return text[: match.start()] + text[match.end() :], clock, zone
