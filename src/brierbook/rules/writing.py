"""Write a rulebook out in full, so that it means the same whatever the defaults become."""

import json
from dataclasses import asdict
from typing import Any

from brierbook.rules.claims.rulebook import ClaimRulebook
from brierbook.rules.rulebook import Rulebook


def as_toml(rulebook: Rulebook | ClaimRulebook) -> str:
    plain, tables = {}, []
    for name, value in asdict(rulebook).items():
        if isinstance(value, dict):
            tables.append(f"[{name}]\n{_pairs(value)}")
        elif isinstance(value, tuple) and value:
            tables.extend(f"[[{name}]]\n{_pairs(row)}" for row in value)
        else:
            plain[name] = value
    return "\n".join([_pairs(plain), *tables])


def by_field(rulebook: Rulebook) -> dict[str, object]:
    """Return the fields of its sections, each named like `forecasts.rule`."""
    sections = {name: own for name, own in asdict(rulebook).items() if isinstance(own, dict)}
    return {
        f"{name}.{field}": item for name, own in sections.items() for field, item in own.items()
    }


def _pairs(values: dict[str, Any]) -> str:
    # JSON writes numbers, lists and text as TOML does, but for the character DEL.
    lines = (
        f"{key} = {json.dumps(value, ensure_ascii=False)}\n"
        for key, value in values.items()
        if value is not None
    )
    return "".join(lines).replace("\x7f", r"\u007f")
