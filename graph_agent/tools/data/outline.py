"""What a model is shown of a table. It copies the notation that it sees, so that is real SQL."""

import sqlite3
from collections import Counter
from typing import NamedTuple

from graph_agent.parsing.words import stems
from graph_agent.tools.data.names import quoted

SAMPLED_ROWS = 5000
FEW_VALUES = 12
MAX_VALUE_CHARACTERS = 50
MAX_VALUES = 1000  # of one column, to match a question's words against


class Outline(NamedTuple):
    name: str
    create: str
    detail: str  # a row, and the values of the columns that have few
    values: dict[str, list[str]]

    def __str__(self) -> str:
        return f"{self.create}\n{self.detail}".strip()

    def named_values(self, question: str) -> list[str]:
        """Each value that the question names, as a comparison with its column."""
        asked, lower, found = stems(question), question.lower(), []
        for column, values in self.values.items():
            whole = [value for value in values if (words := stems(value)) and words <= asked and not value.isdigit()]
            whole = sorted(whole, key=lambda value: (value.lower() not in lower, -len(value)))
            part = [value for value in values if any(len(word) > 3 and word.isalpha() for word in stems(value) & asked)]
            best = whole[:2] or (part if len(part) <= 2 and not asked & stems(column) else [])
            found += [f"{quoted(self.name)}.{quoted(column)} = {literal(value)}" for value in best]
        return found

    def closeness(self, question: str) -> int:
        asked = stems(question)
        return (
            3 * len(asked & stems(self.name)) + len(asked & stems(self.create)) + 2 * len(self.named_values(question))
        )


def literal(value: object) -> str:
    if not isinstance(value, str):
        return "NULL" if value is None else "x''" if isinstance(value, bytes) else str(value)
    shown = " ".join(value.split())
    return (
        "'"
        + (shown if len(shown) <= MAX_VALUE_CHARACTERS else f"{shown[:MAX_VALUE_CHARACTERS]}…").replace("'", "''")
        + "'"
    )


def _create(db: sqlite3.Connection, name: str) -> str:
    columns = db.execute("SELECT name, type, pk FROM pragma_table_info(?)", [name]).fetchall()
    links = {
        column: f" REFERENCES {quoted(table)}" + (f"({quoted(key)})" if key else "")
        for column, table, key in db.execute('SELECT "from", "table", "to" FROM pragma_foreign_key_list(?)', [name])
    }
    keys = [quoted(column) for column, _, is_key in columns if is_key]
    parts = [
        f"{quoted(column)} {kind.partition('(')[0]}".strip() + links.get(column, "") for column, kind, _ in columns
    ]
    parts += [f"PRIMARY KEY({', '.join(keys)})"] * bool(keys)
    return f"CREATE TABLE {quoted(name)}({', '.join(parts)});"


def outline_of(db: sqlite3.Connection, name: str, *, is_whole: bool = True) -> Outline:
    try:
        create = _create(db, name)
        cursor = db.execute(f"SELECT * FROM {quoted(name)} LIMIT {SAMPLED_ROWS}")
        columns, rows = [column[0] for column in cursor.description], cursor.fetchall()
    except sqlite3.Error as error:  # a broken view, or a table that needs an extension
        return Outline(name, f"-- {name} cannot be read: {error}", "", {})
    lines = [f"-- e.g. ({', '.join(map(literal, row))})" for row in rows[:1]]
    values = {}
    for column, cells in zip(columns, zip(*rows, strict=True), strict=False):
        texts = Counter(cell for cell in cells if isinstance(cell, str) and len(cell) <= MAX_VALUE_CHARACTERS)
        numbers = [cell for cell in cells if isinstance(cell, int | float)]
        values[column] = [value for value, _ in texts.most_common(MAX_VALUES)]
        facts = []
        if texts and all(value[:4].isdigit() and value[4:5] == "-" for value in texts):
            values[column] = []
            facts.append(
                f"{literal(min(texts))} to {literal(max(texts))}" if is_whole and len(rows) < SAMPLED_ROWS else ""
            )
        elif 1 < len(texts) <= FEW_VALUES and (len(texts) < len(rows) or len(rows) <= FEW_VALUES // 2):
            facts.append(
                ", ".join(map(literal, values[column])) + ("" if is_whole and len(rows) < SAMPLED_ROWS else ", …")
            )
        elif numbers and sum(number < 0 for number in numbers) * 2 > len(numbers):
            facts.append("mostly negative")
        if cells.count(None) * 5 > len(cells):
            facts.append("often NULL")
        lines += [f"-- {quoted(column)}: {'; '.join(filter(None, facts))}"] * any(facts)
    return Outline(name, create, "\n".join(lines), values)
