"""Work out how text is encoded, and turn it into UTF-8."""

import codecs
import re

import numpy as np

from brierbook.errors import UnreadableError
from brierbook.formats.tables.source import Bytes, Source
from brierbook.model.intake import Note
from brierbook.model.parallel import in_parallel

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_WINDOWS = ["cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"]
_ASIAN = ["cp932", "gb18030", "cp949", "cp950"]
_STEP = 1 << 20
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
# Western text has its accents in ones and twos. Other scripts fill whole words with high bytes,
# and Central European letters fall on bytes that Windows-1252 uses for signs such as ³ and ¹.
_NOT_WESTERN = re.compile(
    rb"[\x80-\xff]{4}|(?<![A-Za-z])[\xc0-\xff]{3}|[\x81\x8d\x8f\x90\x9d]"
    rb"|[A-Za-z][\xa3\xa5\xaf\xb3\xb9\xbe\xbf\x9f][a-z]"
)


def as_utf8(source: Source) -> tuple[Source, list[Note]]:
    """Return the source as UTF-8, and a note if the encoding had to be guessed."""
    declared = next((name for mark, name in _MARKS.items() if source.starts_with(mark)), None)
    head = source.data[:4096]
    encoding = declared or _wide_encoding(head)
    if encoding is None:
        if len(_CONTROL.findall(head)) > max(8, len(head) // 20):
            raise UnreadableError(
                f"{source.name} is not text. Save the table as CSV, xlsx, Parquet or JSON."
            )
        if _is_utf8(source.data):
            return source, []
        encoding = _legacy_encoding(source.data)
    try:
        text = codecs.decode(source.data, encoding)
    except UnicodeDecodeError as error:
        raise UnreadableError(
            f"{source.name} looks like {encoding} text, but byte {error.start:,} does not fit. "
            "Save it as UTF-8."
        ) from error
    guess = Note("encoding", f"Read as {encoding} text. If letters look wrong, save it as UTF-8.")
    return Source(source.name, text.encode()), [] if declared else [guess]


def _wide_encoding(head: bytes) -> str | None:
    """Recognise unmarked UTF-16 by the zero that it pairs with each ASCII character."""
    even, odd = head[0::2].count(0), head[1::2].count(0)
    if max(even, odd) > len(head) // 4 and min(even, odd) <= len(head) // 50:
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _is_utf8(data: Bytes) -> bool:
    if len(data) <= _STEP and data[:].isascii():
        return True
    octets = np.frombuffer(data, np.uint8)
    if all(in_parallel(lambda part: part.max(initial=0) < 0x80, np.array_split(octets, 8))):
        return True
    decoder = codecs.getincrementaldecoder("utf-8")()
    try:
        for start in range(0, len(data), _STEP):
            decoder.decode(data[start : start + _STEP])
        decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        return False
    return True


def _legacy_encoding(data: Bytes) -> str:
    # Detection is unreliable on a few accents, where the commonest encoding is the best guess.
    if not _NOT_WESTERN.search(data):
        return "cp1252"
    from charset_normalizer import from_bytes

    telling = b"\n".join(line for line in data[: 16 * _STEP].split(b"\n") if not line.isascii())
    best = from_bytes(telling[:_STEP], cp_isolation=[*_WINDOWS, *_ASIAN]).best()
    return best.encoding if best else "cp1252"
