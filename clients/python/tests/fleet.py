"""Real servers: MySQL and a worker from `fanfold up`, an API node, and the far end of an engine."""

import json
import os
import re
import subprocess
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

ROOT = Path(__file__).parents[3]
ADMIN_TOKEN = "admin-token-of-the-tests"
INHERITED = ("PATH", "HOME", "LD_LIBRARY_PATH", "MYSQLD_PATH")
BUILD = """
await (await import('./scripts/prepare.js')).prepare();
await (await import('./test/support/bundle.js')).default();
console.log(process.env.TEST_COMMAND);
"""


def build(folder):
    """The `fanfold` command, bundled as for the server's own tests, so that it starts quickly."""
    node = ["node", "--input-type=module", "--eval", BUILD]
    env = {**os.environ, "TMPDIR": str(folder)}
    return subprocess.check_output(node, cwd=ROOT, env=env, text=True).splitlines()[-1]


def until(check, seconds=120):
    end = time.monotonic() + seconds
    while not (value := check()):
        assert time.monotonic() < end, "It did not happen in time."
        time.sleep(0.02)
    return value


class LoopbackServer(ThreadingHTTPServer):
    """Answers with the status, headers and body that `answer(request_body)` returns."""

    request_queue_size = 64

    def __init__(self, answer):
        super().__init__(("127.0.0.1", 0), Handler)
        self.answer = answer
        self.url = f"http://127.0.0.1:{self.server_port}"
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, headers, body = self.server.answer(sent)
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    do_GET = do_POST

    def handle(self):
        # The caller may have stopped waiting.
        with suppress(ConnectionError):
            super().handle()

    def log_message(self, *_):
        pass


class Engine:
    """Answers in upper case. "Slow" in a text waits for `release`, and "Flaky" fails once."""

    def __init__(self):
        self.reset()

    def reset(self):
        self.texts = []
        self._released = threading.Event()

    def release(self):
        self._released.set()

    def answer(self, body):
        text = json.loads(body)["text"]
        self.texts.append(text)
        if "Slow" in text:
            self._released.wait()
        status = 400 if "Flaky" in text and self.texts.count(text) == 1 else 200
        reply = json.dumps({"text": text.upper()}).encode()
        return status, {"Content-Type": "application/json"}, reply


class Node:
    """A process of the built `fanfold` command."""

    def __init__(self, command, log, settings):
        self._command, self._log = command, log
        self._env = {name: os.environ[name] for name in INHERITED if name in os.environ} | settings

    def start(self):
        with self._log.open("w") as log:
            self.process = subprocess.Popen(
                ["node", *self._command],
                cwd=self._log.parent,
                env=self._env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
            )
        self.url = json.loads(until(self._serving_line)[0])["url"]
        if self.url:
            # A restart keeps the address, as a load balancer would.
            self._env["PORT"] = self.url.rpartition(":")[2]

    def _serving_line(self):
        assert self.process.poll() is None, self._log.read_text()
        return re.search(r'^\{.*"message":"serving".*\}$', self._log.read_text(), re.MULTILINE)

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.terminate()
        self.process.wait()
