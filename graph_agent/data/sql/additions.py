"""What the model is told beside a result, so that it need not make it up: totals, and the names behind keys."""

from collections.abc import Iterator, Sequence

from sqlglot import exp

from graph_agent.data.sql import advice, reading
from graph_agent.data.sql.account import FEW_ROWS, Account, tidy
from graph_agent.data.sql.syntax import written
from graph_agent.data.tables.profile import Profile


def _stated(account: Account, name: str, value: float) -> str:
    account.also.append(str(tidy(value)))
    return f"{name}: {account.also[-1]}"


def _of_one_row(account: Account, results: list[exp.Expr]) -> Iterator[str]:
    row = account.rows[0]
    if not all(isinstance(result, exp.Sum) for result in results) or None in row:
        return
    if len(row) == 2:
        yield _stated(account, "difference", abs(row[0] - row[1]))
    if len(row) > 1 and all(result.find(exp.Case) for result in results):
        yield _stated(account, "together", sum(row))
    if (
        len(row) == 1
        and account.plain
        and not account.plain.args.get("group")
        and account.schema.column(results[0].this)
    ):
        each = written(results[0].this)
        alike = reading.rows_behind(account.plain, f"count({each})", f"min({each})", f"max({each})")
        count, lowest, highest = account.first(written(alike)) or (0, 0, 0)
        if count > 2 and lowest == highest:  # a price or a rent, which may be what was asked for
            account.also.append(str(count))
            yield _stated(account, f"each of its {count} rows is", lowest)


def totals(account: Account, columns: list[str]) -> Iterator[str]:
    """Given a list of amounts, a model makes up their total, and the difference of two."""
    if not isinstance(account.tree, exp.Select) or account.tree.is_star or not account.rows:
        return
    results = [result.unalias() for result in account.tree.expressions]
    if len(account.rows) == 1:
        yield from _of_one_row(account, results)
        return
    currencies = {column.currency for table in account.tables for column in table.columns if column.currency}
    if any(
        result.name in currencies and len({row[at] for row in account.rows}) > 1 for at, result in enumerate(results)
    ):
        return
    for at, result in enumerate(results):
        cells, column = [row[at] for row in account.rows if row[at] is not None], account.schema.column(result)
        if not all(isinstance(cell, int | float) for cell in cells):
            continue
        is_an_amount = isinstance(result, exp.Sum | exp.Mul) or (column and column.role in ("amount", "signed"))
        if is_an_amount or result == exp.Count(this=exp.Star(), big_int=True):
            yield _stated(account, f"total of {columns[at]}", sum(cells))
        if len(cells) == 2 and (is_an_amount or isinstance(result, exp.Count | exp.Avg | exp.Coalesce)):
            yield _stated(account, "difference", abs(cells[0] - cells[1]))


def names(account: Account, every: Sequence[Profile]) -> Iterator[str]:
    """Of the rows of other tables that a short result points to."""
    if not account.plain or len(account.rows) > FEW_ROWS or (account.plain.is_star and account.plain.expressions[1:]):
        return
    own = [column for column in account.tables[0].columns if not column.sql]
    results = [account.schema.column(result.unalias()) for result in account.plain.expressions]
    for at, column in enumerate(own if account.plain.is_star else results):
        if column and column.link:
            yield from advice.names_of_keys(account.session, column, [row[at] for row in account.rows], every)
