"""Threads in PostgreSQL, locked with its advisory locks, for processes on several machines."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import psycopg
from langgraph.checkpoint.postgres import PostgresSaver
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from psycopg.rows import dict_row

from graph_agent.errors import AgentError, UsageError
from graph_agent.threads.store import TABLES, Store, in_use

CONNECT_SECONDS = 10
TRY_LOCK = "SELECT pg_try_advisory_lock(hashtextextended(?, 0))"
UNLOCK = "SELECT pg_advisory_unlock(hashtextextended(?, 0))"


class PostgresStore(Store):
    checkpointer: PostgresSaver
    where = "the database at AGENT_DATABASE_URL"

    def __init__(self, url: str) -> None:
        if not url.startswith(("postgresql://", "postgres://")):
            raise UsageError("AGENT_DATABASE_URL must look like postgresql://user@host/database.")
        self._url = url
        self._held: set[str] = set()
        with self.explaining_errors():
            # One connection both holds the locks and writes, so a process that loses its lock cannot write either.
            self._connection = psycopg.connect(
                url, autocommit=True, prepare_threshold=0, row_factory=dict_row, connect_timeout=CONNECT_SECONDS
            )
            self.checkpointer = PostgresSaver(self._connection, serde=JsonPlusSerializer(allowed_msgpack_modules=None))
            # Polled, because set-up builds indexes concurrently, which would deadlock with a session that waits.
            while not self.sql(TRY_LOCK, "graph-agent setup")[0][0]:
                time.sleep(0.05)
            self.checkpointer.setup()
            for table in TABLES:
                self.sql(table)
            self.sql(UNLOCK, "graph-agent setup")

    @contextmanager
    def explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except psycopg.ProgrammingError as error:
            cause = error.diag.message_primary or "the URL is malformed"  # the driver's own words may quote the URL
            raise AgentError(f"Cannot use the database at AGENT_DATABASE_URL: {cause}.") from None
        except psycopg.Error as error:
            cause = " ".join(str(error).split()).replace(urlsplit(self._url).password or "\0", "[password]")
            raise AgentError(f"Cannot use the database at AGENT_DATABASE_URL: {cause}. Check that it is up.") from None

    def sql(self, statement: str, *values: str) -> list[tuple[Any, ...]]:
        with self.explaining_errors(), self.checkpointer.lock:
            cursor = self._connection.execute(statement.replace("?", "%s").encode(), values)
            return [tuple(row.values()) for row in cursor.fetchall()] if cursor.description else []

    @contextmanager
    def lock(self, thread: str) -> Iterator[None]:
        key = f"graph-agent thread {thread}"
        # A session may take its own advisory lock twice, so this process's threads are told apart here.
        with self.checkpointer.lock:
            if thread in self._held:
                raise in_use(thread)
            self._held.add(thread)
        try:
            if not self.sql(TRY_LOCK, key)[0][0]:
                raise in_use(thread)
            try:
                yield
            finally:
                self.sql(UNLOCK, key)
        finally:
            self._held.discard(thread)

    def close(self) -> None:
        self._connection.close()
