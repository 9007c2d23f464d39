"""The work on public claims, in words: what was just recorded, and what comes next."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from brierbook.arena.claims.corrections import coding_in_words, finding_in_words, item_in_words
from brierbook.claims.finder import missed
from brierbook.model.desk import Assisted, Found, Registration, TakenIn, Task
from brierbook.model.dossiers import (
    Correction,
    Coverage,
    Recheck,
    Registered,
    Speaker,
    Statement,
)
from brierbook.model.wording import count, listing, quote, shorten
from brierbook.reports.claims.readings import bounds_in_words
from brierbook.reports.grids import Column, Grid, filled, first_of, of_facts
from brierbook.reports.sheets import Sheet

_SHOWN = 100


def standing(statement: Statement) -> str:
    """Say where a statement stands."""
    if statement.status == "waiting":
        return "waits for its coder" if statement.coded_by == "one_coder" else "waits for coders"
    if statement.reason:
        return f"not admitted ({statement.reason})"
    return "; ".join(
        item_in_words(item) + (f", void ({item.void})" if item.void else "")
        for item in statement.items
    )


def concern(statement: Statement) -> str:
    """Say why a statement needs a second read."""
    found = ["its event is dated before it, so it may be KNOWN"] * statement.maybe_known
    if statement.scan and statement.scan.verdict == "flagged":
        found.append(statement.scan.text or "flagged")
    return "; ".join(found)


def added(statement: Statement) -> Sheet:
    at = statement.position
    text = f"Took in statement {at}, by {statement.person}. It {standing(statement)}."
    return Sheet(statement, text, footer=f"`brierbook claims show {at}` proposes a coding.")


def coded(statement: Statement) -> Sheet:
    return Sheet(statement, coded_in_words(statement))


def coded_in_words(statement: Statement) -> str:
    at = statement.position
    if statement.status == "waiting":
        return f"Coded statement {at}. That stays hidden until a second coder has done so too."
    return f"Statement {at} is {'admitted: ' * bool(statement.items)}{standing(statement)}."


def shown(statement: Statement, speaker: Speaker, proposal: Sheet | None) -> list[Grid]:
    facts = {
        "Said": f"on {statement.said_on}, by {statement.person}",
        "Affiliations": "; ".join(speaker.affiliations),
        "Link": statement.link,
        "Context": statement.context,
        "Status": standing(statement),
        **{
            f"Coding {c.position}": f"{c.coder or c.model or 'imported'}: {coding_in_words(c)}"
            for c in statement.codings
        },
        "Scan": concern(statement) or (statement.scan and statement.scan.verdict),
        **{f"Reply {reply.position}": reply.text for reply in statement.replies},
    }
    proposed = proposal.grids if proposal and statement.status == "waiting" else ()
    return [
        of_facts(facts),
        *(replace(grid, title=grid.title or "The rule-based coder proposes") for grid in proposed),
    ]


def registered(event: Registration) -> Sheet:
    terms = event.terms
    text = f"Registered {event.key}, version {terms.version}: {terms.proposition}"
    facts = {"Criterion": terms.criterion, "Source": terms.source, "Readings": terms.readings}
    facts["Happens at"] = bounds_in_words(terms.bounds)
    return Sheet(event, text, [of_facts(facts)], notes=event.notes)


def resolved(event: Registered) -> Sheet:
    assert event.finding
    return Sheet(event, f"Recorded that {event.key} {finding_in_words(event.finding)}.")


def rechecked(recheck: Recheck) -> Sheet:
    if recheck.verdict is None:
        text = (
            f"Challenge {recheck.position} to the outcome of {recheck.event} waits for a resolver."
        )
        return Sheet(recheck, text)
    then = "It stands until `brierbook claims resolve` replaces it."
    footer = then if recheck.verdict == "overturned" else ""
    return Sheet(recheck, f"The outcome of {recheck.event} is {recheck.verdict}.", footer=footer)


def taken_in(taken: TakenIn) -> Sheet:
    counts = [
        count(taken.statements, "statement") * bool(taken.statements),
        count(taken.items, "coded item") * bool(taken.items),
        count(taken.people, "person", "people") * bool(taken.people),
        count(taken.events, "event") * bool(taken.events),
        count(taken.outcomes, "outcome") * bool(taken.outcomes),
    ]
    what = listing(filter(None, counts)) or "nothing"
    lines = [f"{'Would add' if taken.dry_run else 'Added'} {what}."]
    lines += [f"{taken.not_admitted:,} not admitted."] * bool(taken.not_admitted)
    lines += [f"{count(taken.waiting, 'waits', 'wait')} for coders."] * bool(taken.waiting)
    lines += [f"The ledger had {count(taken.known, 'statement')} already."] * bool(taken.known)
    footer = f"`brierbook retract {taken.position}` takes it back." if taken.position else ""
    return Sheet(taken, " ".join(lines), footer=footer, notes=taken.notes)


def found(result: Found) -> Sheet:
    proposed, set_aside, sampled = (
        sum(getattr(text, name) for text in result.texts)
        for name in ("proposed", "set_aside", "sampled")
    )
    text = (
        f"Read {count(len(result.texts), 'text')}. {count(proposed, 'likely claim')} "
        f"{'would go' if result.dry_run else 'went'} to the coders, with {sampled:,} of the "
        f"{count(set_aside, 'sentence')} set aside."
    )
    text += f" {count(result.known, 'text was', 'texts were')} read before." * bool(result.known)
    return Sheet(result, text, notes=result.notes, listed=result.texts)


def assisted(result: Assisted) -> Sheet:
    text = f"The model coded {count(len(result.coded), 'statement')}, marked as model-labelled."
    return Sheet(result, text, notes=result.notes)


def statements(found: list[Statement], summary: str | None = None) -> Sheet:
    return _listed(
        found,
        summary or f"{count(len(found), 'statement')}.",
        Statement=lambda each: each.position,
        Person=lambda each: each.person,
        Said=lambda each: each.said_on,
        Quote=lambda each: quote(each.quote) if each.quote else "",
        Status=standing,
        Concern=concern,
    )


def tasks(found: list[Task]) -> Sheet:
    urgent = sum(task.status != "not_due" for task in found)
    return _listed(
        found,
        f"{count(urgent, 'event needs', 'events need')} a resolver now.",
        Event=lambda task: task.event.key,
        Status=lambda task: task.status.replace("_", " "),
        Deadline=lambda task: task.due_on,
        Challenge=lambda task: listing(
            str(r.position) for r in task.event.rechecks if not r.verdict
        ),
        Proposition=lambda task: task.event.terms.proposition,
        Criterion=lambda task: task.event.terms.criterion,
        Readings=lambda task: task.event.terms.readings,
        Source=lambda task: task.event.terms.source,
    )


def people(found: list[Speaker]) -> Sheet:
    return _listed(
        found,
        f"{count(len(found), 'person', 'people')}.",
        Entry=lambda each: each.position,
        Name=lambda each: each.name,
        Coverage=lambda each: each.coverage,
        Affiliations=lambda each: "; ".join(each.affiliations),
        Searches=lambda each: "; ".join(each.searches),
    )


def events(found: list[Registered]) -> Sheet:
    return _listed(
        found,
        f"The registry has {count(len(found), 'event')}.",
        Entry=lambda each: each.position,
        Key=lambda each: each.key,
        Area=lambda each: each.terms.area,
        Proposition=lambda each: each.terms.proposition,
    )


def coverage(found: list[Coverage]) -> Sheet:
    totals = {
        n: sum(getattr(each, n) for each in found) for n in ("set_aside", "reread", "admitted")
    }
    text = f"{count(len(found), 'text')} on the coverage list."
    if estimate := missed(**totals):
        text += (
            f" The coders read {totals['reread']:,} of the {totals['set_aside']:,} sentences set "
            f"aside and admitted {totals['admitted']:,}, so those hold about {estimate.value:.0f} "
            f"claims (95% interval {estimate.low:.0f} to {estimate.high:.0f})."
        )
    return _listed(
        found,
        text,
        Person=lambda each: each.person,
        Published=lambda each: each.published_on,
        Title=lambda each: each.title,
        Status=lambda each: each.status,
        Proposed=lambda each: each.proposed,
        Aside=lambda each: each.set_aside,
    )


def corrections(found: list[Correction]) -> Sheet:
    return _listed(
        found,
        f"{count(len(found), 'correction')}.",
        Entry=lambda each: each.position,
        Scope=lambda each: each.scope,
        From=lambda each: each.before,
        To=lambda each: each.after,
        Reason=lambda each: each.reason,
        Release=lambda each: each.to_release,
    )


def _listed(records: list[Any], summary: str, **cells: Callable[[Any], object]) -> Sheet:
    def written(cell: Callable[[Any], object], rows: Sequence[Any]) -> list[str]:
        return [shorten(" ".join(str(cell(row) or "").split()), 300) for row in rows]

    columns = [
        Column(name, written(cell, records[:_SHOWN]), "name") for name, cell in cells.items()
    ]
    grid = Grid(filled(columns), caption=first_of(len(records), _SHOWN))
    return Sheet(records, summary, [grid] if records else [])
