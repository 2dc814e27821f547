"""Slips of a small model that stop a query from being parsed, so that they are mended in its text."""

import re
from collections.abc import Sequence

from graph_agent.data.names import in_quotes, quoted
from graph_agent.data.sql.syntax import parse
from graph_agent.data.tables.profile import Profile

TOKEN = re.compile(r"""'(?:[^']|'')*'|"[^"]*"|`[^`]*`|\d+\.\d+|\w+|\S""")
BEFORE_A_VALUE = re.compile(r"[-+*/(,.=<>]|select|distinct|where|and|or|by|when|then|else|on")
AFTER_A_VALUE = re.compile(r"[-+*/),;=<>!]|from|as|is|in|not|like|between|and|or|asc|desc|group|order|limit|end|")
COMPARED_WITH = re.compile(r"([=<>]|\blike|\bbetween( \S+ and)?|\bin \( (\S+ , )*) *$")
A_CONDITION = r"(?:'[^']*'|(?!\bthen\b)[^'()]|\([^()]*\))+?"
# Each has only one reading: 'Sainsbury's', sum(a WHERE b), count(CASE WHEN b END), sum(a) AS x - sum(b).
SLIPS = (
    (r"(?<=[^\W\d])'(?=[^\W\d])", "''", "an apostrophe within a text is written twice"),
    (
        rf"\b(sum|avg|count|min|max)\(([\w.\"*]+) (where {A_CONDITION})\)",
        r"\1(\2) FILTER(\3)",
        "the condition of one total goes in a FILTER",
    ),
    (rf"\b(count\(case when {A_CONDITION}) end\)", r"\1 THEN 1 END)", "a WHEN takes a THEN"),
    (r"\) as \w+(?= [-+*/] )", ")", "only a whole result takes a name"),
)


def _is_a_column(name: str, before: list[str], after: str) -> bool:
    """SELECT 2019 gives that number, and not the column of that year. But in year = 2019 it is a value."""
    if name[0].isdigit():
        return before[-1] != "as" and not COMPARED_WITH.search(" ".join(before) + " ")
    is_all_columns = before[-1] == "*" and name == "from"
    return bool(BEFORE_A_VALUE.fullmatch(before[-1]) and AFTER_A_VALUE.fullmatch(after)) and not is_all_columns


def _with_names_quoted(sql: str, profiles: Sequence[Profile]) -> str:
    """Those that are a keyword of SQL, as order.csv gives, or that begin with a year."""
    said = set(re.findall(r"\w+", sql.lower()))
    read = [table for table in profiles if table.name.lower() in said] or profiles
    tables = {table.name.lower() for table in read if quoted(table.name) != table.name}
    columns = {c.name.lower() for table in read for c in table.columns if quoted(c.name) != c.name}
    tokens = list(TOKEN.finditer(sql)) if said & (tables | columns) else []
    words = ["", *(token[0].lower() for token in tokens), ""]
    for at, token in reversed(list(enumerate(tokens, 1))):
        name = words[at].strip("'") if re.fullmatch(r"'\d{4}'", words[at]) else words[at]
        is_a_table = name in tables and (words[at - 1] in ("from", "join") or words[at + 1] == ".")
        may_be_a_column = name in columns and not re.fullmatch(r"\d{1,3}", name)
        if is_a_table or (may_be_a_column and _is_a_column(name, words[max(at - 40, 0) : at], words[at + 1])):
            sql = sql[: token.start()] + in_quotes(name) + sql[token.end() :]
    return sql


def without_slips(sql: str, profiles: Sequence[Profile]) -> tuple[str, list[str]]:
    """With the reason for each change. A query that can be read as it is has none of the SLIPS."""
    reasons = []
    for slip, replacement, reason in SLIPS:
        if (mended := re.sub(slip, replacement, sql, flags=re.IGNORECASE)) != sql and not parse(sql):
            sql = mended
            reasons.append(reason)
    named = _with_names_quoted(sql, profiles)
    return named, reasons + ["a name that is a keyword or a number takes double quotes"] * (named != sql)
