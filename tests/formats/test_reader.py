import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import brierbook
from brierbook.errors import AmbiguousError, UnusableRowsError, UsageError
from brierbook.formats.roles import ROLES


def reasons(scores):
    return {row.line: row.reason for row in scores.rows.skipped}


def test_headers_match_by_synonym_and_content(file):
    scores = brierbook.score(
        file("""
            Date,Prediction,Confidence (%),DUE DATE,Result,Type
            2025-01-01,Finish the quilt,60,2025-01-04,Yes,craft
            2025-01-04,Finish the quilt,90,2025-01-04,,craft
        """)
    )
    assert scores["me"].brier.value == approx((3 * 0.16 + 0.01) / 4)
    assert "“Prediction” as question" in scores.notes[0].text
    assert brierbook.score([{"Prediction": 0.9, "Actual": 1}])["me"].brier.value == approx(0.01)


def test_an_id_beats_a_repeated_text():
    table = [
        {"question_id": n, "question": "Rain?", "probability": 0.5, "outcome": n} for n in (0, 1)
    ]
    assert brierbook.score(table)["me"].n == 2


def test_joined_columns_make_distinct_keys():
    table = [
        {"x": x, "y": y, "p": 0.5, "outcome": 1}
        for x, y in [("a / b", "c"), ("a", "b / c"), ("a", "")]
    ]
    assert brierbook.score(table, columns={"question": "x+y"})["me"].n == 3


def test_an_empty_name_switches_a_role_off():
    table = [{"name": name, "probability": 0.5, "outcome": 1} for name in "ab"]
    assert brierbook.score(table, columns={"forecaster": ""})["me"].n == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("odds,outcome\n0.5,yes", "no probability column.*“odds”.*--column probability=NAME"),
        ("probability,state\n0.5,yes", "no outcome column.*--column outcome=NAME.*--questions"),
        (
            "prob,confidence,outcome\n0.5,0.6,yes",
            '“prob” and “confidence”.*--column "probability=prob"',
        ),
        ("p,outcome,outcome\n0.5,yes,no", "could each be the outcome"),
        (
            "question,p,outcome\nq,0.5,yes\nr,0.5,no\nq,0.5,no",
            "“q” has two values for outcome: “yes” on line 2 .* “no” on line 4 .*--column",
        ),
        ("question,p,outcome\nq,0.5,yes\nq,0.5,void", "two values for outcome"),
        (
            "question,p,outcome,due\nq,0.5,yes,2025-01-01\nq,0.5,yes,2025-02-01",
            "two values for closes_at",
        ),
        ('[{"p": 0.5, "outcome": 1, "outcome": 0}]', "“outcome” twice"),
    ],
)
def test_ambiguity_is_refused_with_its_remedy(file, text, message):
    with pytest.raises(AmbiguousError, match=message):
        brierbook.score(file(text))


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        ({"odds": "p"}, "“odds” is not a role"),
        ({"cluster": "race"}, "no column “race”"),
        ({"outcome": "p+outcome"}, "one column"),
    ],
)
def test_a_wrong_column_option(columns, message):
    with pytest.raises(UsageError, match=message):
        brierbook.score([{"p": 0.5, "outcome": 1}], columns=columns)


BAD_ROWS = """
    forecaster,question,probability,made_at,ends_at,outcome
    ann,a,0.9,2025-01-02,,yes
    ,a,0.5,2025-01-02,,yes
    ann,,0.5,2025-01-02,,yes
    ann,b,,2025-01-02,,yes
    ann,b,likely,2025-01-02,,yes
    ann,b,120%,2025-01-02,,yes
    ann,c,0.5,2025-01-02,,maybe
    ann,a,0.5,,,yes
    ann,a,0.5,2025-01-02,2024-01-01,yes
"""


