"""Headers in German, French, Spanish, Italian, Portuguese, Dutch, Polish, the Nordic languages,
Czech and Russian. They rank below every synonym in `roles`, and accents do not matter."""

PREDICTION_TOO = "prognose prognoza prognos pronostic pronostico prognostico previsao прогноз"
PREDICTION = f"vorhersage prevision prediccion previsione voorspelling {PREDICTION_TOO}"
"""The heading of either the statement or its probability, as the cells show."""

TRANSLATIONS = {
    "probability": "waarschijnlijkheid prawdopodobienstwo sannolikhet sandsynlighed sannsynlighet "
    "todennakoisyys pravdepodobnost вероятность | "
    "sicherheit konfidenz zuversicht confiance confianza fiducia confianca zekerheid pewnosc "
    f"szansa уверенность | {PREDICTION}",
    "question": "pytanie fraga spørgsmål spørsmål kysymys otazka вопрос questao | "
    "ereignis aussage evenement enonce evento afirmacion gebeurtenis stelling zdarzenie событие | "
    f"{PREDICTION_TOO}",
    "forecaster": "teilnehmer prognostiker pronostiqueur participante pronosticador partecipante "
    "deelnemer voorspeller uczestnik deltagare deltager участник | "
    "benutzer spieler utilisateur joueur usuario jugador utente giocatore gebruiker speler | "
    "imie namn navn nimi jmeno имя",
    "made_at": "erstellt erstellt_am prognosedatum date_de_prevision fecha_de_prediccion | "
    "zeitstempel horodateur horodatage marca_temporal informazioni_cronologiche "
    "carimbo_de_data_hora tijdstempel sygnatura_czasowa tidsstampel tidsstempel aikaleima "
    "отметка_времени | dato paivamaara дата",
    "closes_at": "stichtag fallig fallig_am falligkeit date_limite fecha_limite plazo vencimiento "
    "prazo data_limite einddatum vervaldatum termin slutdatum срок",
    "known_at": "aufgelost_am entschieden_am date_de_resolution fecha_de_resolucion "
    "data_di_risoluzione data_de_resolucao",
    "outcome": "eingetreten ausgang resultaat uitslag wynik utfall udfald tulos vysledek результат "
    "исход | antwort reponse respuesta risposta resposta antwoord odpowiedz ответ",
    "domain": "kategorie categorie categoria kategoria kategori категория | "
    "thema bereich domaine tema onderwerp",
}
