"""A figure of totals, or of the first few rows. A small model writes one SELECT for it, which takes single rows.

These come after the other mends, which need one SELECT.
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.names import in_quotes, in_words, quoted
from graph_agent.data.sql.asked_figure import adds_up
from graph_agent.data.sql.asked_measure import TAKEN, without_names
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    column_named,
    conditions_of,
    expression,
    keep_only,
    names_in,
    only_result,
    written,
)
from graph_agent.data.tables.billing import PRICE
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.words import stems

# Each has what is totalled as its `unit`.
PAST_A_MARK = re.compile(r"\b(how many|which|number of)( of)?( my| our| the)?( different)? (?P<unit>\w+)")
ON_AVERAGE = re.compile(r"^(?=.*\b(average|typical\w*)\b).*\b(per|an?) (?P<unit>\w+)")
BOTH_ENDS = re.compile(r"\b(\w+est|best|worst) (and (my |our |the )?\w+ )?(?P<unit>\w+)s?\b.*")
# "Clients with an invoice over 500" are found among the rows.
OF_ONE_ROW = re.compile(
    r"\b(single|one|ever|once|any|at a time|each time)\b"
    r"|\ban? (\w+ ){1,2}(of |worth )?(over|above|under|below|\w+ than)\b"
    r"|\b(had|have|has|got|with|made?) (\w+ )?\w+s (of |worth )?(over|above|under|below|\w+ than)\b"
)
ADDING_VERB = re.compile(
    r"\b(spen[dt]|earn(ed)?|bill(ed)?|sell|sold|br(ing|ought)|(i|we) (take|took|ma[dk]e|dr[io]ve))\b"
)
PLACES = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5}
A_PLACE = re.compile(
    rf"(?<!and )(?<!or )(?<!, )\b({'|'.join(PLACES)})[- ](\w{{3,}}est|best|worst|most|least)\b(?!,| and| or)"
)
THRESHOLDS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)


def _key(unit: str, table: Profile) -> tuple[str, str] | None:
    """Its name and its SQL, if several rows share one."""
    unit, month = unit.removesuffix("s"), table.column("month")
    if month and month.role == "period" and unit in ("day", "week", "month", "quarter", "year"):
        day = table.column(month.part_of)
        if unit == "day" and day and not (day.has_repeats or day.has_times):
            return None
        of_the_day = {"day": "date({})", "week": "date({}, 'weekday 0')"}  # a week is named by its Sunday
        return unit, of_the_day.get(unit, unit).format(in_quotes(month.part_of))
    kinds = (c for c in table.columns if c.kind == "text" and c.has_repeats and not c.voids and stems(unit))
    label = next((c for c in kinds if stems(re.sub(" name$", "", in_words(c.name))) == stems(unit)), None)
    return (label.name, quoted(label.read_as or label.name)) if label else None


def _is_an_amount(column: Column | None, said: str) -> bool:
    """By its heading or by the question's verb. Two pulses of one day do not add up."""
    if not column or column.kind not in ("whole", "real") or column.summed_as or PRICE.search(in_words(column.name)):
        return False
    if column.role == "amount" and (adds_up(column) or TAKEN.search(in_words(column.name))):
        return True
    return (column.role == "amount" or column.name == "price") and bool(ADDING_VERB.search(said))


def _unit_asked(select: exp.Expr, marks: list[exp.Expr], said: str) -> str:
    result, ends = only_result(select), {type(total) for total in aggregates(select)}
    if marks:
        is_of_the_units = not aggregates(select) or isinstance(result, exp.Count)
        asked = PAST_A_MARK.search(said) if is_of_the_units else None
    elif isinstance(result, exp.Avg):
        asked = ON_AVERAGE.search(said)
    else:
        asked = BOTH_ENDS.search(said) if ends == {exp.Min, exp.Max} else None
    return asked["unit"] if asked and not OF_ONE_ROW.search(said) else ""


