"""A file or a database as it stands, so that a change can be noticed and taken back.

A database is read and written through SQLite, since part of it may be in its log, and others may have it open.
"""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from graph_agent.data.sql.connections import connect
from graph_agent.files import write_atomically

SQLITE_MARK = b"SQLite format 3\0"
SQLITE_HEADER_BYTES = 100  # it counts the writes, so it differs after a restore


def _is_a_database(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(SQLITE_MARK)) == SQLITE_MARK


@contextmanager
def _opened(path: Path, mode: str) -> Iterator[sqlite3.Connection]:
    try:
        with closing(connect(path, mode)) as db:
            db.execute("BEGIN IMMEDIATE" if mode == "rw" else "BEGIN")  # fails if it is locked, where backup() waits
            db.execute("SELECT 1 FROM sqlite_master").fetchone()
            db.execute("COMMIT")
            yield db
    except sqlite3.Error as error:
        raise OSError(0, str(error)) from None


def content_of(path: Path) -> bytes:
    if not _is_a_database(path):
        return path.read_bytes()
    with _opened(path, "ro") as db:
        return db.serialize()


def digest(content: bytes) -> str:
    return hashlib.sha256(content[SQLITE_HEADER_BYTES:] if content.startswith(SQLITE_MARK) else content).hexdigest()


def digest_of(path: Path) -> str:
    """Empty if there is no such file."""
    return digest(content_of(path)) if path.is_file() else ""


def restore(path: Path, content: bytes) -> None:
    if not _is_a_database(path):
        write_atomically(path, content)
        return
    with TemporaryDirectory() as scratch, _opened(path, "rw") as db:
        Path(scratch, "before").write_bytes(content)
        with closing(sqlite3.connect(Path(scratch, "before"))) as before:
            before.backup(db)
