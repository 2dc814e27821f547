"""A table as a model is told of it. The model copies the notation that it sees, so that is real SQL."""

import re
import sqlite3
from collections import Counter
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Any

from graph_agent.data.names import in_words, literal, quoted
from graph_agent.data.secrets import HIDDEN, hidden_row, is_secret_name
from graph_agent.data.tables import conventions
from graph_agent.data.tables.columns import BLANKS
from graph_agent.data.tables.sample import FEW, Column, Kind, Sample, items_of

GLANCED_ROWS = 5000  # of every table, to rank them
CLOSELY_READ_ROWS = 100_000  # of one that a question is about
MAX_VALUES = 1000  # of one column, to match a question's words against
LONGEST_VALUE = 250
LISTED_CHARACTERS = 330  # all of a column's values are listed if they fit in this
EXAMPLE_CHARACTERS = 50
NAMES_CHARACTERS = 400  # of the columns that are only named


@dataclass
class Profile:
    name: str
    files: list[str] = field(default_factory=list)  # none in the user's database
    rows: int | None = None  # unknown where only the start was read
    columns: list[Column] = field(default_factory=list)
    parts: list[str] = field(default_factory=list)  # the tables of a series, which this one puts together
    strays: list[str] = field(default_factory=list)  # files that look like such parts, and are not
    keys: list[str] = field(default_factory=list)
    problem: str = ""  # why it cannot be read
    is_read_closely: bool = False

    @property
    def label(self) -> str:
        return f"{self.files[0]} and {len(self.files) - 1} more" if self.files[1:] else "".join(self.files) or self.name

    def column(self, name: str) -> Column | None:
        name = name.lower()
        return next((c for c in self.columns if name in (c.name.lower(), c.short_name or None)), None)

    @property
    def first_date(self) -> Column | None:
        return next((column for column in self.columns if column.kind == "date"), None)

    @property
    def title(self) -> str:
        """Its name in words, also those that its file's name runs together."""
        title = in_words(self.name)
        for word in re.findall(r"(?:[A-Z][a-z]{2,}){2,}", "".join(self.files[:1])):
            title = title.replace(word.lower(), in_words(word))
        return title

    @property
    def create(self) -> str:
        """Its own columns, with their types and keys."""
        if self.problem:
            return f"-- {self.name}: {self.problem}"
        parts = [f"{quoted(c.name)} {c.declared} {c.link}".strip() for c in self.columns if not c.sql]
        if self.keys:
            parts.append(f"PRIMARY KEY({', '.join(map(quoted, self.keys))})")
        return f"CREATE TABLE {quoted(self.name)}({', '.join(parts)});"

    def described(self, wanted: Collection[str] = (), unwanted: Collection[str] = (), limit: int = 10**6) -> str:
        """The `wanted` columns are described in any case. Dull ones, and others past `limit`, are only named."""
        if self.problem:
            return self.create
        shown = [c for c in self.columns if (c.is_shown or c.name in wanted) and c.name not in unwanted]
        lines = {c.name: f"  {quoted(c.name)}{f' {c.link}' if c.link else ''},  -- {c.about}" for c in shown}
        size, names = sum(map(len, lines.values())), list[str]()
        from_the_right = shown[::-1]
        for column in sorted(from_the_right, key=_worth):
            is_needed = column.name in wanted or column.link or column.name in self.keys or len(lines) == 1
            if not is_needed and (column.is_dull or (size > limit and not column.sql)):
                size -= len(lines.pop(column.name))
                if column.share_filled and (column.values or not column.is_dull):
                    size += len(column.name) * (sum(map(len, names)) < NAMES_CHARACTERS)
                    names.append(column.name)
        body = [*lines.values()]
        if names:
            best = names[-sum(size <= NAMES_CHARACTERS for size in accumulate(map(len, reversed(names)))) :]
            more = f"  -- and {len(names) - len(best)} more" if best != names else ""
            body.append(f"  {', '.join(quoted(c.name) for c in shown if c.name in best)}{more}")
        elif body:
            body[-1] = body[-1].replace(",  -- ", "  -- ", 1)
        count = "many rows, of which the first are described" if self.rows is None else f"{self.rows} rows"
        origin = " ".join(f"{self.label}, {count}".split()) if self.files else count
        return "\n".join([f"CREATE TABLE {quoted(self.name)}(  -- {origin}", *body, ")"])


