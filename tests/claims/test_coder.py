"""The sentences are synthetic, and what each should give is model-labelled from the rules."""

from dataclasses import replace
from datetime import date

import pytest
from hypothesis import given
from hypothesis import strategies as st

from brierbook.claims import coder
from brierbook.errors import TooLargeError, UsageError
from brierbook.rules.claims.loading import built_in, load_claim_rulebook

RULES = built_in("psychiatry")
DAY = date(2025, 6, 10)


def read(text, said_on=DAY, rules=RULES, **options):
    return coder.read(text, said_on, rules, **options)


def said(words):
    return words.text if words else None


@pytest.mark.parametrize("step", RULES.bins, ids=lambda step: step.name)
def test_every_phrase_of_the_lexicon_gives_its_bin(step):
    for phrase in step.phrases:
        found = read(f"It is, I say, quite {phrase} this year.")
        assert (found.bin, found.probability, found.asserts) == (step.name, step.probability, True)
        assert phrase.lower().endswith(said(found.probability_words).lower()[-4:])


@pytest.mark.parametrize(
    ("text", "step", "words"),
    [
        ("It might slip by a week or it will definitely ship.", "A", "will"),
        ("I think it could open.", "B", "I think"),
        ("I think it will certainly open.", "A", "certainly"),
        ("It will never open.", "E", "never"),
        ("It definitely won’t open.", "E", "won’t"),
        # Under a hedge, “will” is only the tense.
        ("It will probably open.", "B", "probably"),
        ("I doubt it will open.", "D", "I doubt"),
        ("Maybe it will open.", "C", "Maybe"),
        ("It will open by March. Probably.", "B", "Probably"),
        ("Will it open by March? I doubt it.", "D", "I doubt"),
        # A phrase spends its own negation.
        ("It won’t be long before they cut.", "A", "won’t be long"),
        ("It will probably not pass.", "D", "probably not"),
        ("I do not expect a recession.", "D", "do not expect"),
        ("There is no doubt it will pass.", "A", "no doubt"),
        ("It is more likely than not to pass.", "B", "more likely than not"),
        ("I wouldn't be surprised if he quit.", "C", "wouldn't be surprised"),
        # Other forms of the same words.
        ("They're going to win.", "A", "'re going to"),
        ("It isn't going to happen.", "E", "isn't going to"),
        ("It'll pass.", "A", "'ll"),
        ("We really believe it passes.", "B", "We really believe"),
        ("It's 50/50 whether he runs.", "C", "50/50"),
        ("Why The Fed Will Cut Rates", "A", "Will"),
        ("We should see results.", "B", "should"),
        # Words that only look like phrases.
        ("May could lose in May.", "C", "could"),
        ("Will Smith might win.", "C", "might"),
        ("The will of the people may prevail.", "C", "may"),
        ("There is no political will to do it.", None, None),
        ("Certain drugs sold better than expected.", None, None),
        ("I have never seen such military might.", None, None),
        ("Congress should ban it as soon as possible.", None, None),
        ("Could it pass?", None, None),
        # Negations that deny nothing.
        ("A firm with no revenue will go bust.", "A", "will"),
        ("It will not only pass but thrive.", "A", "will"),
        ("It will pass, not fail.", "A", "will"),
        ("It will pass because they don't care.", "A", "will"),
        ("It will be no more than 5%.", "A", "will"),
        ("It may or may not pass.", "C", "may"),
    ],
)
def test_the_strongest_phrase_decides(text, step, words):
    found = read(text)
    assert (found.bin, said(found.probability_words), found.asserts) == (step, words, True)


@pytest.mark.parametrize(
    ("text", "step", "probability", "words"),
    [
        ("I don’t think it will pass.", "B", 0.3, "don’t"),
        ("It is not likely to pass.", "B", 0.3, "not"),
        ("It probably won't pass.", "B", 0.3, "won't"),
        ("There will be no recession.", "A", 0.1, "no"),
        ("Nobody will buy it.", "A", 0.1, "Nobody"),
        ("The drug will fail to win approval.", "A", 0.1, "fail to"),
        ("He may never walk again.", "C", 0.5, "never"),
        ("There's no way it won't pass.", "E", 0.9, "won't"),
        ("My bet: no deal.", "B", 0.3, "no"),
        ("I am 90% sure it won't ship.", None, 0.1, "won't"),
    ],
)
def test_a_denial_takes_one_less_the_value(text, step, probability, words):
    found = read(text)
    assert (found.bin, found.probability, said(found.denial_words)) == (step, probability, words)
    assert not found.asserts
    assert "denial" in found.tags


