"""The user's database and the tables in their folder, as one."""

import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Self

from graph_agent.data.memory import Memory
from graph_agent.data.names import literal, quoted
from graph_agent.data.secrets import HIDDEN
from graph_agent.data.sql.connections import address, connect, guard, limit_time, refuse_quoted_non_columns
from graph_agent.data.tables.catalog import Catalog
from graph_agent.data.tables.conventions import add_functions
from graph_agent.data.tables.profile import CLOSELY_READ_ROWS, Profile, profile_of
from graph_agent.data.tables.sample import Column
from graph_agent.data.tables.series import Origin, union_of
from graph_agent.data.tables.table import Remarks
from graph_agent.data.workspace import Workspace
from graph_agent.files import stamp_of
from graph_agent.state import Settings

NAMES = "SELECT name FROM sqlite_master WHERE type IN ('table', 'view') AND name NOT LIKE 'sqlite!_%' ESCAPE '!'"


def _selected(column: Column, *, is_hidden: bool) -> str:
    name = quoted(column.name)
    value = f"CASE WHEN {name} != '' THEN {literal(HIDDEN)} ELSE {name} END" if is_hidden else name
    return f"{value} AS {quoted(column.short_name or column.name)}"


def _secrets_of(tables: list[Profile]) -> set[tuple[str, str]]:
    """In the user's database. Those of a file were hidden as it was read."""
    return {(table.name, c.name) for table in tables if not table.files for c in table.columns if c.is_secret}


class Session:
    """One connection for a model's query, and for what we ask about that query.

    An added column exists only for a statement that fails without it, in a view that takes its table's name. So
    `SELECT *`, and any query that is valid as it stands, mean what they would mean anywhere else.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        tables: list[Profile],
        imported: dict[str, tuple[Origin, Remarks]],
        secrets: set[tuple[str, str]],
    ) -> None:
        self.db, self.tables, self.imported = db, tables, imported
        self._secrets, self._hides = secrets, False
        self.read: set[tuple[str, str]] = set()
        self._copies = "workspace" if len(db.execute("PRAGMA database_list").fetchall()) > 1 else "main"
        self._added: set[str] = set()
        add_functions(db)
        self._make_views()

    def _make_views(self) -> None:
        self.db.set_authorizer(None)
        for table in self.tables:
            asked_for = (c for c in table.columns if (c.sql or c.short_name) and c.name in self._added)
            added = "".join(f", {c.sql or quoted(c.name)} AS {quoted(c.name)}" for c in asked_for)
            source = f"{self._copies if table.files else 'main'}.{quoted(table.name)}"
            if table.parts:
                row = ", _rowid_ AS _rowid_" if "_rowid_" in added else ""
                parts = {part: self.imported[part][0] for part in table.parts}
                source = f"({union_of(self.db, self._copies, parts, row)})"
            hidden = {column for name, column in self._secrets if name == table.name and self._hides}
            if added or table.parts or hidden or any(column.short_name for column in table.columns):
                own = ", ".join(_selected(c, is_hidden=c.name in hidden) for c in table.columns if not c.sql)
                self.db.execute(f"DROP VIEW IF EXISTS temp.{quoted(table.name)}")
                self.db.execute(f"CREATE TEMP VIEW {quoted(table.name)} AS SELECT {own}{added} FROM {source}")
        self.read = guard(self.db, writing=False, secrets=self._secrets)

    def count(self, table: Profile) -> int:
        return int(self.run(f"SELECT count(*) FROM {quoted(table.name)}").fetchone()[0])

    def run(self, sql: str) -> sqlite3.Cursor:
        while True:
            try:
                refuse_quoted_non_columns(self.db, sql)
                cursor = self.db.execute(sql)
                if self._hides or not self.read & self._secrets:
                    return cursor
                cursor.close()
                self._hides = True
                self._make_views()
            except sqlite3.OperationalError as error:
                missing = str(error).removeprefix("no such column: ").rpartition(".")[2].lower()
                if missing in self._added or not any(table.column(missing) for table in self.tables):
                    raise
                self._added.add(missing)
                self._make_views()


class Database:
    def __init__(self, path: Path | None, workspace: Workspace | None) -> None:
        self.path, self.workspace = path, workspace
        self.memory = Memory(workspace.root if workspace else path or Path())
        self.catalog = Catalog(workspace, self.own_names, self.memory) if workspace else None
        self._own: tuple[str, list[Profile]] | None = None

    @classmethod
    def of(cls, settings: Settings) -> Self:
        workspace = Workspace(Path(settings["workspace"])) if "workspace" in settings else None
        return cls(Path(settings["sqlite"]) if "sqlite" in settings else None, workspace)

    def own_names(self) -> list[str]:
        if not self.path:
            return []
        with closing(connect(self.path, "ro")) as db:
            return [name for (name,) in db.execute(NAMES)]

    def own_profiles(self) -> list[Profile]:
        if self.path and (not self._own or self._own[0] != stamp_of(self.path)):
            with closing(connect(self.path, "ro")) as db:
                limit_time(db)
                own = [profile_of(db, name) for name in self.own_names()]
                if secrets := _secrets_of(own):  # a view may give one another name
                    views = {name for (name,) in db.execute(f"{NAMES} AND type = 'view'")}
                    guard(db, writing=False, secrets=secrets)
                    own = [profile_of(db, table.name) if table.name in views else table for table in own]
                self._own = stamp_of(self.path), own
        return self._own[1] if self._own else []

    def profiles(self) -> list[Profile]:
        return self.own_profiles() + (self.catalog.profiles() if self.catalog else [])

    def _read_own_closely(self, table: Profile) -> bool:
        """Not a view, which may be slow, or give a secret another name."""
        with closing(connect(self.path or Path(), "ro")) as db:
            is_a_table = (table.name,) in db.execute(f"{NAMES} AND type = 'table'").fetchall()
            beyond = f"SELECT 1 FROM {quoted(table.name)} LIMIT 1 OFFSET {CLOSELY_READ_ROWS}"
            if not is_a_table or db.execute(beyond).fetchone():
                return False
            own = self.own_profiles()
            own[:] = [profile_of(db, each.name, closely=True) if each.name == table.name else each for each in own]
        return True

    def read_closely(self, tables: Iterable[Profile]) -> bool:
        """The start of a long table has only its first months and names. Whether any profile has changed."""
        has_changed = False
        for table in {table.name: table for table in tables}.values():
            if table.rows is None and not table.problem and not table.is_read_closely:
                read = self.catalog.read_closely if self.catalog and table.files else self._read_own_closely
                has_changed |= read(table)
        return has_changed

    def files_of(self, table: Profile) -> list[Path]:
        if self.workspace and table.files:
            return [self.workspace.root / file for file in table.files]
        return [self.path] if self.path else []

    @contextmanager
    def session(self, sql: str) -> Iterator[Session]:
        """With the copies of the tables that `sql` may name brought up to date."""
        words = set(re.findall(r"\w+", sql.lower()))
        every = self.profiles()
        tables = [table for table in every if set(re.findall(r"\w+", table.name.lower())) <= words]
        imported = self.catalog.imported(words | {part for t in tables for part in t.parts}) if self.catalog else {}
        copies = self.workspace.cache_file("tables") if self.workspace else None
        with closing(connect(self.path or copies or Path(), "ro")) as db:
            if self.path and copies:
                db.execute("ATTACH ? AS workspace", [address(copies, "ro")])
            yield Session(db, tables, imported, _secrets_of(every))
