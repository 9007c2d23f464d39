"""The deadline in a claim. Where the words leave doubt there is none, and the caller must ask."""

import re
from collections.abc import Iterator
from datetime import date, datetime, timedelta, tzinfo

from brierbook.errors import AmbiguousError
from brierbook.formats.typed.days import COUNT, MONTH, WEEKDAY, Span
from brierbook.formats.typed.moments import interpret
from brierbook.model.wording import listing, quote

_MOST_WORDS = 10
_MOST_YEARS = 100
_LEAD = re.compile(
    r"(?<![\w'’-])(?:((?i:on or before|no later than|by|on|at|before|until|till|through|during"
    r"|within|in|over(?= the next))) "
    # Within a sentence, a capital marks a name, as in “USA Today”.
    r"|(?=(?:today|tonight|tomorrow|this|next)\b)|^(?=(?i:today|tonight|tomorrow|this|next)\b))"
)
_UNIT = r"(?:minute|hour|day|week|month|quarter|year)s?"
_DATE_WORD = rf"(?:\d|(?:{MONTH}|{WEEKDAY}|next|last|noon|midnight)\b)"
# What is compared with, as in “than in January”, is not when the claim is settled.
_COMPARED = re.compile(r"\b(?:than|those|that|as|did|was|were|vs|compared \w+) $", re.IGNORECASE)
# Neighbours which show that the words understood are only a part of the date.
_MORE_BEFORE = re.compile(
    rf"\b(?:after|since|from|of|early|mid|late|the|{WEEKDAY}|{MONTH}) $",
    re.IGNORECASE,
)
_SHIFTED = re.compile(rf"\b{_UNIT} before$|\b(?:a|one) week on$", re.IGNORECASE)
_MORE_AFTER = re.compile(
    rf",? (?:(?:or|and|to|at|the|through|[-–]) )?{_DATE_WORD}|,? (?:of|after|from|week)\b"
    rf"| \({_DATE_WORD}| and a half| (?-i:[A-Z]{{1,3}}T)\b| \w+ time\b",
    re.IGNORECASE,
)
# A last number could be a count and a lone month a name, so each has to end its clause.
_CLAUSE_END = re.compile(
    r"$|[^\w ]| (?:[(–—-]|(?:and|or|but|if|unless|than|at|in|on|by|for|with|without|according"
    r"|before|compared|will|we|I|it|the|there|be|beat|exceed|top|reach|hit|rise|fall)\b)"
)


def find_deadline(claim: str, now: datetime, zone: tzinfo) -> date | datetime | None:
    """Return the one deadline that has not passed."""
    found: dict[date | datetime, str] = {}
    for closes, words in _phrases(claim, now, zone):
        if closes is None:
            return None
        if closes > now if isinstance(closes, datetime) else closes >= now.astimezone(zone).date():
            found.setdefault(closes, words)
    if len(found) > 1:
        raise AmbiguousError(
            f"The prediction could close {listing(map(quote, found.values()), last='or')}. "
            "Say when with --closes."
        )
    return next(iter(found), None)


def _phrases(
    claim: str, now: datetime, zone: tzinfo
) -> Iterator[tuple[date | datetime | None, str]]:
    """Yield the longest date after each leading word; None for one that is not fully understood."""
    done = 0
    for lead in _LEAD.finditer(claim):
        before, rest = claim[: lead.start()], claim[lead.end() :]
        if lead.start() < done or _COMPARED.search(before):
            continue
        ends = [end.end() for end in re.finditer(r"\w(?=[.,;:!?)\]\"”…]*(?: |$))", rest)]
        for end in reversed(ends[:_MOST_WORDS]):
            words, after = claim[lead.start() : lead.end() + end], rest[end:]
            try:
                closes = _read((lead[1] or "").lower(), rest[:end].lower(), after, now, zone)
            except AmbiguousError as doubt:
                raise AmbiguousError(f"{quote(rest[:end])} {doubt} Or use --closes.") from None
            except (ValueError, OverflowError):
                yield None, words
                return
            if closes is not None:
                done = lead.end() + end
                partial = _MORE_BEFORE.search(before) or _MORE_AFTER.match(after)
                partial = partial or _SHIFTED.search(before + (lead[1] or ""))
                if partial or not re.match(r" (?!I\b)[A-Z]", after):
                    yield None if partial else closes, words
                break


def _read(lead: str, text: str, after: str, now: datetime, zone: tzinfo) -> date | datetime | None:
    if re.fullmatch(rf"(?:.* )?\d+|{MONTH}", text):
        too_far = text.isdigit() and not 1000 <= int(text[:9]) <= now.year + _MOST_YEARS
        if too_far or not _CLAUSE_END.match(after):
            return None
    # Without am or pm, “in 4:30” is a race time and “by 3:10” a score.
    if re.fullmatch(r"now|sun|\d:[\d:]+", text) or (
        re.fullmatch(r"[\d:]+:\d\d", text) and lead not in ("by", "before", "until", "till")
    ):
        return None
    length = re.fullmatch(rf"(the next )?({COUNT} )?({_UNIT})", text)
    if length and (length[1] or length[2]) and lead in ("in", "within", "over", "during"):
        text = f"in {length[2] or 'a '}{length[3]}"
    elif text.startswith("in ") or (lead == "in" and text.startswith("the new year")):
        return None

    found = interpret(text, now, zone, "future")
    if not isinstance(found, Span):
        return found
    if "end of" in text:
        return found.last
    if lead in ("on", "at") and found.first != found.last:
        return None
    return found.first - timedelta(1) if lead == "before" else found.last
