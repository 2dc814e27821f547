"""Holding a query to its question. These go by English wording, and act only where that leaves one meaning."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError

from graph_agent.data.names import in_quotes, quoted
from graph_agent.data.sql import mends
from graph_agent.data.sql.reading import is_plain
from graph_agent.data.sql.syntax import Schema, aggregates, expression, parse, written
from graph_agent.data.tables.profile import Profile
from graph_agent.errors import Senseless
from graph_agent.parsing.times import MONTH

EVERY_ROW = re.compile(r"\b(cancel|void|bounc|declin|quot|fail|includ|booked|placed)")
A_SHARE = re.compile(r"\b(what|which) (percent\w*|%|share|proportion|fraction) (of|w[ae])")
EACH_MONTH = re.compile(r"\b(average|typical|usual) month\b|\b(a|per|each) month\b|\bmonthly\b")
AN_EXTREME = re.compile(r"\b(\w{3,}est|most|least|max\w*|min\w*|peak|ever)\b")
A_TIME = re.compile(
    rf"\d|{MONTH}|\b(may|last|this|next|past|since|ago|until|before|after|during|now|current|recent|late|early|first|end"
    r"|so far|yet|due|overdue|spring|summer|autumn|fall|winter|christmas|easter|half)|day|week|month|quarter|year"
)
IN_ENGLISH = re.compile(r"\b(how|what|which|who|when|did|the)\b")


class Mended(NamedTuple):
    sql: str
    faults: list[str]


def _conditions(select: exp.Expr) -> list[exp.Expr]:
    where = select.args.get("where")
    return (
        [] if not where else list(where.this.flatten(unnest=False)) if isinstance(where.this, exp.And) else [where.this]
    )


def _keep_only(select: exp.Expr, conditions: list[exp.Expr]) -> None:
    select.set("where", exp.Where(this=exp.and_(*conditions)) if conditions else None)


def _only_result(select: exp.Expr) -> exp.Expr | None:
    results = [result.unalias() for result in select.expressions]
    return results[0] if len(set(results)) == 1 and not select.args.get("group") else None


def _unasked_period(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    def is_a_period(test: exp.Expr) -> bool:
        columns = [schema.column(node) for node in test.find_all(exp.Column)]
        is_dated = any(re.match(r"\d{4}", value.name) for value in test.find_all(exp.Literal))
        return is_dated and bool(columns) and all(c and (c.role == "period" or c.kind == "date") for c in columns)

    if IN_ENGLISH.search(question) and not A_TIME.search(question) and any(map(is_a_period, _conditions(select))):
        _keep_only(select, [test for test in _conditions(select) if not is_a_period(test)])
        yield "the question names no period"


def _divides_by_itself(division: exp.Div) -> bool:
    part = division.this.unnest() if isinstance(division.this, exp.Paren) else division.this
    return bool(aggregates(division)) and division.expression in (
        part.flatten() if isinstance(part, exp.Mul) else [part]
    )


def _share(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    """A WHERE for the part takes the rest of the whole away."""
    result, conditions = _only_result(select), _conditions(select)
    if not result or not A_SHARE.search(question) or len(conditions) != 1:
        return
    totals = aggregates(result)
    is_of_itself = all(isinstance(total, exp.Count) for total in totals) or all(total == totals[0] for total in totals)
    if (
        not totals
        or not is_of_itself
        or result.find(exp.Case, exp.Predicate)
        or not isinstance(totals[0], exp.Sum | exp.Count)
    ):
        return
    each = written(totals[0].this) if isinstance(totals[0], exp.Sum) else "1"
    share = f"100.0 * sum(CASE WHEN {written(conditions[0])} THEN {each} ELSE 0 END) / sum({each}) AS percent"
    select.set("expressions", [expression(share)])
    _keep_only(select, [])
    yield "a share is of all the rows"


def _each_month(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    result = _only_result(select)
    if isinstance(result, exp.Avg) and EACH_MONTH.search(question) and (table := schema.home(result.this)):
        month, column = table.column("month"), schema.column(result.this)
        is_summable = column and column.role in ("amount", "signed") and "month" not in column.name
        if month and month.role == "period" and is_summable and (table.rows or 10**6) > 2 * len(month.values):
            result.replace(expression(f"sum({written(result.this)}) * 1.0 / count(DISTINCT month)"))
            yield "the average of a month is not the average of a row"


def _latest_balance(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    result = _only_result(select)
    if not (
        isinstance(result, exp.Sum)
        or (isinstance(result, exp.Max) and not AN_EXTREME.search(question.replace("latest", "")))
    ):
        return
    table, column = schema.home(result.this), schema.column(result.this)
    day = next((each for each in table.columns if each.kind == "date"), None) if table else None
    if column and column.role == "balance" and day:
        result.replace(result.this)
        select.set("order", expression(f"SELECT 1 ORDER BY {in_quotes(day.name)} DESC").args["order"])
        select.set("limit", exp.Limit(expression=exp.Literal.number(1)))
        yield f"{column.name} is a running balance, so the latest one counts"


def _refuse_nonsense(tree: exp.Expr, schema: Schema) -> None:
    """What is surely wrong, and has no one mend."""
    for total in tree.find_all(exp.Sum, exp.Avg):
        if (column := schema.column(total.this)) and column.kind == "date":
            raise Senseless(f"{column.name} is a date, so {written(total)} means nothing.")
    for division in filter(_divides_by_itself, tree.find_all(exp.Div)):
        raise Senseless(
            f"it divides {written(division.expression)} by itself. For a share, put the condition of the part in "
            "sum(CASE WHEN ... THEN ... END), not in WHERE."
        )


def _to_the_table_shown(tree: exp.Expr, schema: Schema, shown: str) -> Iterator[str]:
    known = {*schema.profiles, *(cte.alias.lower() for cte in tree.find_all(exp.CTE))}
    tables = list(tree.find_all(exp.Table))
    if shown and len(names := {table.name.lower() for table in tables}) == 1 and not names & known and all(names):
        yield f"there is no table {tables[0].name}"
        for table in tables:
            alias = table.alias or (table.name if any(column.table for column in tree.find_all(exp.Column)) else None)
            table.replace(exp.table_(shown, quoted=quoted(shown) != shown, alias=alias))


def _faults(tree: exp.Expr, schema: Schema, question: str | None, shown: str) -> Iterator[str]:
    if question is not None:
        yield from _to_the_table_shown(tree, schema, shown)
        for fit in (_unasked_period, _share, _each_month, _latest_balance) if is_plain(tree) else ():
            yield from fit(tree, schema, question)
    _refuse_nonsense(tree, schema)
    for mend in mends.SURE:
        yield from mend(tree, schema)
    if question is not None:
        yield from mends.inexact_values(tree, schema)
        yield from mends.ties_in_time(tree, schema)
        yield from () if EVERY_ROW.search(question) else mends.without_voids(tree, schema)


def mended(sql: str, profiles: Sequence[Profile], question: str | None = None, shown: str = "") -> Mended:
    """Without its sure faults. With the `question` and the table that was `shown`, it is ours to finish too."""
    tree = parse(sql)
    try:
        faults = list(_faults(tree, Schema(profiles), question and question.lower(), shown)) if tree else []
    except SqlglotError:  # a name that only SQLite can read
        faults = []
    return Mended(written(tree), list(dict.fromkeys(faults))) if tree and faults else Mended(sql, [])
