"""What a thread keeps about its guarded calls, outside its state: whether each ran, and the files as they were."""

import base64
import json
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from graph_agent.data.snapshots import content_of, digest, digest_of, restore
from graph_agent.errors import AgentError, UsageError
from graph_agent.threads.store import Store
from graph_agent.tools.running import Outcome

UNDONE = "undone/"  # before the key of a call that was taken back


class ThreadMarks:
    """The `Marks` that `execute` takes."""

    def __init__(self, store: Store, thread: str) -> None:
        self.store, self.thread = store, thread

    def start(self, key: str, files: list[str]) -> None:
        for path in map(Path, files):
            content = content_of(path) if path.is_file() else b""
            made = datetime.now(UTC).isoformat(timespec="microseconds")
            copy = made, str(path), base64.b64encode(content).decode(), digest(content) if path.is_file() else ""
            self.store.sql("INSERT INTO agent_copies VALUES (?, ?, ?, ?, ?, ?, NULL)", self.thread, key, *copy)
        self.store.sql("INSERT INTO agent_marks VALUES (?, ?, NULL)", self.thread, key)

    def expect(self, key: str, digest: str) -> None:
        """Noted before the write, so that it can be taken back even if we are killed just after."""
        self.store.sql("UPDATE agent_copies SET new_digest = ? WHERE thread = ? AND mark = ?", digest, self.thread, key)

    def finish(self, key: str, outcome: Outcome) -> None:
        if outcome.status == "failed":
            self.store.sql("DELETE FROM agent_copies WHERE thread = ? AND mark = ?", self.thread, key)
        statement = "UPDATE agent_marks SET outcome = ? WHERE thread = ? AND mark = ?"
        self.store.sql(statement, json.dumps(outcome), self.thread, key)

    def started(self, key: str) -> bool:
        return bool(self._rows(key))

    def outcome(self, key: str) -> Outcome | None:
        return next((Outcome(*json.loads(saved)[:2]) for (saved,) in self._rows(key) if saved), None)

    def _rows(self, key: str) -> list[tuple[Any, ...]]:
        return self.store.sql("SELECT outcome FROM agent_marks WHERE thread = ? AND mark = ?", self.thread, key)


def undone(store: Store, thread: str) -> dict[str, str]:
    """What `undo` said, by the id of the call that it took back."""
    rows = store.sql("SELECT mark, outcome FROM agent_marks WHERE thread = ? AND mark LIKE ?", thread, f"{UNDONE}%")
    return {mark.removeprefix(UNDONE).rpartition("/")[0]: said for mark, said in rows}


def undo(store: Store, thread: str) -> str:
    """Takes back the latest change to a file or a database that has not been taken back, and says what it did."""
    select = "SELECT mark, path, old_digest, new_digest FROM agent_copies WHERE thread = ? ORDER BY made DESC"
    of_this_call = "FROM agent_copies WHERE thread = ? AND mark = ?"
    for mark, name, old, new in store.sql(select, thread):
        path = Path(name)
        try:
            if old in (new, now := digest_of(path)):  # the call changed nothing, or never got to
                continue
            if now != new or path.resolve() != path:
                raise AgentError(f"{path} has changed since the thread wrote it, so it was left as it is.")
            if old:
                restore(path, base64.b64decode(store.sql(f"SELECT content {of_this_call}", thread, mark)[0][0]))
            else:
                path.unlink()
        except OSError as error:
            raise AgentError(f"Cannot restore {path}: {error.strerror}. Check its permissions.") from None
        store.sql(f"DELETE {of_this_call}", thread, mark)
        said = f"Restored {path}." if old else f"Removed {path}, which the thread had created."
        store.sql("INSERT INTO agent_marks VALUES (?, ?, ?)", thread, f"{UNDONE}{mark}", said)
        return said
    raise UsageError(f"The thread {thread!r} has no file change to take back.")
