"""The tool that changes the user's database, and its trial on a copy."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from langchain_core.tools import BaseTool

from graph_agent.tools.base import guarded_tool
from graph_agent.tools.data.connections import MAX_SECONDS, connect, guard, refuse_quoted_non_columns, statements
from graph_agent.tools.data.names import quoted

MAX_TRIAL_BYTES = 200_000_000
TABLES = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"


def _run(connection: sqlite3.Connection, sql: str) -> None:
    """As one transaction. Closing the connection before the end rolls it back."""
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("BEGIN")
    guard(connection, writing=True)
    for statement in statements(sql):
        refuse_quoted_non_columns(connection, statement)
        connection.execute(statement).fetchall()
    connection.set_authorizer(None)
    connection.execute("COMMIT")


def _survey(db: sqlite3.Connection) -> dict[str, tuple[str, int]]:
    tables = {}
    for name, definition in db.execute(TABLES).fetchall():
        with suppress(sqlite3.Error):
            tables[name] = definition, db.execute(f"SELECT count(*) FROM {quoted(name)}").fetchone()[0]
    return tables


def _trial(copy: sqlite3.Connection, sql: str) -> Iterator[str]:
    events: Counter[tuple[int, str]] = Counter()
    copy.create_function("count_event", 2, lambda *event: events.update([event]))
    before = _survey(copy)
    for number, name in enumerate(before):
        for event in ("INSERT", "UPDATE"):
            with suppress(sqlite3.Error):  # a virtual table takes no trigger
                copy.execute(
                    f"CREATE TEMP TRIGGER counting_{event}_{number} AFTER {event} ON main.{quoted(name)} "
                    f"BEGIN SELECT count_event({number}, '{event}'); END"
                )
    _run(copy, sql)
    after = _survey(copy)
    for number, (name, (definition, rows)) in enumerate(before.items()):
        if name not in after:
            yield f"{name}: the table is dropped or renamed, with its {rows:,} row(s)"
            continue
        added = max(events[number, "INSERT"], after[name][1] - rows)
        counts = {"added": added, "updated": events[number, "UPDATE"], "deleted": rows + added - after[name][1]}
        effects = [f"{count:,} row(s) {effect}" for effect, count in counts.items() if count]
        if effects := effects + ["its columns change"] * (after[name][0] != definition):
            yield f"{name}: {', '.join(effects)}"
    yield from (f"{name}: a new table, with {after[name][1]:,} row(s)" for name in after if name not in before)


def change_tool(path: Path, advise: Callable[[str, str], str]) -> BaseTool:
    def preview(sql: str) -> str:
        if path.stat().st_size > MAX_TRIAL_BYTES:
            return (
                f"No preview: the database is larger than {MAX_TRIAL_BYTES // 10**6} MB, too large to try it on a copy."
            )
        try:
            with closing(connect(path, "ro")) as original, closing(sqlite3.connect("", isolation_level=None)) as copy:
                original.execute("BEGIN")
                original.execute(TABLES).fetchone()  # fails if it is locked, where backup() would wait for ever
                original.backup(copy)
                return "\n".join(_trial(copy, sql)) or "No rows would change."
        except sqlite3.Error as error:
            return f"No preview: on a copy, this fails ({error})."

    def change_database(sql: str) -> str:
        """Change the user's SQLite database with INSERT, UPDATE, DELETE or CREATE statements."""
        try:
            with closing(connect(path, "rw")) as connection:
                _run(connection, sql)
                return f"Done. {connection.total_changes} row(s) changed."
        except sqlite3.Error as error:
            hint = " Leave out BEGIN, COMMIT, ATTACH and PRAGMA." if "authoriz" in str(error) else ""
            raise ValueError(f"{advise(str(error), sql)}{hint} Nothing was changed.") from None

    return guarded_tool(change_database, preview=preview, timeout=3 * MAX_SECONDS)
