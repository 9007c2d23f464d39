"""Run the site in one process or several."""

import gc
import logging
import os
import socket
from collections.abc import Callable
from contextlib import closing
from logging.config import dictConfig
from tempfile import TemporaryDirectory

import uvicorn
from fastapi import FastAPI
from uvicorn.supervisors import Multiprocess

from brierbook.api.ledger import Ledger
from brierbook.errors import UsageError
from brierbook.web import logs
from brierbook.web.app import create_app
from brierbook.web.settings import Settings, is_loopback
from brierbook.web.site import Site


def run(settings: Settings, *, port: int, workers: int, say: Callable[[str], None]) -> None:
    with closing(_listen(settings.host, port)) as listener:
        host = "127.0.0.1" if settings.host in ("0.0.0.0", "::") else settings.host
        own = f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}"
        base = (settings.url or own).rstrip("/")
        if is_kept := settings.log_format == "json":
            dictConfig(logs.configuration(settings))
            say = logging.getLogger("brierbook").info
        with Ledger(settings.ledger) as ledger:
            entrance, is_new = Site(ledger._store, settings).entrance, not len(ledger)
            entrance.open()
            secret = None if is_kept else entrance.first_link()  # No link goes in a log that lasts.
        say(f"Serving {ledger.location}{', which is new,' * is_new} at {base}")
        if secret:
            say(f"Become its first admin, with this link that works once: {base}/password/{secret}")
        if not (is_loopback(settings.host) or base.startswith("https")):
            say("Passwords cross the network in the clear. Put TLS in front, and give --url.")
        settings.hand_to_workers()
        config = uvicorn.Config(
            f"{__name__}:worker",
            factory=True,
            workers=workers,
            access_log=False,
            log_config=logs.configuration(settings),
            forwarded_allow_ips=settings.trusted_proxies,
            server_header=False,
            timeout_graceful_shutdown=10,
        )
        if workers == 1:
            uvicorn.Server(config).run([listener])
        else:
            with TemporaryDirectory() as counts:
                os.environ["PROMETHEUS_MULTIPROC_DIR"] = counts
                Multiprocess(config, sockets=[listener]).run()


def worker() -> FastAPI:
    settings = Settings.handed()
    app = create_app(Ledger(settings.ledger, create=False)._store, settings)
    gc.freeze()
    gc.set_threshold(20_000)  # Or the requests that wait for a commit are swept again and again.
    return app


def _listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise UsageError(f"Cannot listen on {host} port {port}: {reason}.") from None
    # Connections inherit this. Without it, each reply can wait 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
