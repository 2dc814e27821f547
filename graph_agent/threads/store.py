"""What every store adds to LangGraph's checkpointer: a list of threads, a lock on each, and marks on guarded calls."""

import sqlite3
import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from datetime import UTC, datetime
from typing import Any, Literal

from langgraph.checkpoint.base import BaseCheckpointSaver
from langgraph.checkpoint.memory import InMemorySaver
from typing_extensions import TypedDict

from graph_agent.errors import AgentError

ThreadStatus = Literal["answered", "waiting", "stopped", "unfinished"]
TITLE_LENGTH = 200
TABLES = [
    "CREATE TABLE IF NOT EXISTS agent_threads (thread TEXT PRIMARY KEY, updated TEXT, status TEXT, question TEXT)",
    "CREATE TABLE IF NOT EXISTS agent_marks (thread TEXT, mark TEXT, outcome TEXT, PRIMARY KEY (thread, mark))",
    # A file as it was before a change, in Base64, and its digests before and after.
    "CREATE TABLE IF NOT EXISTS agent_copies "
    "(thread TEXT, mark TEXT, made TEXT, path TEXT, content TEXT, old_digest TEXT, new_digest TEXT)",
]


class ThreadInfo(TypedDict):
    thread: str
    updated: str
    status: ThreadStatus
    question: str


def in_use(thread: str) -> AgentError:
    return AgentError(f"The thread {thread!r} is in use by another process. Try again when that one is done.")


class Store(ABC):
    checkpointer: BaseCheckpointSaver[Any]
    where = "memory"

    @abstractmethod
    def sql(self, statement: str, *values: str) -> list[tuple[Any, ...]]:
        """Runs one statement, with ? for its values, and commits it."""

    @abstractmethod
    def lock(self, thread: str) -> AbstractContextManager[None]:
        """Raises at once if the thread is held. A process that dies lets go."""

    @abstractmethod
    def close(self) -> None: ...

    def explaining_errors(self) -> AbstractContextManager[None]:
        """Around any use of the store: turns the database's errors into advice."""
        return nullcontext()

    def threads(self) -> list[ThreadInfo]:
        """Newest first."""
        rows = self.sql("SELECT thread, updated, status, question FROM agent_threads ORDER BY updated DESC")
        return [ThreadInfo(thread=row[0], updated=row[1], status=row[2], question=row[3]) for row in rows]

    def note(self, thread: str, status: ThreadStatus, question: str) -> None:
        self.sql(
            "INSERT INTO agent_threads VALUES (?, ?, ?, ?) ON CONFLICT (thread) "
            "DO UPDATE SET updated = excluded.updated, status = excluded.status, question = excluded.question",
            thread,
            datetime.now(UTC).isoformat(timespec="microseconds"),
            status,
            question.rpartition("</input>")[2].strip()[:TITLE_LENGTH].replace("\0", ""),
        )

    def delete(self, thread: str) -> None:
        self.checkpointer.delete_thread(thread)
        for table in ("agent_marks", "agent_copies", "agent_threads"):
            self.sql(f"DELETE FROM {table} WHERE thread = ?", thread)


class MemoryStore(Store):
    def __init__(self) -> None:
        self.checkpointer = InMemorySaver()
        self._connection = sqlite3.connect(":memory:", check_same_thread=False, isolation_level=None)
        self._connection_lock = threading.Lock()
        self._locks: dict[str, threading.Lock] = {}
        for table in TABLES:
            self.sql(table)

    def sql(self, statement: str, *values: str) -> list[tuple[Any, ...]]:
        with self._connection_lock:
            return self._connection.execute(statement, values).fetchall()

    @contextmanager
    def lock(self, thread: str) -> Iterator[None]:
        lock = self._locks.setdefault(thread, threading.Lock())
        if not lock.acquire(blocking=False):
            raise in_use(thread)
        try:
            yield
        finally:
            lock.release()

    def close(self) -> None:
        self._connection.close()
