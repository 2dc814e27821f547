"""Tools that reach one SQLite file. SQLite's own authorizer decides what a statement may do."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from langchain_core.tools import BaseTool

from graph_agent import prompts
from graph_agent.errors import UsageError
from graph_agent.tools.base import guarded_tool, read_only_tool

MAX_ROWS = 50
MAX_SECONDS = 5
MAX_CELL_CHARACTERS = 500
MAX_VALUE_BYTES = 10_000_000
MAX_SCHEMA_CHARACTERS = 2000

READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
NEVER = {sqlite3.SQLITE_ATTACH, sqlite3.SQLITE_DETACH, sqlite3.SQLITE_TRANSACTION, sqlite3.SQLITE_SAVEPOINT}
SCHEMA_PRAGMAS = {
    "table_info",
    "table_xinfo",
    "table_list",
    "index_list",
    "index_info",
    "foreign_key_list",
    "data_version",
}


def _allows(action: int, subject: str | None, *, writing: bool) -> bool:
    if action == sqlite3.SQLITE_PRAGMA:
        return (subject or "").lower() in SCHEMA_PRAGMAS
    # Opening a virtual table, such as json_each, asks to update the schema table but never does.
    opens_virtual_table = (action, subject) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
    return action not in NEVER if writing else action in READS or opens_virtual_table


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):  # a semicolon in a string or a trigger ends nothing
            yield statement
            statement = ""
    yield statement


def _cell(value: object) -> object:
    if isinstance(value, bytes):
        return f"[{len(value)} bytes]"
    return prompts.shortened(value, MAX_CELL_CHARACTERS) if isinstance(value, str) else value


class Database:
    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def _connect(self, mode: str) -> sqlite3.Connection:
        return sqlite3.connect(f"{self.path.as_uri()}?mode={mode}", uri=True, timeout=MAX_SECONDS, isolation_level=None)

    def schema(self) -> str:
        query = """SELECT t.name, group_concat(trim(c.name || ' ' || c.type), ', ')
            FROM sqlite_master t, pragma_table_info(t.name) c
            WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite_%' GROUP BY t.name"""
        with closing(self._connect("ro")) as connection:
            tables = "; ".join(f"{name}({columns})" for name, columns in connection.execute(query))
        return prompts.shortened(tables or "none", MAX_SCHEMA_CHARACTERS)

    @contextmanager
    def transaction(self, *, writing: bool) -> Iterator[sqlite3.Connection]:
        deadline = time.monotonic() + MAX_SECONDS
        try:
            with closing(self._connect("rw" if writing else "ro")) as connection:
                connection.text_factory = lambda text: text.decode(errors="replace")
                connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
                connection.execute("PRAGMA foreign_keys = ON")
                connection.execute("BEGIN")
                connection.set_progress_handler(lambda: time.monotonic() > deadline, 1000)
                connection.set_authorizer(
                    lambda action, subject, *_: (
                        sqlite3.SQLITE_OK if _allows(action, subject, writing=writing) else sqlite3.SQLITE_DENY
                    )
                )
                yield connection
                connection.set_authorizer(None)
                connection.execute("COMMIT")  # closing without it rolls back
        except sqlite3.Error as error:
            raise ValueError(self._advice(str(error), writing=writing)) from None

    def _advice(self, error: str, *, writing: bool) -> str:
        if error == "interrupted":
            error = f"stopped after {MAX_SECONDS} seconds, the limit"
        elif "authoriz" in error:
            only_reads = ". This tool only reads: use SELECT, or call change_database to change data"
            error += ". Leave out BEGIN, COMMIT, ATTACH and PRAGMA" if writing else only_reads
        elif error.startswith("no such") or "no column" in error:
            error += f". Tables: {self.schema()}"
        return f"{error}." + (" Nothing was changed." if writing else "")


def database_tools(path: Path) -> list[BaseTool]:
    database = Database(path)

    def query_database(sql: str) -> str:
        """Read the user's SQLite database with one SELECT statement."""
        with database.transaction(writing=False) as connection:
            cursor = connection.execute(sql)
            columns, rows = [column[0] for column in cursor.description or []], cursor.fetchmany(MAX_ROWS + 1)
            cursor.close()
        lines = [json.dumps([*map(_cell, row)], ensure_ascii=False) for row in [columns, *rows[:MAX_ROWS]]]
        capped = f"\n[only the first {MAX_ROWS} rows are shown; use WHERE, COUNT or SUM]" if rows[MAX_ROWS:] else ""
        return "\n".join(lines) + capped if rows else "No rows."

    def change_database(sql: str) -> str:
        """Change the user's SQLite database with INSERT, UPDATE, DELETE or CREATE statements."""
        with database.transaction(writing=True) as connection:
            for statement in _statements(sql):
                connection.execute(statement).fetchall()
            changed = connection.total_changes
        return f"Done. {changed} row(s) changed."

    query = read_only_tool(query_database)
    try:
        query.description += f" Tables: {database.schema()}"
    except sqlite3.Error as error:
        raise UsageError(f"Cannot open {path}: {error}. Give --sqlite an existing SQLite database.") from None
    return [query, guarded_tool(change_database)]
