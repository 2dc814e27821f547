"""Rows that a figure should not count: cancelled ones, and refunds among sales."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from sqlglot import exp

from graph_agent.data.names import literal, quoted
from graph_agent.data.sql.syntax import Schema, aggregates, conditions_of, expression, names_in, written
from graph_agent.data.tables.sample import Column


class Voids(NamedTuple):
    select: exp.Select
    table: str  # its name in that SELECT, where there are several
    column: Column
    values: list[Any]


def none_of(column: Column, values: list[Any], table: str = "") -> str:
    name = (f"{quoted(table)}." if table else "") + quoted(column.read_as or column.name)
    return written(expression(f"NOT coalesce({name}, '') IN ({', '.join(map(literal, values))})"))


def void_values(tree: exp.Expr, column: Column) -> list[Any]:
    """A refund with a minus comes off a total by itself. In a count or an average it would pass for a sale."""
    summed = (node for total in tree.find_all(exp.Sum) for node in total.find_all(exp.Column))
    is_a_total = any(not node.find_ancestor(exp.Predicate) for node in summed)
    return column.voids + (column.refunds if aggregates(tree) and not is_a_total else [])


def _let_through(select: exp.Select, column: Column) -> list[Any]:
    """A query that picks or groups by the column has seen to it. One that only says "not Paid" has not."""
    tree, names = select.root(), {column.name.lower(), column.read_as}
    denials = [t for t in conditions_of(select) if isinstance(t, exp.NEQ | exp.Not) and names_in([t]) <= names]
    uses = (node for node in tree.find_all(exp.Column) if node.name.lower() in names)
    if any(node.find_ancestor(exp.NEQ, exp.Not) not in denials for node in uses):
        return []
    denied = {value.name.lower() for test in denials for value in test.find_all(exp.Literal)}
    return [value for value in void_values(tree, column) if str(value).lower() not in denied]


def void_columns(tree: exp.Expr, schema: Schema) -> Iterator[Voids]:
    """Where a figure would count such rows without a word."""
    for select in tree.find_all(exp.Select):
        tables = schema.tables(select)
        for name, table in tables.items() if aggregates(tree) or select.args.get("limit") else ():
            for column in (column for column in table.columns if column.voids or column.refunds):
                if values := _let_through(select, column):
                    yield Voids(select, name if len(tables) > 1 else "", column, values)


def without_voids(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    if any(select.is_star for select in tree.find_all(exp.Select)):
        return
    for select, table, column, values in list(void_columns(tree, schema)):
        select.where(expression(none_of(column, void_values(tree, column), table)), copy=False)
        yield f"rows where {column.name} is {' or '.join(map(str, values))} do not count"
