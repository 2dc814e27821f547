"""Holding a query's WHERE to its question. These go by English wording, and each is shown as a repair."""

import datetime
import re
from collections.abc import Iterator
from itertools import groupby

from sqlglot import exp

from graph_agent.data.finding.general_words import OF_ANY_TABLE
from graph_agent.data.finding.mentions import Named, named_values, schema_words, table_words
from graph_agent.data.finding.period_words import PERIOD
from graph_agent.data.finding.periods import named_periods
from graph_agent.data.names import in_words, quoted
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
from graph_agent.parsing.times import MONTH_LABEL
from graph_agent.parsing.words import content_words, has_a_short_form, stems

A_TIME = re.compile(
    rf"\d|{MONTH_LABEL}|\b(last|this|next|past|since|ago|until|before|after|during|now|current|recent|late|early|first|end"
    r"|so far|yet|due|overdue|spring|summer|autumn|fall|winter|christmas|easter|half)|day|week|month|quarter|year"
)
# Beside a period that code has read, these make it only a part of what is meant.
ANOTHER_TIME = re.compile(
    r"(?<!each )(?<!per )(?<!by )(?<!\ba )(?<!which )(?<!what )(?<!many )\b(day|week|month|quarter|year)s?\b"
    r"|\b(previous|following|prior|ago|same|balance|chang|ris[ei]|rose|up\b(?! to)|down|increas|due|overdue|more|less"
    r"|spring|summer|autumn|fall|winter|christmas|easter|season|term\b)"
)
# Beside one month or day, these may open it, cut it or deny it in a way that code has not read.
MAY_MOVE_IT = re.compile(
    r"\b(after|before|since|until|till|start\w*|beginning|end|later|earlier|but|not|aside|without|post|had)\b|n['’]t\b"
)
WIDENS = re.compile(r"\b(overall|all|altogether|whole|every\w*|total|ever|others?|rest|else)\b")
POINTS_BACK = re.compile(r"\b(that|those|them|these|there|of it|of this)\b")
THE_WINNER = re.compile(r"\b(that|they|them|their|he|she|his|her)\b")
A_SHARE = re.compile(r"\b(what|which) (percent\w*|%|share|proportion|fraction) (of|w[ae])")
# "Was my longest run in March?" is settled among all the rows.
IS_IT_THE_BEST = re.compile(r"^\W*(is|was|are|were) (my|our|the) (\w{3,}est|best|worst|most)\b")
SEVERAL = 4  # of fewer values, such as paid and due, a question may imply one
PAYING = stems("spend spent cost")
A_PAYMENT = re.compile(r"(?i)\b(expen|debit|purchase|pay|sale|spend|out|withdraw|bill|charge|buy|order)")
IN_ENGLISH = re.compile(r"\b(how|what|which|who|when|did|the|my|our|average)\b")


def is_a_period(test: exp.Expr, table: Profile) -> bool:
    columns = [table.column(name) for name in names_in([test])]
    is_dated = any(re.match(r"\d{4}", value.name) for value in test.find_all(exp.Literal))
    return is_dated and bool(columns) and all(c and (c.role == "period" or c.kind == "date") for c in columns)


def _may_name_an_occasion(question: Question, table: Profile) -> bool:
    """Such as Lent or Diwali, whose days the model may know."""
    names = stems(" ".join(re.findall(r"\b(?:on|over|for|at) ([A-Z]\w+)", question.text)))
    return bool(names and names - table_words(table))


def _lists_both_ends(test: exp.Expr, table: Profile, question: Question) -> bool:
    """Shown that a column runs from one month to another, a model lists just those two."""
    month = table.column("month")
    if not (isinstance(test, exp.In) and month and month.values[2:]):
        return False
    is_asked = re.search(rf"\d|{MONTH_LABEL}|\b(first|last|start|end|begin)", question.whole)
    return not is_asked and {value.name for value in test.expressions} == {min(month.values), max(month.values)}


def _may_name_a_period(question: Question, table: Profile) -> bool:
    if not IN_ENGLISH.search(question.whole) or A_TIME.search(question.whole):
        return True
    named = named_periods(question.text, table, datetime.date.today(), even_if_all=True)
    return bool(named) or _may_name_an_occasion(question, table)


