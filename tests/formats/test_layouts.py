"""Home-made sheets: forms, a column for each option, other languages, and "right" as an outcome."""

import pytest
from pytest import approx

import brierbook
from brierbook.errors import AmbiguousError
from brierbook.formats.options import ReadOptions
from brierbook.formats.reader import read_book

KEY = "Question,Outcome\nRain?,yes\nOver 1.5 goals?,no\nOver 15 goals?,no\n"


def briers(scores):
    return {card.name: card.brier.value for card in scores}


def reasons(scores):
    return {row.line: row.reason for row in scores.rows.skipped}


def test_a_form_is_matched_to_its_key(file):
    form = file("""
        Timestamp,Email Address,Team,rain,Over 1.5 goals?,Over 15 goals? (0-100),Snow?
        2025-01-01 10:00,a@example.org,x,60,30,1,50
        2025-01-02 10:00,a@example.org,x,90,,,
        2025-01-02 11:00,b@example.org,y,,soon,20,
    """)
    key = file(KEY, "key.csv")
    for scores in (brierbook.score([form, key], by="Team"), brierbook.score(form, questions=key)):
        assert briers(scores) == approx(
            {"a@example.org": (0.01 + 0.09 + 0.0001) / 3, "b@example.org": 0.04}
        )
        assert reasons(scores) == {4: "probability “soon” is not a number"}
        assert "not scored: “Team” and “Snow?”" in scores.notes[0].text


def test_a_forms_grid_and_a_key_with_ids(file):
    form = file("Name,How likely? [Rain],How likely? [Forecast holds]\nA,0.8,0.4")
    key = file("question_id,question,outcome\nq1,Rain,1\nq2,Forecast holds,0", "key.csv")
    reading = read_book(form, key, ReadOptions())
    assert reading.book.questions.key.to_list() == ["q1", "q2"]
    assert reading.book.forecasts.probability.tolist() == [0.8, 0.4]
    assert reading.understood[0].format == "form"


def test_a_form_without_its_key_asks_for_one(file):
    with pytest.raises(AmbiguousError, match="add an answer key"):
        brierbook.score(file("Name,Rain?,Snow?\nA,70,20"))


def test_a_column_for_each_option(file):
    scores = brierbook.score(
        file("""
            match,P(home),P(draw),P(away),Outcome home,Outcome draw,Outcome away
            a,50,30,20,0,1,0
            b,50,30,20,,,
            c,50,30,20,1,1,0
            d,50,30,30,1,0,0
            e,50,x,20,1,0,0
            f,50,30,20,void,void,void
        """)
    )
    assert briers(scores) == approx({"me": 0.39})
    assert (scores.question_counts.open, scores.question_counts.annulled) == (1, 1)
    assert reasons(scores) == {
        4: "outcome “1, 1, 0” is not among the options “P(home)”, “P(draw)” and “P(away)”",
        5: "the options' probabilities sum to 1.1, not 1",
        6: "probabilities “0.5 | ? | 0.2” are not numbers",
    }


def test_two_sides_are_one_question_and_two_forecasters_share_it(file):
    scores = brierbook.score(
        file("model,game,p1,p1_outcome,p2,p2_outcome\nA,g,0.8,1,0.2,0\nB,g,0.6,1,0.4,0")
    )
    assert briers(scores) == approx({"A": 0.04, "B": 0.16})
    assert (scores.question_counts.scored, scores["A"].calibration[0].n) == (1, 1)


def test_targets_that_do_not_exclude_each_other_share_a_cluster(file):
    path = file("""
        forecast_date,team,playoffs,playoffs_outcome,final,final_outcome
        2025-01-01,x,0.2,1,0.1,0
        2025-02-01,x,0.9,1,0.5,0
    """)
    card = brierbook.score(path)["me"]
    assert (card.n, card.questions, card.brier.value) == (1, 2, approx((0.01 + 0.25) / 2))


@pytest.mark.parametrize(
    ("header", "yes", "no", "void", "still_open"),
    [
        ("Teilnehmer;Aussage;Sicherheit;Stichtag;Eingetreten", "ja", "nein", "ungültig", "offen"),
        ("Pronostiqueur;Énoncé;Confiance;Date limite;Résultat", "oui", "non", "annulé", "en cours"),
        ("Jugador;Pregunta;Pronóstico;Fecha límite;Resultado", "sí", "no", "anulada", "pendiente"),
        ("Partecipante;Pronostico;Probabilità;Scadenza;Esito", "sì", "no", "annullato", "aperta"),
        ("Usuário;Pergunta;Confiança;Prazo;Resposta", "sim", "não", "anulado", "pendente"),
        ("Deelnemer;Stelling;Zekerheid;Einddatum;Uitslag", "ja", "nee", "ongeldig", "lopend"),
        ("Uczestnik;Pytanie;Prawdopodobieństwo;Termin;Wynik", "tak", "nie", "anulowane", "otwarte"),
        ("Namn;Fråga;Sannolikhet;Slutdatum;Utfall", "sant", "falskt", "void", "öppen"),
        ("Участник;Вопрос;Вероятность;Срок;Исход", "да", "нет", "отменено", "открыт"),
    ],
)
def test_european_sheets(file, header, yes, no, void, still_open):
    rows = [f"A;q {word};0,8;31.01.2025;{word}" for word in (yes, no, void, still_open)]
    path = file("\n".join([header, *rows]))
    scores = brierbook.score(path, strict=True)
    assert briers(scores) == approx({"A": (0.04 + 0.64) / 2})
    assert (scores.question_counts.annulled, scores.question_counts.open) == (1, 1)
    [understood] = read_book(path, None, ReadOptions()).understood
    assert understood.columns.keys() >= {"question", "closes_at"}


def test_a_summary_row_is_known_wherever_its_word_stands(file):
    scores = brierbook.score(file("outcome,p,claim\nyes,0.8,Total\nno,0.4,Rain\n,0.6,Average"))
    assert reasons(scores) == {4: "it is a summary row"}


def test_right_beside_a_low_forecast_asks_what_it_means(file, command):
    path = file("prediction,confidence,outcome\nIt snows in May,5%,right")
    asked = command("score", path)
    assert asked.status == 2
    assert "“right” on line 2" in asked.err
    assert "“it happened” or “I was right”" in asked.err
    for meaning, brier in (("happened", 0.9025), ("correct", 0.0025)):
        [card] = command("score", path, "--right-means", meaning, "--format", "json").json[
            "forecasters"
        ]
        assert card["brier"]["value"] == approx(brier)


def test_being_right_needs_a_side(file):
    path = file("p,outcome\n0.1,wrong\n0.7,wrong\n0.5,right\n0.9,yes")
    scores = brierbook.score(path, right_means="correct")
    assert scores["me"].brier.value == approx((0.81 + 0.49 + 0.01) / 3)
    assert reasons(scores) == {
        4: "outcome “right” needs a forecast on its row that favours one side"
    }
    assert "--right-means" in reasons(brierbook.score(path))[2]
    picks = file("side,p,outcome\nno,0.4,right\nyes,0.9,wrong")
    assert brierbook.score(picks, right_means="correct")["me"].brier.value == approx(0.585)


def test_falsch_is_a_verdict_beside_richtig(file):
    path = file("p;Ergebnis\n0,1;richtig\n0,2;falsch")
    with pytest.raises(AmbiguousError, match="--right-means"):
        brierbook.score(path)
    assert brierbook.score(path, right_means="correct")["me"].brier.value == approx(0.325)
