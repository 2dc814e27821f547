"""What a small model needs to hear to put a query right."""

import difflib
import re
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import suppress

from graph_agent.data.names import quoted
from graph_agent.data.sql import connections
from graph_agent.data.tables.outline import SAMPLED_ROWS, Outline, literal

SHOWN_VALUES = 10
COMPARISON = re.compile(r"""["`]?(\w+)["`]?\)?\s*(=|like\b|in\s*\()\s*(['"])(.+?)\3""", re.IGNORECASE)
BOTH_AT_ONCE = re.compile(r"(?<![\w.])([\w.]+) ?= ?('[^']*')\s+AND\s+\1 ?= ?(?!\2)('[^']*')", re.IGNORECASE)


def _nearest(word: str, names: Iterable[str], count: int = 2) -> list[str]:
    by_lower = {name.lower(): name for name in names}
    inside = [name for name in by_lower if len(name) > 2 and (word.lower() in name or name in word.lower())]
    close = difflib.get_close_matches(word.lower(), by_lower, n=count, cutoff=0.5)
    return [by_lower[name] for name in dict.fromkeys([*close[:1], *inside, *close])][:count]


def after_error(error: str, sql: str, outlines: list[Outline]) -> str:
    if error == "interrupted":
        return f"stopped after {connections.MAX_SECONDS} seconds, the limit."
    if "one statement at a time" in error:
        return "that is several statements. Send one SELECT, with GROUP BY or subqueries to compare things."
    if missing := re.match(r"no such table: (?:\w+\.)?(.+)", error):
        names = _nearest(missing[1], (outline.name for outline in outlines), 3) or [o.name for o in outlines[:30]]
        return f"{error}. The nearest tables: {', '.join(names) or 'none'}."
    if not (missing := re.search(r"(?:no such column:|no column named|ambiguous column name:) (?:\w+\.)?(.+)", error)):
        return f"{error}."
    used = [outline for outline in outlines if re.search(rf"(?i)\b{re.escape(outline.name)}\b", sql)]
    homes = [f"{o.name}.{column}" for o in outlines for column in o.values if column.lower() == missing[1].lower()]
    if homes:
        where = f"That column is {' or '.join(homes[:4])}: name its table, and JOIN it if needed."
    else:
        nearest = [f"{o.name}.{column}" for o in used or outlines for column in _nearest(missing[1], o.values)]
        otherwise = "Leave it out, or use a column below. A text takes single quotes."
        where = f"The nearest: {', '.join(nearest[:4])}." if nearest else otherwise
    return "\n".join([f"{error}. {where}", *(outline.create for outline in used[:3])])


def refuse_contradiction(sql: str) -> None:
    """The "and" of a question about two things is SQL's OR, and the empty result would be reported as a zero."""
    if both := BOTH_AT_ONCE.search(sql):
        raise ValueError(f"no row can be both. Use {both[1]} IN ({both[2]}, {both[3]}).")


def sorts_out_of_order(db: sqlite3.Connection, table: str, column: str) -> bool:
    """Whether it mostly holds numbers with text after them, such as 7 kg and 40 kg, of which 7 kg sorts last."""
    name = quoted(column)
    sample = db.execute(f"SELECT {name} FROM {quoted(table)} WHERE {name} != '' LIMIT {SAMPLED_ROWS}")
    texts = sorted(str(value) for (value,) in sample)
    numbers = [int(digits[0]) for text in texts if (digits := re.match(r"[0-9]{1,18}", text))]
    return len(numbers) * 2 > len(texts) and numbers != sorted(numbers)


def values_that_exist(db: sqlite3.Connection, sql: str, read: set[tuple[str, str]]) -> Iterator[str]:
    """For each text that the query looked for and that its column does not have."""
    for column, operator, _, wanted in dict.fromkeys(COMPARISON.findall(sql)):
        for table, name in sorted(pair for pair in read if pair[1].lower() == column.lower()):
            source, test = f"FROM {quoted(table)} WHERE {quoted(name)}", "LIKE" if operator.lower() == "like" else "="
            with suppress(sqlite3.Error):
                if db.execute(f"SELECT 1 {source} {test} ?", [wanted]).fetchone():
                    continue
                values = [
                    str(v)
                    for (v,) in db.execute(f"SELECT DISTINCT {quoted(name)} {source} IS NOT NULL LIMIT {SAMPLED_ROWS}")
                ]
                shown = dict.fromkeys([*_nearest(wanted.strip("%"), values, 4), *values])
                listed = ", ".join(map(literal, list(shown)[: SHOWN_VALUES if len(values) <= SHOWN_VALUES else 5]))
                yield f"{table}.{name} has no {literal(wanted)}. Its values include {listed}."
