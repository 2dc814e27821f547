"""A change in percent, or a ratio. A small model gives one total as a share of the other, and stops there."""

import datetime
import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.finding.mentions import named_values
from graph_agent.data.finding.period_words import A_PERCENT_CHANGE
from graph_agent.data.finding.periods import named_periods
from graph_agent.data.names import quoted
from graph_agent.data.sql.asked_rows import as_conditions, is_a_period, unqualified
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    conditions_of,
    expression,
    keep_only,
    names_in,
    parse,
    written,
)
from graph_agent.data.tables.profile import Profile

A_RATIO = re.compile(r"\bhow many times (more|(bigg|larg|high)er)\b.*\bthan\b", re.IGNORECASE)
# After these comes what the other is measured against.
AGAINST = re.compile(r"\b(than|compared|versus|vs|against|relative|(up|down) on|over|above|below)\b", re.IGNORECASE)


def _is_a_period(test: exp.Expr, table: Profile) -> bool:
    probe = expression(f"SELECT 1 FROM {quoted(table.name)} WHERE {written(test)}")
    return is_a_period(conditions_of(probe)[0], Schema([table]))


def _sides(table: Profile, question: Question) -> list[exp.Expr]:
    """The base, and then what is measured against it. A follow-up has its base from the query before it."""
    named = [*named_values(question.text, [table]), *named_periods(question.text, table, datetime.date.today())]
    tests = [test for each in named for test in as_conditions([each])]
    earlier = parse(question.query) if question.query else None
    for before in (test.transform(unqualified) for test in (conditions_of(earlier) if earlier else ())):
        others = [test for test in tests if names_in([test]) == names_in([before])]
        if len(others) == 1 and others != [before] and not before.find(exp.Coalesce):
            return [before, *others]
    twice = [test for test in tests if sum(names_in([test]) == names_in([other]) for other in tests) > 1]
    if len(twice) != 2:
        return []
    is_from_the_first = _is_a_period(twice[0], table) and not AGAINST.search(question.text)
    return sorted(twice, key=written) if is_from_the_first else twice[::-1] if AGAINST.search(question.text) else []


def _measure(tree: exp.Expr) -> exp.Expr | None:
    """The one total that the query takes, without its conditions."""
    totals = [total.transform(unqualified) for total in aggregates(tree)]
    for total in totals:
        if isinstance(case := total.this, exp.Case) and len(case.args["ifs"]) == 1:
            case.replace(case.args["ifs"][0].args["true"])
    return totals[0] if len(set(totals)) == 1 else None


def percent_change(tree: exp.Expr, schema: Schema, question: Question) -> Iterator[str]:
    """A query with one subtraction is left alone, unless that is of windows over the same rows."""
    tables = {table.name.lower() for table in tree.find_all(exp.Table)}
    is_its_own = tree.find(exp.Lag, exp.Lead) or (len(list(tree.find_all(exp.Sub))) == 1 and not tree.find(exp.Window))
    is_a_ratio = A_RATIO.search(question.text) and len(list(tree.find_all(exp.Div, exp.Sub))) != 1
    is_asked = is_a_ratio or (A_PERCENT_CHANGE.search(question.text) and not is_its_own)
    if not is_asked or len(tables) != 1 or tree.find(exp.Join, exp.Union):
        return
    table, measure = schema.profiles.get(tables.pop()), _measure(tree)
    if not (table and measure and (sides := _sides(table, question))):
        return
    is_in_time = _is_a_period(sides[0], table)
    tests = [test.transform(unqualified) for select in tree.find_all(exp.Select) for test in conditions_of(select)]
    tests = [test for test in tests if not (is_in_time and _is_a_period(test, table))]
    named = [*named_values(question.text, [table])]
    named += [] if is_in_time else named_periods(question.text, table, datetime.date.today())
    tests += [test for test in as_conditions(named) if not names_in([test]) & names_in(tests)]
    base, other = (f"{written(measure)} FILTER(WHERE {written(side)})" for side in sides)
    figure = (
        f"{other} * 1.0 / {base} AS times"
        if is_a_ratio
        else f"100.0 * ({other} - {base}) / abs({base}) AS percent_change"
    )
    new = expression(f"SELECT {figure} FROM {quoted(table.name)}")
    shared = [test for test in dict.fromkeys(tests) if not names_in([test]) & names_in(sides)]
    keep_only(new, [*shared, exp.or_(*sides)])
    for part in {*tree.args, *new.args}:
        tree.set(part, new.args.get(part))
    yield f"the question measures {written(sides[1])} against {written(sides[0])}"
