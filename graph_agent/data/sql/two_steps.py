"""A figure of totals, or of the first few rows. A small model writes one SELECT for it, which takes single rows.

These come after the other mends, which need one SELECT.
"""

import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.names import in_quotes, in_words, quoted
from graph_agent.data.sql.asked_figure import OF_THE_DAY, adds_up
from graph_agent.data.sql.asked_measure import AN_EXTREME, RECORDS, what_is_counted, without_names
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
ON_AVERAGE = re.compile(
    r"^(?=.*\b(on average|the average (i|we|number)|an average|typical\w*)\b)"
    r".*\b(per|(?<!twice )(?<!once )an?|each) ((average|typical|working) )*(?P<unit>\w+)\b(?! like|['’])"
)
BOTH_ENDS = re.compile(r"\b(\w+est|best|worst) (and (my |our |the )?\w+ )?(?P<unit>day|week|month|quarter|year)s?\b")
IN_ALL = re.compile(r"\b(total\w*|altogether|in all|overall)\b")
# "Clients with an invoice over 500" are found among the rows.
OF_ONE_ROW = re.compile(
    r"\b(single|one|ever|once|any|at a time|each time)\b"
    r"|\ban? (\w+ ){1,2}(of |worth )?(over|above|under|below|\w+ than)\b"
    r"|\b(had|have|has|got|with|made?) (\w+ )?\w+s (of |worth )?(over|above|under|below|\w+ than)\b"
)
ADDING_VERB = re.compile(
    r"\b(spen[dt]|earn(ed)?|bill(ed)?|sell|sold|br(ing|ought)|(i|we) (take|took|ma[dk]e|dr[io]ve))\b"
)
PERIODS = ("day", "week", "month", "quarter", "year")
PLACES = {"second": 2, "2nd": 2, "third": 3, "3rd": 3, "fourth": 4, "4th": 4, "fifth": 5, "5th": 5}
A_PLACE = re.compile(
    rf"(?<!and )(?<!or )(?<!, )\b({'|'.join(PLACES)})[- ](\w{{3,}}est|best|worst|most|least)\b(?!,| and| or)"
)
A_PARTY = re.compile(r"(supplier|vendor|payee|merchant|customer|client)s?|paid to|bought from|sold to")
SIGNS = {"more than": ">", "over": ">", "at least": ">=", "fewer than": "<", "less than": "<", "under": "<"}
SO_OFTEN = re.compile(rf"\b(?P<sign>{'|'.join(SIGNS)}) (once|twice|(?P<count>\d+) (?P<noun>[a-z]+s)\b)")
COUNTED = re.compile(r"\b(?:how many|number of) (\w+s)\b")
THRESHOLDS = (exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)


def _label(unit: str, table: Profile) -> Column | None:
    """The column of that name. Suppliers may be under Paid to."""
    kinds = [
        c for c in table.columns if c.kind == "text" and c.has_repeats and c.is_shown and not c.role and not c.voids
    ]
    named = [c for c in kinds if stems(unit) and stems(in_words(c.name).removesuffix(" name")) == stems(unit)]
    parties = [c for c in kinds if A_PARTY.fullmatch(unit) and A_PARTY.fullmatch(in_words(c.name))]
    return named[0] if named else parties[0] if len(parties) == 1 else None


def _key(unit: str, table: Profile) -> tuple[str, str] | None:
    """Its name and its SQL, if several rows share one."""
    period, month = unit.removesuffix("s"), table.column("month")
    if month and month.role == "period" and period in PERIODS:
        day = table.column(month.part_of)
        if period in OF_THE_DAY and (
            table.column("week") or (day and not (day.has_repeats or day.has_times) and period == "day")
        ):
            return None
        return period, OF_THE_DAY.get(period, period).format(in_quotes(month.part_of))
    return (label.name, quoted(label.read_as or label.name)) if (label := _label(unit, table)) else None


def _is_an_amount(column: Column | None, said: str) -> bool:
    """By its heading or by the question's verb. Two pulses of one day do not add up."""
    if not column or column.kind not in ("whole", "real") or column.summed_as or PRICE.search(in_words(column.name)):
        return False
    if column.role == "amount" and adds_up(column):
        return True
    return (column.role == "amount" or column.name == "price") and bool(ADDING_VERB.search(said))


def _is_a_mark_for_totals(test: exp.Expr, table: Profile, unit: str, said: str) -> bool:
    """No row reaches it, or the question says so, or it is a mark for a period and no row is spoken of."""
    column, mark = table.column(test.this.name), test.args.get("expression")
    is_beyond_the_rows = column and mark and mark.is_number and float(mark.to_py()) >= column.highest
    is_for_a_period = unit.removesuffix("s") in PERIODS and not any(
        _are_rows(word, table) for word in re.findall(r"\w+s\b", said)
    )
    return bool(is_beyond_the_rows or is_for_a_period or IN_ALL.search(said))


def _unit_asked(select: exp.Expr, table: Profile, marks: list[exp.Expr], said: str) -> str:
    result, ends = only_result(select), {type(total) for total in aggregates(select)}
    if marks:
        is_of_the_units = not aggregates(select) or isinstance(result, exp.Count)
        asked = PAST_A_MARK.search(said) if is_of_the_units else None
        asked = (
            asked if asked and all(_is_a_mark_for_totals(test, table, asked["unit"], said) for test in marks) else None
        )
    elif isinstance(result, exp.Avg):
        asked = ON_AVERAGE.search(said)  # per item, it is the average of a row
        asked = asked if asked and (asked["unit"] in PERIODS or A_PARTY.fullmatch(asked["unit"])) else None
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
    unit = _unit_asked(select, table, marks, said)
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


