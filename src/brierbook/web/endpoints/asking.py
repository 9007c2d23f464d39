"""Writing questions, and revising them."""

from typing import Annotated, Any

from pydantic import Field

from brierbook.errors import BrierbookError
from brierbook.model.messages import Listing, Posted, extended
from brierbook.model.records import Event, QuestionType
from brierbook.web.access import Access
from brierbook.web.endpoints.resolver import Hooks
from brierbook.web.rest.calls import Act
from brierbook.web.rest.declaring import Endpoints
from brierbook.web.rest.inputs import Body, Id, Line, Needed, Prose, Slug, When, examples

api = Endpoints("Questions")
_MOST_AT_ONCE = 200
_TERMS = {
    "criteria": "As the till shows.",
    "source": "The till",
    "domain": "work",
    "closes": "in 30 days",
}
_BINARY = {"title": "Will we sell 100 cups in a day?", **_TERMS}


class NewQuestion(Hooks):
    model_config = examples(
        _BINARY,
        {"title": "A euro at $1.20?", "criterion": "ecb EUR/USD >= 1.2 on 2031-03-14", **_TERMS},
        {"title": "Which sells most?", "options": ["tea", "juice"], "blind": True, **_TERMS},
        {"title": "How many cups?", "range_min": 0, "range_max": 500, "open_upper": True, **_TERMS},
    )
    title: Line
    criteria: Needed
    """What will decide it."""
    source: Needed
    domain: Annotated[Needed, Field(max_length=200)]
    closes: When
    opens: When | None = None
    slug: Line | None = None
    blind: bool = False
    """Nobody sees another's forecast until the close."""
    hidden_until: When | None = None
    private: bool = False
    tournament: Id | None = None
    round: Line | None = None
    cluster: Line | None = None
    weight: float = 1
    type: QuestionType | None = None
    """By default, `options` make it a choice and a range makes it numeric."""
    options: Annotated[list[Line], Field(max_length=200)] = []
    range_min: float | Line | None = None
    range_max: float | Line | None = None
    zero_point: float | None = None
    open_lower: bool = False
    open_upper: bool = False
    buckets: Annotated[int, Field(ge=2, le=10_000)] | None = None


class NewQuestions(Body):
    model_config = examples({"items": [_BINARY]})
    items: Annotated[list[NewQuestion], Field(max_length=_MOST_AT_ONCE)]


class Prediction(Body):
    model_config = examples({"sentence": "Will we ship by Friday? 70%"})
    sentence: Line
    closes: When | None = None
    """In the place of a date in the sentence."""


class Revision(Body):
    model_config = examples({"criteria": "As the till shows at noon.", "reason": "It was vague."})
    reason: Prose | None = None
    """It is needed once the question has opened."""
    title: Line | None = None
    criteria: Prose | None = None
    source: Prose | None = None
    domain: Line | None = None
    closes: When | None = None


@api.write("/questions", "ask", Access.AUTHOR)
def ask(act: Act, body: NewQuestion) -> Posted:
    """Ask a question."""
    terms: dict[str, Any] = body.model_dump()
    return extended(act.member.ask(terms.pop("title"), **terms), Posted)


@api.write("/question-sets", "ask", Access.AUTHOR)
def ask_many(act: Act, body: NewQuestions) -> Listing[Posted]:
    """Ask many questions: all of them, or none."""
    asked: list[Posted] = []
    try:
        asked.extend(ask(act, item) for item in body.items)
    except BrierbookError as error:
        error.field = ".".join(filter(None, ["items", str(len(asked)), error.field]))
        raise
    return Listing(asked)


@api.write("/predictions", "ask", Access.AUTHOR)
def predict(act: Act, body: Prediction) -> Posted:
    """Ask and forecast in one sentence.

    It takes the scope `forecast` too. `validate_only` shows the date that was understood.
    """
    act.require("forecast")
    return extended(act.member.predict(body.sentence, closes=body.closes), Posted)


@api.write("/questions/{slug}/revisions", "ask", Access.AUTHOR)
def revise(act: Act, slug: Slug, body: Revision) -> Event:
    """Change the wording or the close of your question.

    The earlier ones stay in its history.
    """
    return act.member.revise(slug, **body.model_dump())
