"""What a member does on a question's page."""

from contextlib import suppress

from starlette.responses import Response

from brierbook.arena import proposals
from brierbook.arena.answers import Said
from brierbook.errors import UsageError, about
from brierbook.model.records import Event, Question
from brierbook.reports import documents, entry_sheets
from brierbook.web.access import Access
from brierbook.web.forms import Form
from brierbook.web.pages.question import question_page
from brierbook.web.replies import Redirect, Reply, attachment
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_AT = "/questions/{question:int}"
_LEVELS = ("0.1", "0.5", "0.9")


@routes.post(f"{_AT}/forecast", Access.MEMBER, back=question_page)
def forecast(visit: Visit, question: int) -> Reply:
    form, said = visit.form, _said(visit.form, visit.question(question))
    visit.let_go()
    event = visit.member.forecast(
        question,
        said,
        reasoning=form["reasoning"],
        assisted="assisted" in form,
        opt_out="opt_out" in form,
    )
    return _back(question, f"Recorded {entry_sheets.what(event, visit.settings.zone)}.")


@routes.post(f"{_AT}/withdraw", Access.MEMBER, back=question_page)
def withdraw(visit: Visit, question: int) -> Reply:
    visit.member.withdraw(question)
    return _back(question, "Withdrawn. It still counts for the time that it stood.")


@routes.post(f"{_AT}/reveal", Access.MEMBER, back=question_page)
def reveal(visit: Visit, question: int) -> Reply:
    visit.member.reveal(question)
    return _back(question, "Any forecast that you make now is marked as made after a reveal.")


@routes.post(f"{_AT}/resolve", Access.MEMBER, back=question_page)
def resolve(visit: Visit, question: int) -> Reply:
    form, member, present = visit.form, visit.member, visit.question(question)
    choice, known_at = form.needed("outcome"), form["known_at"] or None
    proposals.require_evidence(visit.view, evidence := form["evidence"])
    visit.let_go()
    outcome = form.needed("value") if choice == "value" else choice.removeprefix("option:")
    if choice == "annul":
        event = member.annul(question, reason=evidence)
    elif choice == "reopen":
        event = member.reopen(question, reason=evidence)
    elif present.outcome:
        event = member.correct(question, outcome, known_at=known_at, reason=evidence)
    else:
        event = member.resolve(question, outcome, known_at=known_at, evidence=evidence)
    return _decided(question, event)


@routes.post(f"{_AT}/dispute", Access.MEMBER, back=question_page)
def dispute(visit: Visit, question: int) -> Reply:
    return _decided(question, visit.member.dispute(question, reason=visit.form.needed("reason")))


@routes.post(f"{_AT}/comments", Access.MEMBER, back=question_page)
def comment(visit: Visit, question: int) -> Reply:
    position = visit.member.comment(question, visit.form["comment"])
    return Redirect(f"/questions/{question}#comment-{position}")


@routes.post(f"{_AT}/comments/{{comment:int}}/vote", Access.MEMBER, back=question_page)
def vote(visit: Visit, question: int, comment: int) -> Reply:
    visit.member.vote(comment, {"up": 1, "down": -1}.get(visit.form["vote"], 0))
    return Redirect(f"/questions/{question}?comment={comment}#comment-{comment}")


@routes.post(f"{_AT}/comments/{{comment:int}}/erase", Access.MEMBER, back=question_page)
def erase_comment(visit: Visit, question: int, comment: int) -> Reply:
    visit.member.remove_comment(comment)
    return _back(question, "The comment is erased.")


@routes.get("/receipts/{entry:int}", Access.READER)
def receipt(visit: Visit, entry: int) -> Reply:
    text = documents.as_json(visit.member.receipt(entry), indented=True)
    return Response(
        text, headers=attachment(f"receipt-{entry}.json"), media_type="application/json"
    )


def _said(form: Form, question: Question) -> Said:
    if question.type in ("binary", "choice"):
        chances = [_percent(form, f"chance-{n}") for n in range(len(question.options) or 1)]
        return chances if question.options else chances[0]
    said = {level: form.needed(f"level-{level}") for level in _LEVELS}
    with suppress(ValueError), about("forecast"):  # What is no number is refused further on.
        read = [text if question.type == "date" else float(text) for text in said.values()]
        if read != sorted(read):
            raise UsageError("The best guess must lie between the other two, the lower one first.")
    return said


def _percent(form: Form, name: str) -> str:
    text = form.needed(name).removesuffix("%").strip()
    with about(name):
        try:
            if 0 <= float(text.replace(",", ".")) <= 100:
                return f"{text}%"
        except ValueError:
            pass
        raise UsageError("Give a percentage from 0 to 100.")


def _decided(question: int, event: Event) -> Reply:
    waits = event.kind == "proposal"
    return _back(
        question, "Proposed. A different reviewer must approve it." if waits else "Recorded."
    )


def _back(question: int, message: str) -> Reply:
    return Redirect(f"/questions/{question}", message)
