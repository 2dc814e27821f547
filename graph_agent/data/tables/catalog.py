"""The tables of a workspace: their names, and a private SQLite copy of each that a query has used."""

import json
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, suppress
from functools import partial
from pathlib import PurePosixPath
from typing import Any

from pydantic import TypeAdapter

from graph_agent.data.memory import Memory
from graph_agent.data.names import quoted, sql_name
from graph_agent.data.tables import within
from graph_agent.data.tables.forms import title_of
from graph_agent.data.tables.outlines import Outline, origins_among, outline_of, sheet_of
from graph_agent.data.tables.profile import Profile, profile_of
from graph_agent.data.tables.series import (
    Origin,
    are_periods,
    part_column,
    series_among,
    strays_from,
    union_of,
)
from graph_agent.data.tables.sheets import TABLE_ENDINGS, Settled, Sheet, is_a_workbook, read_sheet, workbook
from graph_agent.data.tables.table import Remarks, Table
from graph_agent.data.workspace import Workspace

CLOSELY_READ_BYTES = 10_000_000
FACTS = "CREATE TABLE IF NOT EXISTS facts (file TEXT, stamp TEXT, key TEXT, fact TEXT, PRIMARY KEY (file, key));"
# In the file of the copies themselves, so that one transaction keeps both in step. No table's name has a space.
IMPORTED = 'CREATE TABLE IF NOT EXISTS "imported tables" (name TEXT PRIMARY KEY, origin TEXT, remarks TEXT);'
PROFILE = TypeAdapter(Profile)


def _settled(file: str, settled: dict[str, Settled]) -> Settled:
    return settled.get(file.lower()) or settled.get(file.lower().rpartition("/")[2]) or Settled()


def _key(name: str, parts: dict[str, Origin]) -> str:
    """A table of several files is kept under the first, and must go when any of them changes."""
    return name if name in parts and not parts[name].forms else json.dumps([name, parts])


def _names(origin: Origin, *, is_one_of_several: bool) -> Iterator[str]:
    """That it may take, the shortest first."""
    path, part = PurePosixPath(origin.file), origin.sheet if is_one_of_several else ""
    choices = [f"{path.stem} {part}", f"{path.with_suffix('')} {part}", f"{path} {part}"]
    if origin.forms:
        choices = [title := title_of(origin.files), f"{title} documents"]
    return filter(None, map(sql_name, choices))


