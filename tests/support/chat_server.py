"""An OpenRouter-like server on loopback that can fail in every way the real one does.

    with ChatServer(faults=["429", "reset"], reply=lambda request: '{"commands": []}') as server:
        ...  # OPENROUTER_BASE_URL=server.url, or local:test/model@{server.url}

By hand: python -m tests.support.chat_server --port 8000 --faults 429,html
"""

import argparse
import json
import socket
import struct
import threading
from collections import deque
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from decision_ra.players.specs import PRESETS

OPENING = json.dumps(
    {
        "thoughts": "Deploy, then power.",
        "notes": "Opening.",
        "commands": [{"type": "deploy", "units": "mcv"}, {"type": "build", "item": "powr"}],
    }
)
COST = 0.001
MODELS = ("test/model", "some/model", "test/a", "test/b", *(preset.model for preset in PRESETS.values()))


@dataclass(frozen=True)
class Request:
    path: str
    headers: dict
    """By lower-case name."""
    body: dict | None
    raw: bytes = b""

    @property
    def model(self):
        return self.body["model"]

    @property
    def briefing(self):
        return self.body["messages"][1]["content"]

    @property
    def is_corrective(self):
        return len(self.body["messages"]) > 2


@dataclass(frozen=True)
class Raw:
    """A response as it is. The body is JSON, text or bytes."""

    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    ending: str = "close"
    """Or: `reset` before any byte, `stall` in silence, `cut` the body short, `trickle` spaces, `flood`."""


def error(status, message="Something failed", *, retry_after="0", inside_200=False, **metadata):
    body = {"error": {"code": status, "message": message, "metadata": metadata}}
    return Raw(body, 200 if inside_200 else status, {"Retry-After": retry_after} if retry_after else {})


def completion(content=OPENING, *, finish_reason="stop", usage=None, provider="Test", **message):
    """A response without `usage` or `model` gets the server's."""
    choice = {"index": 0, "finish_reason": finish_reason, "message": {"content": content, **message}}
    return Raw({"choices": [choice], "provider": provider} | ({} if usage is None else {"usage": usage}))


def model_entry(model, **fields):
    return {
        "id": model,
        "context_length": 200_000,
        "pricing": {"prompt": "0.000001", "completion": "0.000002"},
        "supported_parameters": ["max_tokens", "reasoning", "response_format", "structured_outputs"],
    } | fields


FAULTS = {
    **{str(status): error(status) for status in (400, 401, 402, 404, 408, 413, 429, 500, 502, 503, 504, 529)},
    "in_flight_budget": error(402, limit_source="openrouter_in_flight_budget"),
    "moderated": error(403, "Input was flagged", reasons=["violence"]),
    "error_in_200": error(502, inside_200=True),
    "error_in_choice": Raw(
        {"choices": [{"finish_reason": "error", "error": {"code": 502}, "message": {"content": OPENING}}]}
    ),
    "cold_start": completion("", usage={"prompt_tokens": 0, "completion_tokens": 0, "cost": 0}),
    "html": Raw("<html><body>Bad gateway</body></html>"),
    "whitespace": Raw("\n   \n"),
    "reset": Raw(ending="reset"),
    "cut_body": Raw('{"choices": [{"mess', ending="cut"),
    "stall": Raw(ending="stall"),
    "trickle": Raw(ending="trickle"),
    "flood": Raw('{"choices": [{"message": {"content": "', ending="flood"),
    "prose": completion("I will deploy my MCV."),
    "length": completion("", finish_reason="length", reasoning="Let me think about"),
    "refusal": completion(None, finish_reason="content_filter", refusal="I cannot help with that."),
}