def test_unusable_rows_are_listed_with_line_and_reason(file):
    scores = brierbook.score(file(BAD_ROWS))
    assert reasons(scores) == {
        3: "there is no forecaster",
        4: "there is no question",
        5: "there is no probability",
        6: "probability “likely” is not a number",
        7: "probability 120% is outside 0 to 100%",
        8: "outcome “maybe” is neither yes nor no",
        9: "it has no time, so it cannot be placed among the question's other forecasts",
        10: "it was withdrawn before it was made",
    }
    assert (scores.rows.read, scores.rows.used, scores["ann"].brier.value) == (9, 1, approx(0.01))


def test_strict_fails_instead(file):
    with pytest.raises(
        UnusableRowsError, match=r"8 rows cannot be used.\n.*line 3: there is no forecaster"
    ):
        brierbook.score(file(BAD_ROWS), strict=True)


def test_questions_may_come_from_a_second_file(file):
    forecasts = file("question,probability\n1,0.9\n2,0.8\n3,0.5")
    questions = file("question,outcome,topic,cluster\n1,yes,x,c\n2,no,y,c\n4,no,y,", "key.csv")
    for scores in (
        brierbook.score(forecasts, questions=questions, by="domain"),
        brierbook.score([forecasts, questions], by="domain"),
    ):
        assert (scores["me"].n, scores["me"].brier.value) == (1, approx(0.325))
        assert [group.by["domain"] for group in scores.groups] == ["x", "y"]
        assert (scores.rows.read, scores.rows.used) == (3, 2)
        assert reasons(scores)[4].startswith("question “3” has no usable row in")


def test_each_file_has_its_own_conventions(file):
    first = file("forecaster,question,p,outcome\nann,q,0.9,yes", "a.csv")
    second = file("Question;User;Confidence\nq;bob;80\nr;bob;x", "b.csv")
    scores = brierbook.score([first, second])
    assert [card.brier.value for card in scores.forecasters] == approx([0.01, 0.04])
    assert [(row.file, row.line) for row in scores.rows.skipped] == [(str(second), 3)]


@pytest.mark.parametrize(
    "outcomes", [["juice"] * 3, ["", "JUICE", ""], ["0", "1", "0"], ["", "yes", ""]]
)
def test_a_winner_is_named_or_marked(outcomes):
    drinks = zip(["tea", "juice", "water"], [50, 30, 20], outcomes, strict=True)
    table = [
        {"question": "q", "option": o, "probability": p, "outcome": won} for o, p, won in drinks
    ]
    assert brierbook.score(table)["me"].brier.value == approx(0.39)


def test_option_rows_form_forecasts(file):
    scores = brierbook.score(
        file("""
            forecaster,question,option,probability,outcome
            revises,q,a,0.2,a
            revises,q,b,0.8,a
            revises,q,a,0.9,a
            revises,q,b,0.1,a
            rounds,q,a,0.33,a
            rounds,q,b,0.33,a
            rounds,q,c,0.33,a
            omits,q,b,1,a
            short,q,a,0.5,a
            short,q,b,0.4,a
            typo,q,a,1,a
            typo,q,b,O,a
            other,r,a,0.5,z
            other,r,b,0.5,z
        """)
    )
    briers = {card.name: card.brier.value for card in scores.forecasters}
    assert briers == approx({"revises": 0.01, "rounds": 1 / 3, "omits": 1})
    assert reasons(scores) == {
        **dict.fromkeys([10, 11], "the options' probabilities sum to 0.9, not 1"),
        12: "another row of the same forecast is unusable",
        13: "probability “O” is not a number",
        **dict.fromkeys([14, 15], "outcome “z” is not among the options “a” and “b”"),
    }


def test_lists_of_probabilities_are_checked():
    lists = [[0.5, 0.3, 0.2], [0.5, 0.5], [1.2, -0.2, 0], "many", None, [0.5, None, 0.5]]
    scores = brierbook.score(
        {
            "questions": [{"question": "q", "options": ["a", "b", "Other"], "outcome": "b"}],
            "forecasts": [
                {"forecaster": f"f{n}", "question": "q", "probabilities": p}
                for n, p in enumerate(lists)
            ],
        }
    )
    assert (scores["f0"].brier.value, scores["f5"].brier.value) == approx((0.39, 0.75))
    assert reasons(scores) == {
        2: "it has 2 probabilities for 3 options",
        3: "an option's probability is outside 0 to 1",
        4: "probabilities “many” are not numbers",
        5: "it names no option, on a choice question",
    }


