from datetime import date

import pytest

from brierbook.claims.anchors import deadline_of
from brierbook.claims.coder import read
from brierbook.errors import UsageError
from brierbook.rules.claims.loading import built_in

RULES = built_in("psychiatry")
DAY = date(2025, 6, 10)

# For each row of the method's table that words alone settle: what was said, and the deadline.
ROWS = {
    "date": {
        "by 11 August 2026": "2026-08-11",
        "on Sept. 30th, 2025": "2025-09-30",
        "no later than 2026-03-15": "2026-03-15",
        "by 25/12/2025": "2025-12-25",
        "on May 5": "2026-05-05",
        "by Christmas": "2025-12-25",
    },
    "month": {
        "in March 2028": "2028-03-31",
        "by February": "2026-02-28",
        "in June": "2025-06-30",
        "in May": "2026-05-31",
        "next month": "2025-07-31",
        "next June": "2026-06-30",
        "in February of next year": "2026-02-28",
        "before October": "2025-09-30",
        "between July and October": "2025-10-31",
    },
    "quarter": {
        "in Q2 2026": "2026-06-30",
        "by Q4’25": "2025-12-31",
        "in 1Q27": "2027-03-31",
        "in the third quarter": "2025-09-30",
        "next quarter": "2025-09-30",
    },
    "year": {
        "in 2026": "2026-12-31",
        "by 2026": "2026-12-31",
        "this year": "2025-12-31",
        "next year": "2026-12-31",
        "by year-end": "2025-12-31",
        "by early 2027": "2027-12-31",
        "in 2026 or 2027": "2027-12-31",
        "before 2027": "2026-12-31",
        "before the end of 2027": "2027-12-31",
    },
    "first_half": {"in H1 2026": "2026-06-30", "in the first half of next year": "2026-06-30"},
    "second_half": {"in H2": "2025-12-31", "in the second half of 2027": "2027-12-31"},
    "decade_end": {
        "by the end of the decade": "2029-12-31",
        "this decade": "2029-12-31",
        "in the 2030s": "2039-12-31",
    },
    "within": {
        "within 18 months": "2026-12-10",
        "in two years": "2027-06-10",
        "in 2 to 3 years": "2028-06-10",
        "within a year and a half": "2026-12-10",
        "over the next twenty-four months": "2027-06-10",
        "five years from now": "2030-06-10",
        "within 30 days": "2025-07-10",
    },
    "decade": {"in a decade": "2035-06-10", "in ten years": "2035-06-10"},
}
OUTSIDE = {
    "decision_date": ("by the PDUFA date", "2025-08-11", ()),
    "trial_readout": ("when the trial reads out", "2026-08-11", ("table_dated",)),
    "meeting": ("at APA in August", "2025-08-11", ()),
}


def test_every_row_is_tested():
    assert {*ROWS, *OUTSIDE, "annual_list", "undated"} == {row.name for row in RULES.anchors}


@pytest.mark.parametrize(
    ("row", "words", "deadline"), [(row, *case) for row in ROWS for case in ROWS[row].items()]
)
def test_words_give_the_deadline(row, words, deadline):
    for text in (f"It will open {words}.", f"{words[0].upper()}{words[1:]}, it may open."):
        found = read(text, DAY, RULES)
        assert (str(found.deadline), found.anchor, found.questions) == (deadline, row, ())
        assert found.deadline_words.text.lower() == words.lower()
    assert str(deadline_of(words, DAY, RULES).deadline) == deadline


def test_adding_months_keeps_to_a_shorter_month():
    assert read("It will open in 6 months.", date(2025, 8, 31), RULES).deadline == date(2026, 2, 28)


@pytest.mark.parametrize("row", OUTSIDE)
def test_an_outside_fact_is_asked_for_and_then_used(row):
    words, deadline, tags = OUTSIDE[row]
    text = f"It will be good news {words}."
    asked = read(text, DAY, RULES)
    assert (asked.deadline, [each.fact for each in asked.questions]) == (None, [row])
    told = read(text, DAY, RULES, facts={row: date(2025, 8, 11)})
    assert (str(told.deadline), told.anchor, told.tags, told.questions) == (deadline, row, tags, ())


def test_a_date_in_the_words_needs_no_outside_fact():
    by_day = read("It will pass by the PDUFA date of August 11.", DAY, RULES)
    by_quarter = read("It will be positive at the readout in Q3.", DAY, RULES)
    assert (by_day.deadline, by_quarter.deadline) == (date(2025, 8, 11), date(2025, 9, 30))


