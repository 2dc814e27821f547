"""Holding a query to a question for a share. Each mend is shown as a repair."""

import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.finding.mentions import named_values
from graph_agent.data.sql.asked_measure import what_is_counted
from graph_agent.data.sql.asked_rows import A_SHARE, as_conditions, is_a_period
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.reading import is_plain
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    conditions_of,
    drop,
    expression,
    keep_only,
    names_in,
    only_result,
    own_conditions,
    parse,
    written,
)
from graph_agent.data.tables.profile import Profile

VERB = re.compile(r"\b(?:was|were|is|are|came|comes?|went|go|goes|got|have|has|had|did|do|does)\b", re.IGNORECASE)
A_RATE_OF_ROWS = re.compile(r"\b(show|cancell?ation|bounce|refund|return|rejection|failure|success|pass) rate\b")
PART = r"(share|percent\w*|%|proportion)"
OF_THE_WHOLE = r"( of (the |my |our )?(total|whole|everything))?"
OF_THE_LAST_FIGURE = re.compile(
    rf"\W*(and |so |ok,? )?((what('s| is| was) (that|this) )?as an? {PART}|what {PART}{OF_THE_WHOLE} (is|was) that)"
    rf"{OF_THE_WHOLE}\W*"
)


def _is_a_sound_share(select: exp.Expr, schema: Schema, question: Question) -> bool:
    """It divides one total by another that can differ from it, or by a number that the user gave."""
    given = re.findall(r"\d+(?:\.\d+)?", question.text.replace(",", ""))

    def counts_every_row(total: exp.Expr) -> bool:
        column = schema.column(total.this)
        return isinstance(total, exp.Count) and (not column or not column.has_gaps) and not total.find(exp.Case)

    for division in select.find_all(exp.Div):
        totals = set(aggregates(division))
        is_of_a_given = division.expression.is_number and division.expression.name.removesuffix(".0") in given
        if is_of_a_given or division.find(exp.Filter) or (len(totals) > 1 and not all(map(counts_every_row, totals))):
            return True
    return False


def _part_of(select: exp.Expr, table: Profile, question: Question) -> exp.Expr | None:
    """In "what share of A was B" and "B is what share of A", B. Failing such a value, the model's own condition."""
    whole, *rest = VERB.split(question.text, maxsplit=1)
    if rate := A_RATE_OF_ROWS.search(question.text.lower()):
        whole, rest = question.text[rate.end() :], [question.text[: rate.end()]]
    if (asked := A_SHARE.search(question.text.lower())) and asked.start() >= len(whole) > 0:
        whole, rest = question.text[asked.end() :], [question.text[: asked.start()]]
    if named := as_conditions(named_values(f"so {''.join(rest)}", [table])):
        return named[-1]
    conditions = [*conditions_of(select), *(branch.this for branch in select.find_all(exp.If))]
    of_the_whole = names_in(as_conditions(named_values(whole, [table])))
    others = [test for test in conditions if not names_in([test]) & {*of_the_whole, "month", "quarter", "year"}]
    return others[0] if len(others) == 1 else None


def _percent(total: exp.Expr, part: exp.Expr) -> exp.Expr:
    return expression(f"100.0 * {written(total)} FILTER(WHERE {written(part)}) / {written(total)} AS percent")


def share(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A WHERE for the part takes the rest of the whole away."""
    totals = aggregates(select)
    is_a_rate = A_RATE_OF_ROWS.search(question.text.lower()) and isinstance(only_result(select), exp.Count)
    if not (is_a_rate or A_SHARE.search(question.text.lower())) or _is_a_sound_share(select, schema, question):
        return
    amounts = {total.this for total in totals if isinstance(total, exp.Sum) and isinstance(total.this, exp.Column)}
    is_one_measure = len(amounts) == 1 or (totals and all(isinstance(total, exp.Count) for total in totals))
    part = _part_of(select, table, question)
    if not part or not is_one_measure or re.search("percent|pct|share", written(next(iter(amounts), part))):
        return
    if (group := select.args.get("group")) and names_in([group]) != names_in([part]):
        return
    for clause in ("group", "order", "limit"):
        select.set(clause, None)
    counted = what_is_counted(select, table, question.whole) or expression("count(*)")
    whole = exp.Sum(this=amounts.pop()) if amounts else counted
    select.set("expressions", [_percent(whole, part)])
    others = [test for test in conditions_of(select) if not names_in([test]) & names_in([part])]
    named = as_conditions(named_values(question.text, [table]))
    keep_only(select, others + [test for test in named if not names_in([test]) & names_in([*others, part])])
    yield "a share is of all the rows"


def share_of_the_last(schema: Schema, question: Question) -> exp.Expr | None:
    """ "What share is that?" takes nothing but the query before it. Its period is that of the whole too."""
    last = parse(question.query) if OF_THE_LAST_FIGURE.fullmatch(question.text.lower().replace("’", "'")) else None
    total = only_result(last) if last and is_plain(last) else None
    tables = [*schema.tables(last).values()] if last else []
    if not (last and tables and isinstance(total, exp.Sum | exp.Count)):
        return None
    picked = own_conditions(last)
    if not (part := [test for test in picked if not is_a_period(test, tables[0])] or picked):
        return None
    last.set("expressions", [_percent(total, exp.and_(*part))])
    drop(last, part)
    return last
