"""Holding what a query computes to its question. These go by English wording, and each is shown as a repair."""

import datetime
import re
from collections.abc import Iterator
from itertools import pairwise

from sqlglot import exp

from graph_agent.data.finding.direction import direction_asked, holds_both_ways
from graph_agent.data.finding.mentions import may_ask_for_a_balance, named_values
from graph_agent.data.finding.period_words import HOW_IT_MOVED
from graph_agent.data.finding.periods import month_columns, named_month_columns, named_periods
from graph_agent.data.names import in_quotes, in_words, quoted, spelled_out
from graph_agent.data.sql.asked_measure import (
    A_LEVEL,
    AN_EXTREME,
    IS_MONEY,
    MEASURE_FITS,
    RECORDS,
    TAKEN,
    USED_UP,
    without_names,
)
from graph_agent.data.sql.asked_rows import A_TIME, as_conditions, is_a_period
from graph_agent.data.sql.asked_share import share
from graph_agent.data.sql.groups import groups_called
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
    reshape,
    written,
)
from graph_agent.data.tables.billing import PRICE, QUANTITY
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.times import MONTH
from graph_agent.parsing.words import stems

A_USE = r"(\w+ )?(use|usage|consumption|output|rainfall|mileage)\b"
A_PERIOD = re.compile(
    r"\b(?P<typical>(average|typical|usual|a|per|each) (month|week|day)|monthly|daily)\b(?! rate| like)"
    r"|(?<![io]n my )(?<![io]n our )(?<![io]n the )\b(?P<best>(best|biggest|highest|busiest) (single )?(month|week|day)"
    r"|the most (i|we)\b.* in (a|one|a single) (month|week|day)"
    rf"|(which|what) (month|week)\b(?!.* (single|one|top|most (?!{A_USE})\w+ \w+"
    rf"|\w+est (?!(and|in|this|last)\b|bill|total|income|\w+s\b|{A_USE})\w+)\b))\b"
)
AS_A_RULE = re.compile(
    r"\b(do|does|costing|paying|spending)\b(?!.*\b(total|altogether|all)\b).*\b(a|per|each) (month|week|day)\W*$"
)
PER_UNIT = re.compile(
    r"\b(?:per|an|a(?= \w+(?: of \w+)? cost)) (hour|day|night|mile|km|litre|gallon|kwh|kg)\b"
    r"|\b(hour|da[iy]|night)(?:ly)? rate\b"
)
# A length or a frequency, which is no rate of what is measured.
A_LENGTH = re.compile(
    r"\b(over|under|than|within|at least|at most|took|last(s|ed|ing)|after|once|twice|half) an? (?!average|typical)\w+"
    r"|\ban? (day|month) (that|when)\b"
)
A_MONTH = re.compile(r"\b(((an? )?(average|typical)|a|per) month|monthly|(th(e|is)|whole|a) year)\b")
EACH_MONTH = re.compile(r"^(?!.*\b(list|every \w+ in|\w{3,}est)\b).*\b(each|by|per|every) month\b")
OF_A_TOTAL = (exp.Sum, exp.Add, exp.Paren, exp.Column, exp.Identifier)
A_THRESHOLD = re.compile(r"\b\w+ than ([£$€]?(?!20\d\d\b)\d|(my|our|the) (budget|limit|target))")
A_CHANGE = re.compile(r"\b(when|how much|what percent\w*) (did|has)\b.* (go(ne)? (up|down)|rise|increase|change)")
WHOSE = re.compile(r"(?:^|\band |[,?] )(?:\w+ )?(who|whose|whom|which|when|where)\b")
COMPARED = re.compile(
    r"\b(more|less|fewer|(high|low|bigg|larg|small|bett|cheap)er)\b.*\b(or|than)\b|\b(differen\w+|compar\w+|versus|vs)\b"
    rf"|\bhow much \w+er\b.*\bthan\b|\b(ahead of|gap)\b|{HOW_IT_MOVED}"
)
# The most of an amount, or the most often. Not the most expensive, nor the most in one go.
THE_MOST = re.compile(
    r"^\W*(?:who|whose|whom|(?:which|what)(?: of)?(?: my| our| the)?(?: kind of| type of)? (?P<kind>\w+))\b"
    r".*?\b(?P<end>most|least|fewest)\b(?! (?:\w+ly|recent|expensive|valuable|heavy|distant)\b)"
)
OF_ONE_ROW = re.compile(
    r"\b(single|one|ever|per|average|typical|each|at (a time|once|most|least)|[io]n an?|for an?|the \w+ (with|that))\b"
)
PEOPLE = re.compile(r"\b(name|customer|client|student|pupil|patient|tenant|member|guest|staff|user|volunteer|by)\b")
A_THING = re.compile(r"\bwhat('s| is| was)\b.*\b(\w{3,}est|most|least)\b(?! (i|we)\b)")
AT_THE_END = re.compile(r"^(?!.*\b(each|every|daily|list)\b).*\b(end of|clos(e|ing)|now|current|at the moment)\b")
OUTGOING = re.compile(r"\b(withdr|spen[dt]|pa(y|id)\b|cost|los[et]\b|fees?\b|refund|return|discount|g[ai]ve back)")
EITHER_WAY = re.compile(r"\b(net|profit|balance|minus|left|overall|after|before)\b")


