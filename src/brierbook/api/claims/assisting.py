"""A language model as one of a statement's coders."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from brierbook.api.claims.choices import Choice, Said
from brierbook.api.claims.coding import Coding
from brierbook.arena.claims import blinds, codings, reading
from brierbook.arena.claims.checks import record
from brierbook.arena.cuts import Cut
from brierbook.errors import BadReplyError, ConflictError, TooLargeError, UsageError
from brierbook.model.desk import Assisted
from brierbook.model.dossiers import Statement
from brierbook.model.intake import Note
from brierbook.model.provenance import Provenance, prompts_of
from brierbook.proofs.entries import Draft

if TYPE_CHECKING:
    from brierbook.services.language import LanguageModel


class Assisting(Coding):
    def assist(self, model: "LanguageModel") -> Assisted:
        """Have a model code what waits and no model has coded. Each is recorded once it is done."""
        with self._store.reading() as view:
            self._require(view, "coder")
            dossier = reading.as_seen(self._gate(view), Cut.of(view))
            waiting = [dossier.statements[at] for at in blinds.waiting_for(view, None)]
        events = {key: event.terms.proposition or key for key, event in dossier.events.items()}
        coded, notes = [], []
        for statement in waiting:
            try:
                self._assist(statement, events, model)
                coded.append(statement.position)
            except (BadReplyError, ConflictError, TooLargeError, UsageError) as error:
                why = str(error).partition(". ")[0].rstrip(".")
                notes.append(Note("left", f"Statement {statement.position} is left: {why}."))
        return Assisted(tuple(coded), tuple(notes))

    def _assist(
        self, statement: Statement, events: Mapping[str, str], model: "LanguageModel"
    ) -> None:
        from brierbook.claims import assisted

        with self._store.reading() as view:
            said = self._said(view, statement)
        read = assisted.read(
            said.quote, said.said_on, said.rulebook, model, annual_list=said.annual_list
        )
        assert read.provenance
        records, chosen = [read.provenance], []
        for part in () if read.reasons else read.parts or [read]:
            event, opposite = _match(said, part.claim, events, model, records)
            words = part.condition_words
            condition = _match(said, words.text, events, model, records)[0] if words else ""
            chosen.append(
                (Choice(event, denies=part.asserts == opposite, condition=condition), part)
            )
        with self._working("coder") as writer:
            value: dict[str, Any] = {"model": records[0].model}
            if read.reasons:
                value["reason"] = read.reasons[0].reason
            else:
                value["items"] = [self._item(writer, said, *pair) for pair in chosen]
            if not codings.is_waiting(writer, at := statement.position):
                raise ConflictError("Somebody else has just coded it.")
            kind, texts = self._turn(writer, at, value["model"]), {"prompts": prompts_of(records)}
            record(writer, Draft(kind, value, {"statement": at}, texts))


def _match(
    said: Said,
    words: str,
    events: Mapping[str, str],
    model: "LanguageModel",
    records: list[Provenance],
) -> tuple[str, bool]:
    from brierbook.claims.matching import match

    if events:
        key, opposite, provenance = match(said.quote, words, events, model)
        records.append(provenance)
        if key:
            return key, opposite
    raise ConflictError("No registered event fits it.")
