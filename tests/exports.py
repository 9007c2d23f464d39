"""Synthetic exports, each as file names and their contents."""

import csv
import io
import json

import polars as pl


def as_bytes(content):
    if isinstance(content, pl.DataFrame):
        content.write_parquet(saved := io.BytesIO())
        return saved.getvalue()
    return (content if isinstance(content, str) else json.dumps(content)).encode()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(as_bytes(content))
    return folder


def _csv(header, *records):
    """Write records as Python's csv module does, with lists as Python prints them."""
    writer = csv.DictWriter(text := io.StringIO(), header.split(","))
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


FATEBOOK = """\
Question title,Multiple choice option,Forecast created by,Forecast (scale = 0-1),\
Forecast created at,Question created by,Question created at,Question resolve by,Resolution,\
Resolved at,Your Brier score for this question,Question notes,Question tags
"Rain?",,"A",0.8,2025-01-01 09:05:7,"A",2025-01-01 09:05:7,2025-01-08 00:00:0,\
"YES",2025-01-09 10:00:0,0.08,"By the gauge","weather; home"
"Rain?",,"B",0.6,2025-01-08 15:00:0,"A",2025-01-01 09:05:7,2025-01-08 00:00:0,\
"YES",2025-01-09 10:00:0,0.08,"By the gauge","weather; home"
"Rain?",,"A",0.7,2025-02-01 09:00:0,"A",2025-02-01 09:00:0,2025-02-08 00:00:0,\
"NO",2025-02-09 10:00:0,0.98,,""
"Snow?",,,,2025-03-02 09:00:0,"A",2025-03-01 09:00:0,2035-01-01 00:00:0,,,,,""
"Snow?",,"A",0,2025-03-01 09:00:0,"A",2025-03-01 09:00:0,2035-01-01 00:00:0,,,,,\"\""""


def _response(who, confidence, day):
    made = f"2021-01-{day:02}T09:00:00.000Z"
    return {"user_label": who, "confidence": confidence, "created_at": made, "comment": "Hm."}


_PREDICTION = {
    "id": 1,
    "description": "It floods",
    "creator_label": "a",
    "created_at": "2021-01-01T09:00:00.000Z",
    "deadline": "2021-01-10T12:00:00.000Z",
    "last_judgement_at": "2021-01-20T08:00:00.000Z",
    "mean_confidence": 50,
    "outcome": False,
    "withdrawn": False,
    "responses": [_response("a", 1, 1), _response("b", None, 2), _response("b", 99, 15)],
}
PREDICTIONBOOK = {
    "user": {"email": "a@example.org"},
    "predictions": [
        _PREDICTION,
        _PREDICTION
        | {"id": 2, "withdrawn": True, "mean_confidence": 20, "responses": [_response("a", 20, 1)]},
    ],
}

_NOON = 1_735_732_800_000
_MARKET = {"question": "Q", "outcomeType": "BINARY", "isResolved": True, "createdTime": _NOON}
_BET = {
    "userId": "u1",
    "contractId": "m1",
    "createdTime": _NOON + 9,
    "amount": 5,
    "probBefore": 0.5,
}
MANIFOLD = {
    "markets.json": [
        _MARKET | {"id": "m1", "resolution": "YES", "p": 0.5, "closeTime": 9e15},
        _MARKET | {"id": "m2", "resolution": "MKT", "resolutionProbability": 0.6},
        _MARKET | {"id": "m3", "resolution": "x9", "outcomeType": "MULTIPLE_CHOICE"},
    ],
    "bets.json": [
        _BET | {"probAfter": 0.5, "contractId": "m3", "answerId": "x9"},
        _BET | {"probAfter": 0.1, "isRedemption": True},
        _BET | {"probAfter": 0.2, "amount": 0},
        _BET | {"probAfter": 0.7, "amount": -3, "outcome": "NO"},
        _BET | {"probAfter": 0.9},
        _BET | {"probAfter": 0.6, "contractId": "m2", "createdTime": _NOON + 1},
    ],
}

