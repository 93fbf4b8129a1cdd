"""A mem0 collection in PostgreSQL."""

import contextlib
import json
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import numpy as np

from dreamkit.errors import DreamkitError
from dreamkit.stores.mem0.backend import ENTITIES, Backend, Points, chosen_collection, packed, unpacked
from dreamkit.stores.mem0.credentials import server_name
from dreamkit.stores.memories import MAX_MEMORIES, check_count
from dreamkit.stores.rowwise import Record
from dreamkit.stores.schema import Fields

try:
    import psycopg
    from psycopg import sql
    from psycopg.conninfo import make_conninfo
    from psycopg.rows import tuple_row
except ImportError:
    raise DreamkitError("A pgvector store needs psycopg. Run `pip install 'psycopg[binary,pool]'`.") from None

_TABLES = """SELECT relname, nspname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
    WHERE relkind IN ('r', 'p') AND pg_table_is_visible(c.oid)
    AND EXISTS (SELECT FROM pg_attribute WHERE attrelid = c.oid AND attname = 'payload')"""
# Rewriting a table shuts the agent out, which is done unasked only where it takes seconds.
_REWRITTEN_BYTES = 50_000_000
# In binary, a vector is its length, two unused bytes and its numbers, big-endian.
_VECTOR_HEADER = 4


class PgVector(Backend):
    """Speaks SQL itself: mem0's own class creates the table that it does not find, and returns no vectors."""

    def __init__(self, connect: Callable[[], AbstractContextManager[Any]], collection: str) -> None:
        self.connect = connect
        with connect() as connection:
            info = connection.info
            location = server_name(f"postgresql://{info.host}:{info.port}/{info.dbname}")
            schemas = dict(_Table(connection, collection).run(_TABLES))
        self.table = chosen_collection(location, schemas, collection)
        self.address = {"kind": "pgvector", "location": location, "collection": f"{schemas[collection]}.{collection}"}

    @classmethod
    def from_options(cls, options: Mapping[str, Any], collection: str) -> PgVector:
        if (pool := options.get("connection_pool")) is not None:
            if not hasattr(pool, "connection"):
                raise DreamkitError("This connection pool is psycopg2's. Give a connection_string instead.")
            return cls(pool.connection, collection)
        if not (options.get("connection_string") or options.get("host")):
            raise DreamkitError("The config names no PostgreSQL server. Give its host or a connection_string.")
        given = {name: options.get(name) for name in ("host", "port", "user", "password")}
        given = {} if options.get("connection_string") else {**given, "dbname": options.get("dbname") or "postgres"}
        given |= {"sslmode": options.get("sslmode"), "connect_timeout": 15}
        try:
            conninfo = make_conninfo(options.get("connection_string") or "", **given)
        except psycopg.ProgrammingError:  # its message quotes the string
            raise DreamkitError("The connection_string is malformed. Escape or quote its password.") from None
        # Prepared statements would fail behind a pooler such as PgBouncer.
        return cls(lambda: psycopg.connect(conninfo, autocommit=True, prepare_threshold=None), collection)

    @contextmanager
    def points(self) -> Iterator[Points]:
        with self.connect() as connection:
            yield _Table(connection, self.table)


class _Table(Points):
    def __init__(self, connection: Any, name: str) -> None:
        self.connection, self.name = connection, name

    def run(self, query: str, *values: Any) -> list[Any]:
        with self.transaction(), self.connection.cursor(row_factory=tuple_row, binary=True) as cursor:
            cursor.execute(sql.SQL(query).format(sql.Identifier(self.name)), values or None)
            return list(cursor) if cursor.description else []

    def transaction(self) -> AbstractContextManager[object]:
        transaction: AbstractContextManager[object] = self.connection.transaction()
        return transaction

    def payloads(self) -> dict[str, Fields]:
        """One statement sees one moment, so it is complete."""
        rows = self.run("SELECT id::text, payload FROM {} LIMIT %s", MAX_MEMORIES + 1)
        check_count(len(rows))
        return {id: payload or {} for id, payload in rows}

    def get(self, ids: Collection[str]) -> dict[str, Record]:
        is_writing = self.connection.info.transaction_status == psycopg.pq.TransactionStatus.INTRANS
        query = "SELECT id::text, payload, vector FROM {} WHERE id = ANY(%s::uuid[])"
        rows = self.run(f"{query} FOR UPDATE" if is_writing else query, list(ids))
        return {
            id: {"payload": payload or {}, "vector": None if vector is None else packed(_numbers(vector))}
            for id, payload, vector in rows
        }

    def put(self, records: Mapping[str, Record]) -> None:
        vectors = [record["vector"] and json.dumps(unpacked(record["vector"]).tolist()) for record in records.values()]
        self.run(
            """INSERT INTO {} (id, vector, payload) SELECT id::uuid, vector::vector, payload::jsonb
            FROM unnest(%b::text[], %b::text[], %b::text[]) AS given (id, vector, payload)
            ON CONFLICT (id) DO UPDATE SET vector = excluded.vector, payload = excluded.payload""",
            list(records),
            vectors,
            [json.dumps(record["payload"]) for record in records.values()],
        )

    def delete(self, ids: Collection[str]) -> None:
        self.run("DELETE FROM {} WHERE id = ANY(%s::uuid[])", list(ids))

    def entities(self) -> Points | None:
        name = self.name + ENTITIES
        return _Table(self.connection, name) if name in dict(self.run(_TABLES)) else None

    def compact(self) -> list[str]:
        left = ["PostgreSQL's write-ahead log and replicas"]
        return left if self._rewrite() else [*left, f"the free pages of {self.name}, until VACUUM FULL is run on it"]

    def _rewrite(self) -> bool:
        """Whether the table has a new file, without dead rows. PostgreSQL only warns where it skips one."""
        query = "SELECT pg_relation_filenode(t), pg_total_relation_size(t) FROM to_regclass(quote_ident(%s)) t"
        ((file, size),) = self.run(query, self.name)
        if size < _REWRITTEN_BYTES:
            was, self.connection.autocommit = self.connection.autocommit, True
            with contextlib.suppress(psycopg.Error):
                self.connection.execute(sql.SQL("VACUUM (FULL, SKIP_LOCKED) {}").format(sql.Identifier(self.name)))
            self.connection.autocommit = was
        return bool(self.run(query, self.name)[0][0] != file)


def _numbers(vector: Any) -> Any:
    """A user's pool may have pgvector's own adapter, which gives numbers instead of bytes."""
    if isinstance(vector, bytes | memoryview):
        return np.frombuffer(vector, dtype=">f4", offset=_VECTOR_HEADER)
    return vector.to_numpy() if hasattr(vector, "to_numpy") else vector