@pytest.mark.parametrize(
    ("text", "probability"),
    [
        ("There is a 35% chance that it will certainly pass.", 0.35),
        ("I'd put the odds of a cut at 60–70%.", 0.65),
        ("There is between 20 and 30 percent probability of that.", 0.25),
        ("There is at least an eighty percent chance.", 0.8),
        ("There is a seventy-five percent chance.", 0.75),
        ("There's no more than a 10% chance.", 0.1),
        ("There is a one-in-four chance of a recession.", 0.25),
        ("The odds are 3 to 1 against.", 0.25),
        ("Probability 0.7 that it will pass.", 0.7),
        ("There's a 0% chance it will pass.", 0),
        ("Drug approved by March: 35%", 0.35),
        ("It will open by March. I give it 75%.", 0.75),
    ],
)
def test_a_stated_number_overrides_the_lexicon(text, probability):
    found = read(text)
    assert (found.bin, found.probability, found.tags) == (None, probability, ("stated_number",))


@pytest.mark.parametrize(
    ("text", "step"),
    [
        ("The odds are substantially more than 50/50 that it will pass.", "B"),
        ("There is a better than even chance.", "B"),
        ("There is less than a 50% chance.", "D"),
        ("The odds are well above 80%.", "A"),
        ("Inflation will be 70%.", "A"),
        ("Patients will have a 30% chance of relapse.", "A"),
        ("Inflation next year: 3%", None),
    ],
)
def test_a_qualified_number_is_a_phrase_and_a_quantity_is_no_probability(text, step):
    found = read(text)
    assert (found.bin, found.stated_probability) == (step, None)


@pytest.mark.parametrize(
    ("text", "asks"),
    [
        ("Approval is not guaranteed.", "negated without being denied"),
        ("It's not impossible.", "negated without being denied"),
        ("I don't know if it will pass.", "commits to nothing"),
        ("I never said that the Fed will cut in July.", "commits to nothing"),
        ("It is far from certain that the Senate will act.", "negated without being denied"),
        ("It is by no means certain that it will pass.", "negated without being denied"),
        ("There is little chance that the Senate will pass it.", "not in the lexicon"),
        ("There's zero chance the bill will pass this month.", "not in the lexicon"),
        ("Chances are slim that the deal will close.", "not in the lexicon"),
        ("It is a myth that prices will fall.", "not in the lexicon"),
        ("I'm not convinced the Senate will pass it.", "not in the lexicon"),
        ("No one thinks the bill will pass by July.", "not in the lexicon"),
        ("There's a 150% chance it will pass.", "above 100%"),
        ("It rained.", "No phrase"),
    ],
)
def test_it_asks_where_it_would_have_to_guess(text, asks):
    found = read(text)
    assert found.probability is None
    assert asks in found.questions[0].asks


def test_a_compound_claim_in_a_list_for_the_year_is_two_claims_with_one_deadline():
    text = "ACE360 and BeeFree (IV Examplin) will be approved for sale by FDA."
    parts = read(text, date(2026, 1, 1), annual_list=True).parts
    assert [(part.claim, part.probability, part.deadline) for part in parts] == [
        ("ACE360 will be approved for sale by FDA.", 0.9, date(2026, 12, 31)),
        ("BeeFree (IV Examplin) will be approved for sale by FDA.", 0.9, date(2026, 12, 31)),
    ]


@pytest.mark.parametrize(
    ("text", "parts"),
    [
        (
            "The Fed will cut in September and the ECB may hold.",
            ["The Fed will cut in September|A|2025-09-30", "the ECB may hold.|C|None"],
        ),
        (
            "By 2027, Ace will ship but Bee won't file.",
            ["By 2027, Ace will ship|A|2027-12-31", "Bee won't file.|E|2027-12-31"],
        ),
        (
            "It will cut rates and raise fees by March.",
            ["It will cut rates|A|2026-03-31", "It will raise fees by March.|A|2026-03-31"],
        ),
        (
            "FDA will approve Ace and Bee.",
            ["FDA will approve Ace.|A|None", "FDA will approve Bee.|A|None"],
        ),
        (
            "I think both Ace and Bee will fail.",
            ["I think Ace will fail.|B|None", "I think Bee will fail.|B|None"],
        ),
        ("Ace, Bee and Cy may go.", [f"{name} may go.|C|None" for name in ("Ace", "Bee", "Cy")]),
        ("It rained. It may snow. It will thaw.", ["It may snow.|C|None", "It will thaw.|A|None"]),
        ("Ace or Bee will be approved.", []),
        ("Ace will win or Bee will quit.", []),
        ("Ace and Bee will merge.", []),
        ("The Food and Drug Administration will approve it.", []),
        ("It could happen, and I think it will.", []),
        ("There is a 40% chance that Ace and Bee will be approved.", []),
    ],
)
def test_and_splits_but_or_does_not(text, parts):
    assert [f"{part.claim}|{part.bin}|{part.deadline}" for part in read(text).parts] == parts


