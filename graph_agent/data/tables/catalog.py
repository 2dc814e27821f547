"""The tables of a workspace: their names, and a private SQLite copy of each that a query has used."""

import json
import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from functools import partial
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from graph_agent.data.names import quoted, sql_name
from graph_agent.data.tables.outline import Outline, outline_of
from graph_agent.data.tables.sheets import TABLE_ENDINGS, read_sheet, workbook
from graph_agent.data.tables.table import Remarks, Table
from graph_agent.data.workspace import Workspace

FACTS = "CREATE TABLE IF NOT EXISTS facts (file TEXT, stamp TEXT, key TEXT, fact TEXT, PRIMARY KEY (file, key));"
# In the file of the copies themselves, so that one transaction keeps both in step. No table's name has a space.
IMPORTED = 'CREATE TABLE IF NOT EXISTS "imported tables" (name TEXT PRIMARY KEY, origin TEXT, remarks TEXT);'


class Origin(NamedTuple):
    file: str
    sheet: str | None
    stamp: str


class Catalog:
    def __init__(self, workspace: Workspace, taken: Callable[[], Collection[str]]) -> None:
        """`taken` gives the names of the tables that stand beside these."""
        self.workspace, self._taken = workspace, taken

    def _remembered(self, db: sqlite3.Connection, origin: Origin, key: str, find: Callable[[], object]) -> Any:
        if row := db.execute("SELECT fact FROM facts WHERE file = ? AND key = ?", [origin.file, key]).fetchone():
            return json.loads(row[0])
        fact = json.dumps(find())
        db.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", [origin.file, origin.stamp, key, fact])
        return json.loads(fact)

    def _sheets(self, file: str) -> list[str | None]:
        try:
            return [*workbook(self.workspace.root / file)]
        except (ValueError, OSError):
            return [""]  # a table all the same, so that a query on it learns the cause

    def origins(self) -> dict[str, Origin]:
        stamps, tables = self.workspace.stamps(TABLE_ENDINGS), dict[str, Origin]()
        taken = {name.lower() for name in self._taken()}
        with self.workspace.cache("outlines", FACTS) as db:
            for file, stamp in db.execute("SELECT DISTINCT file, stamp FROM facts").fetchall():
                if stamps.get(file) != stamp:
                    db.execute("DELETE FROM facts WHERE file = ?", [file])
            for file in sorted(stamps, key=lambda file: file.count("/")):
                path, origin = PurePosixPath(file), Origin(file, None, stamps[file])
                is_workbook = path.suffix.lower() == ".xlsx"
                sheets = self._remembered(db, origin, "", partial(self._sheets, file)) if is_workbook else [None]
                for sheet in sheets:
                    part = f" {sheet}" if len(sheets) > 1 else ""
                    choices = [
                        f"{path.stem}{part}",
                        f"{path.with_suffix('')}{part}",
                        f"{file}{part}",
                        f"table {len(tables)}",
                    ]
                    names = (sql_name(choice) for choice in choices)
                    name = next(
                        n for n in names if n and n not in tables and n not in taken and not n.startswith("sqlite_")
                    )
                    tables[name] = origin._replace(sheet=sheet)
        self._erase_stale_copies(tables)
        return tables

    def _erase_stale_copies(self, origins: dict[str, Origin]) -> None:
        with self.workspace.cache("tables", IMPORTED) as db:
            for name, origin in db.execute('SELECT name, origin FROM "imported tables"').fetchall():
                if json.dumps(origins.get(name)) != origin:
                    db.execute(f"DROP TABLE {quoted(name)}")
                    db.execute('DELETE FROM "imported tables" WHERE name = ?', [name])

    def _store(
        self, db: sqlite3.Connection, name: str, origin: Origin, *, only_the_start: bool
    ) -> tuple[Remarks, bool]:
        try:
            sheet = read_sheet(self.workspace.locate(origin.file), origin.sheet, only_the_start=only_the_start)
            return Table(sheet).store(db, name), sheet.is_whole
        except (ValueError, OSError) as error:
            raise ValueError(f"{origin.file} {getattr(error, 'strerror', None) or error}.") from None

    def _outline(self, name: str, origin: Origin) -> Outline:
        with closing(sqlite3.connect(":memory:")) as db:
            try:
                is_whole = self._store(db, name, origin, only_the_start=True)[1]
            except ValueError as error:
                return Outline(name, f"-- {name}: {error}", "", {})
            return outline_of(db, name, is_whole=is_whole)

    def outlines(self) -> list[Outline]:
        """From the start of each file, which is not yet its import."""
        origins = self.origins()
        with self.workspace.cache("outlines", FACTS) as db:
            return [
                Outline(*self._remembered(db, o, name, partial(self._outline, name, o))) for name, o in origins.items()
            ]

    def imported(self, words: Collection[str]) -> dict[str, tuple[Origin, Remarks]]:
        """Brings the copies up to date with the files, for the tables that are named among `words`."""
        origins = self.origins()
        with self.workspace.cache("tables", IMPORTED) as db:
            copies = db.execute('SELECT name, remarks FROM "imported tables"')
            known = {name: Remarks(*json.loads(remarks)) for name, remarks in copies if name in origins}
            for name in origins.keys() & set(words) - known.keys():
                known[name] = self._store(db, name, origins[name], only_the_start=False)[0]
                row = [name, json.dumps(origins[name]), json.dumps(known[name])]
                db.execute('INSERT INTO "imported tables" VALUES (?, ?, ?)', row)
        return {name: (origins[name], remarks) for name, remarks in known.items()}
