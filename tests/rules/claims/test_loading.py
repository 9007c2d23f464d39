import pytest

from brierbook.errors import RulebookError
from brierbook.rules.claims.loading import (
    BUILT_IN,
    built_in,
    built_in_text,
    load_claim_rulebook,
    read_claim_rulebook,
)
from brierbook.rules.claims.rulebook import by_name
from brierbook.rules.writing import as_toml


@pytest.fixture
def load(tmp_path):
    def load(text):
        (tmp_path / "mine.toml").write_text(text, "utf-8")
        return load_claim_rulebook(tmp_path / "mine.toml")

    return load


@pytest.mark.parametrize("name", BUILT_IN)
def test_a_rulebook_survives_being_written_out(name):
    assert read_claim_rulebook(as_toml(built_in(name))) == built_in(name)
    assert len(built_in(name).templates) == 8


def test_an_emptied_table_stays_empty_when_written_out(load):
    mine = load('version = "2"\nmaps = []')
    assert read_claim_rulebook(as_toml(mine)).maps == ()


def test_a_section_is_merged_and_a_table_replaced(load):
    mine = load(
        'version = "2"\n[windows]\nundated_months = 12\n'
        '[[areas]]\nname = "trams"\nlabel = "Trams"\nmeaning = "All about trams."'
    )
    assert (mine.name, mine.windows.undated_months, mine.windows.market_days) == ("mine", 12, 7)
    assert list(by_name(mine.areas)) == ["trams"]


def test_an_edited_copy_does_not_pass_for_the_published_rules(load):
    text = built_in_text("psychiatry")
    assert load(text).version == "1.1.0"
    assert load(text.replace("0.563", "0.6")).version == "1.1.0+edited"


@pytest.mark.parametrize(
    ("old", "new", "fault"),
    [
        ("probability = 0.7", "probability = 0.95", "the likeliest first"),
        ("probability = 0.7", "probability = 7", r"bins\[2\].probability must be above 0"),
        ('label = "probably"\n', "", r"bins\[2\].label is missing"),
        ('name = "B"', 'name = "A"', "different names"),
        ('"perhaps"', '"Likely"', "“Likely” is in two bins"),
        ("0.93, 0.75,", "0.93,", "kent needs one probability for each bin"),
        ('name = "kent"', 'name = "dated_only"', "name of another variant"),
        ('name = "AMBIGUOUS"', 'name = "UNCLEAR"', "a list that has AMBIGUOUS"),
        ("clusters = 30", "clusters = 9", "whose clusters rise"),
        ('asks = "What is the last day of that meeting?"', "", "meeting needs `phrases` and"),
        ('name = "politics"', 'name = "../up"', "letters, digits and _"),
    ],
)
def test_a_rulebook_that_cannot_work_is_refused_by_field(load, old, new, fault):
    with pytest.raises(RulebookError, match=fault):
        load(built_in_text().replace(old, new))