def _as_to_rates(select: exp.Expr, table: Profile, question: Question) -> str:
    return A_LENGTH.sub("", without_names(question.whole, select, table))


def _rank_by_total(select: exp.Expr, label: str, total: str, *, is_highest: bool) -> None:
    """One with no amounts has no total, and is not the lowest."""
    order = "DESC" if is_highest else "ASC NULLS LAST"
    reshape(select, f"SELECT {label}, {total} AS total GROUP BY 1 ORDER BY 2 {order} LIMIT 1")


def _two_compared(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Two values of one column are compared in a row for each. The result then comes with their difference."""
    if not COMPARED.search(A_THRESHOLD.sub("", question.text.lower())):
        return
    named = [*named_values(question.text, [table]), *named_periods(question.text, table, datetime.date.today())]
    pairs = [(a, b) for a, b in pairwise(named) if a.column == b.column and a.operator == "=" == b.operator]
    totals, group = aggregates(select), select.args.get("group")
    is_involved = any(result.find(exp.Case, exp.Filter, exp.Distinct, exp.Literal) for result in select.expressions)
    if len(pairs) != 1 or len(set(totals)) != 1 or is_involved:
        return
    name = pairs[0][0].name
    if group and (names_in([group]) != {name.lower()} or not select.args.get("limit")):
        return
    label = written(column_named(name))
    reshape(select, f"SELECT {label}, {written(totals[0])} AS {totals[0].key} GROUP BY {label} ORDER BY 2 DESC")
    others = [test for test in conditions_of(select) if name.lower() not in names_in([test])]
    keep_only(select, [*others, *as_conditions([*pairs[0]])])
    yield f"the question compares two values of {name}"


def _by_month(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    group = select.args.get("group")
    days = [key for key in (group.expressions if group else ()) if (c := schema.column(key)) and c.kind == "date"]
    is_by_month = "month" in question.whole and not re.search(r"day|daily|date|week|when", question.whole)
    if group and days and is_by_month and "month" in names_in([group]):
        for node in [node for node in select.find_all(exp.Column) if node in days]:
            holder = node.parent if isinstance(node.parent, exp.Ordered | exp.Alias) else node
            if isinstance(holder.parent, exp.Group | exp.Order | exp.Select):
                holder.pop()
        if (order := select.args.get("order")) and not order.expressions:
            order.pop()
        yield "the question asks for months, not days"


def _each_month(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Asked what came in each month, a model lists every row with its month."""
    is_a_bare_list = not aggregates(select) and not any(map(select.args.get, ("group", "limit", "distinct")))
    if not (is_a_bare_list and EACH_MONTH.search(question.text.lower()) and direction_asked(question.text)):
        return
    listed = filter(None, map(table.column, names_in(select.expressions)))
    money = [column for column in listed if column.role == "amount" and IS_MONEY.search(column.name)]
    if len(money) == 1 and _period_to_total(table, "month", amount := money[0]):
        reshape(select, f"SELECT month, sum({in_quotes(amount.name)}) AS total GROUP BY 1 ORDER BY 1")
        yield "the question asks for the total of each month"


def _months_across(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Where each month is a column, a sum is of just those that were asked for."""
    asked, months, result = named_month_columns(question.text, table), month_columns(table), only_result(select)
    if not result:
        return
    used, is_a_mean = names_in([result]), isinstance(result, exp.Avg) and "month" in question.whole
    if len(used) == 1 and used <= months.keys() and not asked and not A_TIME.search(A_MONTH.sub("", question.whole)):
        asked = [*months]  # the model took the first for all
    is_a_sum = all(isinstance(node, OF_A_TOTAL) for node in (result.this if is_a_mean else result).walk())
    if not (asked and is_a_sum) or not used <= {*months, "total"}:
        return
    tests = [test for test in conditions_of(select) if "month" not in names_in([test]) or table.column("month")]
    if used != set(asked) or tests != conditions_of(select):
        total = f"sum({' + '.join(f'coalesce({quoted(name)}, 0)' for name in asked)})"
        filled = " + ".join(f"(count({quoted(name)}) > 0)" for name in asked)
        result.replace(expression(f"{total} * 1.0 / ({filled})" if is_a_mean else total))
        keep_only(select, tests)
        yield f"the question is about {', '.join(asked)}"


def _has_names(column: Column) -> bool:
    return all(re.fullmatch(r"[^\Wa-z\d]\D+", value) for value in column.values[:10]) and bool(column.values[2:])


def _label_to_rank(select: exp.Expr, table: Profile, asked: re.Match[str]) -> Column | None:
    """One whose values recur: the column that the question names, or else the model's, or for "who" that of people."""
    labels = [c for c in table.columns if c.kind == "text" and c.is_shown and 2 * len(c.values) < (table.rows or 10**6)]
    group, kind = select.args.get("group"), stems(asked["kind"] or "")
    bare = [result for result in select.expressions if not result.find(exp.Predicate)]  # and not what it picks rows by
    own = [c for c in labels if c.name.lower() in names_in([*bare, *filter(None, [group])])]
    if not asked["kind"]:
        labels = own or [column for column in labels if PEOPLE.search(in_words(column.name))]
    elif " of " not in asked[0] and (kind & stems(in_words(table.name)) or RECORDS.search(asked["kind"])):
        return None  # in a table of jobs, "which job" is one row
    else:
        labels = [column for column in labels if kind & stems(in_words(column.name))] or (own if group else [])
    return labels[0] if len(labels) == 1 else None


def _most_in_all(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Who has the most is settled by each one's total. A model takes the highest row, or leaves out the GROUP BY."""
    said = without_names(question.text.lower(), select, table)
    asked, totals, group = THE_MOST.search(said), set(aggregates(select)), select.args.get("group")
    if not asked or OF_ONE_ROW.search(said) or len(totals) != 1 or select.args.get("having"):
        return
    if not (label := _label_to_rank(select, table, asked)):
        return
    total = totals.pop()
    is_of_one_label = not group or (not group.expressions[1:] and names_in([group]) <= {label.name.lower()})
    column = schema.column(total.this)
    is_an_amount = column and column.role == "amount" and not A_LEVEL.search(column.name)
    if isinstance(total, exp.Max | exp.Min) and is_an_amount and is_of_one_label:
        total = exp.Sum(this=total.this)
    elif group or only_result(select) != total or not isinstance(total, exp.Sum | exp.Count):
        return
    _rank_by_total(select, quoted(label.name), written(total), is_highest=asked["end"] == "most")
    yield f"the question ranks each {label.name} by its total"


def _whose(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """SQLite gives a bare column beside MAX or MIN from the row that has that value."""
    result, asked = only_result(select), WHOSE.search(question.text.lower())
    if (
        not asked
        and table.files
        and result
        and not stems(in_words(" ".join(names_in([result])))) & stems(question.text)
    ):
        asked = A_THING.search(question.text.lower())  # the dearest thing, and not the highest price
    if not asked or not isinstance(result, exp.Max | exp.Min) or not (column := schema.column(result.this)):
        return
    kinds = ("date",) if asked[1] == "when" else ("text",)
    labels = [c for c in table.columns if c.kind in kinds and c.is_shown and not c.is_dull and not c.role]
    periods = [c for c in table.columns if c.role == "period" and f"which {c.name}" in question.text.lower()]
    labels.sort(
        key=lambda label: (not stems(label.name) & stems(question.text), not _has_names(label), -len(label.values))
    )
    if (labels := periods or labels) and column.kind not in kinds and not (asked[1] != "who" and column.kind == "date"):
        select.set("expressions", [*(column_named(label.name) for label in labels[:3]), *select.expressions])
        yield "the question asks which one that is"


def _without_its_sign(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    result = only_result(select)
    column = schema.column(result.this) if isinstance(result, exp.Sum) else None
    is_outgoing = OUTGOING.search(question.whole) and not EITHER_WAY.search(question.whole)
    if result and column and column.role == "signed" and column.is_shown and is_outgoing:
        result.replace(exp.Abs(this=result.copy()))
        yield "what went out is asked for as an amount"


def adds_up(column: Column) -> bool:
    return bool(
        IS_MONEY.search(column.name) or any(each.search(in_words(column.name)) for each in (QUANTITY, USED_UP, TAKEN))
    )


def _period_to_total(table: Profile, unit: str, column: Column) -> str:
    """As SQL. Empty where a row is such a period already, or where a day's rows may be readings of one thing."""
    groups, month = groups_called(unit, table), table.column("month")
    if not (groups and month and month.role == "period") or unit in column.name:
        return ""
    has_several_rows = (table.rows or 10**6) > 2 * len(month.values) if unit == "month" else adds_up(column)
    return groups.sql if has_several_rows else ""


def _each_period(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """The figure of a day, a week or a month is the total of its rows."""
    totals, asked = aggregates(select), A_PERIOD.search(_as_to_rates(select, table, question))
    column = schema.column(totals[0].this) if len(set(totals)) == 1 else None
    if not asked or not column or column.role not in ("amount", "signed") or A_LEVEL.search(column.name):
        return
    unit = next((each for each in ("month", "week") if each in asked[0]), "day")
    if not (period := _period_to_total(table, unit, column)):
        return
    total, is_typical = f"sum({written(totals[0].this)})", asked.lastgroup == "typical"
    is_a_mass = stems(" ".join(re.findall(r"\bhow much (\w+)", question.whole))) & stems(in_words(column.name))
    is_of_one_row = isinstance(totals[0], exp.Max | exp.Min) and (adds_up(column) or is_a_mass)
    result = only_result(select)
    is_for_all_of_them = isinstance(result, exp.Sum) and AS_A_RULE.search(question.text.lower())
    if is_typical and result and (isinstance(result, exp.Avg) or is_for_all_of_them):
        select.set("expressions", [expression(f"{total} * 1.0 / count(DISTINCT {period}) AS per_{unit}")])
        yield f"the question asks for the total of an average {unit}"
    elif not is_typical and is_of_one_row and "price" not in column.name:
        _rank_by_total(select, f"{period} AS {unit}", total, is_highest=isinstance(totals[0], exp.Max))
        yield f"a {unit} is ranked by its total, not by one of its rows"


def _per_unit(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Money per hour or per mile is one total over another."""
    asked, result = PER_UNIT.search(_as_to_rates(select, table, question)), only_result(select)
    if not asked or not result or result.find(exp.Case, exp.Subquery, exp.Filter) or select.args.get("limit"):
        return
    if not aggregates(result) and re.search(r"\b(each|every|list)\b", question.text.lower()):
        return
    unit = stems(asked[1] or asked[2].replace("dai", "day"))
    units = [c for c in table.columns if c.role == "amount" and unit & stems(spelled_out(c.name))]
    amounts = [c for name in names_in([result]) if (c := table.column(name)) and c not in units]
    money = [c for c in amounts if IS_MONEY.search(c.name) or (c.role == "amount" and result.find(exp.Div))]
    if len(units) != 1 or len(money) != 1 or IS_MONEY.search(units[0].name) or PRICE.search(in_words(money[0].name)):
        return
    has_only_those = all(name in f"{money[0].name} {units[0].name} {units[0].sql}" for name in names_in([result]))
    mixes_rows = isinstance(result, exp.Div) and result.find(exp.Min) and result.find(exp.Max)
    if has_only_those and (not aggregates(result) or isinstance(result, exp.Avg) or mixes_rows):
        result.replace(expression(f"sum({in_quotes(money[0].name)}) * 1.0 / sum({in_quotes(units[0].name)})"))
        yield f"the question asks for {money[0].name} over {units[0].name}"


def _latest_balance(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    result, asked = only_result(select), question.whole.replace("latest", "")
    is_a_list = isinstance(result, exp.Column) and not select.args.get("order") and AT_THE_END.search(asked)
    is_a_total = isinstance(result, exp.Sum) or (isinstance(result, exp.Max) and not AN_EXTREME.search(asked))
    if not result or not (is_a_list or is_a_total):
        return
    balance = result if is_a_list else result.this
    column, day = schema.column(balance), table.first_date
    if column and column.role == "balance" and day and may_ask_for_a_balance(question.whole):
        result.replace(balance.copy())
        select.set("order", expression(f"SELECT 1 ORDER BY {in_quotes(day.name)} DESC").args["order"])
        select.set("limit", exp.Limit(expression=exp.Literal.number(1)))
        yield f"{column.name} is a running balance, so the latest one counts"


def _steps_of_an_amount(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """When a regular payment changed, and by how much, is read from the first day of each amount."""
    labels = [t for t in conditions_of(select) if not is_a_period(t, table)]
    if not A_CHANGE.search(question.whole) or not labels or re.search(MONTH, question.text, re.IGNORECASE):
        return
    if (group := select.args.get("group")) and aggregates(select) and "month" in names_in([group, *select.expressions]):
        return
    day = table.first_date
    amounts = [in_quotes(column.name) for column in table.columns if column.role == "amount" and column.is_shown]
    if holds_both_ways(table):
        amounts = ["coalesce(money_out, money_in)"]
    if day and len(amounts) == 1 and all("'" in written(test) for test in labels):
        reshape(select, f"SELECT min({in_quotes(day.name)}) AS since, {amounts[0]} AS amount GROUP BY 2 ORDER BY 1")
        keep_only(select, labels)
        yield "a change shows in the first day of each amount"


def is_finished_by_code(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> bool:
    """Whether one part of a share or of a comparison is enough to write the whole."""
    return any([*fit(select.copy(), table, schema, question)] for fit in (share, _two_compared))


FIGURE_FITS = (
    share,
    _per_unit,
    _each_period,
    _most_in_all,
    _latest_balance,
    *MEASURE_FITS,
    _two_compared,
    _by_month,
    _each_month,
    _months_across,
    _steps_of_an_amount,
    _whose,
    _without_its_sign,
)
