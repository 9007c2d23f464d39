"""Write a rulebook out in full, so that it means the same whatever the defaults become."""

import json
from dataclasses import asdict
from typing import Any

from brierbook.rules.rulebook import Rulebook


def as_toml(rulebook: Rulebook) -> str:
    fields = asdict(rulebook)
    sections = {name: fields.pop(name) for name in list(fields) if isinstance(fields[name], dict)}
    return "\n".join(
        [_pairs(fields), *(f"[{n}]\n{_pairs(pairs)}" for n, pairs in sections.items())]
    )


def _pairs(values: dict[str, Any]) -> str:
    # JSON writes numbers, lists and text as TOML does, but for the character DEL.
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return "".join(lines).replace("\x7f", r"\u007f")