def _worth(column: Column) -> int:
    """Of its description, in a table too wide for them all. Most questions pick rows by a date or a kind."""
    says_little = column.role != "period" and any(
        v in BLANKS or conventions.CODE.fullmatch(v) for v in column.values[:1]
    )
    if column.is_dull or column.share_filled < 0.1 or says_little:
        return 0 if column.is_dull else 1
    if column.kind == "date" or (column.has_all_values and len(column.values) <= FEW):
        return 4
    return 2 if column.kind == "text" else 3  # examples take much room, and a value that is named is told anyway


def shown_value(value: object) -> str:
    if not isinstance(value, str):
        return f"{value:.10g}" if isinstance(value, float) else literal(value)
    text = " ".join(value.split())
    return literal(text if len(text) <= EXAMPLE_CHARACTERS else f"{text[:EXAMPLE_CHARACTERS]}…")


def _kind(filled: Sequence[Any]) -> Kind:
    if filled and all(isinstance(cell, str) and re.match(r"\d{4}-\d\d-\d\d", cell) for cell in filled):
        return "date"
    if filled and all(isinstance(cell, int | float) for cell in filled):
        return "whole" if all(isinstance(cell, int) for cell in filled) else "real"
    return "text"


def _listed(counts: Counter[Any]) -> str:
    values = [shown_value(value) for value, _ in counts.most_common(40)]
    repeats = counts.total() > 2 * len(counts) or len(counts) <= 12 or not all(re.search(r"\d\d", v) for v in values)
    repeats &= counts.total() > len(counts) or len(counts) <= 12
    if repeats and len(counts) == len(values) and len(", ".join(values)) <= LISTED_CHARACTERS:
        return ", ".join(values)
    return f"{len(counts)} values, such as {', '.join(values[: 6 if counts.total() > 2 * len(counts) else 2])}"


def _are_lists(values: list[str]) -> bool:
    """Their items recur in other company, or alone. The halves of "Fox, Jude" and "Paris, Texas" seldom do."""
    lists = [items for items in map(items_of, values) if items[1:]]
    times_met = Counter(item for value in values for item in items_of(value))
    return len(lists) > 1 and 2 * sum(all(times_met[item] > 1 for item in items) for items in lists) > len(lists)


def _describe(column: Column, cells: Sequence[Any], *, is_whole: bool) -> None:
    filled = [cell for cell in cells if cell is not None]
    column.kind, column.share_filled = _kind(filled), len(filled) / len(cells) if cells else 1
    column.has_repeats = len(set(filled)) < len(filled)
    column.highest = max(filled) if column.kind in ("whole", "real") else 0
    if column.kind == "date":
        column.months = sorted({cell[:7] for cell in filled if re.match(r"[12]\d{3}-(0[1-9]|1[0-2])", cell)})
        column.has_times = any(len(cell) > 10 for cell in filled)
    facts = [column.about] if column.about else []
    if column.kind == "text":
        counts = Counter(filled)
        texts = (value for value, _ in counts.most_common(MAX_VALUES) if isinstance(value, str))
        column.values = [value for value in texts if len(value) <= LONGEST_VALUE]
        column.has_all_values = is_whole and len(column.values) == len(counts)
        column.has_lists = _are_lists(column.values)
    if set(filled) == {0, 1} and len(filled) > 4:
        facts.append("1 for yes, 0 for no")
    elif filled and (column.kind != "text" or column.role == "period"):
        facts.append(" to ".join(dict.fromkeys(map(shown_value, (min(filled), max(filled))))))
    elif filled:
        facts.append(_listed(Counter(filled)))
    if column.has_gaps and not column.about and not column.read_as:
        facts.append(f"NULL in {len(cells) - len(filled)} rows")
    column.about = "; ".join(facts)


