"""What the user is told of the rows in a figure: cancelled ones, transfers, refunds and a regular amount."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from sqlglot import exp

from graph_agent.data.names import in_quotes, in_words
from graph_agent.data.sql import reading
from graph_agent.data.sql.account import FEW_ROWS, Account
from graph_agent.data.sql.asked_measure import IS_MONEY
from graph_agent.data.sql.shape import shape_of
from graph_agent.data.sql.syntax import (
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
from graph_agent.data.sql.voids import none_of, void_columns, void_values, without_voids
from graph_agent.data.tables.sample import Column
from graph_agent.parsing.words import is_a_slip_of

OTHER_WAY = {"money_out": "money_in", "money_in": "money_out"}
LEAST_REGULAR, REGULAR_SHARE = 3, 0.75  # of the rows, with one amount and each on a day of its own
NEVER_ZERO = re.compile(r"\b(rating|stars|pulse|heart|hr|weight|height|age|price|salary|mpg|speed|pace|cadence)\b")


def _figures(row: Sequence[Any]) -> list[str]:
    return [f"{round(cell, 2):.15g}" for cell in row if isinstance(cell, int | float)]


def _left_out(account: Account, of_the_voids: str, of_all: str, which: str) -> Iterator[str]:
    tree = parse(of_the_voids)
    if not (tree and account.plain):
        yield f"Rows {which} are left out."
        return
    is_one_row = not tree.args.get("group") or account.first(f"SELECT count(*) FROM ({of_all})") == (1,)
    figures = [result for result in tree.expressions if not isinstance(result, exp.Column)]  # and not a currency
    is_one_total = is_one_row and not tree.args.get("limit") and bool(figures)
    is_one_total &= all(isinstance(figure.unalias(), exp.Sum) for figure in figures)
    for part in ("limit", "offset"):
        tree.set(part, None)
    if count := account.extent(account.tables[0], tree)[0]:
        amounts = _figures(account.first(of_the_voids)) if is_one_total else []
        account.also += [str(count), *amounts]
        coming_to = f", which would add {' and '.join(amounts)}" if set(amounts) - {"0"} else ""
        yield f"This leaves out {count} row{'s' * (count > 1)} {which}{coming_to}."
        is_one_figure = len(account.rows) == 1 == len(account.rows[0]) and _figures(account.rows[0]) not in ([], ["0"])
        if is_one_figure and (together := _figures(account.first(of_all))) not in ([], _figures(account.rows[0])):
            account.also += together
            yield f"With {'them' if count > 1 else 'it'} the figure is {together[0]}."


def _counted(account: Account, which: str, without: exp.Expr) -> Iterator[str]:
    if aggregates(without):
        with suppress(sqlite3.Error):
            if (rows := account.session.run(written(without)).fetchmany(len(account.rows) + 1)) != account.rows:
                amounts = _figures(rows[0]) if len(rows) == 1 == len(account.rows) else []
                account.also += amounts
                yield f"This counts rows {which}." + (
                    f" Without them it is {' and '.join(amounts)}." if amounts else ""
                )


def _narrowed(select: exp.Expr, condition: str) -> exp.Expr:
    narrowed = select.copy()
    keep_only(narrowed, [*conditions_of(narrowed), expression(condition)])
    return narrowed


def _where(column: Column, values: list[Any]) -> str:
    return f"where {in_words(column.name)} is {' or '.join(map(str, values))}"


def _voids(account: Account) -> Iterator[str]:
    """Cancelled rows are never counted, or left out, in silence."""
    if not account.tree:
        return
    counted, filters = list(void_columns(account.tree, account.schema)), dict[str, re.Match[str]]()
    for column in (column for table in account.tables for column in table.columns):
        if not (values := void_values(account.tree, column)):
            continue
        ours = re.escape(none_of(column, values).partition("(")[2])
        if left_out := re.search(rf"NOT (COALESCE\((\S+\.)?{ours})", account.sql):
            filters[_where(column, values)] = left_out
        elif let_through := next((each.values for each in counted if each.column is column), None):
            without = account.tree.copy()
            list(without_voids(without, account.schema))
            yield from _counted(account, _where(column, let_through), without)
    if filters:  # together, or a row that two columns mark would be missed by each
        any_of = f"({' OR '.join(each[1] for each in filters.values())})"
        every = re.compile("|".join(re.escape(each[0]) for each in filters.values()))
        of_the_voids, of_all = every.sub(lambda _: any_of, account.sql), every.sub("1", account.sql)
        yield from _left_out(account, of_the_voids, of_all, " or ".join(filters))


def _transfers_and_refunds(account: Account) -> Iterator[str]:
    """They count, since a user may well mean all that went out, and what was left of the sales."""
    if not account.plain or account.rows[1:] or not account.plain.find(exp.Sum):
        return
    for column in account.tables[0].columns:
        if (values := column.transfers or column.refunds) and column.name not in names_in([account.plain]):
            yield from _counted(account, _where(column, values), _narrowed(account.plain, none_of(column, values)))


def _misspelt_rows(account: Account) -> Iterator[str]:
    """They may be something else, so they are not counted."""
    if not account.plain or not isinstance(only_result(account.plain), exp.Sum | exp.Count):
        return
    for test in (test for test in conditions_of(account.plain) if isinstance(test, exp.EQ)):
        column, wanted = account.schema.column(test.this), test.expression.name
        if column and (slips := [value for value in column.values if is_a_slip_of(value, wanted)][:FEW_ROWS]):
            others = account.plain.copy()
            drop(others, [test])
            theirs, both = (_narrowed(others, written(test.this.isin(*each))) for each in (slips, [wanted, *slips]))
            yield from _left_out(account, written(theirs), written(both), _where(column, slips))


def _zeros(account: Account) -> Iterator[str]:
    """An export may write 0 for a book that was not rated, or a pulse that was not taken."""
    result = only_result(account.plain) if account.plain and not account.rows[1:] else None
    column = account.schema.column(result.this) if isinstance(result, exp.Avg) else None
    if account.plain and column and NEVER_ZERO.search(in_words(column.name)):
        yield from _counted(account, _where(column, [0]), _narrowed(account.plain, f"{in_quotes(column.name)} != 0"))


def _weighted(account: Account) -> Iterator[str]:
    """An average of rates counts a short shift as much as a long one."""
    result = only_result(account.plain) if account.plain and not account.rows[1:] else None
    price = account.schema.column(result.this) if isinstance(result, exp.Avg) else None
    if account.plain and price and price.times:
        each, count = in_quotes(price.name), in_quotes(price.times)
        mean = f"sum({each} * {count}) * 1.0 / sum({count} * ({each} IS NOT NULL))"
        figures = _figures(account.first(written(reading.rows_behind(account.plain, mean))))
        if figures and figures != _figures(account.rows[0]):
            account.also += figures
            yield f"Weighted by {in_words(price.times)} it is {figures[0]}."


def _money_the_other_way(account: Account) -> Iterator[str]:
    """Among the rows of one shop, that is its refunds."""
    result = only_result(account.plain) if account.plain else None
    other = OTHER_WAY.get(result.this.name) if isinstance(result, exp.Sum) else None
    shape = shape_of(account.sql)
    if not (account.plain and result and other and account.tables[0].column(other) and shape and shape.texts):
        return
    both = reading.rows_behind(account.plain, f"sum({other})", f"{written(result)} - sum({other})")
    if len(amounts := _figures(account.first(written(both)))) == 2 and all(float(each) > 0 for each in amounts):
        account.also += amounts
        yield f"Those rows also have {amounts[0]} of {in_words(other)}, so the net is {amounts[1]}."


def _regular_amount(account: Account) -> Iterator[str]:
    """Asked what a subscription or a rent is, a model gives what it has come to."""
    totals, shape = aggregates(account.plain) if account.plain else [], shape_of(account.sql)
    money = account.schema.column(totals[0].this) if len(totals) == 1 and isinstance(totals[0], exp.Sum) else None
    is_of_one_thing = shape and shape.texts and not shape.is_grouped
    if not (account.plain and money and IS_MONEY.search(money.name) and is_of_one_thing):
        return
    if not (day := account.tables[0].first_date):
        return
    rows = reading.rows_behind(account.plain, f"{in_quotes(money.name)} AS paid", f"{in_quotes(day.name)} AS day")
    counts = "paid, count(*), count(DISTINCT date(day)), sum(count(*)) OVER ()"
    if commonest := account.first(f"SELECT {counts} FROM ({written(rows)}) WHERE paid GROUP BY 1 ORDER BY 2 DESC"):
        amount, times, days, every = commonest
        if days == times >= max(LEAST_REGULAR, REGULAR_SHARE * every):
            account.also += [*_figures([amount]), str(times), str(every)]
            which = f"Each of the {every} rows is" if times == every else f"{times} of the {every} rows are"
            yield f"{which} {_figures([amount])[0]}."


def _by_status(account: Account) -> Iterator[str]:
    """Each trade has its own words for what is done, to come and called off, so the user is told each part."""
    if not account.plain or not isinstance(result := only_result(account.plain), exp.Sum | exp.Count | exp.Avg):
        return
    picked = names_in([result, *own_conditions(account.plain)])
    for column in (c for c in account.tables[0].columns if c.is_a_status and not {c.name.lower(), c.read_as} & picked):
        status = in_quotes(column.read_as or column.name)
        parts = written(reading.rows_behind(account.plain, status, written(result)))
        with suppress(sqlite3.Error):
            rows = account.session.run(f"{parts} GROUP BY 1 ORDER BY 2 DESC")
            found = [row for row in rows if _figures(row[1:]) and row[0] not in column.voids]
            if 1 < len(found) <= FEW_ROWS:
                account.also += [figure for row in found for figure in _figures(row[1:])]
                listed = ", ".join(f"{row[0] or 'empty'} {_figures(row[1:])[0]}" for row in found)
                yield f"By {in_words(column.name)}: {listed}."


def remarks(account: Account) -> list[str]:
    return [
        *_voids(account),
        *_transfers_and_refunds(account),
        *_misspelt_rows(account),
        *_zeros(account),
        *_weighted(account),
        *_money_the_other_way(account),
        *_regular_amount(account),
        *_by_status(account),
    ]