GJP = {
    "ifps.csv": """\
ifp_id,q_text,q_desc,q_status,date_start,date_to_close,date_closed,outcome,n_opts,options
1-0,Flood?,By the gauge.,closed,1/2/12,2/3/12,2/3/12,b,2,"(a) Yes, (b) No"
2-0,Who?,,closed,1/2/12,2/3/12,3/5/12,c,3,"(a) Red, (b) Blue, or green, (c) Neither"
3-1,Shut?,,voided,1/2/12,2/3/12,NA,,2,"If it snows :  (a) Yes, (b) No"
""",
    "survey_fcasts.yr1.tab": """\
ifp_id,user_id,forecast_id,fcast_type,answer_option,value,team,timestamp
1-0,7,-1,0,a,0.4,NA,2012-01-03 12:00:00
1-0,7,-1,1,b,0.6,NA,2012-01-03 12:00:01
1-0,7,-2,1,b,0.8,NA,2012-01-05 12:00:00
1-0,7,-2,1,a,0.2,NA,2012-01-05 12:00:00
1-0,7,-3,4,a,0.9,NA,2012-01-09 12:00:00
1-0,7,-3,1,b,0.1,NA,2012-01-09 12:00:00
2-0,7,-4,0,a,0.2,NA,2012-01-05 12:00:00
2-0,7,-4,0,b,0.3,NA,2012-01-05 12:00:00
2-0,7,-4,0,c,0.5,NA,2012-01-05 12:00:00
3-1,7,-5,0,a,1,NA,2012-01-05 12:00:00
3-1,7,-5,0,b,0,NA,2012-01-05 12:00:00
1-0,NULL,-6,0,a,0,NA,2012-01-05 12:00:00
1-0,NULL,-6,0,b,1,NA,2012-01-05 12:00:00
""".replace(",", "\t"),
}

HUB_CSV = "model-output/t-one/2025-01-11-t-one.csv"
HUB = {
    HUB_CSV: """\
reference_date,target,horizon,target_end_date,location,output_type,output_type_id,value
2025-01-11,inc hosp,1,2025-01-18,01,quantile,0.25,8
2025-01-11,inc hosp,1,2025-01-18,01,quantile,0.5,10
2025-01-11,inc hosp,1,2025-01-18,01,quantile,0.75,12
2025-01-11,change,1,2025-01-18,01,pmf,up,0.7
2025-01-11,change,1,2025-01-18,01,pmf,down,0.3
2025-01-11,inc hosp,1,2025-01-18,01,sample,1,14
""",
    "model-output/t-two/2025-01-11-t-two.parquet": pl.DataFrame(
        {"output_type_id": [0.25, 0.5, 0.75]}
    ).with_columns(
        location=1,
        horizon=1.0,
        target=pl.lit("inc hosp"),
        reference_date=pl.date(2025, 1, 11),
        target_end_date=pl.date(2025, 1, 18),
        output_type=pl.lit("quantile"),
        value=11,
    ),
    "target-data/oracle-output.csv": """\
location,target_end_date,target,output_type,output_type_id,oracle_value
01,2025-01-18,inc hosp,quantile,NA,11
01,2025-01-18,inc hosp,mean,NA,11
01,2025-01-18,change,pmf,up,1
01,2025-01-18,change,pmf,down,0
""",
    "hub-config/tasks.json": "{ not a table",
}

