"""Tables with one header that are parts of one: the exports of each month, or a workbook's sheet for each flat."""

import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from graph_agent.data.names import in_words, literal, quoted, sql_name
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.times import MONTH_LABEL, MONTH_NUMBERS

MAX_PARTS = 400  # SQLite joins no more than 500 in one UNION
MAX_HEADERS = 20  # of files with one name, that a narrower one is compared with
SHARED = 0.7  # of the widest part's columns. An export may gain one during the year
LEAST_SHEETS = 3  # two are often opposites, such as sales and purchases
A_PERIOD = re.compile(rf"\b({MONTH_LABEL}|q[1-4]|week|wk|20\d\d)(?![a-z])")
NO_PART = re.compile(
    r"(?i)\b(income|expens|in\b|out\b|sales|purchases|budget|actual|plan|summary|total|all\b|old|copy)"
)


class Origin(NamedTuple):
    file: str
    sheet: str | None
    stamp: str
    forms: tuple[tuple[str, str], ...] = ()  # the documents that are its rows, with their stamps. `file` is the first
    strays: tuple[str, ...] = ()  # and those that are named like them, and are none

    @property
    def files(self) -> list[str]:
        return [file for file, _ in self.forms] or [self.file]

    @property
    def label(self) -> str:
        return " ".join(filter(None, self[:2]))


Parts = dict[str, Origin]


def without_the_period(table: str) -> str:
    """sales, for sales_2025_07 and for sales_jul."""
    words = re.sub(r"(?<![a-z])q(?=\d)|\d+", "_", table).split("_")
    return "_".join(word for word in words if word and word not in MONTH_NUMBERS) or "all_files"


def _header(table: Profile) -> frozenset[str]:
    return frozenset(column.name for column in table.columns if not column.sql)


def _alike(tables: Iterable[Profile], name_of: Callable[[str], str], shared: float = 1) -> Iterator[list[str]]:
    """Those of one name that have so much of the widest one's header, in any order, and nothing else."""
    by_name: dict[str, list[Profile]] = {}
    for table in tables:
        by_name.setdefault(name_of(table.name), []).append(table)
    for namesakes in by_name.values():
        widest_first = sorted(dict.fromkeys(map(_header, namesakes)), key=len, reverse=True)[:MAX_HEADERS]
        groups: dict[frozenset[str], list[str]] = {}
        for table, own in zip(namesakes, map(_header, namesakes), strict=True):
            fullest = next((each for each in widest_first if own <= each and len(own) >= shared * len(each)), own)
            groups.setdefault(fullest, []).append(table.name)
        yield from (names for names in groups.values() if 1 < len(names) <= MAX_PARTS)


def series_among(tables: list[Profile], origins: Parts) -> Iterator[tuple[str, Parts]]:
    """Each with the name that it would take."""
    tables = [table for table in tables if not table.problem and not table.column("file")]
    periods = list(_alike(tables, without_the_period, SHARED))
    yield from ((without_the_period(names[0]), {name: origins[name] for name in names}) for names in periods)
    for names in _alike((table for table in tables if origins[table.name].sheet), lambda name: origins[name].file):
        file = origins[names[0]].file
        are_peers = not any(NO_PART.search(str(origins[name].sheet)) for name in names)
        if len(names) >= LEAST_SHEETS and are_peers and not any(set(names) <= set(each) for each in periods):
            yield sql_name(PurePosixPath(file).stem) or "all_sheets", {name: origins[name] for name in names}


def strays_from(series: Profile, tables: list[Profile]) -> list[str]:
    """The files that look like its parts and are not: one with a column renamed, or with "final" in its name."""
    stem, header = without_the_period(series.parts[0]), _header(series)
    taken = {*series.parts, *(f"{part}_pdf" for part in series.parts)}  # a bank gives each month in both forms
    others = (table for table in tables if table.name.startswith(f"{stem}_") and table.name not in taken)
    dated = (table for table in others if not table.parts and without_the_period(table.name) != table.name)
    return [table.label for table in dated if 2 * len(_header(table) & header) >= len(header)]


def union_of(db: sqlite3.Connection, schema: str, parts: Parts, more: str = "") -> str:
    """The tables of a series as one, each row with its file. A column that a part lacks is empty there."""
    listing = "SELECT name FROM pragma_table_info(?, ?)"
    headers = {name: [column for (column,) in db.execute(listing, [name, schema])] for name in parts}
    widest = max(headers.values(), key=len)

    def rows_of(name: str) -> str:
        cells = (quoted(c) if c in headers[name] else f"NULL AS {quoted(c)}" for c in widest)
        return f"SELECT {', '.join(cells)}, {literal(parts[name].label)} AS file{more} FROM {schema}.{quoted(name)}"

    return " UNION ALL ".join(map(rows_of, parts))


def part_column(parts: Parts) -> Column:
    """What tells the parts apart: the sheet's name, or the period in the file's."""
    is_one_book = len({origin.file for origin in parts.values()}) == 1
    common = without_the_period(next(iter(parts))).split("_")
    cases = []
    for name, origin in parts.items():
        period = "-".join(word for word in name.split("_") if word not in common)
        cases.append(f"WHEN {literal(origin.label)} THEN {literal(origin.sheet if is_one_book else period)}")
    return Column("sheet" if is_one_book else "period", sql=f"CASE file {' '.join(cases)} END")


def are_periods(parts: Parts) -> bool:
    """Files with a number are exports of one thing. Sheets with one may be Flat 1 and Flat 2."""
    is_one_book = len({origin.file for origin in parts.values()}) == 1
    return not is_one_book or all(A_PERIOD.search(in_words(sql_name(str(origin.sheet)))) for origin in parts.values())