def _are_rows(noun: str, table: Profile) -> bool:
    """The table is named for them, or has a column that numbers them."""
    names = [table.name, *(c.name for c in table.columns if not c.has_repeats and not c.role and not c.sql)]
    is_a_figure = any(c.role == "amount" and stems(noun) & stems(in_words(c.name)) for c in table.columns)
    return not is_a_figure and bool(RECORDS.fullmatch(noun) or stems(noun) & stems(in_words(" ".join(names))))


def _keep_groups(select: exp.Expr, key: tuple[str, str], having: str, tests: list[exp.Expr], said: str) -> None:
    """It lists them, or counts them."""
    groups = expression(
        f"SELECT {key[1]} AS {quoted(key[0])} {written(select.args['from_'])} GROUP BY 1 HAVING {having}"
    )
    keep_only(groups, tests)
    if re.search(r"\b(how many|number of)\b", said):
        groups = expression(f"SELECT count(*) FROM ({written(groups)})")
    for part in {*select.args, *groups.args}:
        select.set(part, groups.args.get(part))


def _past_a_count(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """How often each came is a count of its rows, and no column."""
    said = without_names(question.text.lower(), select, table)
    asked, often = PAST_A_MARK.search(said), SO_OFTEN.search(said)
    if not (asked and often and (key := _key(asked["unit"], table))) or select.args.get("having"):
        return
    if often["noun"] and not _are_rows(often["noun"], table):
        return
    count = often["count"] or ("1" if "once" in often[0] else "2")
    tests = [t for t in conditions_of(select) if not aggregates(t) and t.args.get("expression") != expression(count)]
    _keep_groups(select, key, f"count(*) {SIGNS[often['sign']]} {count}", tests, said)
    yield f"the question counts the rows of each {in_words(key[0])}"


def _never_or_both(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Whoever has one row without it may have another with it, and no one row has both."""
    said = without_names(question.text.lower(), select, table)
    asked = PAST_A_MARK.search(said)
    if not (asked and (key := _key(asked["unit"], table))) or select.args.get("having") or select.args.get("limit"):
        return
    of_kinds = [t for t in conditions_of(select) if (c := schema.column(t.this)) and c.kind == "text" and not c.role]
    if len(of_kinds) != 1 or names_in(select.expressions) - {key[0].lower()} or key[0].lower() in names_in(of_kinds):
        return
    test, others = of_kinds[0], [test for test in conditions_of(select) if test not in of_kinds]
    if isinstance(test, exp.NEQ) and re.search(r"\bnever\b", said):
        _keep_groups(select, key, f"total({written(test.this)} = {written(test.expression)}) = 0", others, said)
    elif isinstance(test, exp.In) and len(test.expressions) == 2 and re.search(r"\bboth\b", said):
        _keep_groups(select, key, f"count(DISTINCT {written(test.this)}) = 2", [*others, test], said)
    else:
        return
    yield f"the question is about all the rows of each {in_words(key[0])}"


def _how_many_groups(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Beside GROUP BY, count(*) gives the rows of each group, and not the groups."""
    asked, group, having = COUNTED.search(question.text.lower()), select.args.get("group"), select.args.get("having")
    is_only_a_count = all(isinstance(result.unalias(), exp.Count) for result in select.expressions)
    key = _key(asked[1], table) if asked and group and having and is_only_a_count else None
    if key and group and names_in([group]) == {key[0].lower()}:
        inner = select.copy()
        select.set("expressions", [expression("count(*)")])
        _read_from(select, inner, [])
        yield f"the question counts each {in_words(key[0])} once"


def _rows_on_average(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A query that divides two counts has it already."""
    said = without_names(question.text.lower(), select, table)
    asked, counted = ON_AVERAGE.search(said), COUNTED.search(said)
    if not (asked and counted and _are_rows(counted[1], table) and (key := _key(asked["unit"], table))):
        return
    if not any(division.this.find(exp.Count) and not division.find(exp.Avg) for division in select.find_all(exp.Div)):
        rows = what_is_counted(select, table, said) or expression("count(*)")
        select.set("expressions", [expression(f"{written(rows)} * 1.0 / count(DISTINCT {key[1]}) AS average")])
        for part in ("group", "having", "order", "limit"):
            select.set(part, None)
        yield f"the question asks for the rows of an average {in_words(key[0])}"


def _total_of_totals(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """SQLite has no avg(sum(a))."""
    outer = select.expressions[0].unalias()
    if select.args.get("group") and not select.expressions[1:] and aggregates(outer)[:2] == [outer, outer.this]:
        inner = select.copy()
        inner.set("expressions", [exp.alias_(outer.this.copy(), "figure")])
        outer.set("this", column_named("figure"))
        _read_from(select, inner, [])
        yield "a figure of totals takes a subquery"


def _read_from(select: exp.Expr, inner: exp.Expr, conditions: list[exp.Expr]) -> None:
    keep_only(select, conditions)
    for part in ("group", "having", "order", "limit", "distinct"):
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
    if (
        not (asked and limit and select.args.get("order"))
        or skips_some
        or AN_EXTREME.search(A_PLACE.sub("", asked.string))
    ):
        return
    if limit.expression.name in ("1", str(PLACES[asked[1]])):
        limit.set("expression", exp.Literal.number(1))
        select.set("offset", exp.Offset(expression=exp.Literal.number(PLACES[asked[1]] - 1)))
        yield f"the question asks only for the {asked[1]}"


LAST_FITS = (
    _total_of_totals,
    _of_the_first_rows,
    _past_a_count,
    _never_or_both,
    _how_many_groups,
    _rows_on_average,
    _of_totals,
    _in_its_place,
)
