"""Questions on all the rows of each client or each month: how often, never, both, and how many on average."""

import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.names import in_words
from graph_agent.data.sql.asked_measure import what_is_counted, without_names
from graph_agent.data.sql.asked_rows import earlier_conditions
from graph_agent.data.sql.groups import ON_AVERAGE, THRESHOLDS, WHICH_OF_THEM, Groups, are_rows, groups_called
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    become,
    conditions_of,
    expression,
    names_in,
    read_from,
    written,
)
from graph_agent.data.tables.profile import Profile
from graph_agent.parsing.words import stems

SIGNS = {"more than": ">", "over": ">", "at least": ">=", "fewer than": "<", "less than": "<", "under": "<"}
SO_OFTEN = re.compile(rf"\b(?P<sign>{'|'.join(SIGNS)}) (once|twice|(?P<count>\d+) (?P<noun>[a-z]+s)\b)")
HOW_MANY = re.compile(r"\b(?:how many|number of) (?:of \w+ |different )?(\w+)")


def _groups_asked_for(select: exp.Expr, table: Profile, said: str) -> Groups | None:
    """Where the query does not pick among groups itself."""
    asked = WHICH_OF_THEM.search(said)
    picks_some = select.args.get("having") or select.args.get("limit")
    return groups_called(asked["unit"], table) if asked and not picks_some else None


def _list_or_count(select: exp.Expr, each: exp.Expr, having: str, said: str) -> None:
    each.set("having", exp.Having(this=expression(having)))
    become(select, expression(f"SELECT count(*) FROM ({written(each)})") if HOW_MANY.search(said) else each)


def _past_a_count(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """How often each came is a count of its rows, unless the query finds a quantity for it."""
    said = without_names(question.text.lower(), select, table)
    groups, often = _groups_asked_for(select, table, said), SO_OFTEN.search(said)
    if not (groups and often) or (often["noun"] and not are_rows(often["noun"], table)):
        return
    count, tests = often["count"] or ("1" if "once" in often[0] else "2"), conditions_of(select)
    marks = [test for test in tests if isinstance(test, THRESHOLDS) and re.search(rf"\b{count}'?$", written(test))]
    has_a_quantity = any((column := schema.column(mark.this)) and column.role == "amount" for mark in marks)
    if not has_a_quantity or often["noun"] == "times":
        each = groups.query(select, [test for test in tests if test not in marks and not aggregates(test)])
        _list_or_count(select, each, f"count(*) {SIGNS[often['sign']]} {count}", said)
        yield f"the question counts the rows of each {in_words(groups.name)}"


def _never_or_both(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Whoever has one row without it may have another with it, and no one row has both."""
    said = without_names(question.text.lower(), select, table)
    if not (groups := _groups_asked_for(select, table, said)) or names_in(select.expressions) - {groups.name.lower()}:
        return
    of_kinds = [t for t in conditions_of(select) if (c := schema.column(t.this)) and c.kind == "text" and not c.role]
    earlier = earlier_conditions(question)
    of_kinds = [test for test in of_kinds if test not in earlier]
    others = [test for test in conditions_of(select) if test not in of_kinds]
    # "Never paid" may be written as status = 'Unpaid', which the question does not name.
    named = [t for t in of_kinds if not isinstance(t, exp.EQ) or stems(t.expression.name) <= stems(question.text)]
    if len(named) != 1 or groups.name.lower() in names_in(named):
        return
    (test,), reason = named, f"the question is about all the rows of each {in_words(groups.name)}"
    if isinstance(test, exp.EQ | exp.NEQ) and re.search(r"\bnever\b", said) and "never" not in written(test).lower():
        has_it = f"{written(test.this)} = {written(test.expression)}"
        _list_or_count(select, groups.query(select, others), f"count(*) FILTER(WHERE {has_it}) = 0", said)
        yield reason
    elif isinstance(test, exp.In) and len(test.expressions) == 2 and re.search(r"\bboth\b", said):
        _list_or_count(select, groups.query(select, [*others, test]), f"count(DISTINCT {written(test.this)}) = 2", said)
        yield reason


def _how_many_groups(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Beside GROUP BY, count(*) gives the rows of each group, and not the groups."""
    asked, group = HOW_MANY.search(question.text.lower()), select.args.get("group")
    is_only_a_count = all(isinstance(result.unalias(), exp.Count) for result in select.expressions)
    groups = groups_called(asked[1], table) if asked and is_only_a_count and select.args.get("having") else None
    if groups and group and names_in([group]) == {groups.name.lower()}:
        inner = select.copy()
        select.set("expressions", [expression("count(*)")])
        read_from(select, inner)
        yield f"the question counts each {in_words(groups.name)} once"


def _rows_on_average(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A query that divides a count has it already."""
    said = without_names(question.text.lower(), select, table)
    asked, counted = ON_AVERAGE.search(said), HOW_MANY.search(said)
    if not (asked and counted and are_rows(counted[1], table) and (groups := groups_called(asked["unit"], table))):
        return
    if not any(division.this.find(exp.Count) and not division.find(exp.Avg) for division in select.find_all(exp.Div)):
        rows = what_is_counted(select, table, said) or expression("count(*)")
        select.set("expressions", [expression(f"{written(rows)} * 1.0 / count(DISTINCT {groups.sql}) AS average")])
        for part in ("group", "having", "order", "limit"):
            select.set(part, None)
        yield f"the question asks for the rows of an average {in_words(groups.name)}"


COUNT_FITS = (_past_a_count, _never_or_both, _how_many_groups, _rows_on_average)
