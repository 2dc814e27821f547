"""Opening a SQLite file for a model's statement. SQLite's own authorizer decides what the statement may do."""

import re
import sqlite3
import time
from collections.abc import Collection, Iterator
from contextlib import closing
from pathlib import Path

MAX_SECONDS = 20
MAX_VALUE_BYTES = 10_000_000
READS = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_READ, sqlite3.SQLITE_FUNCTION, sqlite3.SQLITE_RECURSIVE}
CHANGES = {sqlite3.SQLITE_INSERT, sqlite3.SQLITE_UPDATE, sqlite3.SQLITE_DELETE}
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
SQL_TOKEN = re.compile(r"""'(?:[^']|'')*'|"(?:[^"]|"")*"|`[^`]*`|\[[^\]]*\]|--.*|/\*(?s:.*?)\*/|[<>!=]+|[\w.]+|\S""")
COMPARISONS = {"=", "==", "!=", "<>", "<", ">", "<=", ">=", "like", "glob", "is", "between"}


def address(path: Path, mode: str) -> str:
    # SQLite takes no host in a URI, so that of a Windows network path moves into the path.
    return re.sub("^file://(?!/)", "file:////", path.as_uri()) + f"?mode={mode}"


def connect(path: Path, mode: str) -> sqlite3.Connection:
    if mode == "ro" and Path(f"{path}-journal").exists():  # a change was killed halfway, and only a writer undoes that
        with closing(connect(path, "rw")) as writer:
            writer.execute("SELECT 1 FROM sqlite_master").fetchone()
    connection = sqlite3.connect(address(path, mode), uri=True, timeout=MAX_SECONDS, isolation_level=None)
    connection.text_factory = lambda text: text.decode(errors="replace")
    return connection


def limit_time(connection: sqlite3.Connection) -> None:
    deadline = time.monotonic() + MAX_SECONDS
    connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)


def guard(
    connection: sqlite3.Connection, *, writing: bool, secrets: Collection[tuple[str, str]] = ()
) -> set[tuple[str, str]]:
    """From now on it runs a model's SQL. The set fills with each table and column that is read.

    One of the `secrets` reads as NULL, except to the view that takes its table's name in order to hide it.
    """
    read: set[tuple[str, str]] = set()

    def decide(action: int, subject: str | None, column: str | None, database: str | None, view: str | None) -> int:
        if action == sqlite3.SQLITE_READ:
            read.add((subject or "", column or ""))
            if (subject, column) in secrets and database == "main" and view != subject:
                return sqlite3.SQLITE_IGNORE
        if action == sqlite3.SQLITE_PRAGMA:
            allowed = (subject or "").lower() in SCHEMA_PRAGMAS
        else:  # opening a virtual table, such as json_each, asks to update the schema table but never does
            opens_virtual_table = (action, subject) == (sqlite3.SQLITE_UPDATE, "sqlite_master")
            # An R*Tree prepares writes to its own tables. The file is open only for reading, so none can happen.
            opens_virtual_table |= action in CHANGES and (subject or "").endswith(("_node", "_rowid", "_parent"))
            allowed = action not in NEVER if writing else action in READS or opens_virtual_table
        return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY

    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, MAX_VALUE_BYTES)
    limit_time(connection)
    connection.set_authorizer(decide)
    return read


def unfenced(sql: str) -> str:
    return re.sub(r"\A\s*```\w*\n|```\s*\Z", "", sql)


def statements(script: str) -> Iterator[str]:
    statement = ""
    for part in script.split(";"):
        statement += f"{part};"
        if sqlite3.complete_statement(statement):  # a semicolon in a string or a trigger ends nothing
            yield statement
            statement = ""
    yield statement


def _is_a_value(words: list[str], at: int) -> bool:
    """Whether the word stands where people write a text in double quotes: compared with a column, or in a list."""
    before = at - 1
    while before > 0 and words[before] == "," and words[before - 1][0] in "\"'":
        before -= 2
    if words[before] == "(" and words[before - 1] == "in":
        return True
    before -= 2 * (words[before] == "and" and words[before - 2] == "between") + (words[before] == "not")
    if words[before] in COMPARISONS:
        return words[before - 1][0] not in "'0123456789"
    return words[at + 1] in COMPARISONS and bool(re.match(r"(?!null$|not$)[a-z_]", words[at + 2]))


def refuse_quoted_non_columns(connection: sqlite3.Connection, statement: str) -> None:
    """SQLite takes sum("price") for the sum of a text if there is no such column. In backticks, it is an error."""
    tokens = list(SQL_TOKEN.finditer(statement))
    words, strict = [*(token[0].lower() for token in tokens), ";", ";", ";"], statement
    if words[0] not in ("select", "with", "update", "delete"):
        return
    for at, token in enumerate(tokens):
        if re.fullmatch(r'"\w[^"`]*"', token[0]) and not _is_a_value(words, at):
            strict = f"{strict[: token.start()]}`{token[0][1:-1]}`{strict[token.end() :]}"
    if strict != statement:
        connection.execute(f"EXPLAIN {strict}").close()