def _of_totals(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """The query stays as it is, and reads one row for each month or each client."""
    said = without_names(question.text.lower(), select, table)

    def are_amounts(node: exp.Expr) -> bool:
        columns = [schema.column(column) for column in node.find_all(exp.Column)]
        return bool(columns) and all(_is_an_amount(column, said) for column in columns)

    marks: list[exp.Expr] = [t for t in conditions_of(select) if isinstance(t, THRESHOLDS) and are_amounts(t)]
    marks = [test for test in marks if written(test).split()[-1] != "0"]  # which only says that a row has one
    unit = _unit_asked(select, marks, said)
    if select.args.get("having") or select.args.get("limit") or not (key := _key(unit, table)):
        return
    (name, sql), measured = key, marks or aggregates(select)
    group, totalled = select.args.get("group"), sorted(names_in(measured))
    if not all(map(are_amounts, measured)) or (group and names_in([group]) != {name.lower()}):
        return
    if marks:
        wanted = [expression("count(*)")] if aggregates(select) else [*map(column_named, [name, *totalled])]
        select.set("expressions", wanted)
    elif names_in(select.expressions) - {*totalled}:
        return
    form = "coalesce(sum({0}), 0) AS {0}" if totalled[1:] else "sum({0}) AS {0}"  # one side may have no rows
    totals = ", ".join(form.format(quoted(each)) for each in totalled)
    inner = expression(f"SELECT {sql} AS {quoted(name)}, {totals} {written(select.args['from_'])} GROUP BY 1")
    keep_only(inner, [test for test in conditions_of(select) if test not in marks])
    _read_from(select, inner, marks)
    yield f"the question is about the total of each {in_words(name)}"


def _read_from(select: exp.Expr, inner: exp.Expr, conditions: list[exp.Expr]) -> None:
    keep_only(select, conditions)
    for part in ("group", "order", "limit", "distinct"):
        select.set(part, None)
    select.set("from_", exp.From(this=exp.Subquery(this=inner)))
    for column in (column for column in select.find_all(exp.Column) if column.parent_select is select):
        column.set("table", None)


def _of_the_first_rows(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """In SELECT sum(a) ... ORDER BY a LIMIT 3, the limit is on the one total, and so does nothing."""
    limit, order = select.args.get("limit"), select.args.get("order")
    is_one_row = all(map(aggregates, select.expressions)) and not select.args.get("group")
    if not (limit and order and is_one_row) or limit.expression.name == "1":
        return
    aliases = {result.alias.lower(): aggregates(result)[0].this for result in select.expressions if result.alias}
    for key in order.expressions:
        ranked = key.this if table.column(key.this.name) else aliases.get(key.this.name.lower(), key.this)
        ranked = ranked.this if aggregates(ranked) else ranked
        if not isinstance(ranked, exp.Expr) or not names_in([ranked]):
            return
        key.set("this", ranked.copy())
    inner = select.copy()
    inner.set("expressions", [*map(column_named, sorted(names_in(select.expressions) or names_in([order])))])
    _read_from(select, inner, [])
    yield "the rows must be picked before they are added up"


def _in_its_place(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Given the first two for the second, a model names the first."""
    asked, limit = A_PLACE.search(question.text.lower()), select.args.get("limit")
    denials = (test for test in conditions_of(select) if isinstance(test, exp.NEQ | exp.Not))
    skips_some = any(not test.find(exp.Null) for test in denials)  # such as the winner, by name
    if not (asked and limit and select.args.get("order")) or skips_some:
        return
    if limit.expression.name in ("1", str(PLACES[asked[1]])):
        limit.set("expression", exp.Literal.number(1))
        select.set("offset", exp.Offset(expression=exp.Literal.number(PLACES[asked[1]] - 1)))
        yield f"the question asks only for the {asked[1]}"


LAST_FITS = (_of_the_first_rows, _of_totals, _in_its_place)
