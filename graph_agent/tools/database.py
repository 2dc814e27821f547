"""The tool that queries the user's database and the tables in their folder, as one."""

import json
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from langchain_core.tools import BaseTool

from graph_agent import prompts
from graph_agent.data.sql import advice
from graph_agent.data.sql.connections import address, connect, guard, limit_time, refuse_quoted_non_columns
from graph_agent.data.tables.catalog import Catalog, Origin
from graph_agent.data.tables.outline import Outline, matching, named_values, outline_of
from graph_agent.data.tables.sheets import TABLE_ENDINGS
from graph_agent.data.tables.table import Remarks
from graph_agent.data.workspace import Workspace
from graph_agent.errors import UsageError
from graph_agent.state import Passage
from graph_agent.tools.base import Found, read_only_tool
from graph_agent.tools.changing import change_tool

MAX_ROWS = 50
MAX_CELL_CHARACTERS = 500
IMPORT_SECONDS = 900
BRIEFING_CHARACTERS = 3000  # past this, a question brings the tables that match it
MATCHING_TABLES = 3
NAMES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"


def _cell(value: object) -> object:
    if isinstance(value, bytes):
        return f"[{len(value)} bytes]"
    if isinstance(value, float):  # without the noise of adding binary fractions
        return float(f"{value:.14g}") if 0 < abs(value) < 1 and abs(value) > 1e-9 else round(float(f"{value:.14g}"), 6)
    return prompts.shortened(value, MAX_CELL_CHARACTERS) if isinstance(value, str) else value


def _doubts(
    db: sqlite3.Connection, sql: str, table: str, remarks: Remarks, read: set[tuple[str, str]]
) -> Iterator[str]:
    """Those that bear on this query."""
    yield from remarks.doubts[""]
    types = dict(db.execute("SELECT name, type FROM pragma_table_info(?)", [table]))
    for column in sorted(column for name, column in read if name == table and column in types):
        yield from (f"column {column}: {doubt}" for doubt in remarks.doubts.get(column, []))
        if types[column] != "TEXT":
            continue
        named = rf"""(\w+\.)?["`]?{re.escape(column)}\b["`]?"""
        if re.search(rf"(?i)\b(sum|avg|total)\({named}\)", sql):
            yield f"column {column} holds text, so its sum or average is not to be trusted"
        if re.search(rf"(?i)\b(min\(|max\(|order by ){named}", sql) and advice.sorts_out_of_order(db, table, column):
            yield f"column {column} holds text, so 7 sorts after 40; CAST({column} AS REAL) sorts by number"


