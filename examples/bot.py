"""A bot that forecasts every open question from base rates. Put your model in `think`.

export BRIERBOOK_URL=http://127.0.0.1:8000 BRIERBOOK_TOKEN=…
python examples/bot.py
"""

from collections import Counter
from datetime import datetime

import brierbook
from brierbook import BrierbookError, Question


def think(question: Question, past: Counter[tuple[str | None, str | None]]) -> object:
    if question.type == "binary":
        yes, no = (past[question.domain, outcome] for outcome in ("yes", "no"))
        return (yes + 1) / (yes + no + 2)
    if question.type == "choice":
        return {option: 1 / len(question.options) for option in question.options}
    if question.range is None:
        return None
    read = datetime.fromisoformat if question.type == "date" else float
    low, high = read(question.range["min"]), read(question.range["max"])
    return {level: low + (high - low) * level for level in (0.1, 0.5, 0.9)}


def main() -> None:
    with brierbook.Client() as site:
        site.declare(model="base-rates", notes="Laplace's rule in each domain, or else flat.")
        past = Counter((each.domain, each.outcome) for each in site.questions("decided"))
        for question in site.questions(answered=False):
            if (said := think(question, past)) is None:
                continue
            try:
                made = site.forecast(question, said, reasoning="The base rate.")
                print(f"{question.slug}: entry {made.position}")
            except BrierbookError as error:  # It may have closed meanwhile.
                print(f"{question.slug}: {error}")
        print(site.performance().summary)


if __name__ == "__main__":
    main()
