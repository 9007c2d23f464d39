"""Expected values come from the calendar. 5 March 2031 is a Wednesday."""

from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import pytest

from brierbook.errors import AmbiguousError, UsageError
from brierbook.formats.cells.times import read_deadline
from brierbook.formats.typed.moments import read_moment

NOW = datetime(2031, 3, 5, 12, tzinfo=UTC)
BERLIN, NEW_YORK = ZoneInfo("Europe/Berlin"), ZoneInfo("America/New_York")


def read(when, zone=UTC, prefer="future", now=NOW):
    return read_moment(when, now=now, zone=zone, prefer=prefer, what="--closes")


def rows(table):
    return [(said, meant) for meant, ways in table.items() for said in ways.split("|")]


FUTURE = {
    "2031-03-14": "2031-03-14|20310314|2031/3/14|2031-W11-5|14 March 2031|March 14|14/03/2031"
    "|3/14/2031|Mar. 14th, 2031|the 14th of March|14-Mar-2031|Friday, 14 March|next Friday"
    "|14. März 2031|14 de marzo de 2031",
    "2031-03-05": "today|tonight|Wednesday|March 5|end of the day",
    "2031-03-04": "yesterday|last Tuesday",
    "2031-03-06": "tomorrow|in a day|end of tomorrow",
    "2031-03-07": "Friday|  FRI |this Friday",
    "2031-03-08": "in 3 days|three days from now",
    "2031-03-09": "end of the week|this week",
    "2031-03-10": "Monday|next Monday",
    "2031-03-16": "next week|end of next week|2031-W11",
    "2031-02-19": "2 weeks ago",
    "2031-03-31": "end of the month|end of the quarter|end of March|March|March 2031|2031-03",
    "2031-04-03": "03.04.2031",
    "2031-04-04": "04/04/2031",
    "2031-04-05": "in 1 month",
    "2031-04-30": "next month",
    "2031-06-30": "Q2 2031|2031-Q2|Q2|next quarter",
    "2031-12-25": "Christmas",
    "2031-12-31": "2031|end of the year|the end of 2031|New Year’s Eve",
    "2032-01-01": "New Year",
    "2032-02-29": "February|29 February 2032",
    "2032-03-04": "March 4",
    "2032-12-31": "next year|December next year",
    "2033-03-05": "in 2 years",
}
PAST = {
    "2031-03-05": "Wednesday",
    "2031-02-28": "Friday|February|last month",
    "2031-02-26": "last Wednesday",
    "2030-03-14": "March 14",
    "2031-03-04T17:00:00+00:00": "5pm",
}
IN_BERLIN = {
    "2031-03-05T12:00": "now",
    "2031-03-05T14:00": "in 2 hours|3pm",
    "2031-03-05T11:30": "30 minutes ago",
    "2031-03-05T19:00": "tonight at 8pm",
    "2031-03-06T11:00": "noon|tomorrow 12pm",
    "2031-03-07T16:00": "Friday 5pm|5 p.m. on Friday|Friday at 17:00|Friday 11am EST|2031-03-07T17"
    "|2031-03-07T16:00Z|2031-03-07T21:30:00+05:30|20310307T160000Z|2031-03-07 08:00 -0800",
    "2031-03-07T23:00": "Friday midnight|2031-03-07 24:00",
    "2031-03-30T01:30": "2031-03-30 02:30",  # Skipped.
    "2031-10-26T00:30": "2031-10-26 02:30",  # Repeated.
}


@pytest.mark.parametrize(("said", "meant"), rows(FUTURE))
def test_days(said, meant):
    assert read(said).isoformat() == meant


@pytest.mark.parametrize(("said", "meant"), rows(PAST))
def test_looking_back(said, meant):
    assert read(said, prefer="past").isoformat() == meant


@pytest.mark.parametrize(("said", "meant"), rows(IN_BERLIN))
def test_times(said, meant):
    assert read(said, BERLIN).isoformat() == f"{meant}:00+00:00"


def test_today_is_that_of_the_zone():
    assert read("today", ZoneInfo("Pacific/Auckland")) == date(2031, 3, 6)
    assert read("today", NEW_YORK, now=NOW.replace(hour=2)) == date(2031, 3, 4)


def test_hours_elapse_across_a_change_of_clocks():
    eve = datetime(2031, 3, 8, 12, tzinfo=NEW_YORK)
    assert read("in 24 hours", NEW_YORK, now=eve) == datetime(2031, 3, 9, 17, tzinfo=UTC)


def test_a_month_ahead_stops_at_the_end_of_a_short_one():
    assert read("in a month", now=NOW.replace(month=1, day=31)) == date(2031, 2, 28)


def test_dates_and_datetimes_pass_through():
    assert read(date(2031, 3, 14)) == date(2031, 3, 14)
    assert read(NOW, BERLIN) == NOW
    assert read(NOW.replace(tzinfo=None), BERLIN) == NOW.replace(hour=11)


@pytest.mark.parametrize("zone", [UTC, BERLIN, NEW_YORK], ids=str)
@pytest.mark.parametrize(
    "said",
    [
        *["2031-03-30 02:30", "2031-10-26 02:30", "2031-03-09 02:30", "2031-11-02 01:30"],
        *["2031-03-14T17:00:00.25Z", "2031-03-14 17:00:00,5 GMT-8", "14 July 2031 5pm PST"],
        *["03.04.2031 12:30 am", "3/14/2031 24:00", "1 août 2031 9:05 CEST", "2 maart 2031 1pm"],
    ],
)
def test_agrees_with_files(said, zone):
    assert read(said, zone).timestamp() == read_deadline(said, zone, None, "--as-of")


def test_day_or_month_first_is_not_guessed():
    with pytest.raises(AmbiguousError, match=r"--closes “03/04/2031”.*2031-04-03 or 2031-03-04"):
        read("03/04/2031")


@pytest.mark.parametrize(
    "said",
    [
        *["", "soon", "5", "March 32", "31 February", "2031-13-01", "14/03/31", "3/4", "week"],
        *["Monday 14 March 2031", "Friday 13pm", "Friday 25:00", "Friday at 5", "Friday 5pm CST"],
        *["0999-01-01", "9999", "in 99999999999 days", "in 1.5 months", "in 3 days ago"],
        *["tonight at 8:00", "March 5pm", "Friday 9:00-11:00", "2031-03-14+05:00", "14 days 2031"],
        *["2031-03-14T17.5", "14 montag 2031", "14 heute 2031", date(999, 1, 1), date.max],
        pytest.param("1" * 100_000, id="huge"),
    ],
)
def test_refusals(said):
    with pytest.raises(UsageError, match=r"^--closes “"):
        read(said)
