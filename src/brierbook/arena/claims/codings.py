"""A coder's reading of a statement: a reason not to admit it, or an item for each of its events.

The second coding and a correction are kinds of their own, which are never hidden. So an export
cannot pass a statement off as still waiting by withholding its codings.
"""

from collections.abc import Sequence
from datetime import date
from typing import Any

from sqlalchemy import ColumnElement, delete, select

from brierbook.arena import roles
from brierbook.arena.claims import tables
from brierbook.arena.claims.checks import Run, day_in, kind, one_of, worker_of
from brierbook.arena.claims.tables import facts, links, waiting
from brierbook.errors import ConflictError, ForbiddenError, UsageError, about
from brierbook.ledger.view import View
from brierbook.ledger.writer import insist
from brierbook.proofs.entries import VALUE, Entry
from brierbook.rules.claims.rulebook import by_name

_FIELDS = {"event", "condition", "deadline", "anchor", "deadline_words", "bin", "denies"}
_FIELDS |= {"stated_probability", "probability_words", "tags", "base_class"}
_IMPORTED = {"second_bin", "base_rate", "market_price", "void"}
CHANCES = ("stated_probability", "base_rate", "market_price")
SPANS = ("deadline_words", "probability_words")


def is_waiting(view: View, statement: int) -> bool:
    return view.connection.scalar(select(waiting).filter_by(position=statement)) is not None


def originals(entries: Sequence[Entry]) -> list[Entry]:
    """Return each coder's last word before they could see the other's."""
    last = {entry.kind: entry for entry in entries if VALUE in entry.parts}
    return [last[name] for name in ("coding", "second_coding") if name in last]


def standing(entries: Sequence[Entry]) -> list[Entry]:
    """Return the first coder's coding and the second's, as last corrected."""
    found = originals(entries)
    for entry in entries:
        if entry.kind == "recoding" and VALUE in entry.parts:
            found = [entry if each.position == entry.ids["replaces"] else each for each in found]
    return found


def coder_of(entry: Entry) -> int | str | None:
    return entry.value.get("model") or worker_of(entry)


def _project_first(run: Run, entry: Entry) -> int:
    statement, earlier = _checked(run, entry)
    coders = statement.value["coders"]
    if not is_waiting(run.writer, statement.position):
        raise ConflictError("The statement has been coded. A change now is a correction.")
    insist(("import" in entry.ids) == (coders == 0), entry, "it skips the statement's coders")
    insist(all(coder_of(e) == coder_of(entry) for e in earlier), entry, "it is not the first")
    if earlier and _rest_on_findings(run, [*earlier, entry]):
        raise ConflictError(
            "Its event has been looked up, so your coding stands until the second coder's is in."
        )
    if coders < 2:
        run.writer.connection.execute(delete(waiting).filter_by(position=statement.position))
    return statement.position


def _project_second(run: Run, entry: Entry) -> int:
    statement, earlier = _checked(run, entry)
    is_due = earlier and is_waiting(run.writer, statement.position)
    insist(is_due, entry, "its statement does not wait for a second coder")
    insist(coder_of(earlier[-1]) != coder_of(entry), entry, "its coder was the first one too")
    run.writer.connection.execute(delete(waiting).filter_by(position=statement.position))
    return statement.position


def _project_correction(run: Run, entry: Entry) -> int:
    statement, earlier = _checked(run, entry)
    both = {each.position: each for each in standing(earlier)}
    if is_waiting(run.writer, statement.position):
        raise ConflictError(
            "The statement still waits for a coder, so there is nothing to correct."
        )
    insist(entry.ids.get("replaces") in both, entry, "it corrects no coding that stands")
    replaced = both[entry.ids["replaces"]]
    if not roles.stands_for(run.writer, worker_of(entry), worker_of(replaced)):
        raise ForbiddenError("Only its coder or an admin can correct a coding.")
    insist("note" in entry.envelope["commitments"], entry, "it gives no reason")
    if len(both) == 2 and "items" in entry.value and _terms(entry) != _terms(replaced):
        raise ConflictError(
            "Once two coders have finished, neither can change an event or a deadline. "
            "A disagreement on them is never settled."
        )
    return statement.position


def _terms(entry: Entry) -> set[tuple[Any, ...]]:
    items = entry.value.get("items", ())
    return {(item["event"], item.get("condition"), item.get("deadline")) for item in items}


