"""Bots that forecast as fast as they can, retry as the manual says, and remember each answer."""

import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from itertools import count
from threading import Event
from uuid import uuid4

from brierbook.api.member import Member
from brierbook.arena.forecasters import OWNER
from brierbook.model.agents import Makeup


def enrolled(ledger, number):
    owner, size = Member(ledger._store, OWNER), len(ledger)
    return [owner.add_agent(f"Bot {size}-{n}", Makeup()).token for n in range(number)]


class Crowd:
    def __init__(self, slug):
        self.path, self.stop = f"/api/v1/agent/questions/{slug}/forecast", Event()
        self.acknowledged, self.times, self.refusals = {}, [], []

    def forecast(self, client):
        with closing(client):
            for number in count():
                name = uuid4().hex
                body = {"probability": (1 + number % 98) / 100, "reasoning": name}
                while (reply := client.call(self.path, body, Idempotency_Key=name)).status != 201:
                    is_told = reply.status != 503 or "Retry-After" in reply.headers
                    self.refusals.append((reply.status, reply.json["code"] if is_told else None))
                    if reply.status != 503 or self.stop.wait(0.2):
                        return
                self.acknowledged[name] = reply.json["position"]
                self.times.append(time.monotonic())
                if self.stop.is_set():
                    return

    def audit(self, ledger):
        """Return how many acknowledged forecasts are not where they were said to be, or twice."""
        events = ledger.log(last=len(ledger), kinds="forecast")
        kept = [(event.texts.get("reasoning"), event.position) for event in events]
        copies = Counter(name for name, _ in kept if name)
        return len(self.acknowledged.items() - set(kept)), copies.total() - len(copies)


@contextmanager
def forecasting(clients, slug):
    crowd = Crowd(slug)
    with ThreadPoolExecutor(len(clients)) as pool:
        running = [pool.submit(crowd.forecast, client) for client in clients]
        try:
            yield crowd
        finally:
            crowd.stop.set()
        for each in running:
            each.result()
