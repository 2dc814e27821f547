"""A query in plain words, and the query for the rows behind it. What is too involved is declined, never guessed."""

import calendar
import datetime
import re
from collections.abc import Mapping

from sqlglot import exp

from graph_agent.data.names import in_words
from graph_agent.data.sql.syntax import aggregates

TOTALS = {exp.Sum: "total of", exp.Avg: "average of", exp.Median: "median of", exp.Min: "lowest", exp.Max: "highest"}
OPERATORS = {exp.Add: "plus", exp.Sub: "minus", exp.Mul: "times", exp.Div: "divided by"}
TESTS = {
    exp.EQ: ("is", "is not"),
    exp.NEQ: ("is not", "is"),
    exp.GT: ("is over", "is at most"),
    exp.GTE: ("is at least", "is under"),
    exp.LT: ("is under", "is at least"),
    exp.LTE: ("is at most", "is over"),
}
OF_DATES = {"is over": "is after", "is at least": "is on or after", "is under": "is before", "is at most": "is up to"}
DATE_PARTS = {"%Y": "year", "%m": "month number", "%Y-%m": "month", "%d": "day of the month", "%H": "hour"}
PLAIN_PARTS = {"expressions", "from_", "where", "group", "having", "order", "limit", "distinct"}


class TooInvolved(Exception):
    pass


def day_in_words(iso: str) -> str:
    try:
        day = datetime.date.fromisoformat(iso[:10])
    except ValueError:
        return iso
    return f"{day.day} {day:%b} {day.year}"


def span_in_words(first: str, last: str) -> str:
    start, end = day_in_words(first), day_in_words(last)
    return start if start == end else f"{start.removesuffix(f' {last[:4]}')} to {end}"


def _literal(text: str) -> str:
    if re.fullmatch(r"\d{4}-(0[1-9]|1[0-2])", text):
        return f"{calendar.month_name[int(text[5:])]} {text[:4]}"
    return day_in_words(text) if re.fullmatch(r"\d{4}-\d\d-\d\d", text) else text or "blank"


def _operand(node: exp.Expr, outer: exp.Expr | None = None) -> str:
    """In brackets where "total of a minus b" would have two readings."""
    words = _value(node)
    inner = node.unnest() if isinstance(node, exp.Paren) else node
    is_a_chain = type(inner) is type(outer) and outer is not None and node is outer.this
    is_one = type(inner) is exp.Mul and inner.expression.name == "1.0" and type(inner.this) not in OPERATORS
    return f"({words})" if type(inner) in OPERATORS and not is_a_chain and not is_one else words


def _total_of_a_part(case: exp.Case) -> str:
    otherwise, (branch, *others) = case.args.get("default"), case.args["ifs"]
    if others or case.this or not (otherwise is None or isinstance(otherwise, exp.Null) or otherwise.name == "0"):
        raise TooInvolved
    each = branch.args["true"]
    what = "number of rows" if each == exp.Literal.number(1) else f"total of {_operand(each)}"
    return f"({what} where {condition_in_words(branch.this)})"


def _one_figure(select: exp.Expr) -> str:
    """A subquery that gives one total of its own table."""
    parts = {key for key, value in select.args.items() if value}
    if not is_plain(select) or parts - {"expressions", "from_", "where"} or not aggregates(select):
        raise TooInvolved
    where = f" where {condition_in_words(select.args['where'])}" if select.args.get("where") else ""
    return f"({_value(select.expressions[0])} in all of {in_words(select.args['from_'].name)}{where})"


