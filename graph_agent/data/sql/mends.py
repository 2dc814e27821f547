"""What is surely wrong in a query, and the query without it. Each mend changes the tree, and says why."""

import re
from collections.abc import Callable, Iterator
from fnmatch import fnmatchcase
from itertools import permutations

from sqlglot import exp

from graph_agent.data.names import literal, plain_name, quoted
from graph_agent.data.sql.reading import is_plain
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    column_named,
    conditions_of,
    expression,
    is_total,
    names_in,
    written,
)
from graph_agent.data.sql.truth import NO, YES, with_empty_cells
from graph_agent.data.tables.sample import Column, items_of
from graph_agent.errors import Senseless
from graph_agent.parsing.times import MONTH_NUMBERS
from graph_agent.parsing.words import has_a_short_form

DATE_PARTS = {"year": "%Y", "month": "%m", "day": "%d", "hour": "%H"}
TIME_UNIT = re.compile(r"(second|minute|hour|day|week|month|quarter|year)s?|dd", re.IGNORECASE)
FROM_DAYS = {"second": "* 86400", "minute": "* 1440", "hour": "* 24", "day": "", "dd": "", "week": "/ 7"}
AN_ORDINAL = re.compile(r"\d+(st|nd|rd|th)( \(\w+\))?$")
MAX_COMPLETIONS = 12
NOT_SUMMABLE = {"reading": "is a running reading", "amount": "is repeated in each row of a record"}


def _is_whole(node: exp.Expr | None, schema: Schema) -> bool:
    match node:
        case exp.Literal():
            return node.is_int
        case exp.Count() | exp.Predicate():
            return True
        case exp.Cast():
            return node.to.is_type("int")
        case exp.Column():
            column = schema.column(node)
            return bool(column and column.kind == "whole")
        case exp.Add() | exp.Sub() | exp.Mul() | exp.Div():
            return _is_whole(node.this, schema) and _is_whole(node.expression, schema)
        case exp.Case():
            return all(_is_whole(branch.args["true"], schema) for branch in node.args["ifs"])
        case exp.Select():
            return _is_whole(node.expressions[0], schema)
        case exp.Sum() | exp.Min() | exp.Max() | exp.Abs() | exp.Paren() | exp.Subquery() | exp.Alias() | exp.Filter():
            return _is_whole(node.this, schema)
    return False


