"""A market's prices, kept as forecasts that are scored but join no consensus."""

from brierbook.arena import forecasters, forecasts, states
from brierbook.arena.cuts import Cut
from brierbook.arena.values import write_number
from brierbook.errors import ConflictError
from brierbook.ledger.writer import Writer
from brierbook.model.criteria import Market
from brierbook.model.wording import quote


def record(writer: Writer, at: int, market: Market, chance: float, link: str) -> bool:
    """Record a price on an open question, and tell whether it was a new one."""
    question = states.find(writer, at)
    name = f"{market.service.capitalize()} price"
    who = forecasters.look_up(writer, [name])[0] or writer.add(forecasters.draft(name, "unstated"))
    if writer.entry(who).recorded_by is not None:
        raise ConflictError(f"The name {quote(name)} is somebody else's.")
    value = {"probability": write_number(round(chance, 4)), "in_pool": False, "is_price": True}
    standing = forecasts.standing(writer, Cut.of(writer), who, [question.position]).values()
    if any(e.value["probability"] == value["probability"] for e in writer.entries(standing)):
        return False
    forecasts.make(writer, question, who, value, f"{market}: <{link}>")
    return True
