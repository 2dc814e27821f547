"""Threads in one SQLite file that only its owner can read."""

import hashlib
import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver

from graph_agent.errors import AgentError
from graph_agent.threads.store import TABLES, Store, in_use

BUSY_SECONDS = 60
LARGE_BYTES = 50_000
PACKED = "+zlib"


class Packing(JsonPlusSerializer):
    """Compresses large values. A snapshot holds the whole thread again, so snapshots would soon be most of the file."""

    def dumps_typed(self, obj: Any) -> tuple[str, bytes]:
        kind, content = super().dumps_typed(obj)
        return (kind + PACKED, zlib.compress(content)) if len(content) > LARGE_BYTES else (kind, content)

    def loads_typed(self, data: tuple[str, bytes]) -> Any:
        kind, content = data
        unpacked = (kind.removesuffix(PACKED), zlib.decompress(content)) if kind.endswith(PACKED) else data
        return super().loads_typed(unpacked)


class SqliteStore(Store):
    checkpointer: SqliteSaver

    def __init__(self, path: Path) -> None:
        self.path, self._locks = path, path.with_name(f"{path.name}.locks")
        self.where = str(path)
        try:
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._locks.mkdir(mode=0o700, exist_ok=True)
            if not path.exists():
                path.touch(mode=0o600)  # SQLite gives its side files the same mode
            # Two first opens at once would both switch the journal mode, and one would fail.
            with FileLock(self._locks / "setup", mode=0o600), self.explaining_errors():
                self._connect()
        except OSError as error:
            raise self._unusable(error) from None

    def _connect(self) -> None:
        connection = sqlite3.connect(self.path, timeout=BUSY_SECONDS, check_same_thread=False)
        try:
            connection.execute("PRAGMA secure_delete = ON")
            # With no allowed modules, a stored value can be rebuilt only as one of LangGraph's safe types.
            self.checkpointer = SqliteSaver(connection, serde=Packing(allowed_msgpack_modules=None))
            for table in TABLES:
                self.sql(table)
        except sqlite3.Error:
            connection.close()
            raise

    def _unusable(self, error: Exception) -> AgentError:
        damaged = type(error) is sqlite3.DatabaseError or not isinstance(error, sqlite3.Error | OSError)
        fix = (
            "Restore it from a backup, or move it away"
            if damaged
            else "Check its disk's free space and its permissions"
        )
        return AgentError(f"Cannot use the thread store {self.path}: {error}. {fix}, or set another AGENT_HOME.")

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise self._unusable(error) from None

    def sql(self, statement: str, *values: str) -> list[tuple[Any, ...]]:
        with self.explaining_errors(), self.checkpointer.cursor() as cursor:
            return cursor.execute(statement, values).fetchall()

    @contextmanager
    def lock(self, thread: str) -> Iterator[None]:
        lock = FileLock(self._locks / hashlib.sha256(thread.encode()).hexdigest()[:32], mode=0o600)
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            raise in_use(thread) from None
        except OSError as error:
            raise self._unusable(error) from None
        with held:
            yield

    def delete(self, thread: str) -> None:
        super().delete(thread)
        # Deleted text would otherwise linger in free pages and in the write-ahead log.
        self.sql("VACUUM")
        self.sql("PRAGMA wal_checkpoint(TRUNCATE)")

    def close(self) -> None:
        self.checkpointer.conn.close()
