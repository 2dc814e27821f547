"""What a model is shown of a table. It copies the notation that it sees, so that is real SQL."""

import re
import sqlite3
from collections import Counter
from typing import NamedTuple

from graph_agent.data.names import quoted
from graph_agent.data.secrets import HIDDEN, is_secret_name
from graph_agent.parsing.words import stems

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

    @property
    def words(self) -> set[str]:
        return stems(re.sub(r"(?<=[a-z])(?=[A-Z])", " ", " ".join([self.name, *self.values])))

    def words_of_its_name(self, asked: set[str]) -> set[str]:
        """Those of `asked`. A name such as orderlines is about lines."""
        return {word for word in asked if word in stems(self.name) or (len(word) > 3 and word in self.name.lower()[3:])}


def matching(question: str, outlines: list[Outline], *, is_alone: bool) -> list[Outline]:
    """The closest table, and those that the question names or that have a word of it which the closer ones lack."""
    asked, scored = stems(question), []
    for outline in outlines:
        named, values = outline.words_of_its_name(asked), named_values(question, [outline])
        words = named | asked & (outline.words | stems(" ".join(values)))
        scored.append((3 * len(named) + len(asked & outline.words) + 2 * len(values), named, words, outline))
    chosen: list[Outline] = []
    covered, names = set[str](), set[str]()
    least = 1 if is_alone else 2  # beside other tables or documents, one column's name is often chance
    for score, named, words, outline in sorted(scored, key=lambda row: -row[0]):
        if (chosen or score >= least) and (named - names or words - covered):
            chosen.append(outline)
            covered, names = covered | words, names | named
    return chosen


def _spelling(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text))


def _mention(value: str, question: str, names: set[str]) -> range | None:
    """Where the question has the whole value (Asia in Asian), or else one of its words as a name."""
    words = _spelling(value)
    is_a_code = words.isupper() and len(words) <= 4
    if not is_a_code:
        words, question = words.lower(), question.lower()
    for phrase, endings in [(words, "(s|es|n|an)?"), *((word, "") for word in words.split() if word.lower() in names)]:
        if phrase in question and (found := re.search(rf"\b{re.escape(phrase)}{endings}\b", question)):
            return range(*found.span())
    return None


def named_values(question: str, outlines: list[Outline]) -> list[str]:
    """As comparisons. A small model puts every one into its query, so each mention gives only its best."""
    question, schema = _spelling(question), {word for outline in outlines for word in outline.words}
    names = {word.lower() for word in question.split()[1:] if word[0].isupper() and len(word) > 3}
    names = {name for name in names if stems(name) - schema}
    found = [
        (place, value, f"{quoted(outline.name)}.{quoted(column)}")
        for outline in outlines
        for column, values in outline.values.items()
        for value in values
        if (place := _mention(value, question, names)) and not value.isdigit() and stems(value) - schema
    ]
    taken: set[int] = set()
    comparisons = []
    asked = stems(question)
    found.sort(key=lambda match: (-len(match[0]), len(match[1]), -len(asked & stems(match[2]))))
    for place, value, column in found:
        if taken.isdisjoint(place):
            taken.update(place)
            is_whole = len(_spelling(value)) <= len(place)
            pattern = f"%{question[place.start : place.stop]}%"
            comparisons.append(f"{column} = {literal(value)}" if is_whole else f"{column} LIKE {literal(pattern)}")
    return comparisons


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
    rows = [[HIDDEN if is_secret_name(name) else cell for name, cell in zip(columns, row, strict=True)] for row in rows]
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
