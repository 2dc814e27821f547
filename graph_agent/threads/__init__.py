"""Where threads are kept."""

import os
from pathlib import Path

from graph_agent.errors import needs_extra
from graph_agent.files import agent_home
from graph_agent.threads.store import MemoryStore, Store, ThreadInfo

__all__ = ["Store", "ThreadInfo", "default_location", "open_store"]


def default_location() -> str | Path:
    return os.environ.get("AGENT_DATABASE_URL") or agent_home() / "threads.sqlite"


def open_store(location: str | Path | None) -> Store:
    """A PostgreSQL URL, a SQLite file, or None for memory."""
    if location is None:
        return MemoryStore()
    if "://" in str(location):
        with needs_extra("postgres"):
            from graph_agent.threads.postgres import PostgresStore
        return PostgresStore(str(location))
    from graph_agent.threads.sqlite import SqliteStore

    return SqliteStore(Path(location).expanduser().absolute())
