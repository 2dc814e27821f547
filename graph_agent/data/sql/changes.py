"""Changing the user's database: a trial on a copy, and then the change, held to what the trial showed."""

import sqlite3
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from pathlib import Path

from graph_agent.data.effects import Effect, reaches_further
from graph_agent.data.names import quoted
from graph_agent.data.snapshots import digest
from graph_agent.data.sql.connections import connect, guard, refuse_quoted_non_columns, statements

MAX_TRIAL_BYTES = 200_000_000
TABLES = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"
DROPPED, NEW, ALTERED = "the table is dropped or renamed, with its", "a new table, with", "its columns change"

Reach = Counter[tuple[str, str]]  # rows, by table and effect


def _survey(db: sqlite3.Connection) -> dict[str, tuple[str, int]]:
    tables = {}
    for name, definition in db.execute(TABLES).fetchall():
        with suppress(sqlite3.Error):
            tables[name] = definition, db.execute(f"SELECT count(*) FROM {quoted(name)}").fetchone()[0]
    return tables


def _run(db: sqlite3.Connection, statement: str) -> None:
    guard(db, writing=True)
    try:
        refuse_quoted_non_columns(db, statement)
        db.execute(statement).fetchall()
    finally:
        db.set_authorizer(None)


def _count_writes(db: sqlite3.Connection, tables: Sequence[str]) -> Reach:
    """The count goes up as rows of these tables are added or updated."""
    writes: Reach = Counter()
    db.create_function("count_write", 2, lambda number, effect: writes.update([(tables[number], effect)]))
    for number, name in enumerate(tables):
        for event, effect in (("INSERT", "added"), ("UPDATE", "updated")):
            with suppress(sqlite3.Error):  # a virtual table takes no trigger
                db.execute(
                    f"CREATE TEMP TRIGGER counting_{event}_{number} AFTER {event} ON main.{quoted(name)} "
                    f"BEGIN SELECT count_write({number}, '{effect}'); END"
                )
    return writes


def _run_and_measure(db: sqlite3.Connection, sql: str) -> Reach:
    before, gone = _survey(db), set[str]()
    writes = _count_writes(db, [*before])
    for statement in statements(sql):
        _run(db, statement)
        gone |= before.keys() - {name for name, _ in db.execute(TABLES)}  # even if another takes its name later
    after, reach = _survey(db), Reach()
    for name, (definition, rows) in before.items():
        if name in gone:
            reach[name, DROPPED] = rows
            continue
        added = max(writes[name, "added"], after[name][1] - rows)
        counts = {"added": added, "updated": writes[name, "updated"], "deleted": rows + added - after[name][1]}
        reach.update({(name, effect): count for effect, count in counts.items() if count})
        if after[name][0] != definition:
            reach[name, ALTERED] = 0
    reach.update({(name, NEW): after[name][1] for name in after if name not in before or name in gone})
    return reach


def _effect(reach: Reach) -> Effect:
    by_table: dict[str, list[str]] = {}
    for (name, effect), rows in reach.items():
        wordings = {ALTERED: ALTERED, DROPPED: f"{DROPPED} {rows:,} row(s)", NEW: f"{NEW} {rows:,} row(s)"}
        by_table.setdefault(name, []).append(wordings.get(effect, f"{rows:,} row(s) {effect}"))
    lines = [f"{name}: {', '.join(effects)}" for name, effects in by_table.items()]
    counts = {f"{name}: {effect}": rows for (name, effect), rows in reach.items()}
    return Effect("\n".join(lines) or "No rows would change.", counts)


def _begin(db: sqlite3.Connection) -> None:
    """Closing the connection before the commit rolls everything back."""
    db.execute("PRAGMA foreign_keys = ON")
    db.execute("BEGIN IMMEDIATE")


def refuse_if_too_large(path: Path) -> Path:
    if path.stat().st_size > MAX_TRIAL_BYTES:
        raise ValueError(
            f"the database is larger than {MAX_TRIAL_BYTES // 10**6} MB, too large to try this on a copy or to undo it."
        )
    return path


def trial(path: Path, scripts: Sequence[str]) -> Effect:
    """What the last script would do, after the others."""
    refuse_if_too_large(path)
    try:
        with closing(connect(path, "ro")) as original, closing(sqlite3.connect("", isolation_level=None)) as copy:
            original.execute("BEGIN")
            original.execute(TABLES).fetchone()  # fails if it is locked, where backup() would wait for ever
            original.backup(copy)
            for script in scripts[:-1]:
                _begin(copy)
                with suppress(sqlite3.Error), copy:  # one that fails leaves the database as it was
                    for statement in statements(script):
                        _run(copy, statement)
            _begin(copy)
            return _effect(_run_and_measure(copy, scripts[-1]))
    except sqlite3.Error as error:
        return Effect(f"No preview: on a copy, this fails ({error}).", {})


def change(path: Path, sql: str, shown: Mapping[str, int] | None, before_writing: Callable[[str], None]) -> int:
    """As one transaction. Returns the number of rows that changed."""
    with closing(connect(path, "rw")) as db:
        _begin(db)
        if shown is None:
            for statement in statements(sql):
                _run(db, statement)
        else:
            real = _effect(_run_and_measure(db, sql))
            if reaches_further(real.reach or {}, shown):
                raise ValueError(
                    f"this reaches further than the user was shown ({real.text}). Nothing was changed. "
                    "Make the call again, so that they are asked again."
                )
            before_writing(digest(db.serialize()))
        db.execute("COMMIT")
        return db.total_changes