class ChatServer:
    """`faults` answer the first chat requests in order: each a name in FAULTS, a Raw, or None for no fault.

    After them `reply` answers: the content, a Raw, or a function from the Request to either. `models` holds
    ids or entries, and `gets` replaces the answers to GET paths. `cost=None` reports no cost. With `key`,
    any other key gets a 401. `requests` lists the chat requests, and `lookups` the others.
    """

    def __init__(
        self, reply=OPENING, *, delay=0.0, faults=(), cost=COST, models=MODELS, key=None, gets=None, port=0
    ):
        self.reply, self.delay, self.cost, self.key = reply, delay, cost, key
        self.faults = deque(faults)
        self.requests, self.lookups = [], []
        self.most_at_once = self._at_once = 0
        self.gets = {
            "/key": Raw({"data": {"label": "test", "limit": None, "limit_remaining": None}}),
            "/models": Raw({"data": [model_entry(m) if isinstance(m, str) else m for m in models]}),
        } | (gets or {})
        self.closing = threading.Event()
        self._lock = threading.Lock()
        self._http = _Server(("127.0.0.1", port), _Handler)
        self._http.chat = self
        self.url = f"http://127.0.0.1:{self._http.server_port}/api/v1"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        (self.lookups if request.body is None else self.requests).append(request)
        if (
            self.key
            and request.path != "/models"
            and request.headers.get("authorization") != f"Bearer {self.key}"
        ):
            return error(401, "User not found.")
        if request.body is None:
            return self.gets.get(request.path, error(404, "Not found"))
        with self._lock:
            fault = self.faults.popleft() if self.faults else None
            self._at_once += 1
            self.most_at_once = max(self.most_at_once, self._at_once)
        try:
            self.closing.wait(self.delay)
            answer = FAULTS[fault] if isinstance(fault, str) else fault or self.reply
            return self._completed(answer(request) if callable(answer) else answer, request)
        finally:
            with self._lock:
                self._at_once -= 1

    def _completed(self, answer, request):
        raw = answer if isinstance(answer, Raw) else completion(answer)
        if not isinstance(raw.body, dict) or "choices" not in raw.body:
            return raw
        tokens = len(json.dumps(request.body["messages"])) // 3
        # A count that is round by chance would look like a cut prompt, and add calls that check it.
        tokens += 5 * any((tokens + 1) % size <= 3 for size in (1000, 1024))
        usage = {"prompt_tokens": tokens, "completion_tokens": 50}
        usage |= {} if self.cost is None else {"cost": self.cost}
        return Raw({"model": request.model, "usage": usage} | raw.body, raw.status, raw.headers, raw.ending)


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._serve(b"")

    def do_POST(self):
        with suppress(ValueError):  # The client was killed while it wrote.
            self._serve(self.rfile.read(int(self.headers["Content-Length"])))

    def _serve(self, sent):
        body = json.loads(sent) if self.command == "POST" else None
        headers = {name.lower(): value for name, value in self.headers.items()}
        raw = self.server.chat.respond(Request(self.path.removeprefix("/api/v1"), headers, body, sent))
        with suppress(OSError):
            self._send(raw, self.server.chat.closing)

    def _send(self, raw, closing):
        if raw.ending == "reset":
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
            self.connection.close()
            return
        if raw.ending == "stall":
            closing.wait()
            return
        body = raw.body if isinstance(raw.body, bytes | str) else json.dumps(raw.body)
        body = body.encode() if isinstance(body, str) else body
        self.send_response(raw.status)
        for name, value in ({"Content-Type": "application/json"} | raw.headers).items():
            self.send_header(name, value)
        if raw.ending in ("close", "cut"):
            self.send_header("Content-Length", len(body) + (100 if raw.ending == "cut" else 0))
        self.end_headers()
        self.wfile.write(body)
        while raw.ending == "trickle" and not closing.wait(0.02):
            self.wfile.write(b" ")
        while raw.ending == "flood" and not closing.is_set():
            self.wfile.write(b"x" * 1_000_000)

    def log_message(self, *_):
        pass


def main():
    parser = argparse.ArgumentParser(description="A stand-in for OpenRouter. Prints its base URL.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--delay", type=float, default=0, help="seconds before each answer")
    parser.add_argument("--reply", default=OPENING)
    parser.add_argument("--faults", default="", help=f"for the first requests, from: {','.join(FAULTS)}")
    options = parser.parse_args()
    faults = [name for name in options.faults.split(",") if name]
    if unknown := set(faults) - set(FAULTS):
        parser.error(f"unknown faults: {', '.join(sorted(unknown))}")
    with ChatServer(options.reply, delay=options.delay, faults=faults, port=options.port) as server:
        print(server.url, flush=True)
        with suppress(KeyboardInterrupt):
            server.closing.wait()


if __name__ == "__main__":
    main()
