"""Tables with one header that are parts of one: the exports of each month, or a workbook's sheet for each flat."""

import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import PurePosixPath
from typing import NamedTuple

from graph_agent.data.names import in_words, literal, quoted, sql_name
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.times import MONTH_LABEL, MONTH_NUMBERS

MAX_PARTS = 400  # SQLite joins no more than 500 in one UNION
LEAST_SHEETS = 3  # two are often opposites, such as sales and purchases
A_PERIOD = re.compile(rf"\b({MONTH_LABEL}|q[1-4]|week|wk|20\d\d)(?![a-z])")
NO_PART = re.compile(
    r"(?i)\b(income|expens|in\b|out\b|sales|purchases|budget|actual|plan|summary|total|all\b|old|copy)"
)


class Origin(NamedTuple):
    file: str
    sheet: str | None
    stamp: str

    @property
    def label(self) -> str:
        return " ".join(filter(None, self[:2]))


Parts = dict[str, Origin]


def _without_the_period(table: str) -> str:
    """sales, for sales_2025_07 and for sales_jul."""
    words = re.sub(r"(?<![a-z])q(?=\d)|\d+", "_", table).split("_")
    return "_".join(word for word in words if word and word not in MONTH_NUMBERS) or "all_files"


def _alike(tables: Iterable[Profile], name_of: Callable[[str], str]) -> Iterator[tuple[str, list[str]]]:
    groups: dict[tuple[str, ...], list[str]] = {}
    for table in tables:
        header = (column.name for column in table.columns if not column.sql)
        groups.setdefault((name_of(table.name), *header), []).append(table.name)
    return ((key[0], names) for key, names in groups.items() if 1 < len(names) <= MAX_PARTS)


def series_among(tables: list[Profile], origins: Parts) -> Iterator[tuple[str, Parts]]:
    """Each with the name that it would take."""
    tables = [table for table in tables if not table.problem and not table.column("file")]
    periods = [names for _, names in _alike(tables, _without_the_period)]
    yield from ((_without_the_period(names[0]), {name: origins[name] for name in names}) for names in periods)
    for file, names in _alike(
        (table for table in tables if origins[table.name].sheet), lambda name: origins[name].file
    ):
        are_peers = not any(NO_PART.search(str(origins[name].sheet)) for name in names)
        if len(names) >= LEAST_SHEETS and are_peers and not any(set(names) <= set(each) for each in periods):
            yield sql_name(PurePosixPath(file).stem) or "all_sheets", {name: origins[name] for name in names}


def union_of(parts: Parts, more: str = "") -> str:
    """The tables of a series as one, each row with its file."""
    each = (f"SELECT *, {literal(origin.label)} AS file{more} FROM {quoted(name)}" for name, origin in parts.items())
    return " UNION ALL ".join(each)


def part_column(parts: Parts) -> Column:
    """What tells the parts apart: the sheet's name, or the period in the file's."""
    is_one_book = len({origin.file for origin in parts.values()}) == 1
    common = _without_the_period(next(iter(parts))).split("_")
    cases = []
    for name, origin in parts.items():
        period = "-".join(word for word in name.split("_") if word not in common)
        cases.append(f"WHEN {literal(origin.label)} THEN {literal(origin.sheet if is_one_book else period)}")
    return Column("sheet" if is_one_book else "period", sql=f"CASE file {' '.join(cases)} END")


def are_periods(parts: Parts) -> bool:
    """Files with a number are exports of one thing. Sheets with one may be Flat 1 and Flat 2."""
    is_one_book = len({origin.file for origin in parts.values()}) == 1
    return not is_one_book or all(A_PERIOD.search(in_words(sql_name(str(origin.sheet)))) for origin in parts.values())
