"""An Atom feed of questions and outcomes, and a calendar of what is due. Neither has a forecast."""

from datetime import timedelta

import icalendar
from starlette.responses import Response

from brierbook.arena import search, showing, trails
from brierbook.arena.search import Filter
from brierbook.model.instants import moment
from brierbook.reports.escaping import printable
from brierbook.web import listings, rendering
from brierbook.web.access import Access
from brierbook.web.replies import Reply
from brierbook.web.routing import Routes
from brierbook.web.visits import Visit

routes = Routes()
_NEWS, _DUE = 50, 500


@routes.get("/feed.atom", Access.SUBSCRIBER)
def news(visit: Visit) -> Reply:
    events = listings.events(visit, trails.news(visit.gate, _NEWS))
    text = rendering.text(
        "feed.xml",
        visit=visit,
        origin=visit.view.checkpoint.origin,
        updated=events[0].recorded_at if events else moment(visit.view.now),
        events=events,
        about=listings.questions_of(visit, events),
    )
    return Response(text, media_type="application/atom+xml")


@routes.get("/due.ics", Access.SUBSCRIBER)
def calendar(visit: Visit) -> Reply:
    stages = (Filter(stage="running"), Filter(stage="overdue", newest=True))
    due = [at for stage in stages for at in search.find(visit.gate, stage, most=_DUE)]
    feed, origin = icalendar.Calendar(), visit.view.checkpoint.origin.replace("/", "-")
    about = {"version": "2.0", "prodid": "-//Brierbook//EN", "x-wr-calname": visit.preferences.name}
    for name, item in about.items():
        feed.add(name, printable(item))
    for question in showing.questions(visit.gate, visit.cut, due):
        if not (start := question.closes_on or question.closes_at):
            continue
        event = icalendar.Event()
        event.add("uid", f"{question.position}@{origin}")
        event.add("dtstamp", moment(visit.view.now).replace(microsecond=0))
        event.add("dtstart", start)
        event.add(
            "dtend",
            start + timedelta(days=1) if question.closes_on else start + timedelta(minutes=1),
        )
        event.add("summary", printable(f"Closes: {question.title}"))
        event.add("url", f"{visit.base}/questions/{question.position}")
        event.add("transp", "TRANSPARENT")
        feed.add_component(event)
    return Response(feed.to_ical(), media_type="text/calendar")