def _value(node: exp.Expr) -> str:
    match node:
        case exp.Alias() | exp.Paren() | exp.TsOrDsToTimestamp() | exp.Collate():
            return _value(node.this)
        case exp.Anonymous(name="DATE" | "date", expressions=[day, exp.Literal(name="weekday 0")]):
            return f"week of {_value(day)}"
        case exp.Date() if isinstance(node.this, exp.Column) and not any(map(node.args.get, ("zone", "expressions"))):
            return _value(node.this)
        case exp.Star():
            return "all columns"
        case exp.Column():
            return in_words(node.name)
        case exp.Literal():
            return _literal(node.name)
        case exp.Neg() if isinstance(node.this, exp.Literal):
            return f"-{node.this.name}"
        case exp.Count(this=exp.Star() | exp.Literal() | None):
            return "number of rows"
        case exp.Count(this=exp.Distinct(expressions=[only])):
            return f"number of different values of {_operand(only)}"
        case exp.Count():
            return f"number of values of {_operand(node.this)}"
        case exp.Sum(this=exp.Case() as case):
            return _total_of_a_part(case)
        case exp.Sum() | exp.Avg() | exp.Median() | exp.Min() | exp.Max() if not node.expressions:
            return f"{TOTALS[type(node)]} {_operand(node.this)}"
        case exp.Mul() if node.expression.name == "1.0":
            return _value(node.this)
        case exp.Sub(this=exp.Anonymous() as later, expression=exp.Anonymous() as earlier) if {
            (each.name.lower(), len(each.expressions)) for each in (later, earlier)
        } == {("julianday", 1)}:
            return f"days from {_value(earlier.expressions[0])} to {_value(later.expressions[0])}"
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div():
            return f"{_operand(node.this, node)} {OPERATORS[type(node)]} {_operand(node.expression, node)}"
        case exp.Round():
            return f"{_operand(node.this)}, rounded"
        case exp.Abs():
            return f"{_operand(node.this)} without its sign"
        case exp.Coalesce(expressions=[exp.Literal(name="0" | "")]):
            return _value(node.this)
        case exp.TimeToStr() if node.args["format"].name in DATE_PARTS:
            return f"{DATE_PARTS[node.args['format'].name]} of {_value(node.this)}"
        case exp.Filter():
            return f"({_value(node.this)} where {condition_in_words(node.expression)})"
        case exp.Subquery():
            return _one_figure(node.this)
    raise TooInvolved


def _pattern(pattern: str, *, negated: bool) -> str:
    if not (found := re.fullmatch(r"(%?)([^%_]+)(%?)", pattern)):
        raise TooInvolved
    if not found[1] and not found[3]:
        return f"{'is not' if negated else 'is'} {found[2]}"
    verb = "contain" if found[1] and found[3] else "end with" if found[1] else "start with"
    return f"does not {verb} {found[2]}" if negated else f"{re.sub(r'^[a-z]+', lambda m: m[0] + 's', verb)} {found[2]}"


def condition_in_words(node: exp.Expr, *, negated: bool = False) -> str:
    negated ^= bool(node.args.get("negate"))
    is_not = "is not" if negated else "is"
    match node:
        case exp.Where() | exp.Having() | exp.Paren():
            return condition_in_words(node.this, negated=negated)
        case exp.Not():
            return condition_in_words(node.this, negated=not negated)
        case exp.And() | exp.Or() if not negated:
            parts = [(part, condition_in_words(part)) for part in node.flatten()]
            joiner = " and " if isinstance(node, exp.And) else " or "
            return joiner.join(f"({words})" if isinstance(part, exp.Connector) else words for part, words in parts)
        case exp.Is(expression=exp.Null()):
            return f"{_value(node.this)} {is_not} empty"
        case exp.In() if node.expressions:
            return f"{_value(node.this)} {is_not} {(' or ').join(map(_value, node.expressions))}"
        case exp.Between():
            return f"{_value(node.this)} {is_not} from {_value(node.args['low'])} to {_value(node.args['high'])}"
        case exp.Like(expression=exp.Literal(name=pattern)):
            return f"{_value(node.this)} {_pattern(pattern, negated=negated)}"
        case exp.Binary() if type(node) in TESTS:
            test = TESTS[type(node)][negated]
            is_a_date = re.match(r"\d{4}-\d\d", node.expression.name)
            return f"{_value(node.this)} {OF_DATES.get(test, test) if is_a_date else test} {_value(node.expression)}"
    raise TooInvolved


def is_plain(tree: exp.Expr) -> bool:
    """One SELECT on one table, so that its WHERE alone says which rows went into it."""
    parts = {key for key, value in tree.args.items() if value}
    is_nested = len(list(tree.find_all(exp.Select))) > 1 or tree.find(exp.Window)
    return isinstance(tree, exp.Select) and "from_" in parts and parts <= PLAIN_PARTS and not is_nested


