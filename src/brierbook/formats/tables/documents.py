"""JSON: a list of records, a book, or one record on each line."""

import json
import re
from collections import Counter
from typing import Any

from brierbook.errors import AmbiguousError, UnreadableError
from brierbook.formats.tables import limits
from brierbook.formats.tables.records import from_book, from_records, with_fields
from brierbook.formats.tables.source import Source
from brierbook.formats.tables.table import Table
from brierbook.model.wording import listing, quote

_OPENING = re.compile(rb"(\xef\xbb\xbf)?\s*(\{\s*[\"}]|\[\s*[\[{\]])")
_SUFFIXES = (".json", ".jsonl", ".ndjson")


class SeveralListsError(AmbiguousError):
    """A document is sound, but does not say which of its lists is the table."""


def is_json(source: Source) -> bool:
    return bool(_OPENING.match(source.data[:4096])) or source.name.lower().endswith(_SUFFIXES)


def read_json(source: Source) -> list[Table]:
    name = source.name
    if len(source.data) > limits.DOCUMENT_BYTES:
        raise limits.too_large(name, "its size as JSON", limits.DOCUMENT_BYTES, "bytes")
    text = source.data[:].decode("utf-8-sig")
    if not text.strip():
        raise UnreadableError(f"{name} is empty.")
    try:
        return _tables(name, _decode(text))
    except AmbiguousError as error:
        raise type(error)(f"{name}: {error}") from None
    except ValueError as error:
        if table := _as_lines(name, text):
            return [table]
        raise UnreadableError(f"{name} is not valid JSON: {error}.") from error
    except RecursionError:
        raise limits.too_large(name, "its nesting", limits.NESTING, "levels") from None


def _record(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    record = dict(pairs)
    if len(record) < len(pairs):
        [(key, _)] = Counter(key for key, _ in pairs).most_common(1)
        raise AmbiguousError(f"a record has the key {quote(key)} twice. Keep one of them.")
    return record


_decode = json.JSONDecoder(object_pairs_hook=_record).decode


def _tables(name: str, document: Any) -> list[Table]:
    if isinstance(document, list):
        return [from_records(name, document)]
    if not isinstance(document, dict):
        raise UnreadableError(f"{name} holds a single value, not a list of records.")
    if "forecasts" in document:
        return with_fields(from_book(name, document), name, document)
    lists = [
        key
        for key, value in document.items()
        if isinstance(value, list) and value and isinstance(value[0], dict)
    ]
    if len(lists) > 1:
        raise SeveralListsError(
            f"it has records under {listing(map(quote, lists))}. "
            "Put the forecasts under “forecasts” and the questions under “questions”."
        )
    if not lists:
        return [from_records(name, [document])]
    return with_fields([from_records(name, document[lists[0]])], name, document)


def _as_lines(name: str, text: str) -> Table | None:
    """Read JSON Lines, unless the text is a damaged document of another kind."""
    if text.lstrip().startswith(("[", "{\n", "{\r")):
        return None
    records, lines, broken = [], [], []
    for number, line in enumerate(re.split(r"\r\n|[\r\n]", text), start=1):
        if not line.strip():
            continue
        try:
            records.append(_decode(line))
            lines.append(number)
        except (ValueError, AmbiguousError) as error:
            broken.append((number, f"it is not valid JSON: {getattr(error, 'msg', error)}"))
        except RecursionError:
            raise limits.too_large(name, f"line {number}", limits.NESTING, "levels") from None
    if len(broken) > len(records) or not any(isinstance(r, dict) for r in records):
        return None
    table = from_records(name, records, lines)
    table.broken += broken
    return table