@pytest.mark.parametrize(
    ("text", "condition"),
    [
        (
            "If the Fed may cut in July, stocks will rally by December.",
            "If the Fed may cut in July",
        ),
        ("Stocks will rally by December if the Fed doesn't hike.", "if the Fed doesn't hike"),
        ("If it rains then he will quit by December.", "If it rains"),
        ("If it rains the match will be off by December.", "If it rains"),
        ("Unless Congress acts, it will lapse by December.", "Unless Congress acts"),
        ("I'd be shocked if he stays, so he will quit by December.", None),
        ("Even if it doesn't rain in July, he will quit by December.", None),
    ],
)
def test_a_condition_lends_the_claim_no_phrase_denial_or_date(text, condition):
    found = read(text)
    assert said(found.condition_words) == condition
    assert (found.probability, found.deadline) == (0.9, date(2025, 12, 31))


@pytest.mark.parametrize(
    ("text", "reasons"),
    [
        ("It will be a game-changer.", ["VAGUE"]),
        ("We'll open three clinics in July.", ["CONTROL"]),
        ("We will see a recession.", []),
        ("I’m told it will pass.", ["REPORT"]),
        ("Acme will lay off staff by July 10.", ["REPORT"]),
        ("Acme will lay off staff by July 11.", []),
        ("Congress should ban it.", ["NORMATIVE"]),
        ("It must be said that it will pass.", []),
        ("Analysts expect a cut.", ["THIRD_PARTY"]),
        ("It rained.", ["NOT_FORECAST"]),
        ("I think it was a mistake.", ["NOT_FORECAST"]),
        ("Approval is imminent.", []),
    ],
)
def test_words_give_reasons_away(text, reasons):
    assert [each.reason for each in read(text).reasons] == reasons


def test_the_rulebook_drives_it(file):
    own = """
        version = "1"
        maps = []
        [[bins]]
        name = "sure"
        probability = 0.95
        label = "sure"
        phrases = ["nailed on", "c++ (wins)"]
        [[bins]]
        name = "slim"
        probability = 0.2
        label = "slim"
        phrases = ["a long shot"]
    """
    rules = load_claim_rulebook(file(own, "own.toml"))
    assert read("It is nailed on.", rules=rules).probability == 0.95
    assert read("It will be a long shot.", rules=rules).bin == "slim"
    assert read("So C++ (wins).", rules=rules).bin == "sure"
    no_months = replace(RULES, anchors=tuple(a for a in RULES.anchors if a.kind != "month"))
    assert read("It will open by March.", rules=no_months).deadline is None


def test_bad_input_is_refused():
    with pytest.raises(UsageError, match="no words"):
        read(" … ")
    with pytest.raises(TooLargeError, match="5,000 characters"):
        read("It will. " * 600)
    with pytest.raises(UsageError, match="1900 to 2099"):
        read("It will.", date(9999, 12, 31))


PIECES = (
    "will won’t may May not no never probably if and but or by in before until between from to "
    "March Q2 H1 2026 '27 0 31 99999 1.5 70% 50/50 chance years next this the end of decade half "
    "Ace which PDUFA ſix İf , . ? : - ( ) \n"
)


@given(
    st.lists(st.sampled_from(PIECES.split(" ")), max_size=14),
    st.dates(date(2020, 1, 1), date(2030, 1, 1)),
)
def test_any_words_give_a_reading_that_points_into_the_text(pieces, day):
    text = " ".join(["It", *pieces])
    whole = read(text, day)
    for found in (whole, *whole.parts):
        pointers = (found.probability_words, found.denial_words, found.deadline_words)
        for words in filter(None, (*pointers, found.condition_words)):
            assert words.text == text[words.start : words.end] != ""
        assert found.deadline is None or (found.deadline >= day and found.deadline_words)
        assert found.probability is None or (0 <= found.probability <= 1 and pointers[0])
