"""Holding what a query measures to a question's how many, how much or how long. Each is shown as a repair."""

import re
from collections.abc import Iterator

from sqlglot import exp

from graph_agent.data.finding.mentions import ANY_TAX, WITH_TAX, WITHOUT_TAX, schema_words
from graph_agent.data.names import in_quotes, in_words, spelling
from graph_agent.data.sql.asked_rows import A_SHARE, SEVERAL, is_a_period
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    column_named,
    conditions_of,
    drop,
    expression,
    keep_only,
    names_in,
    only_result,
    written,
)
from graph_agent.data.tables.billing import PRICE, QUANTITY
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import ADDED_TAX, PIECES, Column
from graph_agent.parsing.times import MONTH_LABEL
from graph_agent.parsing.words import stems

COUNTED = re.compile(
    r"\b(?:how many|number of|(?:percent\w*|share|proportion) of(?: my| our| the)?) "
    r"(?:\w+(?<!s) (?=(?!was|has|does)\w\w+s\b))?(\w+)( \w+)?"  # in "apron buyers", it is the buyers
)
RECORDS = re.compile(
    r"\b(orders?|sales?|lines?|rows?|entries|records|times|different|kinds|types|invoices?|deliveries|purchases)\b"
)
AN_ID = re.compile(r"\w+ (id|no|nr|number|ref|reference)")
IS_MONEY = re.compile(r"amount|money|price|cost|gross|fee\b|revenue|charge")
IN_MONEY = re.compile(
    r"dollar|euro|pound|money|worth|how much|total|value|\b(quid|bucks|francs|kron[eo]r|yen|yuan|rupees|pesos|rand)\b"
    r"|\b(gbp|usd|eur|chf|[an][uz]d|cad)\b"
)
DAYS = re.compile(r"\bhow (many days|long)\b")
A_TOTAL = re.compile(r"\b(how much|what)\b.*\b(have|has|did|were|been|total|altogether|cost (me|us))\b|\btotal\b")
HOW_MUCH = re.compile(r"\bhow (much|far|long)\b.*\b(have|has|did)\b")
PAID = re.compile(r"\b(billed|invoiced|charged|paid|spen[dt]|earn\w*)\b")
TAKEN = re.compile(
    rf"\b(sales|takings|net|subtotal|{ADDED_TAX}|tips?|paid|received|spen[dt]|bill(ed)?|income|commission|payouts?"
    r"|fares?)\b|\w value$"
)
USED_UP = re.compile(
    r"\b(consumption|usage|used|generat\w+|output|rain(fall)?|steps|distance|hours|miles|km|kwh|yield)\b"
)
OF_A_SUM = (exp.Column, exp.Identifier, exp.Add, exp.Sub, exp.Paren)
A_LEVEL = re.compile(r"weigh|stock|left|level|score")
ONE_BY_ONE = re.compile(
    r"\b(each|every|per|a (day|week|month)|list|show|which|when|amounts|prices?|last time|latest|first)\b"
    r"|\bdid (an?|one)\b|\b(dai|week|month|year)ly\W*$|\bwhat were\b.*\b(payments|transactions|purchases)\b"
)
OF_A_PERIOD = rf" (\d|of\b|week|month|quarter|half|year|\w*day|spring|summer|autumn|fall|winter|{MONTH_LABEL})"
AN_END = re.compile(
    rf"\b((?P<max>last|most recent(ly)?|latest)|(?P<min>first|earliest))\b(?!{OF_A_PERIOD})"
    r"|\b(?P<unclear>newest|oldest|longest|next|start|beg[iau]n|since|until|before|after)\b"
)
# The words for the gross, for the net, and for their difference.
OF_A_TAX = (WITH_TAX, WITHOUT_TAX, ANY_TAX)
OF_A_FEE = ("before", "after|net of|less|minus", "fee|commission|cut|charge")
NET = re.compile(r"\b(net|take home|after|payout|profit|paid|received)\b")
TAKEN_OFF = re.compile(
    r"\b(?:after|minus|net of) (?P<after>[^?.]*)"
    r"|\bonce (?P<once>[^?.]*) (?:comes? (?:out|off)|(?:is|are) (?:paid|deducted|taken (?:off|out)))"
)
AN_EXTREME = re.compile(
    r"\b(\w{3,}est|best|worst|(get|got) up to|most|least|max\w*|min\w*|peak|top|record high|how high|ever)\b"
)


