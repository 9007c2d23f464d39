"""Search, read the pages, and have a language model say what each of them shows."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from brierbook.errors import BadReplyError, ServiceError, UnreadableError
from brierbook.formats.texts.documents import read_day
from brierbook.formats.texts.files import read_fetched
from brierbook.formats.texts.links import storable_link
from brierbook.formats.texts.words import stems
from brierbook.model.attempts import Conclusion
from brierbook.model.criteria import Search
from brierbook.model.wording import count
from brierbook.resolver import gates
from brierbook.resolver.cases import Case
from brierbook.resolver.weighing import Testimony, Verdict, stopped_unheard, weigh
from brierbook.services.language import LanguageModel, Prompt
from brierbook.services.public import searxng
from brierbook.services.public.outside import Outside

MOST_FETCHED, MOST_HEARD = 12, 6
_PAGE_BYTES = 4 << 20
_SHOWN = 4_000  # Characters, which leaves room in a context of 4,096 tokens.
_PROMPT = Prompt(
    "page_verdict",
    "You check one page against one question. Judge by the page alone, and never by what you "
    "remember. First copy, word for word, the one sentence of the page that best settles the "
    "question. The verdict is yes if the page shows that the thing happened as the question "
    "describes it and by the deadline, no if it shows that it did not, and otherwise unclear. "
    "Plans, forecasts and opinions are unclear. first_hand is true only if the page is an official "
    "record or its writer's own reporting, and false if it passes on what others have reported. "
    "Confidence is high only if the sentence leaves no room for another reading.",
    Verdict,
    most_tokens=300,
)


def investigate(
    search: Search, case: Case, outside: Outside, model: Callable[[], LanguageModel]
) -> Conclusion:
    reader = model()  # Without one, a search would be wasted.
    results = {r.url: r for r in searxng.search(outside, search.words) if storable_link(r.url)}
    pages, asked, heard, fault = [], [], 0, ""
    for result in list(results.values())[:MOST_FETCHED]:
        page = read_result(result, outside)
        # Each page is judged alone, so that none can sway the verdict on another.
        if page.text and not stopped_unheard(page, case):
            heard += 1
            try:
                shown = {"question": case.title, "criteria": case.criteria[: _SHOWN // 2]}
                shown |= {"deadline": str(case.closes_on), "published": str(page.published)}
                shown["page"] = excerpt(page.text, f"{case.title} {search.words}", _SHOWN)
                answer = reader.ask(_PROMPT, shown, check=partial(_check, page.text))
                page = replace(page, verdict=answer.value)
                asked.append(answer.provenance)
            except BadReplyError as error:
                fault = f" On {count(heard - len(asked), 'page')}: {error}"
        pages.append(page)
        if heard == MOST_HEARD:
            break
    found = weigh(pages, case)
    return replace(found, note=found.note + fault, provenance=asked)


def read_result(result: searxng.Result, outside: Outside) -> Testimony:
    try:
        fetched = outside.guard.fetch(result.url, most=_PAGE_BYTES)
        page = read_fetched(fetched.body, fetched.media_type)
    except (ServiceError, UnreadableError):
        return Testimony([result.url])
    # A page that was touched up must not pass for new, so the earlier date counts.
    published = min(filter(None, [page.published, read_day(result.published)]), default=None)
    links = [result.url, fetched.url, *filter(None, [page.link])]
    return Testimony(links, page.sha256, published, page.text)


def excerpt(text: str, asked: str, room: int) -> str:
    """Return the paragraphs that have most of the question's words, in their own order."""
    paragraphs, wanted = text.split("\n\n"), stems(asked)
    shared = [len(stems(paragraph) & wanted) for paragraph in paragraphs]
    kept: dict[int, str] = {}
    for place in sorted(range(len(paragraphs)), key=lambda place: -shared[place]):
        if len(paragraphs[place]) <= room or not kept:
            kept[place] = paragraphs[place][:room]
            room -= len(kept[place]) + 2
    return "\n\n".join(kept[place] for place in sorted(kept))


def _check(page: str, said: Verdict) -> None:
    if said.verdict != "unclear" and not gates.is_quoted(said.quotation, page):
        raise ValueError("the quotation is not a sentence of the page, word for word")
