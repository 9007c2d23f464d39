"""Real processes on loopback: PostgreSQL, servers and nginx, set up by the files in deploy/."""

import json
import os
import re
import shlex
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

DEPLOY = Path(__file__).parents[1] / "deploy"
POSTGRES = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin")
METRICS_TOKEN = "a synthetic token"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(holds, seconds=90):
    give_up = time.monotonic() + seconds
    while time.monotonic() < give_up:
        with suppress(OSError, HTTPException):
            if found := holds():
                return found
        time.sleep(0.05)
    raise TimeoutError(f"It did not come about in {seconds} seconds.")


class Process:
    """It leads a group of its own, so that a kill reaches its children too."""

    def __init__(self, line, log, is_up, **options):
        self._line, self.log, self.is_up, self._options = list(map(str, line)), log, is_up, options
        self.child = None

    def start(self):
        with self.log.open("ab") as sink:
            self.child = subprocess.Popen(
                self._line, stdout=sink, stderr=sink, start_new_session=True, **self._options
            )
        return self

    def wait(self):
        wait_until(lambda: self.child.poll() is not None or self.is_up())
        assert self.child.poll() is None, self.log.read_text()

    def kill(self):
        if self.child and self.child.poll() is None:
            self.child.send_signal(signal.SIGSTOP)
            children = Path(f"/proc/{self.child.pid}/task/{self.child.pid}/children").read_text()
            for pid in children.split():  # PostgreSQL's leave the group.
                with suppress(ProcessLookupError):
                    os.kill(int(pid), signal.SIGKILL)
            os.killpg(self.child.pid, signal.SIGKILL)
            self.child.wait()

    def stop(self, how=signal.SIGTERM):
        if self.child and self.child.poll() is None:
            self.child.send_signal(how)
            self.child.wait(60)

    @property
    def megabytes(self):
        status = Path(f"/proc/{self.child.pid}/status").read_text()
        return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1024


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class Client:
    """It keeps its connection, and takes little time, so that many can run beside the servers."""

    def __init__(self, port, token=None, certificate=None):
        self._headers = {"Content-Type": "application/json"}
        self._headers |= {"Authorization": f"Bearer {token}"} if token else {}
        self._connection = HTTPConnection("127.0.0.1", port, timeout=120)
        if certificate:
            trust = ssl.create_default_context(cafile=certificate)
            self._connection = HTTPSConnection("127.0.0.1", port, timeout=120, context=trust)

    def call(self, path, body=None, method="POST", **headers):
        headers = self._headers | {name.replace("_", "-"): own for name, own in headers.items()}
        method, data = ("GET", None) if body is None else (method, json.dumps(body).encode())
        try:
            self._connection.request(method, path, data, headers)
            reply = self._connection.getresponse()
            return Reply(reply.status, reply.headers, reply.read())
        except BaseException:
            self.close()
            raise

    def once(self, path, body=None, **headers):
        try:
            return self.call(path, body, **headers)
        finally:
            self.close()

    def close(self):
        self._connection.close()


@contextmanager
def postgres(within=None):
    """Give a server of its own, whose `url` names an empty database."""
    user = {"user": "postgres"} if os.geteuid() == 0 else {}  # It refuses to run as root.
    with TemporaryDirectory(dir=within) as data, TemporaryDirectory() as logs:
        if user:
            shutil.chown(data, "postgres")
        made = ["-U", "brierbook", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync"]
        subprocess.run([POSTGRES / "initdb", *made, data], check=True, capture_output=True, **user)
        port = str(free_port())
        asked = [POSTGRES / "pg_isready", "-q", "-h", "127.0.0.1", "-p", port, "-U", "brierbook"]
        server = Process(
            [POSTGRES / "postgres", "-D", data, "-h", "127.0.0.1", "-p", port, "-k", data],
            Path(logs) / "log",
            lambda: subprocess.call([*asked, "-d", "postgres"]) == 0,
            **user,
        )
        server.url = f"postgresql://brierbook@127.0.0.1:{port}/postgres"
        try:
            server.start().wait()
            yield server
        finally:
            server.stop(signal.SIGQUIT)


class Cluster:
    def __init__(self, location, folder, flags):
        self.location, self.port, self.ports = location, free_port(), []
        self.url, self.certificate = f"https://127.0.0.1:{self.port}", folder / "fullchain.pem"
        self.servers = [self._server(folder, flags) for _ in range(2)]
        self.nginx = self._nginx(folder)

    def client(self, token=None):
        return Client(self.port, token, self.certificate)

    def _server(self, folder, flags):
        unit = (DEPLOY / "brierbook@.service").read_text()
        self.ports.append(port := free_port())
        _, *line = shlex.split(re.search("ExecStart=(.*)", unit)[1].replace("%i", str(port)))
        settings = {"LEDGER": self.location, "URL": self.url, "METRICS_TOKEN": METRICS_TOKEN}
        return Process(
            [sys.executable, "-m", "brierbook", *line, *flags],
            folder / f"{port}.log",
            lambda: Client(port).once("/livez").status == 200,
            env=os.environ | {f"BRIERBOOK_{name}": own for name, own in settings.items()},
        )

    def _nginx(self, folder):
        made = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test"
        names = "-addext subjectAltName=IP:127.0.0.1 -keyout privkey.pem -out fullchain.pem"
        line = ["openssl", *made.split(), *names.split()]
        subprocess.run(line, cwd=folder, check=True, capture_output=True)
        site = (DEPLOY / "nginx.conf").read_text().replace("/etc/brierbook", str(folder))
        site = site.replace("/var/log/nginx/brierbook.log", f"{folder}/nginx.log")
        site = site.replace("listen 443", f"listen 127.0.0.1:{self.port}")
        site = site.replace("50r/s", "50000r/s")  # Every client here has the same address.
        site = site.replace("limit_req zone", "limit_req zone=once; limit_req zone")
        site += "limit_req_zone $http_x_once_a_minute zone=once:1m rate=1r/m;"
        site = re.sub(r":800(\d)", lambda found: f":{self.ports[int(found[1]) - 1]}", site)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        temporary = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        user = "user root;" * (os.geteuid() == 0)
        (folder / "nginx.conf").write_text(
            f"{user} daemon off; pid {folder}/pid; events {{ worker_connections 1000; }}\n"
            f"http {{ access_log {folder}/nginx.log; {temporary}\n{site} }}"
        )
        return Process(
            [NGINX, "-e", "stderr", "-c", folder / "nginx.conf"],
            folder / "nginx.log",
            lambda: self.client().once("/livez").status == 200,
        )


@contextmanager
def cluster(location, flags=()):
    with TemporaryDirectory() as folder, ExitStack() as stack:
        made = Cluster(location, Path(folder), flags)
        for some in (made.servers, [made.nginx]):
            for each in some:
                stack.callback(each.start().kill)
            for each in some:
                each.wait()
        yield made
