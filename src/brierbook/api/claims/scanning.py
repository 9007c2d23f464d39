"""The methods that take statements from whole texts, and keep the list of what was read."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike, fspath
from typing import TYPE_CHECKING

from brierbook.api.claims.intake import Intake
from brierbook.api.claims.session import Name, checked_link
from brierbook.api.session import When
from brierbook.arena.claims import reading, speakers, tables
from brierbook.arena.claims.checks import in_force, record, value_of
from brierbook.arena.cuts import Cut
from brierbook.arena.wording import checked_name
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.desk import Found
from brierbook.model.dossiers import Coverage
from brierbook.model.intake import Note
from brierbook.model.provenance import prompts_of
from brierbook.proofs.entries import Draft

if TYPE_CHECKING:
    from brierbook.claims.finder import Sifted
    from brierbook.services.language import LanguageModel

SAMPLE = 0.05
_CONTEXT = 250  # Characters on each side.


class Scanning(Intake):
    def find(
        self,
        person: Name,
        place: str | PathLike[str],
        *,
        said_on: When | None = None,
        sample: float = SAMPLE,
        coders: int | None = None,
        model: "LanguageModel | None" = None,
        dry_run: bool = False,
    ) -> Found:
        """Take in the likely claims in a file, a folder or a feed, and a sample of the rest.

        `place` may be a URL or any path, so it must not come from a site's visitor.
        `said_on` dates the texts that have no date. Each text is recorded as soon as it is read.
        """
        from brierbook.claims import finder, sources

        with self._store.reading() as view:
            self._require(view, "coder")
            rulebook, today = in_force(view, Cut.of(view)), self._today(view)
            fallback = self._day(view, said_on, "said_on") if said_on else None
            seen = self._read_before(view, person)
        gathered, added, known = sources.gather(fspath(place)), list[Coverage](), 0
        notes = [Note("unread", why) for _, why in gathered.unread]
        for document in gathered.documents:
            document = replace(document, published=document.published or fallback)
            if document.sha256 + document.title in seen:
                known += 1
            elif not document.published or document.published > today:
                fault = "is dated in the future" if document.published else "needs --said-on"
                notes.append(Note("undated", f"{document.name} {fault}, so it was left out."))
            else:
                seen.add(document.sha256 + document.title)
                if model:
                    from brierbook.claims import assisted
                sifted = (
                    assisted.sift(document, model) if model else finder.sift(document, rulebook)
                )
                added.append(self._keep(person, sifted, sample, coders, dry_run=dry_run))
        return Found(dry_run, tuple(added), known, tuple(notes))

    def cover(
        self,
        person: Name,
        title: str,
        *,
        status: str = "read",
        published_on: When | None = None,
        link: str | None = None,
    ) -> Coverage:
        """List a text or a search that you "read" yourself, or that was a "stub" or "missing"."""
        with self._working("coder") as writer:
            day = self._day(writer, published_on, "published_on") if published_on else None
            texts = {"title": checked_name("title", title), "link": checked_link(link)}
            ids = {"speaker": self._enrolled(writer, person)}
            draft = Draft("coverage", value_of(status=status, published_on=day), ids, texts)
            return self._coverage(writer, record(writer, draft)[0], ())

    def _read_before(self, view: View, person: Name) -> set[str]:
        is_name = isinstance(person, str) and not person.startswith("@")
        at = speakers.look_up(view, str(person)) if is_name else self._speaker_at(view, person)
        read = view.entries(tables.positions(view, Cut.of(view), "coverage", about=at or 0))
        return {each.value.get("sha256", "") + each.texts.get("title", "") for each in read}

    def _keep(
        self, person: Name, sifted: "Sifted", share: float, coders: int | None, *, dry_run: bool
    ) -> Coverage:
        document = sifted.document
        with self._working("coder", dry_run=dry_run) as writer:
            # The rulebook's seed, so that nobody can try seeds until the sample suits them.
            seed = in_force(writer, Cut.of(writer)).bootstrap.seed
            value = value_of(
                status="stub" if document.stub else "read",
                published_on=document.published,
                sha256=document.sha256,
                set_aside=len(sifted.set_aside),
                seed=seed,
                model=sifted.provenance[0].model if sifted.provenance else None,
            )
            ids = {"speaker": self._enrolled(writer, person)}
            texts = {"title": document.title, "link": document.link}
            texts["prompts"] = prompts_of(sifted.provenance)
            [at] = record(writer, Draft("coverage", value, ids, texts))
            said = _statements(sifted, seed, share, self._coders(writer, coders))
            added = record(writer, *(replace(each, ids=ids | {"coverage": at}) for each in said))
            return self._coverage(writer, at, added)

    def _coverage(self, writer: Writer, at: int, statements: Sequence[int]) -> Coverage:
        return reading.coverage_at(self._gate(writer), at, statements)


def _statements(sifted: "Sifted", seed: int, share: float, coders: int) -> Iterator[Draft]:
    """They go in the order of the text, so that a coder cannot tell the sample from the rest."""
    from brierbook.claims import finder

    document, drawn = sifted.document, finder.sample(sifted.set_aside, seed=seed, share=share)
    for words in sorted([*sifted.candidates, *drawn], key=lambda each: each.start):
        value = value_of(
            said_on=document.published,
            sha256=document.sha256,
            coders=coders,
            annual_list=sifted.annual_list,
            sampled=words in drawn,
        )
        start, end = max(words.start - _CONTEXT, 0), words.end + _CONTEXT
        near = document.text[start:end].split()
        # A word at either end may have been cut.
        near = ["…"] * (start > 0) + near[start > 0 :]
        near = [*near[:-1], "…"] if end < len(document.text) else near
        texts = {"quote": words.text, "context": " ".join(near), "link": document.link}
        yield Draft("statement", value, texts=texts)
