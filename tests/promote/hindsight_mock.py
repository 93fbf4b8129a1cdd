"""A stand-in for Hindsight's recall route, on the loopback interface."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

ROUTE = "/v1/default/banks/{bank_id}/memories/recall"


def result(id, text, final, **fields):
    scores = None if final is None else {"final": final, "reranker": min(final, 1), "semantic": 0.5, "keyword": None}
    return {"id": id, "text": text, "type": "world", "entities": ["Ghent"], "scores": scores, **fields}


@contextmanager
def hindsight(results):
    """Yields the URL of the bank `family`, and a list of each request's body, headers and reply."""
    exchanges = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            is_known = self.path == ROUTE.format(bank_id="family")
            reply = {"results": results} if is_known else {"detail": "Bank not found"}
            exchanges.append((request, self.headers, reply))
            self.send_response(200 if is_known else 404)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/v1/default/banks/family", exchanges
        finally:
            server.shutdown()
