"""A stand-in for an OpenAI-compatible endpoint, on the loopback interface."""

import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from dreamkit.settings.llm import LlmSettings


class MockLlm:
    """`answer(system, user)` returns the reply's text, raw bytes for the body, an HTTP status, or (status, bytes).

    Each of `requests` is the JSON that was posted, with `system`, `user`, `path` and `headers` added.
    """

    def __init__(self, answer):
        self.answer = answer
        self.requests = []

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.mock = self
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"
        self.settings = LlmSettings(base_url=self.url, model="mock", timeout=10)
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()


def completion(text, finish_reason="stop"):
    choice = {"index": 0, "message": {"role": "assistant", "content": text}, "finish_reason": finish_reason}
    return json.dumps({"id": "1", "object": "chat.completion", "model": "mock", "choices": [choice]}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = {message["role"]: message["content"] for message in request["messages"]}
        headers = {name.lower(): value for name, value in self.headers.items()}
        self.server.mock.requests.append({**request, **said, "path": self.path, "headers": headers})
        reply = self.server.mock.answer(said["system"], said["user"])
        status, body = (reply, b"{}") if isinstance(reply, int) else reply if isinstance(reply, tuple) else (200, reply)
        body = body if isinstance(body, bytes) else completion(body)
        # A client that timed out has gone.
        with suppress(ConnectionError):
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_):
        pass
