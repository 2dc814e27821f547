"""What a small model needs to hear to put a query right."""

import difflib
import re
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any

from graph_agent.data.names import literal, quoted
from graph_agent.data.secrets import is_secret_name
from graph_agent.data.sql import connections
from graph_agent.data.sql.database import Session
from graph_agent.data.tables.profile import GLANCED_ROWS, Profile, shown_value
from graph_agent.data.tables.sample import Column

SHOWN_VALUES = 10


def _nearest(word: str, names: Iterable[str], count: int = 2) -> list[str]:
    by_lower = {name.lower(): name for name in names}
    inside = [name for name in by_lower if len(name) > 2 and (word.lower() in name or name in word.lower())]
    close = difflib.get_close_matches(word.lower(), by_lower, n=count, cutoff=0.5)
    return [by_lower[name] for name in dict.fromkeys([*close[:1], *inside, *close])][:count]


def after_error(error: str, sql: str, tables: list[Profile]) -> str:
    if error == "interrupted":
        return f"stopped after {connections.MAX_SECONDS} seconds, the limit."
    if "one statement at a time" in error:
        return "that is several statements. Send one SELECT, with GROUP BY or subqueries to compare things."
    if missing := re.match(r"no such table: (?:\w+\.)?(.+)", error):
        names = _nearest(missing[1], (table.name for table in tables), 3) or [o.name for o in tables[:30]]
        return f"{error}. The nearest tables: {', '.join(names) or 'none'}."
    if not (missing := re.search(r"(?:no such column:|no column named|ambiguous column name:) (?:\w+\.)?(.+)", error)):
        return f"{error}."
    used = [table for table in tables if re.search(rf"(?i)\b{re.escape(table.name)}\b", sql)]
    homes = [f"{o.name}.{column.name}" for o in tables if (column := o.column(missing[1]))]
    if homes and all(table.files for table in tables):  # files seldom have a key in common
        where = f"That column is {' or '.join(homes[:4])}: query that table instead."
    elif homes:
        where = f"That column is {' or '.join(homes[:4])}: name its table, and JOIN it if needed."
    else:
        nearest = [
            f"{o.name}.{column}"
            for o in used or tables
            for column in _nearest(missing[1], (c.name for c in o.columns if c.is_shown))
        ]
        otherwise = "Leave it out, or use a column below. A text takes single quotes."
        where = f"The nearest: {', '.join(nearest[:4])}." if nearest else otherwise
    return "\n".join([f"{error}. {where}", *(table.create for table in used[:3])])


def sorts_out_of_order(texts: list[str]) -> bool:
    """Whether they are mostly numbers with text after them, such as 7 kg and 40 kg, of which 7 kg sorts last."""
    numbers = [int(digits[0]) for text in sorted(texts) if (digits := re.match(r"[0-9]{1,18}", text))]
    return len(numbers) * 2 > len(texts) and numbers != sorted(numbers)


def if_absent(session: Session, table: str, column: str, wanted: str, *, is_a_pattern: bool) -> Iterator[str]:
    source = f"FROM {quoted(table)} WHERE {quoted(column)}"
    with suppress(sqlite3.Error):
        if (
            is_secret_name(column)
            or session.run(f"SELECT 1 {source} {'LIKE' if is_a_pattern else '='} {literal(wanted)}").fetchone()
        ):
            return
        found = session.run(f"SELECT DISTINCT {quoted(column)} {source} IS NOT NULL LIMIT {GLANCED_ROWS}")
        values = [str(value) for (value,) in found]
        shown = list(dict.fromkeys([*_nearest(wanted.strip("%"), values, 4), *values]))
        listed = ", ".join(map(shown_value, shown[: SHOWN_VALUES if len(values) <= SHOWN_VALUES else 5]))
        yield f"{table}.{column} has no {shown_value(wanted)}. Its values include {listed}."


def names_of_keys(session: Session, column: Column, keys: list[Any], every: Sequence[Profile]) -> Iterator[str]:
    """Given only a key, a model answers that shop 1 sold the most."""
    link = re.fullmatch(r'REFERENCES ("[^"]+"|\w+)(?:\((.+)\))?', column.link)
    other = next((each for each in every if link and quoted(each.name).lower() == link[1].lower()), None)
    labels = [c for c in other.columns if c.kind == "text" and re.search(r"name|title", c.name, re.I)] if other else []
    if not link or not other or not labels or any(label.is_secret for label in labels):
        return
    key, names = link[2] or quoted("".join(other.keys[:1]) or "_rowid_"), ", ".join(quoted(c.name) for c in labels[:2])
    with suppress(sqlite3.Error):
        for value in dict.fromkeys(keys):
            if row := session.run(
                f"SELECT {names} FROM {quoted(other.name)} WHERE {key} = {literal(value)}"
            ).fetchone():
                yield f"{column.name} {value} is {shown_value(' '.join(map(str, filter(None, row))))}"
