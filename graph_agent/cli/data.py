"""`tables` and `export`, and what chat does with the user's data."""

import sqlite3
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from rich.console import Console

from graph_agent.agent.exporting import check_target, latest_query, result_of, staleness
from graph_agent.cli.arguments import question_hint
from graph_agent.cli.common import open_agent, print_json, says_yes
from graph_agent.cli.session import Session, settings_of
from graph_agent.data.documents.text import UNREAD
from graph_agent.data.sql.database import Database
from graph_agent.errors import FileExists, UsageError
from graph_agent.state import Settings, State
from graph_agent.views.escaping import visible
from graph_agent.views.grids import grid

LISTED_ROWS = 200
TYPES = {"text": "text", "date": "date", "whole": "whole number", "real": "number"}


def database_of(settings: Settings) -> Database:
    if "workspace" not in settings and "sqlite" not in settings:
        raise UsageError(f"No data is open. Give --workspace or --sqlite.\n{question_hint('tables')}")
    return Database.of(settings)


def _described(database: Database) -> Iterator[dict[str, Any]]:
    for table in database.profiles():
        rows, set_aside, doubts = None, list[str](), [table.problem] if table.problem else []
        with suppress(ValueError), database.session(table.name) as session:
            rows = None if table.problem else session.count(table)
            if table.name in session.imported:
                set_aside, by_column, _ = session.imported[table.name][1]
                doubts = [
                    f"column {name}: {doubt}" if name else doubt for name in by_column for doubt in by_column[name]
                ]
        yield {
            "name": table.name,
            "files": table.files,
            "rows": rows,
            "columns": {column.name: TYPES[column.kind] for column in table.columns if not column.sql},
            "added": [column.name for column in table.columns if column.sql],
            "set_aside": set_aside,
            "doubts": doubts,
        }


def print_facts(database: Database) -> None:
    for number, fact in enumerate(database.memory.facts(), 1):
        print(visible(f"Remembered {number}: {fact}"))


def print_tables(database: Database) -> None:
    tables = list(_described(database))
    for table in tables:
        lines = [
            f"{table['name']}: {table['rows'] or 0:,} row(s) from {', '.join(table['files']) or 'the database'}",
            ", ".join(f"{name} ({kind})" for name, kind in table["columns"].items()),
            f"added: {', '.join(table['added'])}" if table["added"] else "",
            *(f"set aside: {rows}" for rows in table["set_aside"]),
            *(f"doubtful: {doubt}" for doubt in table["doubts"]),
        ]
        print(visible("\n    ".join(filter(None, lines))))
    if not tables:
        print("There are no tables.")
    for name in database.workspace.files() if database.workspace else ():
        if way_out := UNREAD.get(Path(name).suffix.lower()):
            print(visible(f"Not read: {name}. {way_out}."))
        elif name.lower().endswith(".pdf") and all(name not in table["files"] for table in tables):
            print(visible(f"Text only: {name}. A PDF is a table only where a running balance proves its rows."))
    print_facts(database)


def keep_facts(options: Namespace) -> None:
    """--remember and --forget, which go with any command that opens data."""
    if options.forget is not None:
        print(visible(f"Forgot: {database_of(settings_of(options)).memory.forget(options.forget)}"), file=sys.stderr)
    for fact in options.remember or []:
        database_of(settings_of(options)).memory.remember(fact)
        print("Remembered.", file=sys.stderr)


def tables_command(options: Namespace) -> int:
    keep_facts(options)
    database = database_of(settings_of(options))
    try:
        if options.json:
            print_json(list(_described(database)))
        else:
            print_tables(database)
    except (sqlite3.Error, ValueError) as error:
        raise UsageError(f"Cannot read the tables: {error}") from None
    return 0


def print_rows(state: State) -> None:
    with result_of(state, behind=True) as (columns, cells):
        rows = list(islice(cells, LISTED_ROWS + 1))
    Console().print(grid({"columns": columns, "rows": rows, "complete": True}, LISTED_ROWS, has_bars=False))
    if changed := staleness(latest_query(state)):
        print(visible(changed), file=sys.stderr)


def may_overwrite(path: Path, *, is_allowed: bool) -> bool:
    try:
        check_target(path, overwrite=is_allowed)
    except FileExists:
        if says_yes(visible(f"Overwrite {path}?")):
            return True
        raise
    return is_allowed


def export(agent: Session, thread: str, name: str, *, rows: bool, overwrite: bool = False) -> None:
    path = Path(name).expanduser()
    said = agent.export(thread, path, rows=rows, overwrite=may_overwrite(path, is_allowed=overwrite))
    print(visible(said), file=sys.stderr)


def export_command(options: Namespace) -> int:
    with open_agent(options) as agent:
        export(agent, options.words[0], options.output, rows=options.rows, overwrite=options.overwrite)
    return 0