junk = st.sampled_from(
    [
        "0.5",
        "1",
        "0",
        "70%",
        "yes",
        "no",
        "a",
        "b",
        "",
        None,
        "2025-01-01",
        "2025-02-01 10:00",
        "13/1/25",
        "choice",
        "binary",
        "void",
        "[0.5, 0.5]",
        '["a", "b"]',
        "[]",
        "1e999",
        "-1",
        "\x00",
        0.5,
        1,
        True,
    ]
)


@given(st.lists(st.sampled_from(ROLES), unique=True, max_size=5), st.data())
def test_any_table_is_accounted_for_or_refused_cleanly(roles, data):
    cells = dict.fromkeys(roles, junk)
    likely = {"probability": st.just(0.5) | junk, "outcome": st.just("yes") | junk}
    table = data.draw(st.lists(st.fixed_dictionaries(cells | likely), min_size=1, max_size=6))
    try:
        scores = brierbook.score(table)
    except brierbook.BrierbookError:
        return
    assert scores.rows.read == scores.rows.used + len(scores.rows.skipped)
    assert "nan" not in repr(scores)


def test_na_is_no_cluster_and_no_option(file):
    path = file("question,option,cluster,p,outcome\na,NA,NA,0.5,1\nb,NA,NA,0.5,1\nc,NA,x,0.5,1")
    assert brierbook.score(path)["me"].n == 3


def test_what_is_in_brackets_tells_columns_apart(file):
    path = file("Probability (A),Probability (B),outcome\n0.9,0.6,yes")
    scores = brierbook.score(path, columns={"probability": "probability (b)"})
    assert scores["me"].brier.value == approx(0.16)
    for name in ("Probability (C)", "probability"):
        with pytest.raises(brierbook.BrierbookError, match=r"“Probability \(A\)”"):
            brierbook.score(path, columns={"probability": name})


def test_an_unlisted_winner_falls_to_the_catch_all(file):
    scores = brierbook.score(file("question,option,p,outcome\nq,Other,0.2,cocoa\nq,tea,0.8,cocoa"))
    assert (scores["me"].brier.value, scores.notes[-1].code) == (approx(0.64), "catch_all")


def test_an_unreadable_close_lets_no_forecast_through(file):
    path = file("question,p,due,outcome\nq,0.5,31st Febuary,yes\nq,1,,\nr,0.5,,no")
    assert reasons(brierbook.score(path))[3] == "the question's closes_at cannot be read"


def test_a_forecaster_may_be_called_mean(file):
    assert brierbook.score(file("name,p,outcome\n" + "mean,0.5,1\n" * 4))["mean"].n == 4


def test_confidence_in_a_side_must_be_declared(file):
    path = file("prediction,confidence,outcome\nno,90%,no\nyes,80%,yes")
    with pytest.raises(AmbiguousError, match='--column "side=prediction"'):
        brierbook.score(path)
    assert brierbook.score(path, columns={"side": "prediction"})["me"].brier.value == approx(0.025)
    assert brierbook.score(path, columns={"side": ""})["me"].brier.value == approx(0.425)


def test_a_resolved_flag_is_not_taken_for_the_outcome(file):
    with pytest.raises(AmbiguousError, match="outcome=Came true"):
        brierbook.score(file("p,resolved,Came true\n0.1,TRUE,no\n0.9,FALSE,"))


def test_an_option_that_is_out_leaves_the_question_open(file):
    path = file("question,option,p,outcome\nq,a,0.5,no\nq,b,0.3,\nq,c,0.2,")
    assert brierbook.score(path, strict=True).question_counts.open == 1


def test_a_bare_fraction_among_percentages_is_pointed_out(file):
    sheet = file("How sure,outcome\n70%,yes\n0.4,no\n60,yes\n")
    notes = brierbook.score(sheet, scale="percent", as_of="tomorrow").notes
    assert any("1 number below 1 less than 1%" in note.text for note in notes)
