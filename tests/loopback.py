"""A JSON server on 127.0.0.1, for standing in for a service."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any, NamedTuple
from urllib.parse import parse_qsl, urlsplit


class Request(NamedTuple):
    method: str
    path: str
    query: dict
    body: Any
    headers: Any


class JsonServer:
    """Subclasses give `answer(request)`: a status, a body and optionally headers. A status of None hangs up."""

    def __enter__(self):
        self.exchanges, self.lock = [], threading.RLock()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle_any(self):
        url, owner = urlsplit(self.path), self.server.owner
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), body, self.headers)
        with owner.lock:
            status, answer, *headers = owner.answer(request)
            data = json.dumps(answer).encode()
            owner.exchanges.append((request, status, data))
        if status is None:
            self.close_connection = True
            return
        self.send_response(status)
        for name, value in {"Content-Type": "application/json", "Content-Length": len(data), **dict(*headers)}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else data)

    do_HEAD = do_GET = do_POST = do_PUT = do_DELETE = handle_any

    def log_message(self, *_):
        pass
