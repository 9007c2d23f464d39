import pytest

import brierbook
from brierbook.errors import RulebookError
from brierbook.rules.loading import default_rulebook, default_text, load_rulebook


def test_a_rulebook_changes_only_what_it_names(file):
    path = file('version = "2.1"\n[samples]\nminimum = 2\n[forecasts]\nrule = "first"', "club.toml")
    table = [
        {"question": q, "probability": p, "outcome": 1}
        for q, p in zip("aab", (0, 1, 0), strict=True)
    ]
    scores = brierbook.score(table, rules=path)
    assert scores.to_dict()["rules"] == {"name": "club", "version": "2.1", "rule": "first"}
    assert scores["me"].brier.low < scores["me"].brier.value == 1
    assert load_rulebook(path).verdict == default_rulebook().verdict


def test_an_edited_copy_cannot_pass_for_the_default(file):
    assert load_rulebook(file(default_text(), "copy.toml")) == default_rulebook()
    edited = file(default_text().replace("penalty = 10.0", "penalty = 0"), "copy.toml")
    assert load_rulebook(edited).version == "1.0.0+edited"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[ranking]\npenalty = -1", "ranking.penalty must be from 0 to"),
        ("[ranking]\npenalty = nan", "ranking.penalty must be from 0 to"),
        ("[ranking]\npenalti = 1", "ranking.penalti is not a field; there are penalty"),
        ("[samples]\nminimum = true", "samples.minimum must be a whole number"),
        ("[samples]\nfull = 3", "provisional ≤ full"),
        ('[forecasts]\nrule = "best"', "must be one of 'auto', 'time'"),
        ("[verdict]\nstakes = [1.0]", "each of verdict.stakes must be above 0 and below 1"),
        ("[horizons]\ndays = [30, 7]", "rising order"),
        ("ranking = 3", "ranking must be a section"),
        ("= =", "not valid TOML"),
    ],
)
def test_a_bad_field_is_named(file, text, message):
    with pytest.raises(RulebookError, match=message):
        load_rulebook(file(f'version = "1"\n{text}', "rules.toml"))


def test_a_rulebook_needs_a_version(file):
    with pytest.raises(RulebookError, match="needs a version"):
        load_rulebook(file('name = "mine"', "rules.toml"))
