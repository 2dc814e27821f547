"""Why a result may be wrong though its query ran: rows counted twice, and cells that could not be read."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from sqlglot import exp

from graph_agent.data.memory import how_to_settle
from graph_agent.data.names import in_quotes, in_words, quoted
from graph_agent.data.sql import advice, reading
from graph_agent.data.sql.account import Account
from graph_agent.data.sql.asked_measure import IS_MONEY
from graph_agent.data.sql.syntax import (
    conditions_of,
    expression,
    is_total,
    keep_only,
    names_in,
    only_result,
    written,
)
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.records import A_REPEAT
from graph_agent.data.tables.sample import FEW
from graph_agent.data.tables.table import Remarks

PARTS_OF_A_YEAR = ("12", "52", "365")
NEARLY_A_YEAR = 270  # days, from the first of four quarterly bills to the last
OPPOSITES = re.compile(r"(?i)\bbuy\b.*\b(sell|deposit)\b|\bdeposit\b.*\b(buy|withdrawal)\b")  # as they are sorted


def _repeating_joins(account: Account) -> Iterator[str]:
    """A sum over one table of whose rows a join made several."""
    for select in account.tree.find_all(exp.Select) if account.tree else ():
        for total in (
            node for node in select.find_all(exp.Sum) if node.parent_select is select and select.args.get("joins")
        ):
            homes = {table.name: table for node in total.find_all(exp.Column) if (table := account.schema.home(node))}
            if len(homes) == 1 and any((c := account.schema.column(n)) and c.role for n in total.find_all(exp.Column)):
                name, table = next(pair for pair in account.schema.tables(select).items() if pair[1].name in homes)
                row = f"{quoted(name)}.{'row_in_file' if table.files else '_rowid_'}"
                probe = select.copy()
                probe.set("expressions", [exp.maybe_parse(f"count(*) - count(DISTINCT {row})", dialect="sqlite")])
                for part in ("order", "limit", "having"):
                    probe.set(part, None)
                if any(account.first(f"WITH counts(extra) AS ({written(probe)}) SELECT max(extra) FROM counts")):
                    yield f"The join repeats rows of {table.label}, so {written(total)} counts them more than once."


def _idle_conditions(account: Account) -> Iterator[str]:
    """A list of every value that a column has picks nothing out."""
    for test in conditions_of(account.plain) if account.plain else ():
        column = account.schema.column(test.this) if isinstance(test, exp.In) else None
        listed = {value.name.lower() for value in test.expressions}
        has_kinds = column and column.has_all_values and column.values[2:] and column.role != "period"
        if column and has_kinds and listed >= {value.lower() for value in column.values}:
            yield f"The query lists every value of {column.name}, so it picks no rows by that."


def _opposite_kinds(account: Account) -> Iterator[str]:
    """With no signs, a total adds what was bought to what was sold."""
    total = only_result(account.plain) if account.plain else None
    amount = account.schema.column(total.this) if isinstance(total, exp.Sum) else None
    if not (account.plain and amount and amount.role == "amount" and not amount.sql):
        return
    picked = names_in(conditions_of(account.plain))
    for column in (c for c in account.tables[0].columns if c.name.lower() not in picked and len(c.values) <= FEW):
        if OPPOSITES.search(" ".join(sorted(column.values, key=str.lower))):
            kinds = reading.rows_behind(account.plain, f"group_concat(DISTINCT {in_quotes(column.name)})")
            found = sorted(str(next(iter(account.first(written(kinds))), "")).split(","), key=str.lower)
            if OPPOSITES.search(" ".join(found)):
                yield f"This adds up rows of opposite kinds: {in_words(column.name)} is {', '.join(found)}."


def _spread_over_a_year(account: Account) -> Iterator[str]:
    """For a weekly or a monthly figure, a model divides by 52 or by 12 whatever the rows cover."""
    result = only_result(account.plain) if account.plain else None
    if not (account.plain and isinstance(result, exp.Div) and (date := account.tables[0].first_date)):
        return
    parts = result.expression.name.removesuffix(".0") if result.expression.is_number else ""
    is_money = result.this.find(exp.Sum) and any(map(IS_MONEY.search, names_in([result])))  # eggs come in twelves too
    if is_money and parts in PARTS_OF_A_YEAR:
        day = in_quotes(date.name)
        span = reading.rows_behind(account.plain, f"CAST(julianday(max({day})) - julianday(min({day})) AS INTEGER) + 1")
        if 1 < (days := next(iter(account.first(written(span))), 0) or 0) < NEARLY_A_YEAR:
            yield f"This divides by {parts}, as if for a whole year, and its rows cover only {days} days."


def _may_overlap(table: Profile) -> bool:
    """Rows that are surely there twice are left out instead."""
    has_known_repeats = any(A_REPEAT in column.voids for column in table.columns)
    is_of_several_things = any(column.name == "sheet" and column.is_shown for column in table.columns)
    return bool(table.parts) and not is_of_several_things and not has_known_repeats


def _overlaps(account: Account, table: Profile) -> Iterator[str]:
    day = table.first_date and in_quotes(table.first_date.name)
    with suppress(sqlite3.Error):
        spans = (
            account.session.run(
                f"SELECT min({day}), max({day}), file FROM {quoted(table.name)} GROUP BY file ORDER BY 1"
            ).fetchall()
            if day
            else []
        )
        for earlier, later in pairwise(span for span in spans if span[0]):
            if later[0] < earlier[1]:
                yield f"{earlier[2]} and {later[2]} cover some of the same days, so rows may be counted twice."


def _bears_on_it(account: Account, column: str, rows: list[int] | None) -> bool:
    """A cell that could not be read does no harm in a row that the query leaves out for another reason."""
    matching = account.matching()
    if not rows or not matching or account.tables[0].parts:
        return True
    tested = filter(None, map(account.tables[0].column, names_in(conditions_of(matching))))
    if any(column == each.name or column in each.sql for each in tested):
        return True
    behind = reading.rows_behind(matching, "count(*)")
    keep_only(behind, [*conditions_of(behind), expression(f"row_in_file IN ({', '.join(map(str, rows))})")])
    return account.first(written(behind)) != (0,)


def _of_columns(account: Account, table: Profile, remarks: Remarks) -> Iterator[str]:
    nodes = (
        [node for node in account.tree.find_all(exp.Column) if account.schema.home(node) is table]
        if account.tree
        else []
    )
    made_of = " ".join(column.sql or column.name for node in nodes if (column := table.column(node.name)))
    yield from dict.fromkeys(c.doubt for node in nodes if (c := table.column(node.name)) and c.doubt)
    for column in (column for column in table.columns if not column.sql):
        if not account.tree or account.tree.is_star or re.search(rf"\b{re.escape(column.name)}\b", made_of):
            for doubt in remarks.doubts.get(column.name, []):
                if _bears_on_it(account, column.name, remarks.rows.get(doubt)):
                    yield f"column {column.name}: {doubt}"
        uses = [node.parent for node in nodes if node.name.lower() == column.name and column.declared == "TEXT"]
        if any(isinstance(use, exp.Sum | exp.Avg) or is_total(use) for use in uses):
            yield f"column {column.name} holds text, so its sum or average is not to be trusted"
        if any(isinstance(use, exp.Min | exp.Max | exp.Ordered) for use in uses) and advice.sorts_out_of_order(
            column.values
        ):
            name = column.name
            yield f"column {name} holds text, so 7 sorts after 40; CAST({name} AS REAL) sorts by number"


def doubts(account: Account) -> Iterator[str]:
    """Those that bear on this query."""
    yield from _repeating_joins(account)
    yield from _idle_conditions(account)
    yield from _opposite_kinds(account)
    yield from _spread_over_a_year(account)
    for table in account.tables:
        yield from (_overlaps(account, table) if _may_overlap(table) else ())
        for stray in table.strays[:FEW]:
            yield f"{stray} is not counted with the other exports, since its name or its columns differ from theirs."
        for part in (part for part in table.parts or [table.name] if part in account.session.imported):
            origin, remarks = account.session.imported[part]
            doubts = [*remarks.doubts[""], *_of_columns(account, table, remarks)]
            yield from (f"{origin.file}, {doubt}.{how_to_settle(origin.file, doubt)}" for doubt in doubts)