class Catalog:
    def __init__(self, workspace: Workspace, taken: Callable[[], Collection[str]], memory: Memory) -> None:
        """`taken` gives the names of the tables that stand beside these."""
        self.workspace, self._taken, self._memory = workspace, taken, memory

    def _remembered(self, db: sqlite3.Connection, origin: Origin, key: str, find: Callable[[], object]) -> Any:
        if row := db.execute("SELECT fact FROM facts WHERE file = ? AND key = ?", [origin.file, key]).fetchone():
            return json.loads(row[0])
        fact = json.dumps(find())
        db.execute("INSERT INTO facts VALUES (?, ?, ?, ?)", [origin.file, origin.stamp, key, fact])
        return json.loads(fact)

    def _sheets(self, file: str) -> list[str | None]:
        path = self.workspace.root / file
        try:
            return [*workbook(path)] if is_a_workbook(path) else [None]
        except (ValueError, OSError):  # it is a table all the same, so that a query on it learns the cause
            return [""]

    def _by_file(self, db: sqlite3.Connection, stamps: dict[str, str]) -> Iterator[list[Origin]]:
        """In the order in which they take their names."""
        outlines = dict[str, Outline]()
        for file in sorted(stamps, key=lambda file: file.count("/")):
            remembered = partial(self._remembered, db, origin := Origin(file, None, stamps[file]), "")
            if file.lower().endswith((".csv", ".tsv")):
                yield [origin]
            elif file.lower().endswith(TABLE_ENDINGS):
                yield [origin._replace(sheet=sheet) for sheet in remembered(partial(self._sheets, file))]
            else:
                outlines[file] = Outline(*remembered(partial(outline_of, self.workspace.root / file)))
        yield from origins_among(outlines, stamps)

    def _read(self, origin: Origin, *, only_the_start: bool) -> Sheet:
        file, settled = self.workspace.locate(origin.file), _settled(origin.file, self._memory.settled())
        if origin.file.lower().endswith(TABLE_ENDINGS):
            return read_sheet(file, origin.sheet, settled=settled, only_the_start=only_the_start)
        return sheet_of(self.workspace.root, origin)._replace(settled=settled)

    def origins(self) -> dict[str, Origin]:
        stamps, tables = self.workspace.stamps(TABLE_ENDINGS + within.ENDINGS), dict[str, Origin]()
        taken, settled = {name.lower() for name in self._taken()}, self._memory.settled()
        stamps = {file: f"{stamp} {_settled(file, settled)}" for file, stamp in stamps.items()}
        with self.workspace.cache("outlines", FACTS) as db:
            for file, stamp in db.execute("SELECT DISTINCT file, stamp FROM facts").fetchall():
                if stamps.get(file) != stamp:
                    db.execute("DELETE FROM facts WHERE file = ?", [file])
            for of_one_file in self._by_file(db, stamps):
                for origin in of_one_file:
                    choices = [*_names(origin, is_one_of_several=len(of_one_file) > 1), f"table_{len(tables)}"]
                    name = next(
                        n for n in choices if n not in tables and n not in taken and not n.startswith("sqlite_")
                    )
                    tables[name] = origin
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
    ) -> tuple[Remarks, Table]:
        try:
            table = Table(self._read(origin, only_the_start=only_the_start))
            return table.store(db, name), table
        except (ValueError, OSError) as error:
            raise ValueError(f"{origin.file} {getattr(error, 'strerror', None) or error}.") from None

    def _profile(self, name: str, parts: dict[str, Origin], *, closely: bool = False) -> Any:
        files = list(dict.fromkeys(file for origin in parts.values() for file in origin.files))
        with closing(sqlite3.connect(":memory:")) as db:
            try:
                tables = [self._store(db, *part, only_the_start=not closely)[1] for part in parts.items()]
            except ValueError as error:
                return PROFILE.dump_python(Profile(name, files, problem=str(error)))
            if name not in parts:
                db.execute(f"CREATE TABLE {quoted(name)} AS {union_of(db, 'main', parts)}")
            is_whole = all(table.sheet.is_whole for table in tables)
            # Sections go by row number, which holds only for one file, read whole.
            added = [column for column in tables[0].added if column.stands_for or (is_whole and name in parts)]
            if name not in parts:
                added.append(part_column(parts))
            is_a_series = name not in parts or bool(parts[name].forms)
            profile = profile_of(
                db, name, files, is_whole=is_whole, laid_out=added, is_a_series=is_a_series, closely=closely
            )
        widest = max(tables, key=lambda table: len(table.names))
        for column in profile.columns:
            if (short := widest.short_names.get(column.name, column.name)) != column.name:
                column.short_name = short
        if name not in parts:
            profile.parts = [*parts]
            profile.columns = [column for column in profile.columns if column.role != "place"]
            profile.columns[[column.name for column in profile.columns].index("file")].is_shown = False
            # Dates tell a period better than a file's name does.
            added[-1].is_shown = not are_periods(parts) or not any(c.kind == "date" for c in profile.columns)
        return PROFILE.dump_python(profile)

    def profiles(self) -> list[Profile]:
        """From the start of each file, which is not yet its import. Exports with one header also make one table."""
        origins = self.origins()
        taken = {*origins, *(name.lower() for name in self._taken())}

        def profile(name: str, parts: dict[str, Origin]) -> Profile:
            key, first = _key(name, parts), next(iter(parts.values()))
            return PROFILE.validate_python(self._remembered(db, first, key, partial(self._profile, name, parts)))

        with self.workspace.cache("outlines", FACTS) as db:
            profiles = [profile(name, {name: origin}) for name, origin in origins.items()]
            keys = [_key(name, {name: origin}) for name, origin in origins.items() if origin.forms]
            for name, parts in list(series_among(profiles, origins)):
                name = f"all_{name}" if name in taken else name
                if name not in taken:
                    taken.add(name)
                    keys.append(_key(name, parts))
                    profiles.append(series := profile(name, parts))
                    series.strays = strays_from(series, profiles) if series.parts else []
            db.execute(
                "DELETE FROM facts WHERE key LIKE '[%' AND key NOT IN (SELECT value FROM json_each(?))",
                [json.dumps(keys)],
            )
        return profiles

    def read_closely(self, table: Profile) -> bool:
        """Whether its profile, from now on, is of its whole files."""
        origins, names = self.origins(), table.parts or [table.name]
        parts = {name: origins[name] for name in names if name in origins}
        with suppress(OSError):
            size = sum((self.workspace.root / file).stat().st_size for file in table.files)
            if len(parts) == len(names) and size <= CLOSELY_READ_BYTES:
                fact = json.dumps(self._profile(table.name, parts, closely=True))
                with self.workspace.cache("outlines", FACTS) as db:
                    db.execute("UPDATE facts SET fact = ? WHERE key = ?", [fact, _key(table.name, parts)])
                return True
        return False

    def as_text(self, table: Profile) -> str:
        """Its sheet as it is laid out, with its titles, units and totals."""
        sheet = self._read(self.origins()[table.name], only_the_start=True)
        return "\n".join(" | ".join(row).rstrip(" |") for row in sheet.rows() if any(row))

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
