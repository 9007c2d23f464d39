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


def by_field(rulebook: Rulebook) -> dict[str, object]:
    """Return the fields of its sections, each named like `forecasts.rule`."""
    sections = {name: own for name, own in asdict(rulebook).items() if isinstance(own, dict)}
    return {
        f"{name}.{field}": item for name, own in sections.items() for field, item in own.items()
    }


def _pairs(values: dict[str, Any]) -> str:
    # JSON writes numbers, lists and text as TOML does, but for the character DEL.
    lines = (f"{key} = {json.dumps(value, ensure_ascii=False)}\n" for key, value in values.items())
    return "".join(lines).replace("\x7f", r"\u007f")