def without_names(question: str, select: exp.Expr, table: Profile) -> str:
    """Daily Grind, first class and a last name say nothing of what to work out."""
    values = (value.name for value in select.find_all(exp.Literal) if value.is_string)
    for name in [*values, *(in_words(column.name) for column in table.columns if not column.sql)]:
        if len(words := spelling(name).lower().split()) > 1 and words[0] in question:  # else no pattern is compiled
            question = re.sub(r"\b" + r"\W+".join(words), "…", question)
    return question


def what_is_counted(select: exp.Expr, table: Profile, question: str) -> exp.Expr | None:
    """What the question counts, where that is not rows: a column holds those things, or only some rows are one."""
    if not (found := COUNTED.search(question)):
        return None
    noun, tested = stems(found[1]), [table.column(name) for name in names_in(conditions_of(select))]
    if any(not column or (column.kind in ("whole", "real") and column.role != "period") for column in tested):
        return None
    own = [column for column in table.columns if not column.sql and noun and noun <= stems(in_words(column.name))]
    for column in own:
        # Rooms says how many, and Room says which.
        if column.role == "amount" and re.fullmatch(rf"{found[1]}( on \w+| \w+ed)?", in_words(column.name)):
            return exp.Sum(this=column_named(column.name))
    quantity = next((c for c in table.columns if c.kind == "whole" and PIECES.search(in_words(c.name))), None)
    goods = stems(
        " ".join(value for c in table.columns if len(c.values) >= SEVERAL and not c.voids for value in c.values)
    )
    if quantity and noun and noun <= goods - schema_words(table) and not RECORDS.search(found[0]):
        return exp.Sum(this=column_named(quantity.name))
    key = next((column for column in table.columns if column.role == "key"), None)
    ids = (c for c in own if table.files and c.has_repeats and AN_ID.fullmatch(in_words(c.name)) and not c.has_gaps)
    key = next(ids, key)
    is_of_a_value = any(stems(found[0]) & stems(value.name) for value in select.find_all(exp.Literal))
    if key and not is_of_a_value and not re.search(r"\b(line|row|item|unit|product)", found[0]):
        return exp.Count(this=exp.Distinct(expressions=[column_named(key.name)]))
    is_of_one_kind = len(own) == 1 and own[0].has_gaps and own[0].kind == "date" and own[0] not in tested
    in_step = [column for column in table.columns if column.has_gaps and not column.sql]
    return exp.Count(this=column_named(own[0].name)) if is_of_one_kind and len(in_step) > 3 else None


def _as_a_condition(select: exp.Expr, result: exp.Expr | None) -> exp.Expr | None:
    """The one total of sum(CASE WHEN a THEN b END), as that of b with a in the WHERE."""
    case = result.this if isinstance(result, exp.Sum) else None
    if not (result and isinstance(case, exp.Case) and len(case.args["ifs"]) == 1 and not case.this):
        return result
    branch, otherwise = case.args["ifs"][0], case.args.get("default")
    if isinstance(branch.args["true"], exp.Column) and (not otherwise or otherwise.name == "0"):
        keep_only(select, [*conditions_of(select), branch.this])
        case.replace(branch.args["true"])
    return result


