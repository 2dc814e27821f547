"""Figures that go by the order of rows: the total of the top three, the second highest, the gap to the next."""

import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.names import in_quotes
from graph_agent.data.sql.asked_measure import AN_EXTREME, without_names
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    column_named,
    conditions_of,
    expression,
    is_aggregate,
    keep_only,
    names_in,
    read_from,
    written,
)
from graph_agent.data.tables.profile import Profile

PLACES = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5}
A_PLACE = re.compile(
    rf"(?<!and )(?<!or )(?<!, )\b({'|'.join(PLACES)})[- ](\w{{3,}}est|best|worst|most|least)\b(?!,| and| or)"
)
THE_LOWEST = re.compile(
    r"\b((?<!at )least|fewest|lowest|smallest|cheapest|(slowest|quietest)(?= (week)?day| week| month| quarter))\b"
)
ENDS = {"longest": "max", "biggest": "max", "shortest": "min"}
A_GAP = re.compile(
    rf"\b(?P<end>{'|'.join(ENDS)}|average|typical) (gap|time|wait|interval|number of days) between (?!.*\band\b)"
    r"|\bhow often\b(?!.*\b(a|per) (day|week|month|year)).*\bon average\b"
)


def _of_the_first_rows(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """In SELECT sum(a) ... ORDER BY a LIMIT 3, the limit is on the one total, and so does nothing."""
    limit, order = select.args.get("limit"), select.args.get("order")
    is_one_row = all(map(aggregates, select.expressions)) and not select.args.get("group")
    if not (limit and order and is_one_row) or limit.expression.name == "1":
        return
    inner, aliases = select.copy(), {result.alias.lower(): result.unalias() for result in select.expressions}
    for key in inner.args["order"].expressions:
        ranked = key.this if table.column(key.this.name) else aliases.get(key.this.name.lower(), key.this)
        ranked = ranked.this if is_aggregate(ranked) else ranked
        if not ranked or not names_in([ranked]) or aggregates(ranked):
            return
        key.set("this", ranked.copy())
    inner.set("expressions", [*map(column_named, sorted(names_in(select.expressions) or names_in([order])))])
    read_from(select, inner)
    yield "the rows must be picked before they are added up"


def _between_rows(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """The days from each row to the next. A model takes those up to today."""
    asked, dates = A_GAP.search(question.text.lower()), [c.name for c in table.columns if c.kind == "date"]
    is_of_the_date = len(dates) == 1 and names_in(select.expressions) == {dates[0].lower()}
    if not (asked and is_of_the_date) or select.args.get("group") or select.find(exp.Count):
        return
    day = f"date({in_quotes(dates[0])})"
    days = f"julianday({day}) - julianday(lag({day}) OVER (ORDER BY {day}))"
    inner = expression(f"SELECT {days} AS days {written(select.args['from_'])} GROUP BY {day}")
    keep_only(inner, conditions_of(select))
    select.set("expressions", [expression(f"{ENDS.get(asked['end'], 'avg')}(days) AS days")])
    read_from(select, inner)
    yield "the question asks for the days from one to the next"


def _in_its_place(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Given the first two for the second, a model names the first."""
    asked, limit = A_PLACE.search(question.text.lower()), select.args.get("limit")
    if not (asked and limit and select.args.get("order")) or AN_EXTREME.search(A_PLACE.sub("", asked.string)):
        return
    denials = (test for test in conditions_of(select) if isinstance(test, exp.NEQ | exp.Not))
    skips_some = any(not test.find(exp.Null) for test in denials)  # such as the winner, by name
    if not skips_some and limit.expression.name in ("1", str(PLACES[asked[1]])):
        limit.set("expression", exp.Literal.number(1))
        select.set("offset", exp.Offset(expression=exp.Literal.number(PLACES[asked[1]] - 1)))
        yield f"the question asks only for the {asked[1]}"


def _from_the_low_end(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A model's habit is DESC."""
    said, order = without_names(question.text.lower(), select, table), select.args.get("order")
    is_only_the_lowest = THE_LOWEST.search(said) and not AN_EXTREME.search(THE_LOWEST.sub("", said))
    if not (order and select.args.get("limit") and is_only_the_lowest):
        return
    key, aliases = order.expressions[0], {result.alias: result.unalias() for result in select.expressions}
    total = aliases.get(key.this.name, key.this) if isinstance(key.this, exp.Column) else key.this
    column = schema.column(total.this) if isinstance(total, exp.Sum) else None
    if key.args.get("desc") and (isinstance(total, exp.Count) or (column and column.role == "amount")):
        key.replace(exp.Ordered(this=key.this, nulls_first=False))
        yield "the question asks for the lowest"


ORDER_FITS = (_from_the_low_end, _of_the_first_rows, _between_rows, _in_its_place)
