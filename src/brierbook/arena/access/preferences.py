"""What an admin has chosen for the site."""

import json
from dataclasses import asdict, dataclass, replace
from typing import Literal, TypeAlias, get_args

from sqlalchemy import delete, select

from brierbook.arena import roles
from brierbook.arena.access.tables import preferences
from brierbook.arena.wording import checked_name, checked_text
from brierbook.ledger.view import View
from brierbook.ledger.writer import Writer
from brierbook.model.lookup import check_choice

Joining: TypeAlias = Literal["link", "provider", "anyone"]


@dataclass(frozen=True, slots=True, kw_only=True)
class Preferences:
    name: str = "Brierbook"
    notice: str = ""
    """It stands at the top of every page."""
    public: bool = False
    joining: Joining = "link"
    stamping: bool = False
    trials: bool = False
    """Whether predicted pairs are looked up in ClinicalTrials.gov each day."""
    panel: bool = False
    """Whether the panel runs by itself, which costs whatever its model does."""


def read(view: View) -> Preferences:
    stored = view.connection.execute(select(preferences))
    return Preferences(**{name: json.loads(value) for name, value in stored})


def save(writer: Writer, chosen: Preferences) -> None:
    roles.require(writer, "admin")
    check_choice("joining", chosen.joining, get_args(Joining))
    notice = checked_text("notice", chosen.notice, 300) or ""
    chosen = replace(chosen, name=checked_name("name", chosen.name, 60), notice=notice)
    writer.connection.execute(delete(preferences))
    writer.insert(preferences, [(name, json.dumps(item)) for name, item in asdict(chosen).items()])
