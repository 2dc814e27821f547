"""Holding a query to its question. These go by English wording, and act only where that leaves one meaning."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError

from graph_agent.data.names import in_quotes, in_words, quoted
from graph_agent.data.sql import mends
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.reading import is_plain
from graph_agent.data.sql.syntax import Schema, aggregates, expression, parse, written
from graph_agent.data.tables.profile import Profile
from graph_agent.errors import Senseless
from graph_agent.parsing.times import MONTH
from graph_agent.parsing.words import stems

EVERY_ROW = re.compile(r"\b(cancel|void|bounc|declin|quot|fail|includ|booked|placed)")
A_SHARE = re.compile(r"\b(what|which) (percent\w*|%|share|proportion|fraction) (of|w[ae])")
EACH_MONTH = re.compile(r"\b(average|typical|usual) month\b|\b(a|per|each) month\b|\bmonthly\b")
AN_EXTREME = re.compile(r"\b(\w{3,}est|most|least|max\w*|min\w*|peak|ever)\b")
A_TIME = re.compile(
    rf"\d|{MONTH}|\b(may|last|this|next|past|since|ago|until|before|after|during|now|current|recent|late|early|first|end"
    r"|so far|yet|due|overdue|spring|summer|autumn|fall|winter|christmas|easter|half)|day|week|month|quarter|year"
)
A_YEAR = r"\b(?:in|for|during|of) ((?:19|20)\d\d)\b"
A_CHANGE = re.compile(r"\b(when|how much|what percent\w*) (did|has)\b.* (go(ne)? (up|down)|rise|increase|change)")
WIDENS = re.compile(r"\b(overall|all|altogether|whole|every\w*|total|ever|others?|rest|else)\b")
POINTS_BACK = re.compile(r"\b(that|those|them|these|there)\b")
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


def _is_a_period(test: exp.Expr, schema: Schema) -> bool:
    columns = [schema.column(node) for node in test.find_all(exp.Column)]
    is_dated = any(re.match(r"\d{4}", value.name) for value in test.find_all(exp.Literal))
    return is_dated and bool(columns) and all(c and (c.role == "period" or c.kind == "date") for c in columns)


def _unasked_period(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    periods = [test for test in _conditions(select) if _is_a_period(test, schema)]
    others, years = [test for test in _conditions(select) if test not in periods], re.findall(A_YEAR, question)
    if not periods or not IN_ENGLISH.search(question):
        return
    if not A_TIME.search(question):
        _keep_only(select, others)
        yield "the question names no period"
    elif len(years) == 1 and not A_TIME.search(re.sub(rf"{A_YEAR}|\b(last|this|the) year\b", "", question)):
        month = next((test.this for test in periods if isinstance(test, exp.EQ) and test.this.name == "month"), None)
        if month and (table := schema.home(month)) and table.column("year"):
            _keep_only(select, [*others, expression(f"year = {years[0]}")])
            yield "the question names a year, and no month"


def _unqualified(node: exp.Expr) -> exp.Expr:
    return exp.Column(this=node.this) if isinstance(node, exp.Column) else node


def _carried_over(select: exp.Expr, schema: Schema, question: str, earlier: str) -> Iterator[str]:
    """A follow-up keeps the conditions of the query before it, unless it replaces them or asks for everything."""
    before = parse(earlier)
    if not before or not is_plain(before) or WIDENS.search(question):
        return
    if [*schema.tables(before).values()] != [*schema.tables(select).values()]:
        return

    def subjects(node: exp.Expr) -> set[str]:
        columns = filter(None, map(schema.column, node.find_all(exp.Column)))
        return {"period" if c.role == "period" or c.kind == "date" else c.name for c in columns if c.kind != "real"}

    tests = [test for test in _conditions(before) if test.find(exp.Literal) and not test.find(exp.Coalesce)]
    now = {subject for part in [*_conditions(select), select.args.get("group")] if part for subject in subjects(part)}
    changes_subject = now - {"period"} - {subject for test in tests for subject in subjects(test)}
    for test in tests:
        may_be_replaced = changes_subject and subjects(test) != {"period"} and not POINTS_BACK.search(question)
        if subjects(test) and not subjects(test) & now and not may_be_replaced:
            _keep_only(select, [*_conditions(select), test.transform(_unqualified)])
            yield f"the question before had {written(test)}"


def _what_is_counted(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    """Rows are not what "how many" asks for where a column holds those things, or a record has several rows."""
    counted, tables = re.search(r"\bhow many (\w+)( \w+)?", question), [*schema.tables(select).values()]
    result = _only_result(select)
    if not counted or not tables or not isinstance(result, exp.Count) or not isinstance(result.this, exp.Star):
        return
    tested = {node.name for test in _conditions(select) for node in test.find_all(exp.Column)}
    are_labels = all(c and c.kind in ("text", "date") for c in map(tables[0].column, tested))
    for column in tables[0].columns:
        if column.role == "amount" and are_labels and stems(in_words(column.name)) == stems(counted[1]):
            result.replace(expression(f"sum({in_quotes(column.name)})"))
            yield f"{column.name} says how many there are in each row"
            return
    key = next((column for column in tables[0].columns if column.role == "key"), None)
    is_of_a_value = any(stems(counted[0]) & stems(value.name) for value in select.find_all(exp.Literal))
    if key and not is_of_a_value and not re.search(r"\b(line|row|item|unit|product)", counted[0]):
        result.set("this", exp.Distinct(expressions=[exp.column(key.name)]))
        yield f"one {key.name} has several rows"


def _steps_of_an_amount(select: exp.Expr, schema: Schema, question: str) -> Iterator[str]:
    """When a regular payment changed, and by how much, is read from the first day of each amount."""
    tables, labels = [*schema.tables(select).values()], [t for t in _conditions(select) if not _is_a_period(t, schema)]
    if not A_CHANGE.search(question) or not tables or not labels or re.search(MONTH, question):
        return
    day, amounts = (
        next((c for c in tables[0].columns if c.kind == "date"), None),
        [c.name for c in tables[0].columns if c.role == "amount" and c.is_shown],
    )
    amount = (
        "coalesce(money_out, money_in)"
        if "money_out" in amounts
        else in_quotes(amounts[0])
        if len(amounts) == 1
        else ""
    )
    if day and amount and all("'" in written(test) for test in labels):
        steps = expression(f"SELECT min({in_quotes(day.name)}) AS since, {amount} AS amount GROUP BY 2 ORDER BY 1")
        for part in ("expressions", "group", "order", "limit", "having"):
            select.set(part, steps.args.get(part))
        _keep_only(select, labels)
        yield "a change shows in the first day of each amount"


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


def _faults(tree: exp.Expr, schema: Schema, asked: Question | None) -> Iterator[str]:
    question = asked and f"{asked.before} {asked.text}".lower()
    if asked and question:
        yield from _to_the_table_shown(tree, schema, asked.table)
        if asked.query and is_plain(tree):
            yield from _carried_over(tree, schema, asked.text.lower(), asked.query)
        for fit in (
            (_unasked_period, _share, _each_month, _latest_balance, _what_is_counted, _steps_of_an_amount)
            if is_plain(tree)
            else ()
        ):
            yield from fit(tree, schema, question)
    _refuse_nonsense(tree, schema)
    for mend in mends.SURE:
        yield from mend(tree, schema)
    if question:
        yield from mends.inexact_values(tree, schema)
        yield from mends.ties_in_time(tree, schema)
        yield from () if EVERY_ROW.search(question) else mends.without_voids(tree, schema)


def mended(sql: str, profiles: Sequence[Profile], question: Question | None = None) -> Mended:
    """Without its sure faults. With its `question`, it is ours to finish too."""
    tree = parse(sql)
    try:
        faults = list(_faults(tree, Schema(profiles), question)) if tree else []
    except SqlglotError:  # a name that only SQLite can read
        faults = []
    return Mended(written(tree), list(dict.fromkeys(faults))) if tree and faults else Mended(sql, [])
