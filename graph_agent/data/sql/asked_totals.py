"""A figure of totals, such as the months over 2,000. A small model takes single rows for it."""

import re
from collections.abc import Iterator, Sequence

from sqlglot import exp

from graph_agent.data.names import in_words, quoted
from graph_agent.data.sql.asked_figure import PEOPLE, adds_up
from graph_agent.data.sql.asked_measure import without_names
from graph_agent.data.sql.groups import (
    A_PARTY,
    ON_AVERAGE,
    PERIODS,
    THRESHOLDS,
    WHICH_OF_THEM,
    are_rows,
    groups_called,
    is_a_period_word,
)
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    column_named,
    conditions_of,
    expression,
    names_in,
    only_result,
    read_from,
)
from graph_agent.data.tables.billing import PRICE
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column

BOTH_ENDS = re.compile(rf"\b(\w+est|best|worst) (and (my |our |the )?\w+ )?(?P<unit>{'|'.join(PERIODS)})s?\b")
IN_ALL = re.compile(r"\b(total\w*|altogether|in all|overall)\b")
# "Clients with an invoice over 500" are found among the rows.
AMONG_THE_ROWS = re.compile(
    r"\b(single|one|ever|once|any|at a time|each time)\b"
    r"|\b(an? (\w+ ){1,2}|(had|have|has|got|with|made?) (\w+ )?\w+s )(of |worth )?(over|above|under|below|\w+ than)\b"
)
ADDING_VERB = re.compile(
    r"\b(spen[dt]|earn(ed)?|bill(ed)?|sell|sold|br(ing|ought)|(i|we) (take|took|ma[dk]e|dr[io]ve))\b"
)


def _is_an_amount(column: Column | None, said: str) -> bool:
    """By its heading or by the question's verb. Two pulses of one day do not add up."""
    if not column or column.kind not in ("whole", "real") or column.summed_as or PRICE.search(in_words(column.name)):
        return False
    if column.role == "amount" and adds_up(column):
        return True
    return (column.role == "amount" or column.name == "price") and bool(ADDING_VERB.search(said))


def _is_for_totals(mark: exp.Expr, table: Profile, unit: str, said: str) -> bool:
    """No row reaches it, or the question says so, or it is for a period and no row is spoken of."""
    column, level = table.column(mark.this.name), mark.args.get("expression")
    is_beyond_the_rows = column and level and level.is_number and float(level.to_py()) >= column.highest
    speaks_of_rows = any(are_rows(word, table) for word in re.findall(r"\w+s\b", said))
    return bool(is_beyond_the_rows or IN_ALL.search(said) or (is_a_period_word(unit) and not speaks_of_rows))


def _unit_asked(select: exp.Expr, table: Profile, marks: Sequence[exp.Expr], said: str) -> str:
    result, kinds = only_result(select), {type(total) for total in aggregates(select)}
    if marks:
        asked = WHICH_OF_THEM.search(said) if not kinds or isinstance(result, exp.Count) else None
        return (
            asked["unit"] if asked and all(_is_for_totals(mark, table, asked["unit"], said) for mark in marks) else ""
        )
    if isinstance(result, exp.Avg) and (asked := ON_AVERAGE.search(said)):
        unit = asked["unit"]  # per item, it is the average of a row
        return unit if unit in PERIODS or PEOPLE.fullmatch(unit) or A_PARTY.fullmatch(unit) else ""
    return asked["unit"] if kinds == {exp.Min, exp.Max} and (asked := BOTH_ENDS.search(said)) else ""


def _of_totals(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """The query stays as it is, and reads one row for each month or each client."""
    said, tests = without_names(question.text.lower(), select, table), conditions_of(select)

    def is_of_amounts(node: exp.Expr) -> bool:
        columns = [schema.column(column) for column in node.find_all(exp.Column)]
        return bool(columns) and all(_is_an_amount(column, said) for column in columns)

    # Over 0 only says that a row has one.
    marks = [t for t in tests if isinstance(t, THRESHOLDS) and is_of_amounts(t) and t.text("expression") != "0"]
    groups = groups_called(_unit_asked(select, table, marks, said), table)
    if not groups or AMONG_THE_ROWS.search(said) or select.args.get("having") or select.args.get("limit"):
        return
    measured, group = list[exp.Expr](marks) or aggregates(select), select.args.get("group")
    if not all(map(is_of_amounts, measured)) or (group and names_in([group]) != {groups.name.lower()}):
        return
    totalled = sorted(names_in(measured))
    if marks:
        listed = [column_named(name) for name in (groups.name, *totalled)]
        select.set("expressions", [expression("count(*)")] if aggregates(select) else listed)
    elif names_in(select.expressions) - {*totalled}:
        return
    form = "coalesce(sum({0}), 0) AS {0}" if totalled[1:] else "sum({0}) AS {0}"  # one side may have no rows
    totals = (form.format(quoted(name)) for name in totalled)
    read_from(select, groups.query(select, [test for test in tests if test not in marks], *totals), [*marks])
    yield f"the question is about the total of each {in_words(groups.name)}"


def _total_of_totals(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """SQLite has no avg(sum(a))."""
    outer = select.expressions[0].unalias() if len(select.expressions) == 1 else None
    if outer and select.args.get("group") and aggregates(outer)[:2] == [outer, outer.this]:
        inner = select.copy()
        inner.set("expressions", [exp.alias_(outer.this.copy(), "figure")])
        outer.set("this", column_named("figure"))
        read_from(select, inner)
        yield "a figure of totals takes a subquery"


TOTAL_FITS = (_total_of_totals, _of_totals)
