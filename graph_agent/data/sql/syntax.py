"""A query as a tree. sqlglot takes a second to load, so the modules that use it are imported on first use."""

import logging
from collections.abc import Sequence

import sqlglot
from sqlglot import exp

from graph_agent.data.names import quoted
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column

MAX_CHARACTERS = 20_000
logging.getLogger("sqlglot").setLevel(logging.CRITICAL)  # it reports what it cannot translate


def parse(sql: str) -> exp.Expr | None:
    """None for anything but one query that sqlglot can read. SQLite has the last word on those."""
    try:
        trees = [tree for tree in sqlglot.parse(sql[: MAX_CHARACTERS + 1], read="sqlite") if tree]
    except (sqlglot.errors.SqlglotError, RecursionError):
        return None
    return trees[0] if len(trees) == 1 and isinstance(trees[0], exp.Query) and len(sql) <= MAX_CHARACTERS else None


def _as_our_median(node: exp.Expr) -> exp.Expr:
    """We add median to SQLite. sqlglot would write PERCENTILE_CONT for it."""
    return exp.Anonymous(this="median", expressions=[node.this]) if isinstance(node, exp.Median) else node


def written(tree: exp.Expr) -> str:
    return tree.transform(_as_our_median).sql(dialect="sqlite", comments=False, copy=False)


def expression(sql: str) -> exp.Expr:
    return sqlglot.parse_one(sql, read="sqlite")


def column_named(name: str) -> exp.Expr:
    return exp.column(name, quoted=quoted(name) != name)


def names_in(nodes: list[exp.Expr]) -> set[str]:
    return {column.name.lower() for node in nodes for column in node.find_all(exp.Column)}


def is_total(node: exp.Expr | None) -> bool:
    """SQLite's own sum, which sqlglot does not know."""
    return isinstance(node, exp.Anonymous) and node.name.lower() == "total"


def is_aggregate(node: exp.Expr) -> bool:
    is_of_one_row = isinstance(node, exp.Min | exp.Max) and bool(node.expressions)
    return (isinstance(node, exp.AggFunc) or is_total(node)) and not is_of_one_row


def aggregates(node: exp.Expr) -> list[exp.Expr]:
    return [inner for inner in node.walk() if is_aggregate(inner)]


class Schema:
    """Which table and column a name in a query means."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self.profiles = {profile.name.lower(): profile for profile in profiles}

    def tables(self, select: exp.Expr) -> dict[str, Profile]:
        """Those in its own FROM, by the name that they have there."""
        made_here = {cte.alias.lower() for cte in select.root().find_all(exp.CTE)}
        return {
            table.alias_or_name.lower(): self.profiles[table.name.lower()]
            for table in select.find_all(exp.Table)
            if table.parent_select is select and table.name.lower() in self.profiles.keys() - made_here
        }

    def home(self, node: exp.Expr) -> Profile | None:
        if not isinstance(node, exp.Column) or not (select := node.parent_select):
            return None
        tables = (table for name, table in self.tables(select).items() if node.table.lower() in ("", name))
        return next((table for table in tables if table.column(node.name)), None)

    def column(self, node: exp.Expr) -> Column | None:
        table = self.home(node)
        return table.column(node.name) if table else None


def all_of(condition: exp.Expr) -> list[exp.Expr]:
    both = condition.unnest() if isinstance(condition, exp.Paren) else condition
    return list(both.flatten(unnest=False)) if isinstance(both, exp.And) else [condition]


def conditions_of(select: exp.Expr) -> list[exp.Expr]:
    """Also those within brackets, which sqlglot puts round the others when it adds one."""
    where = select.args.get("where")
    return [inner for outer in all_of(where.this) for inner in all_of(outer)] if where else []


def own_conditions(select: exp.Expr) -> list[exp.Expr]:
    """Without ours on cancelled rows, which a model copies into its next query. Only that has a coalesce."""
    return [test for test in conditions_of(select) if not test.find(exp.Coalesce)]


def keep_only(select: exp.Expr, conditions: list[exp.Expr]) -> None:
    select.set("where", exp.Where(this=exp.and_(*conditions)) if conditions else None)


def drop(select: exp.Expr, conditions: list[exp.Expr]) -> None:
    keep_only(select, [test for test in conditions_of(select) if test not in conditions])


def only_result(select: exp.Expr) -> exp.Expr | None:
    results = [result.unalias() for result in select.expressions]
    return results[0] if len(set(results)) == 1 and not select.args.get("group") else None


def become(select: exp.Expr, other: exp.Expr) -> None:
    for part in {*select.args, *other.args}:
        select.set(part, other.args.get(part))


def reshape(select: exp.Expr, sql: str) -> None:
    """It keeps its FROM and its WHERE."""
    new = expression(sql)
    for part in ("expressions", "group", "order", "limit", "having"):
        select.set(part, new.args.get(part))


def read_from(select: exp.Expr, inner: exp.Expr, conditions: Sequence[exp.Expr] = ()) -> None:
    """It keeps only its results, which are now of the rows of `inner`."""
    keep_only(select, [*conditions])
    for part in ("group", "having", "order", "limit", "distinct"):
        select.set(part, None)
    for column in select.find_all(exp.Column):
        column.set("table", None)
    select.set("from_", exp.From(this=exp.Subquery(this=inner)))
