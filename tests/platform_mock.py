"""The hosted mem0 Platform as its OpenAPI file and guides describe it, on 127.0.0.1."""

import uuid
from datetime import UTC, datetime

from tests.loopback import JsonServer

IDS = {"user_id": "user_id", "agent_id": "agent_id", "app_id": "app_id", "run_id": "session_id"}


class MockPlatform(JsonServer):
    key = "m0-" + "made-up-" * 3
    merges_metadata = False

    def __init__(self):
        self.rows, self.immutable = {}, set()
        self.intercept = lambda request: None
        """Sees each request first, and may answer it instead."""

    def add(self, text, *, created_at=None, metadata=None, immutable=False, **fields):
        id, now = str(uuid.uuid4()), created_at or _now()
        self.rows[id] = {
            **{"id": id, "memory": text, "metadata": metadata, "created_at": now, "updated_at": now},
            **{shown: fields.pop(name, None) for name, shown in IDS.items()},
            **dict.fromkeys(("categories", "structured_attributes", "replaced_by", "expiration_date")),
            **{"synthesized": False, "lifecycle_state": "active", **fields},
        }
        if immutable:
            self.immutable.add(id)
        return id

    def answer(self, request):
        if request.headers["Authorization"] != f"Token {self.key}":
            return 401, {"detail": f"Invalid API key: {request.headers['Authorization']}"}
        return self.intercept(request) or self.serve(request)

    def serve(self, request):
        match request.method, request.path.strip("/").split("/"):
            case "GET", ["v1", "ping"]:
                return 200, {"status": "ok", "org_id": "org", "project_id": "tides", "user_email": "ana@example.com"}
            case "POST", ["v3", "memories"]:
                return self._list(request.body, int(request.query["page"]), int(request.query["page_size"]))
            case "POST", ["v3", "memories", "add"]:
                return self._add(request.body)
            case _, ["v1", "memories", id] if id not in self.rows:
                return 404, {"error": "Memory not found!"}
            case "GET", ["v1", "memories", id]:
                return 200, self.rows[id]
            case "PUT", ["v1", "memories", id]:
                return self._update(self.rows[id], request.body)
            case "DELETE", ["v1", "memories", id]:
                del self.rows[id]
                return 200, {"message": "Memory deleted successfully!"}
        return 405, {"error": "dreamkit has no business with this route"}

    def _list(self, body, page, size):
        today = _now()[:10]
        rows = [
            row
            for row in self.rows.values()
            if _matches(row, body["filters"])
            and (body.get("show_expired") or (row["expiration_date"] or today) >= today)
            and (body.get("include_merged") or row["lifecycle_state"] != "merged")
        ]
        if page > 1 and (page - 1) * size >= len(rows):
            return 404, {"detail": "Invalid page."}
        link = f"{self.url}/v3/memories/?page={{}}&page_size={size}".format
        shown = rows[(page - 1) * size : page * size]
        return 200, {
            "count": len(rows),
            "next": link(page + 1) if page * size < len(rows) else None,
            "previous": link(page - 1) if page > 1 else None,
            "results": [{name: value for name, value in row.items() if name != "lifecycle_state"} for row in shown],
        }

    def _add(self, body):
        text, scope = body["messages"][0]["content"], {name: body.get(name) for name in IDS}
        if any(row["memory"] == text and all(row[IDS[n]] == scope[n] for n in IDS) for row in self.rows.values()):
            return 200, {"status": "SUCCEEDED", "results": []}
        created = datetime.fromtimestamp(body["timestamp"], UTC).isoformat() if "timestamp" in body else None
        more = {name: body.get(name) for name in ("metadata", "expiration_date")}
        id = self.add(text, created_at=created, **more, **scope)
        return 200, {"status": "SUCCEEDED", "results": [{"id": id, "data": {"memory": text}, "event": "ADD"}]}

    def _update(self, row, body):
        if row["id"] in self.immutable:
            return 400, {"error": "This memory is immutable."}
        if "metadata" in body:
            row["metadata"] = {**((row["metadata"] or {}) if self.merges_metadata else {}), **body["metadata"]}
        row["expiration_date"] = body.get("expiration_date", row["expiration_date"])
        row.update(memory=body.get("text", row["memory"]), updated_at=_now())
        return 200, row


def _matches(row, filters):
    def holds(name, wanted):
        if name in ("AND", "OR"):
            return (all if name == "AND" else any)(_matches(row, part) for part in wanted)
        return row[IDS[name]] is not None if wanted == "*" else row[IDS[name]] == wanted

    return all(holds(name, wanted) for name, wanted in filters.items())


def _now():
    return datetime.now(UTC).isoformat()