def _unasked_period(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    unasked = [test for test in conditions_of(select) if is_a_period(test, table)]
    if unasked and _may_name_a_period(question, table):
        unasked = [test for test in unasked if _lists_both_ends(test, table, question)]
    if unasked:
        drop(select, unasked)
        yield "the question names no period"


def _asked_period(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """Code reads a period better than a small model does. Which date it is a period of stays the model's choice."""
    periods = [test for test in conditions_of(select) if is_a_period(test, table)]
    is_a_plain_total = aggregates(select) and not select.find(exp.Case, exp.Filter, exp.Subquery)
    # "Last month" may be the last that the table has.
    rest = PERIOD.sub(lambda period: "month" if period["unit"] == "month" else "", question.text)
    if not periods or not is_a_plain_total or ANOTHER_TIME.search(rest.lower()):
        return
    usual = month.part_of if (month := table.column("month")) else ""
    dates = [c for name in names_in(periods) - {usual.lower()} if (c := table.column(name)) and c.kind == "date"]
    named = named_periods(question.text, table, datetime.date.today(), of=next(iter(dates), None), even_if_all=True)
    if [each.operator for each in named] == ["="] and MAY_MOVE_IT.search(rest.lower()):
        return
    is_as_named = [written(test.transform(unqualified)) for test in periods] == [*map(written, as_conditions(named))]
    if named and not is_as_named and (not dates or len(names_in(periods)) == 1):
        keep_only(select, [*(test for test in conditions_of(select) if test not in periods), *as_conditions(named)])
        yield f"the question names {' or '.join(map(str, named))}"


def _unasked_kind(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """One kind among several is picked, where each word of the question is a heading, another value or how to count."""
    if not conditions_of(select) or not (IN_ENGLISH.search(question.whole) or "total" in question.whole):
        return
    named = [each.value for each in named_values(f"{question.before} {question.text}", [table])]
    left = stems(re.sub(MONTH_LABEL, "", question.whole)) - schema_words(table) - OF_ANY_TABLE - stems(" ".join(named))
    said = " ".join([question.whole, question.told, question.winner, *named])
    for test in conditions_of(select) if left <= PAYING else ():
        column = schema.column(test.this) if isinstance(test, exp.EQ) and test.expression.is_string else None
        is_a_kind = column and column.kind == "text" and not column.role and len(column.values) >= SEVERAL
        if not (column and is_a_kind) or (left and (column.is_a_status or A_PAYMENT.search(test.expression.name))):
            continue
        is_spoken_of = re.search(rf"(?i)\b{re.escape(test.expression.name[:3])}", said)
        if not is_spoken_of and test not in earlier_conditions(question):
            drop(select, [test])
            yield f"the question does not name {test.expression.name}"


def _best_of_one(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """It ranks the values of a column, having left only one of them."""
    group, said = select.args.get("group"), f"{question.whole} {question.told} {question.winner}"
    ranked = group.expressions if group and select.args.get("limit") else []
    if not group and select.find(exp.Max, exp.Min):
        ranked = [result for result in select.expressions if isinstance(result, exp.Column)]
    if not re.match(r"\W*(which|who)\b", question.text.lower()):
        return
    for test in conditions_of(select):
        is_pinned = isinstance(test, exp.EQ) and test.expression.is_string and ranked == [test.this]
        if is_pinned and not stems(test.expression.name) & stems(said):
            drop(select, [test])
            yield f"the question does not name {test.expression.name}"


def _wider_name(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """The question's words fit several values, as inner tubes do, and the query takes only one of them."""
    for named in (each for each in named_values(question.text, [table]) if each.operator == "LIKE"):
        column, words = table.column(named.name), named.value.strip("%").lower()
        for test in (test for test in conditions_of(select) if isinstance(test, exp.EQ | exp.Like)):
            value = test.expression.name.lower().strip("%")
            is_narrower = (
                words in value and "%" not in value and not (stems(value) - stems(words)) & stems(question.whole)
            )
            if schema.column(test.this) is column and is_narrower and test.expression.name.lower() != f"%{words}%":
                test.replace(as_conditions([named])[0])
                yield f"the question fits other values of {named.name} too"


def _also_cut_short(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A bank has one shop as both AMAZON.CO.UK and AMZN MKTP. Amazon Prime is only itself."""
    asked = set(content_words(question.whole))
    for test in list(select.find_all(exp.EQ, exp.NEQ, exp.Like)):
        column, words = schema.column(test.this), content_words(test.expression.name)
        if not (column and words and asked & {*words} == {words[0]}):
            continue
        if others := [value for value in column.values if has_a_short_form(value.partition(" ")[0], words[0])]:
            also, is_left_out = test.this.isin(*others), isinstance(test, exp.NEQ) or test.args.get("negate")
            test.replace(exp.paren(test.and_(also.not_()) if is_left_out else test.or_(also)))
            yield f"the table also has that as {others[0]}"


def unqualified(node: exp.Expr) -> exp.Expr:
    return exp.Column(this=node.this) if isinstance(node, exp.Column) else node


def earlier_conditions(question: Question) -> list[exp.Expr]:
    """Those of the query that it follows on from."""
    earlier = parse(question.query) if question.query else None
    return [test.transform(unqualified) for test in own_conditions(earlier)] if earlier else []


def _carried_over(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """A follow-up keeps the conditions of the query before it, unless it replaces them or asks for everything."""
    before, asked = parse(question.query) if question.query else None, question.text.lower()
    if not before or not is_plain(before) or WIDENS.search(asked):
        return
    if [*schema.tables(before).values()] != [*schema.tables(select).values()]:
        return

    def subjects(node: exp.Expr) -> set[str]:
        columns = filter(None, map(schema.column, node.find_all(exp.Column)))
        return {"period" if c.role == "period" or c.kind == "date" else c.name for c in columns if c.kind != "real"}

    tests = [test for test in own_conditions(before) if test.find(exp.Literal)]
    parts = [*own_conditions(select), select.args.get("group")]
    now = {subject for part in parts if part for subject in subjects(part)}
    changes_subject = now - {"period"} - {subject for test in tests for subject in subjects(test)}
    for test in tests:
        may_be_replaced = changes_subject and subjects(test) != {"period"} and not POINTS_BACK.search(asked)
        if subjects(test) and not subjects(test) & now and not may_be_replaced:
            keep_only(select, [*conditions_of(select), test.transform(unqualified)])
            yield f"the question before had {written(test)}"


def _of_the_winner(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """After "who bought the most?", "that" and "they" are the one who did."""
    before = parse(question.query) if question.winner and THE_WINNER.search(question.text.lower()) else None
    group = before.args.get("group") if before and before.args.get("limit") else None
    column = table.column(min(names_in([group]), default="")) if group and not WIDENS.search(question.text) else None
    if column and question.winner in column.values and column.name.lower() not in names_in([select]):
        keep_only(select, [*conditions_of(select), *as_conditions([Named(quoted(column.name), question.winner)])])
        yield f"the answer before was {question.winner}"


def as_conditions(named: list[Named]) -> list[exp.Expr]:
    """One for each column, with its values as alternatives."""
    conditions: list[exp.Expr] = []
    for _, of_one_column in groupby(named, key=lambda each: (each.column, each.operator.replace("BETWEEN", "="))):
        each = [expression(str(one)).transform(unqualified) for one in of_one_column]
        conditions.append(
            exp.and_(*each) if each[0].find(exp.NEQ, exp.Not) or each[0].args.get("negate") else exp.or_(*each)
        )
    return conditions


def _left_out(select: exp.Expr, table: Profile, schema: Schema, question: Question) -> Iterator[str]:
    """What the question names, where the query has nothing of that value or its column."""
    takes_some_off = any(isinstance(each.this, exp.Count) for each in select.find_all(exp.Sub))
    needs_every_row = A_SHARE.search(question.whole) or IS_IT_THE_BEST.search(question.text.lower())
    branches = [*select.find_all(exp.If, exp.Filter)]
    is_one_total = len(branches) == 1 and isinstance(only_result(select), exp.Sum | exp.Count)
    if (branches and not is_one_total) or takes_some_off or needs_every_row:
        return
    parts = [*branches, *filter(None, map(select.args.get, ("where", "group", "having")))]
    used = [column for part in parts for node in part.find_all(exp.Column) if (column := schema.column(node))]
    words = stems(in_words(" ".join(node.name for node in select.find_all(exp.Column, exp.Literal))))
    columns = {c.name for c in used} | {result.name for result in select.expressions}
    values = named_values(question.asking, [table])
    lacking = [each for each in values if each.name not in columns and not stems(each.value) & words]
    if not any(column.role == "period" or column.kind == "date" for column in used):
        periods = named_periods(question.asking, table, datetime.date.today())
        lacking += [each for each in periods if each.name not in columns and each.name not in {v.name for v in lacking}]
    for condition in as_conditions(lacking):
        keep_only(select, [*conditions_of(select), condition])
        yield f"the question names {written(condition)}"


ROW_FITS = (
    _asked_period,
    _left_out,
    _wider_name,
    _also_cut_short,
    _unasked_kind,
    _best_of_one,
    _carried_over,
    _of_the_winner,
    _unasked_period,
)