_SET = {"forecast_due_date": "2025-01-05", "question_set": "2025-01-05-llm.json"}
_M1, _M2 = ({"id": name, "source": "manifold"} for name in ("m1", "m2"))
_X = {"id": "X", "source": "fred"}
_ASKED = {"question": "Q", "freeze_datetime_value": "0.6", "resolution_dates": "N/A"}
FORECASTBENCH = {
    "questions.json": _SET
    | {
        "questions": [
            _M1 | _ASKED,
            _M2 | _ASKED,
            _X
            | {
                "question": "Higher on {resolution_date} than on {forecast_due_date}?",
                "freeze_datetime_value": "0.25",
                "resolution_dates": ["2025-01-12", "2025-02-04", "2026-01-05"],
            },
        ]
    },
    "bot.json": _SET
    | {
        "organization": "Lab",
        "model": "bot",
        "forecasts": [
            _M1 | {"forecast": 0.8, "resolution_date": None, "reasoning": "A hunch."},
            _M2 | {"forecast": 0.8, "resolution_date": None},
            _X | {"forecast": 0.3, "resolution_date": "2025-01-12"},
            _X | {"forecast": 0.3, "resolution_date": "2026-01-05"},
            _M1 | {"forecast": 0.5, "id": ["m1", "m2"], "direction": [1, 1]},
            _X | {"forecast": 1.5, "resolution_date": "2025-02-04"},
            _M1 | {"forecast": 0.5, "id": "m9"},
            _X | {"forecast": 0.5},
        ],
    },
    "resolutions.json": _SET
    | {
        "resolutions": [
            _M1 | {"resolution_date": "2025-02-01", "resolved_to": 1.0, "resolved": True},
            _M2 | {"resolution_date": "2025-02-01", "resolved_to": 1.0, "resolved": False},
            _X | {"resolution_date": "2025-01-12", "resolved_to": 0.0, "resolved": True},
            _X | {"resolution_date": "2025-02-04", "resolved_to": 1.0, "resolved": True},
        ]
    },
}


def _at(day):
    return f"2025-01-{day:02} 00:00:00+00:00"


def _question(number, kind, resolution, points=None, **more):
    life = {"Open Time": _at(1), "Scheduled Close Time": _at(11), "Resolution Known Time": _at(25)}
    bounds = {"Lower Bound": points[0], "Upper Bound": points[-1]} if points else {}
    return {
        "Question ID": number,
        "Question Title": "How many?",
        "Question Type": kind,
        "Resolution": resolution,
        "Continuous Range": points,
        "Include Bots in Aggregates": False,
        **life,
        **bounds,
        **more,
    }


def _forecast(question, column, value, start=1, end=None, **more):
    who = {"Forecaster ID": 5, "Forecaster Username": "a", "Is Bot": False}
    times = {"Start Time": _at(start), "End Time": end and _at(end)}
    return {"Question ID": question, column: value, **who, **times, **more}


_YES, _EACH, _CDF = "Probability Yes", "Probability Yes Per Category", "Continuous CDF"
_ROBOT = {"Forecaster ID": 6, "Forecaster Username": "robot", "Is Bot": True}
_CROWD = {"Forecaster ID": None, "Forecaster Username": "recency_weighted", "Forecaster Count": 2}
METACULUS = {
    "question_data.csv": _csv(
        "Question ID,Question Title,Label,Question Type,MC Options (All),Lower Bound,Upper Bound,"
        "Continuous Range,Open Time,Scheduled Close Time,Resolution,Resolution Known Time,"
        "Include Bots in Aggregates",
        _question(1, "binary", "yes"),
        _question(
            2, "multiple_choice", "it's, b", **{"MC Options (All)": ["a", "it's, b", "c", "Other"]}
        ),
        _question(3, "numeric", 500, [1.0, 10.0, 100.0, 1000.0, 10000.0]),
        _question(4, "discrete", 1, [-0.5, 0.25, 1.0, 1.75, 2.5], Label="May"),
        _question(5, "date", _at(18), ["2025-01-01", "2025-01-11", "2025-01-21"]),
        _question(6, "binary", None),
    ),
    "forecast_data.csv": _csv(
        "Question ID,Forecaster ID,Forecaster Username,Is Bot,Start Time,End Time,Forecaster Count,"
        f"{_YES},{_EACH},{_CDF}",
        _forecast(1, _YES, 0.5, end=3),
        _forecast(1, _YES, 0.8, start=3),
        _forecast(1, _YES, 0.1, end=6, **_ROBOT),
        _forecast(2, _EACH, [0.5, 0.3, None, 0.2]),
        _forecast(3, _CDF, [0.0, 0.1, 0.3, 0.6, 1.0]),
        _forecast(4, _CDF, [0.0, 0.2, 0.7, 1.0]),
        _forecast(5, _CDF, [0.0, 0.1, 0.3, 0.6, 1.0]),
        _forecast(6, _YES, 0.4),
        _forecast(1, _YES, 0.6, **_CROWD),
    ),
    "score_data.csv": "Question ID,User ID,User Username,Score Type,Score,Coverage\n",
    "README.md": "# Data",
}
