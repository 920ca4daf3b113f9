"""A download site on loopback, with faults to order."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

CLOSED_URL = "http://127.0.0.1:1/file"


class FileServer:
    def __init__(self):
        self.requests = []
        self._closing = threading.Event()
        self._routes = {}
        site = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                site.requests.append(self.path)
                status, headers, body, fault = site._routes.get(self.path, (404, {}, b"", None))
                self.send_response(status)
                for name, value in ({"Content-Length": len(body)} | headers).items():
                    self.send_header(name, str(value))
                self.end_headers()
                self.wfile.write(body[: len(body) // 2] if fault else body)
                if fault == "stall":
                    site._closing.wait()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)

    def url(self, path):
        return f"http://127.0.0.1:{self._server.server_port}{path}"

    def add(self, path, body=b"", *, status=200, headers=None, fault=None):
        """`fault` is "cut" or "stall", either after half of the body."""
        self._routes[path] = (status, headers or {}, body, fault)
        return self.url(path)

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
