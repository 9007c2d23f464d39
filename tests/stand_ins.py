"""Loopback stand-ins for outside services. They share no code with Brierbook."""

import hashlib
import itertools
import os
import shutil
import struct
import subprocess
import threading
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

FIRST_HEIGHT = 800_000
EASY_BITS = 0x2000FFFF  # One hash in 256 meets this target.


@dataclass
class Answer:
    status: int = 200
    body: object = b""
    """Bytes, or an iterable of bytes to send piece by piece."""
    headers: dict = field(default_factory=dict)


class Server:
    """Answers 404, unless `faults` has something for the start of the path.

    A fault is an Answer, or a function from the usual Answer to the one to send.
    """

    def __init__(self):
        self.url = ""
        self.faults = {}
        self.requests = []
        """The path, body and headers of each request so far."""

    def answer(self, path, body):
        return Answer(404, b"Not found")

    def respond(self, path, body, headers):
        self.requests.append((path, body, headers))
        for start, fault in self.faults.items():
            if path.startswith(start):
                return fault(self.answer(path, body)) if callable(fault) else fault
        return self.answer(path, body)


@contextmanager
def serving(server):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            answer = server.respond(self.path, body, self.headers)
            whole = isinstance(answer.body, bytes)
            length = {"Content-Length": len(answer.body)} if whole else {}
            with suppress(ConnectionError):  # The client may have heard enough.
                self.send_response(answer.status)
                for name, value in (length | answer.headers).items():
                    self.send_header(name, value)
                self.end_headers()
                for piece in [answer.body] if whole else answer.body:
                    self.wfile.write(piece)

        def do_POST(self):
            self.do_GET()

        def log_message(self, *_):
            pass

    class Listener(ThreadingHTTPServer):
        request_queue_size = 256  # Beyond the usual 5, a connection waits a second to try again.

    with Listener(("127.0.0.1", 0), Handler) as listener:
        server.url = f"http://127.0.0.1:{listener.server_port}"
        thread = threading.Thread(target=listener.serve_forever, args=[0.01], daemon=True)
        thread.start()
        try:
            yield server
        finally:
            listener.shutdown()
            thread.join()


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def varbytes(value):
    return varint(len(value)) + value


def pending_at(url):
    return bytes.fromhex("0083dfe30d2ef90c8e") + varbytes(varbytes(url.encode()))


def in_block(height):
    return bytes.fromhex("000588960d73d71901") + varbytes(varint(height))


def sha256(message):
    return hashlib.sha256(message).digest()


def block_hash(header):
    return sha256(sha256(header))[::-1].hex()


def mined(merkle_root, time, bits=EASY_BITS):
    start = struct.pack("<I32s32sII", 2, bytes(32), merkle_root, int(time.timestamp()), bits)
    headers = (start + struct.pack("<I", nonce) for nonce in itertools.count())
    return next(header for header in headers if block_hash(header) < "00ffff")


class Calendar(Server):
    """An OpenTimestamps calendar, and an Esplora API for the chain that it writes to."""

    def __init__(self, chain):
        super().__init__()
        self.chain = chain
        """Headers by height."""
        self._pending, self._confirmed = [], {}

    def mine(self, time):
        """Confirm everything pending in a new block dated `time`, and return its height."""
        height = FIRST_HEIGHT + len(self.chain)
        root, trees = os.urandom(32), {}
        for commitment in self._pending:
            for earlier in trees:
                trees[earlier] += b"\xf0" + varbytes(commitment) + b"\x08"
            trees[commitment] = b"\xf1" + varbytes(root) + b"\x08"
            root = sha256(root + commitment)
        self.chain[height] = mined(root, time)
        self._confirmed |= {key.hex(): tree + in_block(height) for key, tree in trees.items()}
        self._pending = []
        return height

    def answer(self, path, body):
        headers = {block_hash(header): header for header in self.chain.values()}
        match path.split("/")[1:]:
            case ["digest"] if 0 < len(body) <= 64:
                salt, prefix = os.urandom(16), os.urandom(12)
                self._pending.append(prefix + sha256(body + salt))
                steps = b"\xf0" + varbytes(salt) + b"\x08\xf1" + varbytes(prefix)
                return Answer(body=steps + pending_at(self.url))
            case ["timestamp", commitment] if commitment in self._confirmed:
                return Answer(body=self._confirmed[commitment])
            case ["block-height", height] if int(height) in self.chain:
                return Answer(body=block_hash(self.chain[int(height)]).encode())
            case ["block", block, "header"] if block in headers:
                return Answer(body=headers[block].hex().encode())
        return super().answer(path, body)


def calendar(chain=None):
    """Serve a calendar. Give it another's `chain` to have both write to the same one."""
    return serving(Calendar({} if chain is None else chain))


class Authority(Server):
    """An RFC 3161 authority named CN=TestTSA. Its tokens carry the real time."""

    def __init__(self, folder, key, settings):
        super().__init__()
        self.folder, self.root = folder, folder / "ca.pem"
        kind = {"ec": "ec -pkeyopt ec_paramgen_curve:P-256", "rsa": "rsa:2048"}[key]
        new = f"req -x509 -newkey {kind} -nodes -days 30"
        self.openssl(
            f"{new} -keyout ca.key -out ca.pem -subj /CN=TestRoot "
            "-addext keyUsage=critical,keyCertSign"
        )
        self.openssl(
            f"{new} -keyout tsa.key -out tsa.pem -subj /CN=TestTSA -CA ca.pem -CAkey ca.key "
            "-addext basicConstraints=critical,CA:FALSE -addext keyUsage=critical,digitalSignature "
            "-addext extendedKeyUsage=critical,timeStamping"
        )
        settings = {
            "serial": "serial",
            "signer_cert": "tsa.pem",
            "signer_key": "tsa.key",
            "signer_digest": "sha256",
            "default_policy": "1.2.3.4.1",
            "digests": "sha256,sha512",
            "ess_cert_id_alg": "sha256",
        } | settings
        lines = ["[tsa]", "default_tsa=it", "[it]", *map("=".join, settings.items())]
        (folder / "tsa.cnf").write_text("\n".join(lines) + "\n")
        (folder / "serial").write_text("01\n")
        self._lock = threading.Lock()

    def openssl(self, arguments, stdin=b""):
        line = ["openssl", *arguments.split()]
        done = subprocess.run(line, cwd=self.folder, input=stdin, capture_output=True, check=False)
        assert done.returncode == 0, done.stderr.decode()
        return done.stdout

    def token(self, document, options="-sha256 -cert"):
        """Return a reply for `document` that openssl alone asked for and made."""
        return self.answer("/", self.openssl(f"ts -query {options}", document)).body

    def answer(self, path, body):
        with self._lock:
            (self.folder / "query.tsq").write_bytes(body)
            reply = self.openssl("ts -reply -config tsa.cnf -queryfile query.tsq")
        return Answer(body=reply, headers={"Content-Type": "application/timestamp-reply"})


def authority(folder, key="ec", **settings):
    """Serve `openssl ts`, with its keys in `folder` and any `settings` in its configuration."""
    if shutil.which("openssl") is None:
        pytest.skip("openssl, which plays the timestamp authority, is not on the PATH")
    Path(folder).mkdir(parents=True, exist_ok=True)
    return serving(Authority(Path(folder), key, settings))
