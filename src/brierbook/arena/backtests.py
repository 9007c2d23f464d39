"""An agent's forecasts on questions that have their outcome.

Nothing shows that it did not know the outcome, so they have a table of their own, which no board
and no consensus reads.
"""

from collections.abc import Sequence
from typing import Any

from brierbook.arena import agents, forecasts, states
from brierbook.arena.states import State
from brierbook.arena.tables import backtests
from brierbook.arena.wording import checked_text
from brierbook.errors import ConflictError
from brierbook.ledger.writer import Kind, Writer, insist
from brierbook.proofs.entries import Draft, Entry


def backtest(writer: Writer, question: State, value: dict[str, Any], reasoning: str | None) -> int:
    agent = agents.registered(writer, writer.recorder or 0).position
    if question.outcome is None:
        raise ConflictError("A backtest is on a resolved question, and this one is not resolved.")
    ids = forecasts.ids_of(writer, question, agent)
    texts = {"reasoning": checked_text("reasoning", reasoning)}
    return writer.add(Draft("backtest", value, ids, texts))


def _project(writer: Writer, entries: Sequence[Entry]) -> None:
    for entry in entries:
        question = states.present(writer, entry.ids["question"])
        insist(question and question.outcome is not None, entry, "its question had no outcome")
        insist("version" in entry.ids, entry, "it is not an agent's")
        forecasts.insist_on_version(writer, entry)
    # Without a time, it is not late.
    writer.insert(backtests, [forecasts.row_of(entry, None) for entry in entries])


KINDS = (Kind("backtest", _project, {"question", "forecaster", "version"}, is_quiet=True),)
