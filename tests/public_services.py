"""One loopback server that plays each public service as its documents describe it, traps included.

It shares no code with Brierbook. All of its data is synthetic.
"""

import json
from datetime import UTC, date, datetime, timedelta
from urllib.parse import parse_qsl, unquote, urlsplit

from tests.stand_ins import Answer, Server

FRED_KEY = "0123456789abcdef0123456789abcdef"
FOREVER = "9999-12-31"
HTML = {"Content-Type": "text/html; charset=utf-8"}


def as_json(body, status=200):
    return Answer(status, json.dumps(body).encode(), {"Content-Type": "application/json"})


def seconds(text):
    return int(datetime.fromisoformat(text).replace(tzinfo=UTC).timestamp())


class World(Server):
    """The first part of a path names the service."""

    def __init__(self, clock):
        super().__init__()
        self.clock, self.page_size = clock, 1000
        self.vintages = {}
        """By series: the period, the day of publication and the value."""
        self.indicators, self.updated = {}, "2031-03-05"
        self.rates = {}
        """By day and currency, for a euro."""
        self.charts, self.contracts, self.tokens, self.pages = {}, {}, {}, {}
        self.results, self.silent_engines, self.serves_json = [], [], True
        self.studies = []

    def asked(self, service):
        return [path for path, *_ in self.requests if path.startswith(f"/{service}/")]

    def answer(self, path, body):
        parts = urlsplit(path)
        _, service, *rest = map(unquote, parts.path.split("/"))
        return getattr(self, f"_{service}")(rest, dict(parse_qsl(parts.query)))

    def publish(self, site, text, day=None, *, listed=None, head=""):
        """Put a page on a site of its own, and have the search find it."""
        name = f"{len(self.pages)}.html"
        meta = f'<meta property="article:published_time" content="{day}T09:00:00Z">' * bool(day)
        paragraphs = "".join(f"<p>{part}</p>" for part in text.split("\n"))
        page = f"<html><head><title>News</title>{meta}{head}</head><body>{paragraphs}</body></html>"
        self.pages[name] = Answer(body=page.encode(), headers=HTML)
        url = self.address(site, name)
        self.results.append(
            {"url": url, "title": text[:60], "content": text, "publishedDate": listed}
        )
        return url

    def address(self, site, name):
        return f"{self.url.replace('127.0.0.1', site)}/web/{name}"

    def register(self, drug, conditions, submitted, *, also=(), posted="2099-01-01"):
        status = {"studyFirstSubmitDate": submitted} if submitted else {}
        protocol = {
            "identificationModule": {"nctId": f"NCT{len(self.studies):08}"},
            "statusModule": status | {"studyFirstPostDateStruct": {"date": posted}},
            "conditionsModule": {"conditions": conditions},
            "armsInterventionsModule": {"interventions": [{"name": drug, "otherNames": also}]},
        }
        self.studies.append({"protocolSection": protocol})

    def _web(self, path, _):
        return self.pages.get(path[0]) or Answer(404)

    def _fred(self, _, query):
        def refuse(message):
            return as_json({"error_code": 400, "error_message": f"Bad Request. {message}"}, 400)

        today = str((self.clock.now - timedelta(hours=6)).date())  # It is in St. Louis.
        start, end = (query.get(f"realtime_{side}", today) for side in ("start", "end"))
        if query.get("file_type") != "json":
            return Answer(body=b"<?xml version='1.0'?><observations/>")
        if query.get("api_key") != FRED_KEY:
            return refuse(f"The value {query.get('api_key')} for api_key is not registered.")
        if (known := self.vintages.get(query["series_id"])) is None:
            return refuse("The series does not exist.")
        if isinstance(known, str):
            return refuse(known)
        if start > today or today < end != FOREVER:
            return refuse("Variable realtime_start can not be after today's date.")
        out, rows = sorted(row for row in known if row[1] <= today), []
        for (period, since, value), later in zip(out, [*out[1:], [None]], strict=False):
            is_revised = later[0] == period
            until = str(date.fromisoformat(later[1]) - timedelta(1)) if is_revised else FOREVER
            if period >= query.get("observation_start", "") and since <= end and until >= start:
                span = {"realtime_start": max(since, start), "realtime_end": min(until, end)}
                rows.append(span | {"date": period, "value": value})
        if not rows:
            return refuse("No vintage dates exist for the specified real-time period.")
        page = rows[int(query.get("offset", 0)) :][: self.page_size]
        return as_json({"count": len(rows), "observations": page})

    def _worldbank(self, path, query):
        country, size, page = path[2], min(int(query["per_page"]), self.page_size), query["page"]
        if query.get("format") != "json":
            return Answer(body=b"<wb:data/>")
        if (known := self.indicators.get(f"{country}/{path[4]}")) is None:
            return as_json([{"message": [{"id": "120", "key": "Invalid value", "value": "No."}]}])
        if not known:
            return as_json([{"page": 0, "pages": 0, "total": 0}, None])
        # A range of dates that has no data is ignored, and so every range is here.
        own = {"country": {"id": country[:2]}, "countryiso3code": country * (len(country) == 3)}
        rows = [own | {"date": day, "value": value} for day, value in sorted(known.items())][::-1]
        about = {"page": page, "pages": str(-(-len(rows) // size)), "lastupdated": self.updated}
        return as_json([about, rows[(int(page) - 1) * size :][:size]])

    def _ecb(self, _, query):
        quotes, days = query["quotes"].split(","), sorted(self.rates)
        if not set(quotes) <= {name for own in self.rates.values() for name in own}:
            return as_json({"status": 422, "message": "invalid currency"}, 422)
        blend = 0 if query.get("providers") == "ECB" else 0.01
        # A start that has no rate gets that of an earlier day.
        first = max([day for day in days if day <= query["from"]], default=query["from"])
        last = min(query["to"], str(self.clock.now.date()))
        return as_json(
            [
                {"date": day, "base": "EUR", "quote": name, "rate": self.rates[day][name] + blend}
                for day in days
                for name in quotes
                if first <= day <= last
            ]
        )

    def _yahoo(self, path, _):
        if not self.requests[-1][2].get("User-Agent"):
            return Answer(429, b"Too Many Requests")
        if not (known := self.charts.get(path[-1])):
            return as_json({"chart": {"result": None, "error": {"code": "Not Found"}}}, 404)
        meta = {"currency": "USD", "exchangeTimezoneName": "America/New_York"}
        closes = list(known["closes"].values())
        chart = {
            "meta": meta | {"dataGranularity": "1d"} | known.get("meta", {}),
            "indicators": {
                "quote": [{"close": closes} if closes else {}],
                "adjclose": [{"adjclose": [close and close / 2 for close in closes]}],
            },
            **({"timestamp": list(map(seconds, known["closes"]))} if closes else {}),
            **({"events": known["events"]} if "events" in known else {}),
        }
        return as_json({"chart": {"result": [chart], "error": None}})

    def _manifold(self, path, query):
        if path[1] == "search-markets":
            return as_json([{"slug": slug} for slug in self.contracts])
        if path[1] == "bets":
            if not query.keys() <= {"contractId", "beforeTime", "limit", "before"}:
                return as_json({"message": "Unknown parameter"}, 400)
            bets = self.contracts[query["contractId"].removeprefix("id-")].get("bets", [])
            return as_json([b for b in bets[::-1] if b["createdTime"] < int(query["beforeTime"])])
        if (known := self.contracts.get(path[2])) is None:
            return as_json({"message": "Contract not found"}, 404)
        usual = {"id": f"id-{path[2]}", "outcomeType": "BINARY", "isResolved": False}
        return as_json(usual | {"probability": 0.99} | known)

    def _polymarket(self, _, query):
        def listed(slug, known):
            ids = [f"{slug}:{name}" for name in known["outcomes"]]
            lists = {"outcomes": json.dumps(known["outcomes"]), "clobTokenIds": json.dumps(ids)}
            return {"slug": slug, "umaResolutionStatus": known.get("status"), **lists}

        return as_json([listed(*m) for m in self.tokens.items() if query.get("slug", m[0]) == m[0]])

    def _polymarket_data(self, _, query):
        slug, side = query["token_id"].split(":")
        points = [
            {"timestamp": seconds(at), "price": price if side == "Yes" else 1 - price}
            for at, price in self.tokens[slug].get("prices", {}).items()
            if seconds(at) <= int(query["as_of"])
        ]
        return as_json({"data": points[-1:], "pagination": {"has_more": False}})

    def _searxng(self, _, query):
        if query.get("format") != "json" or not self.serves_json:
            return Answer(403, b"Forbidden")
        return as_json({"results": self.results, "unresponsive_engines": self.silent_engines})

    def _trials(self, _, query):
        """The search is loose, as one with synonyms is, and its second page is always empty."""
        start = query["query.intr"].strip('"').lower()[:4]
        found = [study for study in self.studies if start in json.dumps(study).lower()]
        pages = [found[n : n + self.page_size] for n in range(0, len(found), self.page_size)]
        pages, number = [*pages[:1], [], *pages[1:]], int(query.get("pageToken", 0))
        more = {"nextPageToken": str(number + 1)} if number + 1 < len(pages) else {}
        return as_json({"studies": pages[number], **more})