def _how_many(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    own = COUNTED.search(question.text.lower())
    if select.args.get("limit") or A_SHARE.search(question.whole):
        return
    mended = select.copy()
    result = _as_a_condition(mended, only_result(mended)) if own else only_result(mended)
    counted = what_is_counted(mended, table, own[0] if own else question.whole)
    summed = schema.column(result.this) if isinstance(result, exp.Sum) else None
    is_money = summed and IS_MONEY.search(summed.name) and own and not IN_MONEY.search(question.text.lower())
    if not result or not (counted := counted or (expression("count(*)") if is_money else None)) or result == counted:
        return
    amount = counted.this if isinstance(counted, exp.Sum) else None
    counts_rows = isinstance(result, exp.Count) and (isinstance(result.this, exp.Star) or result.this == amount)
    lists_them = result == amount and not select.args.get("order")
    asks_for_records = own and stems(own[1]) & stems(in_words(" ".join(names_in([counted]))))
    if counts_rows or lists_them or is_money or (summed and counted.find(exp.Distinct) and asks_for_records):
        select.set("expressions", [counted])
        keep_only(select, conditions_of(mended))
        yield f"the question asks for {written(counted)}"


def _with_its_quantity(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A total of prices, or of their difference, counts one of each."""
    if select.find(exp.Div) or re.search(r"\b(prices|rates|each|one of)\b", question.whole):
        return
    for total in [each for each in select.find_all(exp.Sum) if all(isinstance(n, OF_A_SUM) for n in each.this.walk())]:
        for node in list(total.find_all(exp.Column)):
            if (column := schema.column(node)) and column.times:
                node.replace(expression(f"{written(node)} * {in_quotes(column.times)}"))
                yield f"{column.name} is for one, and a row has its {column.times}"


def _how_long(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Days are asked for, and the table has them only as the time between two dates."""
    result, spans = only_result(select), [column for column in table.columns if column.role == "span"]
    if not isinstance(result, exp.Avg | exp.Max | exp.Min) or len(spans) != 1 or not DAYS.search(question.whole):
        return
    column = schema.column(result.this)
    has_its_own = any(
        re.search(r"day|night|hour|hrs|min|time|week", c.name) for c in table.columns if c.role == "amount"
    )
    if column and column.role == "amount" and not has_its_own:
        result.set("this", column_named(spans[0].name))
        yield "the question asks for days"


def _is_part_of_a_total(column: Column | None, asked: str, *, is_a_term: bool, is_of_a_period: bool) -> bool:
    """A price or a rate is no part of a total."""
    if not column or column.kind not in ("whole", "real") or column.role not in ("", "amount", "signed"):
        return False
    words = in_words(column.name)
    is_paid = IS_MONEY.search(column.name) or TAKEN.search(words) or (column.kind == "real" and PAID.search(asked))
    is_measured = column.role == "amount" and HOW_MUCH.search(asked) and not A_LEVEL.search(f"{asked} {column.name}")
    is_measured = is_measured or (is_of_a_period and bool(USED_UP.search(words)))
    return not PRICE.search(words) and bool((is_paid and (is_a_term or A_TOTAL.search(asked))) or is_measured)


def _how_much(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Shown a list of amounts, a model gives the first. Their dates may stand beside them."""
    asked = question.text.lower()
    is_a_bare_list = not any(select.args.get(part) for part in ("order", "limit", "distinct", "group"))
    is_one_by_one = ONE_BY_ONE.search(asked) or AN_EXTREME.search(asked)
    if not (table.files and is_a_bare_list) or aggregates(select) or is_one_by_one:
        return
    results = {each.unalias() for each in select.expressions}
    figures = [each for each in results if not ((column := schema.column(each)) and column.kind == "date")]
    is_a_sum_of_columns = all(isinstance(node, OF_A_SUM) for figure in figures for node in figure.walk())
    columns = [schema.column(node) for figure in figures for node in figure.find_all(exp.Column)]
    is_of_a_period = any(is_a_period(test, table) for test in conditions_of(select))
    add_up = all(
        _is_part_of_a_total(c, asked, is_a_term=len(columns) > 1, is_of_a_period=is_of_a_period) for c in columns
    )
    if len(figures) == 1 and is_a_sum_of_columns and columns and add_up:
        select.set("expressions", [exp.Sum(this=figures[0].copy())])
        yield "the question asks for a total"


def _which_end(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    result, asked = only_result(select), without_names(question.text.lower(), select, table)
    ends = {name for end in AN_END.finditer(asked) for name, word in end.groupdict().items() if word}
    column = schema.column(result.this) if isinstance(result, exp.Min | exp.Max) else None
    if result and column and column.kind == "date" and ends in ({"min"}, {"max"}) and result.key not in ends:
        result.replace((exp.Max if "max" in ends else exp.Min)(this=result.this))
        yield f"the question asks for the {'latest' if 'max' in ends else 'earliest'} date"


def _net_or_gross(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """The table's arithmetic tells which column is before its fee, and which after."""
    for net in (column for column in table.columns if column.taken_from):
        fee = in_words(net.after)
        *sides, other_names = OF_A_TAX if net.is_before_tax else OF_A_FEE
        names = "|".join([re.escape(fee.removesuffix("s")), *([other_names] if re.search(other_names, fee) else [])])
        said = [rf"(?<!and )(?<!or )(?<!not )\b({side})[ -](\S+ )?({names})s?\b" for side in sides]
        is_gross, is_net = (bool(re.search(words, question.text.lower())) for words in said)
        right, wrong = (net.name, net.taken_from) if is_net else (net.taken_from, net.name)
        if is_gross != is_net and not {right.lower(), net.after.lower()} & names_in([select]):
            for node in [node for node in select.find_all(exp.Column) if node.name.lower() == wrong.lower()]:
                node.replace(column_named(right))
                yield f"the question asks for {right}, since {net.name} is {net.about}"


def _asks_for_any(test: exp.Expr) -> bool:
    return isinstance(test, exp.GT) and test.expression.name == "0"


def _may_be_gross(column: Column) -> bool:
    """Money with no minus, from which nothing is known or said to have been taken."""
    words = in_words(column.name)
    is_no_money = QUANTITY.search(words) or USED_UP.search(words)
    return column.role == "amount" and column.highest > 0 and not (column.after or is_no_money or NET.search(words))


def _less_its_costs(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Asked for takings after fuel, a model totals the takings, often of only the rows that have some fuel."""
    result, taken_off = only_result(select), TAKEN_OFF.search(question.text.lower())
    whole = schema.column(result.this) if isinstance(result, exp.Sum) else None
    if not (taken_off and whole and _may_be_gross(whole)):
        return
    others = [c for c in table.columns if _may_be_gross(c) and c is not whole and not c.sql]
    having = {test.this.name: test for test in conditions_of(select) if _asks_for_any(test)}
    said = stems(taken_off["once"] or taken_off["after"] or "")
    named = [column for column in others if set() < stems(in_words(column.name)) <= said]
    costs = [c for c in others if c in named or c.name in having]
    if any(stems(in_words(c.name)) & said for c in costs) and not stems(in_words(whole.name)) & said:
        terms = [f"sum({in_quotes(whole.name)})", *(f"coalesce(sum({in_quotes(c.name)}), 0)" for c in costs)]
        select.set("expressions", [expression(f"{' - '.join(terms)} AS net")])
        drop(select, [having[c.name] for c in costs if c.name in having])
        yield f"the question takes off {' and '.join(c.name for c in costs)}"


def _median(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A model knows that SQLite has none, and takes the average."""
    asked = set(re.findall(r"\b(?:median|mean|average|avg)\b", without_names(question.text.lower(), select, table)))
    if asked == {"median"} and not select.args.get("offset"):
        for average in list(select.find_all(exp.Avg)):
            average.replace(exp.Median(this=average.this))
            yield "the question asks for the median"


MEASURE_FITS = (
    _how_many,
    _with_its_quantity,
    _net_or_gross,
    _less_its_costs,
    _how_much,
    _how_long,
    _which_end,
    _median,
)