def _whole_division(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """Left alone where the remainder is meant to go: in a CAST, and in bands such as age / 10."""
    for division in list(tree.find_all(exp.Div)):
        select = division.parent_select
        is_of_totals = bool(aggregates(division)) or bool(division.find_ancestor(exp.AggFunc))
        outer = division.find_ancestor(exp.Mul)
        makes_bands = bool(select and select.args.get("group")) or bool(
            outer and outer.expression == division.expression
        )
        is_meant = division.find_ancestor(exp.Cast, exp.Floor) or (makes_bands and not is_of_totals)
        if _is_whole(division, schema) and not is_meant:
            division.set("this", exp.Mul(this=division.this, expression=exp.Literal.number("1.0")))
            yield "SQLite drops the remainder when it divides whole numbers"


def _is_a_date(node: exp.Expr, schema: Schema) -> bool:
    if isinstance(node, exp.Min | exp.Max | exp.Paren | exp.Coalesce):
        return _is_a_date(node.this, schema)
    if isinstance(node, exp.Literal):
        return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", node.name))
    column = schema.column(node)
    return isinstance(node, exp.Date | exp.CurrentDate) or bool(column and column.kind == "date")


def _days_between(later: exp.Expr, earlier: exp.Expr) -> exp.Expr:
    return expression(f"(julianday({written(later)}) - julianday({written(earlier)}))")


def _dates(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for cast in list(tree.find_all(exp.Cast)):
        if cast.to.is_type("date", "datetime", "timestamp"):
            cast.replace(expression(f"{'date' if cast.to.is_type('date') else 'datetime'}({written(cast.this)})"))
            yield "CAST makes a number of a date in SQLite"
    for minus in list(tree.find_all(exp.Sub)):
        if _is_a_date(minus.this, schema) and _is_a_date(minus.expression, schema):
            minus.replace(_days_between(minus.this, minus.expression))
            yield "a date minus a date subtracts only the years in SQLite"
    for equal in tree.find_all(exp.EQ):
        part = re.match(r"(?i)strftime\('%([Ymd])'", written(equal.this))
        text = exp.Literal.string(equal.expression.name.zfill(2))
        if part and isinstance(equal.expression, exp.Literal) and text.name.isdigit() and equal.expression != text:
            equal.set("expression", text)
            yield "strftime gives text, with two digits or more"


def _years_as_dates(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for test in tree.find_all(exp.LT, exp.LTE, exp.GT, exp.GTE, exp.Between):
        column = schema.column(test.this)
        for day in test.find_all(exp.Literal) if column and column.kind == "whole" else ():
            if re.fullmatch(r"\d{4}-(01-01|12-31)", day.name):
                day.replace(exp.Literal.number(day.name[:4]))
                yield f"{test.this.name} is a number, which SQLite puts before any text"


def _days_with_times(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for test in list(tree.find_all(exp.EQ, exp.NEQ, exp.LTE, exp.GT, exp.Between)):
        column, day = schema.column(test.this), test.args.get("high") or test.expression
        if column and column.has_times and isinstance(day, exp.Literal) and _is_a_date(day, schema):
            test.set("this", expression(f"date({written(test.this)})"))
            yield f"{column.name} has times of day, which come after the bare date"


def _time_between(difference: exp.DateDiff | exp.TimestampDiff) -> exp.Expr:
    """Some dialects name the unit first and the end last, and sqlglot then takes the end for the unit."""
    later, earlier, unit = difference.this, difference.expression, difference.args.get("unit") or exp.var("day")
    if not TIME_UNIT.fullmatch(unit.name) or (difference.args.get("unit") and TIME_UNIT.fullmatch(later.name)):
        later, unit = unit, later
    if isinstance(later, exp.Var):
        later = exp.Literal.string(later.name) if later.name[:1].isdigit() else column_named(later.name.lower())
    if (factor := FROM_DAYS.get(unit.name.lower().removesuffix("s"))) is None:
        raise Senseless("SQLite has no DATEDIFF. The days from a to b are julianday(b) - julianday(a).")
    days = _days_between(later, earlier)
    return expression(f"round({written(days)} {factor}, 4)") if factor else days


def _other_dialects(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for node in reversed(list(tree.find_all(exp.Func))):
        name = (node.name if isinstance(node, exp.Anonymous) else node.key).lower()
        given = (
            node.expressions
            if isinstance(node, exp.Anonymous)
            else [node.this, *filter(None, [node.args.get("expression")])]
        )
        if name == "extract":
            name, given = given[0].name.lower(), given[1:]
        if name in DATE_PARTS and len(given) == 1:
            node.replace(expression(f"CAST(strftime('{DATE_PARTS[name]}', {written(given[0])}) AS INTEGER)"))
        elif isinstance(node, exp.DateDiff | exp.TimestampDiff) and len(given) == 2:
            node.replace(_time_between(node))
        elif name in ("mean", "average") and len(given) == 1:
            node.replace(exp.Avg(this=given[0]))
        elif name in ("now", "getdate", "curdate"):
            node.replace(expression("date('now', 'localtime')"))
        else:
            continue
        yield f"SQLite has no {name.upper()}"


def _goes_into_a_total(node: exp.Expr) -> bool:
    """Also as one of several terms, in brackets, or as the THEN of a CASE."""
    outer = node.parent
    is_a_part = isinstance(outer, exp.Add | exp.Sub | exp.Paren | exp.Case) or node.arg_key == "true"
    return _goes_into_a_total(outer) if outer and is_a_part else isinstance(outer, exp.Sum | exp.Avg)


def _empty_amounts(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """Of two amounts of which one is empty, the sum and the difference are NULL."""
    for operation in list(tree.find_all(exp.Add, exp.Sub)):
        for side in (operation.this, operation.expression):
            column = schema.column(side.this if isinstance(side, exp.Sum) else side)
            is_summed = isinstance(side, exp.Sum) or _goes_into_a_total(operation)
            may_be_empty = column and column.has_gaps and (isinstance(side, exp.Column) or column.sql)
            if column and column.role == "amount" and may_be_empty and is_summed:
                side.replace(exp.Coalesce(this=side.copy(), expressions=[exp.Literal.number(0)]))
                yield f"{column.name} is NULL in some rows, which makes the whole NULL"


def _fee_taken_wrongly(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for minus in list(tree.find_all(exp.Sub)):
        net, fee = (schema.column(side.this if isinstance(side, exp.Sum) else side) for side in minus.unnest_operands())
        if net and fee and net.after == fee.name:
            minus.replace(minus.this)
            yield f"{fee.name} has already been taken off {net.name}"
        elif net and fee and fee.has_its_minus:
            minus.replace(exp.Add(this=minus.this, expression=minus.expression))
            yield f"{fee.name} is negative, so taking it off would add it"


def _added_twice(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for plus in [each for each in tree.find_all(exp.Add) if not isinstance(each.parent, exp.Add)]:
        terms = [(term, schema.column(term.this if isinstance(term, exp.Sum) else term)) for term in plus.flatten()]
        names = {column and column.name for _, column in terms}
        for term, total in terms:
            if total and total.parts and {total.name} < names <= {total.name, *total.parts}:
                plus.replace(term)
                yield f"{total.name} already has {' and '.join(total.parts)} in it"
                break


def _multiplied_twice(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for product in list(tree.find_all(exp.Mul)):
        for one, other in permutations(product.unnest_operands()):
            whole, quantity = schema.column(one), schema.column(other)
            if whole and quantity and whole.for_all == quantity.name:
                product.replace(one)
                yield f"{whole.name} is already for all of a row's {quantity.name}"
                break


def _picks_rows(node: exp.Expr) -> bool:
    return bool(node.parent_select and node.parent_select.args.get("where"))


def _totals_of_both_ends(tree: exp.Expr, schema: Schema) -> None:
    """Of the readings at each trip's end and start. Both would become the total distance, and cancel out."""
    for minus in list(tree.find_all(exp.Sub)):
        totals = [schema.column(side.this) for side in minus.unnest_operands() if isinstance(side, exp.Sum)]
        readings = {column.name: column.summed_as for column in totals if column and column.role == "reading"}
        if len(readings) == 2 and len({*readings.values()}) == 1:
            minus.replace(minus.this)


def _stand_ins(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    _totals_of_both_ends(tree, schema)
    for node in list(tree.find_all(exp.Column)):
        table, column = schema.home(node), schema.column(node)
        if not (table and column):
            continue
        is_summed = isinstance(node.parent, exp.Sum | exp.Avg) or is_total(node.parent)
        if column.made_of and isinstance(node.parent, exp.Sum):  # right for some of a record's lines too
            node.set("this", exp.to_identifier(column.made_of))
            yield f"{column.name} is of a whole record, and {column.made_of} is each row's part"
        elif column.summed_as and is_summed and table.column(column.summed_as):
            node.set("this", exp.to_identifier(column.summed_as))
            yield f"{column.name} {NOT_SUMMABLE.get(column.role, 'is text')}, so its sum means nothing"
        elif column.read_as and not isinstance(node.parent, exp.Is) and (aggregates(tree) or _picks_rows(node)):
            node.set("this", exp.to_identifier(column.read_as))
            yield f"{column.name} is written only in the first row that it holds for"


def _places_as_text(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for node in list(tree.find_all(exp.Column)):
        is_compared = isinstance(node.parent, exp.GT | exp.GTE | exp.LT | exp.LTE) and node.parent.expression.is_number
        is_ranked = is_compared or isinstance(node.parent, exp.Min | exp.Max | exp.Ordered)
        column = schema.column(node) if is_ranked else None
        if column and column.values and all(map(AN_ORDINAL.match, column.values)):
            node.replace(expression(f"CAST({written(node)} AS INTEGER)"))
            yield f"{column.name} is text, in which 7th comes after 40th"


def _meant(wanted: str, column: Column) -> list[str]:
    """The values that `wanted` is in another case, that have its words, or whose last word is it, cut short."""
    if column.role == "period":
        number = int(wanted) if wanted.isdecimal() and len(wanted) < 3 else MONTH_NUMBERS.get(wanted.lower())
        ending = f"-{number:02}" if number and column.name == "month" else f"-Q{wanted.lstrip('Qq')}"
        return [v for v in column.values if v == wanted or v.endswith(ending) or v.startswith(f"{wanted}-")]
    spellings = next((each for each in (YES, NO) if wanted.casefold() in each), {plain_name(wanted)})
    same = [
        value
        for value in column.values
        if spellings & {plain_name(each) for each in [value, *(items_of(value) if column.has_lists else ())]}
    ]
    words = re.compile(rf"(?<!\w){re.escape(wanted)}(?!\w)", re.IGNORECASE)
    having = [value for value in column.values if (words.search if len(wanted) > 2 else words.match)(value) and wanted]
    having += [value for value in column.values if value not in having and has_a_short_form(value, wanted)]
    in_any_order = sorted(re.findall(r"\w+", wanted.casefold()))  # Jude Fox is "Fox, Jude"
    reordered = [v for v in column.values if sorted(re.findall(r"\w+", v.casefold())) == in_any_order]
    cut_short = [
        v
        for v in column.values
        if len(end := v.casefold().rpartition(" ")[2]) > 2 and " " in v and wanted.casefold().startswith(end)
    ]
    shortened = [v for v in column.values if wanted.endswith("…") and v.startswith(wanted[:-1])]  # as it was shown
    return same or shortened or having or reordered or (cut_short if len(cut_short) == 1 and wanted.isalpha() else [])


def _any_of(name: str, meant: list[str], wanted: list[str]) -> str:
    if len(meant) > MAX_COMPLETIONS:
        patterns = (literal(f"%{value}%") for value in wanted)
        return f"({' OR '.join(f'{name} LIKE {pattern}' for pattern in patterns)})"
    return f"{name} IN ({', '.join(map(literal, meant))})" if meant[1:] else f"{name} = {literal(meant[0])}"


def _finds_some(like: exp.Like, column: Column) -> bool:
    """Or is a pattern that we do not follow."""
    pattern = like.expression.name.lower()
    if re.search(r"[%_*?\[]", pattern.strip("%")):
        return True
    return "%" in pattern and any(fnmatchcase(value.lower(), pattern.replace("%", "*")) for value in column.values)


def is_a_word_for_a_number(test: exp.Expr, schema: Schema) -> bool:
    column, value = schema.column(test.this), test.expression
    is_a_word = isinstance(test, exp.EQ | exp.Like) and value.is_string and value.name.lstrip("%")[:1].isalpha()
    return bool(is_a_word and column and column.role == "amount")


def _inexact_values(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for test in list(tree.find_all(exp.EQ, exp.NEQ, exp.In, exp.Like)):
        table, column = schema.home(test.this), schema.column(test.this)
        if isinstance(test, exp.Like) and (test.args.get("negate") or not column or _finds_some(test, column)):
            continue
        given = test.expressions if isinstance(test, exp.In) else [test.expression]
        if not (table and column and all(isinstance(value, exp.Literal) for value in given)):
            continue
        if not (column.has_all_values or is_a_word_for_a_number(test, schema)):
            continue
        wanted = [value.name.strip("%") if isinstance(test, exp.Like) else value.name for value in given]
        homes = [column, *(other for other in table.columns if other.has_all_values and other.is_shown)]
        home = next((other for other in homes if any(_meant(value, other) for value in wanted)), column)
        meant = list(dict.fromkeys(found for value in wanted for found in _meant(value, home) or [value]))
        is_misplaced = isinstance(test, exp.Like) and "%" in given[0].name and _meant(wanted[0], home)
        if set(meant) != set(wanted) or home is not column or is_misplaced:
            name = f"{quoted(test.this.table)}.{quoted(home.name)}" if test.this.table else quoted(home.name)
            condition = _any_of(name, meant, wanted)
            test.replace(expression(f"NOT {condition}" if isinstance(test, exp.NEQ) else condition))
            yield f"the table has {', '.join(map(literal, wanted))} as {home.name} {', '.join(map(literal, meant[:4]))}"


def both_at_once(tree: exp.Expr) -> Iterator[str]:
    """The "and" of a question about two things is SQL's OR."""
    for both in list(tree.find_all(exp.And)):
        one, other = both.this.expression if isinstance(both.this, exp.And) else both.this, both.expression
        are_texts = all(isinstance(test, exp.EQ) and test.expression.is_string for test in (one, other))
        if are_texts and one.this == other.this and one != other:
            one.replace(exp.In(this=one.this.copy(), expressions=[one.expression.copy(), other.expression.copy()]))
            both.replace(both.this)
            yield "no row can be both"


def _ties_in_time(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """Of a day's rows, the file's order tells which is the last."""
    for select in tree.find_all(exp.Select):
        order = select.args.get("order")
        if order and select.args.get("limit") and len(order.expressions) == 1 and not aggregates(select):
            key = order.expressions[0]
            table, column = schema.home(key.this), schema.column(key.this)
            place = table and table.column("place")
            if column and column.kind == "date" and place and place.role == "place" and len(schema.tables(select)) == 1:
                order.append("expressions", key.copy())
                order.expressions[1].set("this", exp.column("place"))
                yield "several rows may have that date"


def _counted_conditions(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for count in list(tree.find_all(exp.Count)):
        if isinstance(count.this, exp.Predicate):
            count.replace(exp.Sum(this=count.this))
            yield "count of a condition counts the rows where it is false too"
        branches = list(count.find_all(exp.If)) if isinstance(count.this, exp.Distinct) else []
        if len(branches) == 1 and isinstance(branches[0].args["true"], exp.Literal):
            count.set("this", count.this.expressions[0])
            yield "DISTINCT of a constant is one value"


def _ungrouped_label(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """Beside a total of several kinds of row, SQLite shows the label of any one of them."""
    if not is_plain(tree) or tree.args.get("group") or tree.args.get("limit") or tree.find(exp.Min, exp.Max):
        return
    pinned = {test.this.name for test in conditions_of(tree) if isinstance(test, exp.EQ)}
    results = [result.unalias() for result in tree.expressions]
    labels = [r for r in results if (column := schema.column(r)) and column.kind == "text" and r.name not in pinned]
    if labels and any(map(aggregates, results)):
        tree.set("group", exp.Group(expressions=[label.copy() for label in labels]))
        yield f"{labels[0].name} stands beside a total, with no GROUP BY"


def _total_over_one_row(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """Below a total, SQLite takes a bare column from any one row."""
    for division in list(tree.find_all(exp.Div)) if is_plain(tree) and not tree.args.get("group") else ():
        total, column = division.this, schema.column(division.expression)
        if isinstance(total, exp.Sum | exp.Avg) and column and column.role == "amount" and not column.summed_as:
            division.set("this", exp.Sum(this=total.this))
            division.set("expression", exp.Sum(this=division.expression))
            yield f"a total is divided by the {column.name} of only one row"


def _currencies_together(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    if not is_plain(tree) or not (total := tree.find(exp.Sum, exp.Avg)):
        return
    column = schema.column(total.this)
    if column and column.currency and column.currency.lower() not in names_in([tree]) and not tree.args.get("limit"):
        tree.set("expressions", [*tree.expressions, column_named(column.currency)])
        keys = tree.args["group"].expressions if tree.args.get("group") else []
        tree.set("group", exp.Group(expressions=[*keys, column_named(column.currency)]))
        yield f"{column.name} is in several currencies"


def _spellings_apart(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    for node in list(tree.find_all(exp.Column)):
        is_a_key = isinstance(node.parent, exp.Group | exp.Distinct)
        column = schema.column(node) if is_a_key else None
        if not column:
            continue
        # Our own collation runs in Python, which is too slow for a table that is larger than its sample.
        by_case = len({value.lower() for value in column.values})
        by_spelling = len(set(map(plain_name, column.values))) if column.has_all_values else by_case
        if min(by_case, by_spelling) < len(column.values):
            node.replace(expression(f"{written(node)} COLLATE {'spelling' if by_spelling < by_case else 'NOCASE'}"))
            yield f"{column.name} has one value in several spellings"


Mend = Callable[[exp.Expr, Schema], Iterator[str]]
SURE: tuple[Mend, ...] = (
    _other_dialects,
    _dates,
    _years_as_dates,
    _days_with_times,
    _counted_conditions,
    _total_over_one_row,
    _whole_division,
    _fee_taken_wrongly,
    _added_twice,
    _multiplied_twice,
    _empty_amounts,
    _stand_ins,
    _ungrouped_label,
    _currencies_together,
)
# Only for a query that is ours to finish. In a call, the model may mean just what it wrote.
LIKELY: tuple[Mend, ...] = (_inexact_values, with_empty_cells, _places_as_text, _spellings_apart, _ties_in_time)
