"""Qdrant's REST routes over qdrant-client's local engine, for machines without the server itself."""

from pydantic_core import to_jsonable_python
from qdrant_client import QdrantClient, models

from tests.loopback import JsonServer

DONE = {"operation_id": 0, "status": "completed"}


class QdrantRest(JsonServer):
    key = "made-up-qdrant-key"

    def __init__(self):
        self.engine = QdrantClient(":memory:")

    def answer(self, request):
        if request.path == "/":
            return 200, {"title": "qdrant", "version": "1.21.0"}
        if request.headers["api-key"] != self.key:
            return 401, {"status": {"error": f"Invalid api-key {request.headers['api-key']}"}}
        try:
            result = self._result(request.method, request.path.strip("/").split("/"), request.body)
        except ValueError as error:
            return 404, {"status": {"error": str(error)}}
        return 200, {"result": to_jsonable_python(result), "status": "ok", "time": 0}

    def _result(self, method, path, body):
        engine = self.engine
        match method, path:
            case "GET", ["collections"]:
                return engine.get_collections()
            case "GET", ["aliases"]:
                return engine.get_aliases()
            case "GET", [_, name]:
                return engine.get_collection(name)
            case "GET", [_, name, "exists"]:
                return {"exists": engine.collection_exists(name)}
            case "PUT", [_, name]:
                # The server leaves a unit vector as it is; the local engine does so only for the dot product.
                wanted = models.CreateCollection(**{**body, "vectors": {**body["vectors"], "distance": "Dot"}})
                return engine.create_collection(name, wanted.vectors, sparse_vectors_config=wanted.sparse_vectors)
            case "PUT", [_, name, "index"]:
                return DONE
            case "PUT", [_, name, "points"]:
                return engine.upsert(name, models.PointsList(**body).points)
            case "POST", [_, name, "points"]:
                return engine.retrieve(name, body["ids"], with_vectors=body["with_vector"])
            case "POST", [_, name, "points", action]:
                return self._act(name, action, body)
        raise ValueError(f"no route {method} {path}")

    def _act(self, name, action, body):
        where = models.Filter(**body["filter"]) if body.get("filter") else None
        match action:
            case "count":
                return self.engine.count(name)
            case "delete":
                return self.engine.delete(name, body["points"])
            case "payload":
                return self.engine.set_payload(name, body["payload"], body["points"])
            case "query":
                return self.engine.query_points(name, body["query"]["nearest"], query_filter=where, limit=body["limit"])
        paging = {"limit": body["limit"], "offset": body.get("offset"), "with_vectors": body["with_vector"]}
        points, offset = self.engine.scroll(name, where, **paging)
        return {"points": points, "next_page_offset": offset}