def is_flat(tree: exp.Expr) -> bool:
    """One SELECT from tables, so that its FROM and WHERE alone say which rows went into it."""
    parts = {key for key, value in tree.args.items() if value}
    if not isinstance(tree, exp.Select) or "from_" not in parts or parts - PLAIN_PARTS - {"joins", "offset"}:
        return False
    sources = [part.this for part in (tree.args["from_"], *tree.args.get("joins", []))]
    names = {source.name.lower() for source in sources if isinstance(source, exp.Table) and source.name}
    is_nested_outside_where = any(
        not inner.find_ancestor(exp.Where) for inner in tree.find_all(exp.Select) if inner is not tree
    )
    return len(names) == len(sources) and not is_nested_outside_where and not tree.find(exp.Window)


def first_step(tree: exp.Expr) -> exp.Expr | None:
    """The subquery that is all that a query reads."""
    source = tree.args["from_"].this if tree.args.get("from_") else None
    parts = {key for key, value in tree.args.items() if value}
    is_one_step_more = parts <= PLAIN_PARTS and len(list(tree.find_all(exp.Select))) == 2 and not tree.find(exp.Window)
    return source.this if isinstance(source, exp.Subquery) and is_one_step_more else None


def joins_in_words(select: exp.Expr, labels: Mapping[str, str]) -> str:
    """`labels` has each table's file, by its name in lower case."""
    words = [labels[select.args["from_"].name.lower()]]
    for join in select.args["joins"]:
        if (
            join.side
            or join.method
            or join.kind not in ("", "INNER")
            or not join.args.get("on")
            or join.args.get("using")
        ):
            raise TooInvolved
        words.append(f"joined to {labels[join.this.name.lower()]} (on {condition_in_words(join.args['on'])})")
    return " ".join(words)


def _key(node: exp.Expr, select: exp.Expr) -> str:
    """In GROUP BY and ORDER BY, a number or an alias stands for one of the results."""
    for number, result in enumerate(select.expressions, 1):
        if node.name == str(number) or (isinstance(node, exp.Column) and node.name == result.alias):
            return _value(result)
    return _value(node)


def computed_in_words(select: exp.Expr) -> tuple[str, str]:
    """What a plain query computes, and what it then keeps of that."""
    groups = [_key(key, select) for key in select.args["group"].expressions] if select.args.get("group") else []
    results = [words for words in map(_value, select.expressions) if words not in groups]
    what = " and ".join(results or groups)
    if select.args.get("distinct"):
        what = f"different values of {what}"
    if groups and results:
        what += f" for each {' and '.join(groups)}"
    kept = [f"only where {condition_in_words(select.args['having'])}"] if select.args.get("having") else []
    if limit := select.args.get("limit"):
        keys = select.args["order"].expressions if select.args.get("order") else []
        ends = [f"{'highest' if key.args.get('desc') else 'lowest'} {_key(key.this, select)}" for key in keys[:1]]
        count = _value(limit.expression)
        kept.append(f"only the {count} with the {ends[0]}" if ends else f"only the first {count}")
        if offset := select.args.get("offset"):
            kept[-1] += f", after the first {_value(offset.expression)}"
    return what[0].upper() + what[1:], "; ".join(kept)


def rows_behind(select: exp.Expr, *columns: str) -> exp.Expr:
    """Of a query whose results are each of one row, only those that it kept."""
    behind = select.copy()
    has_totals = any(total.parent_select is select for total in aggregates(select))
    is_row_by_row = not has_totals and not select.args.get("group") and not select.args.get("distinct")
    aliases = {result.alias: result.this for result in select.expressions if result.alias}
    for part in ("group", "having", "distinct", *(() if is_row_by_row else ("order", "limit", "offset"))):
        behind.set(part, None)
    for key in behind.args["order"].expressions if behind.args.get("order") else ():
        by_number = select.expressions[int(key.this.name) - 1].unalias() if key.this.is_int else key.this
        key.set("this", aliases.get(key.this.name, by_number).copy())
    behind.set("expressions", [exp.maybe_parse(column, dialect="sqlite") for column in columns])
    return behind