def test_a_fact_must_be_one_that_the_table_can_use():
    with pytest.raises(UsageError, match="decision_date, trial_readout and meeting"):
        read("It will pass.", DAY, RULES, facts={"pdufa": DAY})
    with pytest.raises(UsageError, match="before the statement"):
        read("It will pass at APA.", DAY, RULES, facts={"meeting": date(2025, 5, 21)})


@pytest.mark.parametrize("day", [date(2025, 12, 29), date(2026, 1, 1), date(2026, 1, 9)])
def test_a_list_for_the_year_ends_with_that_year(day):
    def deadline(text, **options):
        return str(read(text, day, RULES, **options).deadline)

    assert deadline("It will open soon.", annual_list=True) == "2026-12-31"
    assert deadline("It will open this year.", annual_list=True) == "2026-12-31"
    assert deadline("It will open by June.", annual_list=True) == "2026-06-30"
    assert deadline("My predictions for 2026: it will open.") == "2026-12-31"
    assert deadline("It will open.") == "None"


def test_a_list_in_june_is_no_list_for_the_year():
    with pytest.raises(UsageError, match="within 31 days of 1 January"):
        read("It will open.", DAY, RULES, annual_list=True)


@pytest.mark.parametrize("words", RULES.anchors[-1].phrases)
def test_vague_words_leave_it_undated(words):
    found = read(f"I expect approval: {words}.", DAY, RULES)
    assert (found.deadline, found.anchor, found.deadline_words.text) == (None, "undated", words)


@pytest.mark.parametrize(
    "text",
    [
        "The index will close at 2100.",
        "The firm will cut staff by 2000 jobs.",
        "It will cost $2026.",
        "The 2030 target will be scrapped.",
        "It will be the biggest crash since 2008.",
        "Rates will be lower than in 2026.",
        "It will be the worst recession in 50 years.",
        "It will last two years.",
        "Q3 earnings will be dull.",
        "May will lose.",
        "She will be beaten by April Jones.",
        "As I said in March, it will open.",
        "The drug filed in March will be approved.",
        "Prices, which fell in January, will rise.",
        "The vote was in March. It will pass.",
        "It will happen, but not this year.",
        "It will open in the next few years.",
    ],
)
def test_no_date_is_invented(text):
    found = read(text, DAY, RULES)
    assert (found.bin, found.deadline, found.questions) == ("A", None, ())


@pytest.mark.parametrize(
    ("words", "asks"),
    [
        ("by autumn", "no row"),
        ("in 2020", "before the statement"),
        ("before 0001-01-01", "before the statement"),
        ("after 2026", "when it starts"),
        ("in fiscal 2026", "fiscal calendar"),
        ("next October", "2025 or in 2026"),
        ("by 03/04/2026", "day or the month first"),
        ("by 31 February 2026", "no day of the calendar"),
        ("within 99999 years", "no day of the calendar"),
        ("within six months of filing", "from something else"),
        ("in July, or at worst by 2027", "“in July” or “by 2027”"),
    ],
)
def test_doubtful_words_bring_a_question(words, asks):
    found = read(f"It will open {words}.", DAY, RULES)
    assert found.deadline is None
    assert asks in found.questions[0].asks


@pytest.mark.parametrize(
    ("text", "deadline"),
    [
        ("The index will hit 2030 by December.", "2025-12-31"),
        ("The chief will step down by December.", "2025-12-31"),
        ("Prices will go up in 2027.", "2027-12-31"),
        ("Sales will be up on 2025 by next year.", "2026-12-31"),
        ("It will shut down on 3 March 2026.", "2026-03-03"),
        ("By 2030 cars will drive themselves.", "2030-12-31"),
        ("2026 will be the year of the robot.", "2026-12-31"),
        ("She will win the 2028 election.", "2028-12-31"),
        ("The index will end 2026 higher.", "2026-12-31"),
        ("It won't open until 2027.", "2026-12-31"),
        ("It will stay shut until 2027.", "2027-12-31"),
        ("It will open not in 2025 but in 2026.", "2026-12-31"),
        ("It failed in March, but it will pass next year.", "2026-12-31"),
        ("It's a coin flip whether it passes by March.", "2026-03-31"),
        ("Will it open by March? I doubt it.", "2026-03-31"),
        ("It will open. By March.", "2026-03-31"),
        ("The U.S. Senate will act by\nAug. 1.", "2025-08-01"),
    ],
)
def test_the_deadline_is_told_from_other_numbers_and_dates(text, deadline):
    assert str(read(text, DAY, RULES).deadline) == deadline
