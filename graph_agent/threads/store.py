"""What every store adds to LangGraph's checkpointer: a list of threads, a lock on each, and marks on guarded calls."""

import json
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
from graph_agent.tools.running import Outcome

ThreadStatus = Literal["answered", "waiting", "stopped", "unfinished"]
TITLE_LENGTH = 200
TABLES = [
    "CREATE TABLE IF NOT EXISTS agent_threads (thread TEXT PRIMARY KEY, updated TEXT, status TEXT, question TEXT)",
    "CREATE TABLE IF NOT EXISTS agent_marks (thread TEXT, mark TEXT, outcome TEXT, PRIMARY KEY (thread, mark))",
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
        self.sql("DELETE FROM agent_marks WHERE thread = ?", thread)
        self.sql("DELETE FROM agent_threads WHERE thread = ?", thread)


class ThreadMarks:
    """The `Marks` that `execute` takes."""

    def __init__(self, store: Store, thread: str) -> None:
        self.store, self.thread = store, thread

    def start(self, key: str) -> None:
        self.store.sql("INSERT INTO agent_marks VALUES (?, ?, NULL)", self.thread, key)

    def finish(self, key: str, outcome: Outcome) -> None:
        statement = "UPDATE agent_marks SET outcome = ? WHERE thread = ? AND mark = ?"
        self.store.sql(statement, json.dumps(outcome), self.thread, key)

    def started(self, key: str) -> bool:
        return bool(self._rows(key))

    def outcome(self, key: str) -> Outcome | None:
        return next((Outcome(*json.loads(saved)) for (saved,) in self._rows(key) if saved), None)

    def _rows(self, key: str) -> list[tuple[Any, ...]]:
        return self.store.sql("SELECT outcome FROM agent_marks WHERE thread = ? AND mark = ?", self.thread, key)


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