class Database:
    def __init__(self, path: Path | None, workspace: Workspace | None) -> None:
        self.path, self.workspace = path, workspace
        self.catalog = Catalog(workspace, self.own_names) if workspace else None

    def own_names(self) -> list[str]:
        if not self.path:
            return []
        with closing(connect(self.path, "ro")) as db:
            return [name for (name,) in db.execute(NAMES)]

    def outlines(self) -> list[Outline]:
        outlines = []
        if self.path:
            with closing(connect(self.path, "ro")) as db:
                limit_time(db)
                outlines = [outline_of(db, name) for name in self.own_names()]
        return outlines + (self.catalog.outlines() if self.catalog else [])

    def has_documents(self) -> bool:
        names = self.workspace.files() if self.workspace else []
        return any(not name.lower().endswith(TABLE_ENDINGS) for name in names)

    def advise(self, error: str, sql: str) -> str:
        with suppress(sqlite3.Error):
            return advice.after_error(error, sql, self.outlines())
        return f"{error}."

    def _connect(self) -> sqlite3.Connection:
        copies = self.workspace.cache_file("tables") if self.workspace else None
        db = connect(self.path or copies or Path(), "ro")
        if self.path and copies:
            db.execute("ATTACH ? AS workspace", [address(copies, "ro")])
        return db

    def query(self, sql: str) -> Found:
        try:
            imported = self.catalog.imported(re.findall(r"\w+", sql.lower())) if self.catalog else {}
            with closing(self._connect()) as db:
                return self._answer(db, sql, imported)
        except sqlite3.Error as error:
            if "authoriz" not in str(error):
                raise ValueError(self.advise(str(error), sql)) from None
            other = ", or call change_database to change the database" if self.path else ""
            raise ValueError(f"{error}. This tool only reads: use SELECT{other}.") from None

    def _answer(self, db: sqlite3.Connection, sql: str, imported: dict[str, tuple[Origin, Remarks]]) -> Found:
        noticed = guard(db, writing=False)
        refuse_quoted_non_columns(db, sql)
        with closing(db.execute(sql)) as cursor:
            columns, rows = [column[0] for column in cursor.description or []], cursor.fetchmany(MAX_ROWS + 1)
        read = {(table.lower() if table.lower() in imported else table, column) for table, column in noticed}
        lines = (
            [json.dumps([*map(_cell, row)], ensure_ascii=False) for row in [columns, *rows[:MAX_ROWS]]]
            if rows
            else ["No rows."]
        )
        if rows[MAX_ROWS:]:
            lines.append(f"[only the first {MAX_ROWS} rows are shown; use WHERE, COUNT or SUM]")
        elif rows[1:]:
            lines.append(f"[{len(rows)} rows]")
        elif not any(cell for row in rows for cell in row):
            advice.refuse_contradiction(sql)
            lines += advice.values_that_exist(db, sql, read)
        sources, notes = [], []
        for table in sorted({table for table, _ in read if not table.startswith(("sqlite_", "pragma_"))}):
            origin, remarks = imported.get(table, (None, None))
            sources.append(origin.file if origin else table)
            if origin and remarks:
                lines += [f"[{origin.file}: set aside {'; '.join(remarks.set_aside)}]"] * bool(remarks.set_aside)
                notes += [f"{origin.file}, {doubt}." for doubt in _doubts(db, sql, table, remarks, read)]
        return Found(
            "\n".join([*lines, *(f"[{note}]" for note in notes)]),
            {"sources": list(dict.fromkeys(sources)), "notes": notes},
        )


def _briefing(outlines: list[Outline], *, with_values: bool) -> str:
    """As much as fits: everything, or the columns, or the names."""
    forms = ["\n".join(map(str, outlines))] * with_values + ["\n".join(outline.create for outline in outlines)]
    names = prompts.shortened(", ".join(outline.name for outline in outlines), BRIEFING_CHARACTERS // 2)
    return prompts.tables_opened(next((form for form in forms if len(form) <= BRIEFING_CHARACTERS), names))


def database_tools(path: Path | None, workspace: Workspace | None, *, with_values: bool = True) -> list[BaseTool]:
    database = Database(path, workspace)
    try:
        outlines = database.outlines()
    except sqlite3.Error as error:
        raise UsageError(f"Cannot open {path}: {error}. Give --sqlite an existing SQLite database.") from None
    except ValueError as error:
        raise UsageError(f"Cannot open the workspace: {error}") from None
    if not path and not outlines:
        return []
    briefing = _briefing(outlines, with_values=with_values)

    def query_database(sql: str) -> Found:
        """Read the user's tables with one SQLite SELECT statement."""
        return database.query(sql)

    def look_up(question: str) -> list[Passage]:
        outlines = database.outlines()
        is_alone = len(outlines) == 1 and not database.has_documents()
        if not (close := matching(question, outlines, is_alone=is_alone)[:MATCHING_TABLES]):
            names = prompts.shortened(", ".join(outline.name for outline in outlines), MAX_CELL_CHARACTERS)
            return [] if workspace else [Passage(text=f"Tables: {names}", sources=[])]
        unseen = [
            outline.detail if outline.create in briefing else str(outline)
            for outline in close
            if str(outline) not in briefing
        ]
        values = named_values(question, close)[:6]
        shown = prompts.shortened("\n".join(unseen), BRIEFING_CHARACTERS)
        text = prompts.tables_that_match([outline.name for outline in close], shown, values)
        return [Passage(text=text, sources=[], tool="query_database")]

    query = read_only_tool(query_database, timeout=IMPORT_SECONDS, briefing=briefing, look_up=look_up)
    return [query, change_tool(path, database.advise)] if path else [query]
