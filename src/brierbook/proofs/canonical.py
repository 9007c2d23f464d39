"""The one way in which a JSON value becomes bytes to hash."""

from typing import Any

import orjson

_OPTIONS = orjson.OPT_SORT_KEYS | orjson.OPT_STRICT_INTEGER


def canonical(value: Any) -> bytes:
    """Return the bytes of RFC 8785, for a value that passes `require_plain`.

    >>> canonical({"b": [1, None], "a": "é"}).decode()
    '{"a":"é","b":[1,null]}'
    """
    return orjson.dumps(value, option=_OPTIONS)


def require_plain(value: Any) -> None:
    """Refuse fractions and keys beyond ASCII, on which JSON libraries disagree."""
    if type(value) is dict:
        for key, item in value.items():
            if not key.isascii():
                raise ValueError(f"the key {key!r} is not ASCII")
            if type(item) is not str:
                require_plain(item)
    elif type(value) is list:
        for item in value:
            require_plain(item)
    elif not (value is None or type(value) in (str, int, bool)):
        raise ValueError(f"{value!r} is not text, a whole number, true, false or null")
