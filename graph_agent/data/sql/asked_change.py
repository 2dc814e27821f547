"""A change in percent, or a ratio. A small model gives one total as a share of the other, and stops there."""

import datetime
import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.finding.mentions import Named, named_values
from graph_agent.data.finding.period_words import A_PERCENT_CHANGE, PERIOD, YEAR
from graph_agent.data.finding.periods import named_periods
from graph_agent.data.names import quoted
from graph_agent.data.sql.asked_rows import as_conditions, earlier_conditions, is_a_period, unqualified
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    all_of,
    become,
    expression,
    keep_only,
    names_in,
    written,
)
from graph_agent.data.tables.profile import Profile

A_RATIO = re.compile(r"\bhow many times (more|(bigg|larg|high)er)\b.*\bthan\b", re.IGNORECASE)
# After these comes what the other is measured against.
AGAINST = re.compile(r"\b(than|compared|versus|vs|against|relative|(up|down) on|over|above|below)\b", re.IGNORECASE)


def _periods(text: str, table: Profile) -> list[Named]:
    """Two that the wording does not set side by side are read one by one, unless they may share a year."""
    today, mentions = datetime.date.today(), [found[0] for found in PERIOD.finditer(text)]
    if len(named := named_periods(text, table, today)) == 2 or len(mentions) != 2 or re.search(YEAR, text):
        return named
    return [each for mention in mentions for each in named_periods(f"in {mention}", table, today)]


def _sides(table: Profile, question: Question, named: list[Named], earlier: list[exp.Expr]) -> list[exp.Expr]:
    """The base, and then what is measured against it. A follow-up has its base from the query before it."""
    tests = [test for each in named for test in as_conditions([each])]
    for before in earlier:
        others = [test for test in tests if names_in([test]) == names_in([before])]
        if len(others) == 1 and others != [before]:
            return [before, *others]
    twice = [test for test in tests if sum(names_in([test]) == names_in([other]) for other in tests) > 1]
    if len(twice) != 2:
        return []
    if AGAINST.search(question.text):
        return twice[::-1]
    return sorted(twice, key=written) if is_a_period(twice[0], table) else []


def _has_it(tree: exp.Expr, sides: list[exp.Expr], subtractions: int) -> bool:
    """One division, which is not by the wrong side."""
    divisions, (base, other) = list(tree.find_all(exp.Div)), ({*side.find_all(exp.Literal)} for side in sides)
    if len(divisions) != 1 or len(list(tree.find_all(exp.Sub))) != subtractions or tree.find(exp.Window):
        return False
    divisor = {*divisions[0].expression.find_all(exp.Literal)}
    return bool(divisor & base or not divisor & other)


def _measure(tree: exp.Expr) -> exp.Expr | None:
    """The one total that the query takes, without its conditions."""
    totals = [total.transform(unqualified) for total in aggregates(tree)]
    for total in totals:
        if isinstance(case := total.this, exp.Case) and len(case.args["ifs"]) == 1:
            case.replace(case.args["ifs"][0].args["true"])
    return totals[0] if len(set(totals)) == 1 else None


def percent_change(tree: exp.Expr, schema: Schema, question: Question) -> Iterator[str]:
    """The query gives the measure, and the conditions that both sides share."""
    tables, is_a_ratio = {table.name.lower() for table in tree.find_all(exp.Table)}, A_RATIO.search(question.text)
    is_asked = is_a_ratio or A_PERCENT_CHANGE.search(question.text)
    if not is_asked or len(tables) != 1 or tree.find(exp.Join, exp.Union, exp.Lag, exp.Lead):
        return
    table, measure = schema.profiles.get(tables.pop()), _measure(tree)
    if not (table and measure):
        return
    values, periods = named_values(question.text, [table]), _periods(question.text, table)
    earlier = earlier_conditions(question)
    if not (sides := _sides(table, question, [*values, *periods], earlier)):
        return
    is_in_time, keys = is_a_period(sides[0], table), [*tree.find_all(exp.Group)]
    if keys and names_in([*keys]) != names_in(sides):  # a change for each of several
        return
    own = [inner.transform(unqualified) for part in tree.find_all(exp.Where, exp.If) for inner in all_of(part.this)]
    named = values if is_in_time else [*values, *periods]
    lacking = [test for test in as_conditions(named) or earlier if not names_in([test]) & names_in([tree])]
    if not lacking and _has_it(tree, sides, 0 if is_a_ratio else 1):
        return
    tests = [test for test in [*own, *lacking] if not (is_in_time and is_a_period(test, table))]
    base, other = (f"{written(measure)} FILTER(WHERE {written(side)})" for side in sides)
    figure = (
        f"{other} * 1.0 / {base} AS times"
        if is_a_ratio
        else f"100.0 * ({other} - {base}) / abs({base}) AS percent_change"
    )
    new = expression(f"SELECT {figure} FROM {quoted(table.name)}")
    shared = [test for test in dict.fromkeys(tests) if not names_in([test]) & names_in(sides)]
    keep_only(new, [*shared, exp.or_(*sides)])
    become(tree, new)
    yield f"the question measures {written(sides[1])} against {written(sides[0])}"
