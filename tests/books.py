"""Seeded random books, in the notation that users write."""

from datetime import UTC, datetime, timedelta
from random import Random

START = datetime(2025, 1, 1, tzinfo=UTC)


def day(number):
    return START + timedelta(days=number)


def random_book(seed, *, people=5, questions=14, forecasts=90):
    """Return a book with revisions, ties, withdrawals, clusters, late forecasts and choices."""
    random = Random(seed)
    asked = [_question(random, number) for number in range(questions)]
    made = [_forecast(random, random.choice(asked), people) for _ in range(forecasts)]
    return {"questions": asked, "forecasts": made}


def _question(random, number):
    question = {"question": f"q{number}", "domain": random.choice("xy")}
    outcomes = ["yes", "no"]
    if random.random() < 0.3:
        outcomes = question["options"] = list("ABCD"[: random.randint(2, 4)])
    question["outcome"] = random.choices([random.choice(outcomes), None, "annulled"], [8, 1, 1])[0]
    for field, chance, values in (
        ("opens_at", 0.7, [day(0), day(2)]),
        ("closes_at", 0.85, [day(8), day(10), day(12)]),
        ("known_at", 0.4, [day(5), day(9), day(14)]),
        ("cluster", 0.5, ["c1", "c2", "c3"]),
    ):
        if random.random() < chance:
            question[field] = random.choice(values)
    return question


def _forecast(random, question, people):
    forecast = {
        "forecaster": f"person {random.randrange(people)}",
        "question": question["question"],
        "made_at": day(random.randrange(11)),
    }
    if random.random() < 0.2:
        forecast["ends_at"] = forecast["made_at"] + timedelta(days=random.randrange(4))
    if "options" in question:
        shares = [random.randint(1, 5) for _ in question["options"]]
        forecast["probabilities"] = [share / sum(shares) for share in shares]
    else:
        forecast["probability"] = random.choice([0, 0.1, 0.3, 0.5, 0.7, 1, random.random()])
    return forecast


def timed_book(seed, **sizes):
    """Return a random book whose questions all have a life, with one person outside the pool."""
    book = random_book(seed, **{"people": 6, "questions": 6, **sizes})
    for number, question in enumerate(book["questions"]):
        question.setdefault("opens_at", day(1))
        question.setdefault("closes_at", day(10))
        question["spot_at"] = day([2, 4, 7, 11][number % 4])
    for forecast in book["forecasts"]:
        forecast["in_pool"] = forecast["forecaster"] != "person 0"
    return book


def one_question(*forecasts, **question):
    """Return a ten-day yes question, with each forecast as (who, day, said, more fields)."""
    asked = {
        "question": "q",
        "outcome": "yes",
        "opens_at": day(0),
        "closes_at": day(10),
        **question,
    }
    field = (
        "probabilities" if "options" in asked else "cdf" if "range_min" in asked else "probability"
    )
    rows = [
        {
            "forecaster": who,
            "question": asked["question"],
            "made_at": day(when),
            field: said,
            **dict(*more),
        }
        for who, when, said, *more in forecasts
    ]
    return {"questions": [asked], "forecasts": rows}


def joined(books):
    books = list(books)
    return {
        part: [row for book in books for row in book[part]] for part in ("questions", "forecasts")
    }