def _filled_when(amounts: Sequence[Any], labels: dict[str, list[Any]]) -> str:
    """Which kinds of row have this amount, where a few kinds do and the others do not."""
    for name, cells in labels.items():
        having = {label for label, amount in zip(cells, amounts, strict=True) if amount is not None}
        lacking = {label for label, amount in zip(cells, amounts, strict=True) if amount is None}
        are_kinds = len(cells) >= 2 * len(having | lacking) and len((having | lacking) - {None}) > 1
        if 0 < len(having) <= 4 and None not in having and not having & lacking and are_kinds:
            return f"; for {name} {', '.join(sorted(map(shown_value, having)))}"
    return ""


def _without(amounts: Sequence[Any], labels: Sequence[Any]) -> list[str]:
    """The labels that recur, and never beside an amount."""
    having = {label for label, amount in zip(labels, amounts, strict=True) if amount is not None}
    commonest = Counter(label for label in labels if isinstance(label, str)).most_common(MAX_VALUES)
    return [label for label, count in commonest if count > 1 and label not in having]


def _own_columns(db: sqlite3.Connection, name: str) -> list[Column]:
    links = {
        column: f"REFERENCES {quoted(table)}" + (f"({quoted(key)})" if key else "")
        for column, table, key in db.execute('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', [name])
    }
    declared = db.execute("SELECT name, type FROM pragma_table_xinfo(?) WHERE hidden != 1", [name])
    return [Column(column, kind.partition("(")[0], links.get(column, "")) for column, kind in declared]


def profile_of(
    db: sqlite3.Connection,
    name: str,
    files: Sequence[str] = (),
    *,
    is_whole: bool = True,
    is_a_series: bool = False,
    closely: bool = False,
    laid_out: Sequence[Column] = (),
) -> Profile:
    """`is_whole` is false where the table holds only the start of its file. `laid_out` is what its layout adds."""
    most = CLOSELY_READ_ROWS if closely else GLANCED_ROWS

    def cells_of(expression: str) -> list[Any]:
        return [cell for (cell,) in db.execute(f"SELECT {expression} FROM {quoted(name)} LIMIT {most + 1}")]

    conventions.add_functions(db)
    try:
        own = _own_columns(db, name)
        cells = {column.name: cells_of(quoted(column.name)) for column in own}
        keys = [key for (key,) in db.execute("SELECT name FROM pragma_table_info(?) WHERE pk ORDER BY pk", [name])]
        count = len(cells_of("1"))
    except sqlite3.Error as error:  # a broken view, or a table that needs an extension
        return Profile(name, [*files], problem=f"cannot be read: {error}")
    is_whole = is_whole and count <= most
    for column in own:
        if is_secret_name(column.name):
            cells[column.name] = hidden_row([column.name] * count, cells[column.name])
            column.is_secret = HIDDEN in cells[column.name] or not any(cells[column.name])  # later rows may have one
        column.kind = _kind([cell for cell in cells[column.name] if cell is not None])
    sample, columns = Sample(" ".join([name, *files]), own, cells, is_a_series), []
    for column in conventions.with_added_columns(sample, laid_out, is_a_file=bool(files)):
        with suppress(sqlite3.Error):
            if column.sql:
                cells[column.name] = cells_of(column.sql)
            _describe(column, cells[column.name], is_whole=is_whole)
            columns.append(column)
    for column in (column for column in columns if column.role == "amount" and column.has_gaps):
        labels = {c.name: cells[c.name] for c in columns if c.values and c.is_shown and c.role != "period"}
        column.about += _filled_when(cells[column.name], labels)
        if is_whole and column.name in ("money_in", "money_out"):
            column.empty_for = {name: _without(cells[column.name], each) for name, each in labels.items()}
    return Profile(name, [*files], count if is_whole else None, columns, keys=keys, is_read_closely=closely)