def _checked(run: Run, entry: Entry) -> tuple[Entry, list[Entry]]:
    """Check what any coding must hold to. Return its statement, and the codings before it."""
    run.require(entry, "admin" if "import" in entry.ids else "coder")
    found = run.about(run.subject(entry, "statement"), "statement", *tables.CODINGS)
    insist(found and found[0].kind == "statement", entry, "its statement was retracted")
    statement, items = found[0], entry.value.get("items", [])
    insist(entry.value.keys() <= {"salt", "reason", "items", "model"}, entry, "it has odd fields")
    insist(bool(items) != ("reason" in entry.value), entry, "it neither admits nor declines")
    has_prompts = "prompts" in entry.envelope["commitments"]
    insist(has_prompts == ("model" in entry.value), entry, "a model comes with its prompts")
    one_of("reason", entry.value.get("reason"), by_name(run.rulebook.reasons))
    for item in items:
        _check_item(run, entry, item, date.fromisoformat(statement.value["said_on"]))
        if "import" not in entry.ids and statement.value["coders"]:
            _check_words(run, entry, item, statement)
    if len(_terms(entry)) < len(items) and "import" not in entry.ids:
        raise UsageError("Two of its items have the same event and deadline.")
    events = {item[role] for item in items for role in ("event", "condition") if role in item}
    if run.settings.shared and "import" not in entry.ids and _resolved(run, entry, events):
        raise ForbiddenError("You resolved that event, so somebody else must code claims on it.")
    run.writer.insert(links, [(entry.position, event) for event in sorted(events)])
    return statement, found[1:]


def _check_item(run: Run, entry: Entry, item: dict[str, Any], said_on: date) -> None:
    rulebook, imported = run.rulebook, "import" in entry.ids
    insist(
        item.keys() <= (_FIELDS | _IMPORTED if imported else _FIELDS), entry, "it has odd fields"
    )
    events = [item["event"], item["condition"]] if "condition" in item else [item["event"]]
    registered = all(tables.is_a(run.writer, event, "event") for event in events)
    insist(registered, entry, "its event was not in the registry")
    if len(set(events)) < len(events):
        with about("condition"):
            raise UsageError("An event cannot be its own condition.")
    for field in ("bin", "second_bin"):
        one_of(field, item.get(field), by_name(rulebook.bins))
    one_of("base_class", item.get("base_class"), by_name(rulebook.base_rates))
    one_of("void", item.get("void"), by_name(rulebook.voids))
    for tag in item.get("tags", ()):
        insist(tag != "prospective", entry, "only the log's times make an item prospective")
    insist("bin" in item or "stated_probability" in item, entry, "an item has no probability")
    insist(all(0 <= float(item.get(n, 0)) <= 1 for n in CHANCES), entry, "it is no probability")
    if (deadline := day_in(item, "deadline")) and deadline < said_on:
        with about("deadline"):
            raise UsageError(f"The deadline, {deadline}, is before the statement, {said_on}.")


def _check_words(run: Run, entry: Entry, item: dict[str, Any], statement: Entry) -> None:
    """Words are kept as places in the quote, so that they go when it is erased."""
    said = statement.texts.get("quote")
    for field in SPANS:
        start, end = item.get(field, (0, 1))
        is_inside = 0 <= start < end and (said is None or end <= len(said))
        insist(is_inside, entry, "it cites words that are not in the quote")
    has_words = "probability_words" in item or "stated_probability" not in item
    insist(has_words, entry, "no words state its number")
    one_of("anchor", item.get("anchor"), anchors := by_name(run.rulebook.anchors))
    if "deadline" in item:
        row = anchors[item["anchor"]].kind if "anchor" in item else "undated"
        is_listed = row == "annual_list" and "annual_list" in statement.value
        is_said = row != "undated" and ("deadline_words" in item or is_listed)
        insist(is_said, entry, "its deadline is not from the person's words")


def _rest_on_findings(run: Run, codings: Sequence[Entry]) -> bool:
    """A coder with nothing left to code can see outcomes, and must not then begin again."""
    named = select(links.c.event).where(links.c.position.in_([each.position for each in codings]))
    return _any_finding(run, facts.c.subject.in_(named))


def _resolved(run: Run, entry: Entry, events: set[int]) -> bool:
    own = facts.c.worker == worker_of(entry), facts.c.batch.is_(None)
    return _any_finding(run, facts.c.subject.in_(events), *own)


def _any_finding(run: Run, *conditions: ColumnElement[bool]) -> bool:
    found = select(facts).where(facts.c.kind == "finding", *conditions)
    return run.writer.connection.execute(found.limit(1)).first() is not None


KINDS = (
    kind("coding", _project_first, "statement", "forecaster", "import"),
    kind("second_coding", _project_second, "statement", "forecaster"),
    kind("recoding", _project_correction, "statement", "forecaster", "replaces"),
)
