"""A query that ran: the rows that it chose among, its reading in words, and what it did not find."""

import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from sqlglot import exp

from graph_agent.data.names import in_quotes, quoted
from graph_agent.data.sql import advice, reading
from graph_agent.data.sql.asked_rows import is_a_period
from graph_agent.data.sql.database import Session
from graph_agent.data.sql.syntax import (
    Schema,
    conditions_of,
    parse,
    written,
)
from graph_agent.data.tables.profile import Profile, shown_value

FEW_ROWS = 5
SOME_PAYEES = 6


def tidy(value: Any) -> Any:
    """Without the noise of adding binary fractions."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.14g}") if 1e-9 < abs(value) < 1 else round(float(f"{value:.14g}"), 6)


def rows_behind(sql: str, tables: Sequence[Profile]) -> str | None:
    """The query for the rows that went into a result, with their numbers in their files, if there is one list."""
    tree, schema = parse(sql), Schema(tables)
    if inner := tree and reading.first_step(tree):
        return rows_behind(written(inner), tables)
    if not tree or not reading.is_flat(tree) or len(read := schema.tables(tree)) != 1 + len(tree.args.get("joins", [])):
        return None
    used, wanted = {node.name.lower() for node in tree.find_all(exp.Column)}, []
    for name, table in read.items():
        first = [column for column in table.columns if column.role == "row"]
        rest = [c for c in table.columns if not c.sql or (c.name in used and c.role not in ("row", "place"))]
        for column in first + rest:
            in_a_join = f"{in_quotes(name)}.{in_quotes(column.name)} AS {in_quotes(f'{table.name} {column.name}')}"
            wanted.append(in_a_join if len(read) > 1 else in_quotes(column.name))
    return written(reading.rows_behind(tree, *wanted))


def _with_tables_named(tree: exp.Expr, schema: Schema) -> exp.Expr:
    """In a join, `name` alone would not say whose."""
    named = tree.copy()
    for node, table in [(node, schema.home(node)) for node in named.find_all(exp.Column)]:
        if table and sum(bool(other.column(node.name)) for other in schema.tables(named).values()) > 1:
            node.set("this", exp.to_identifier(f"{table.name} {node.name}"))
    return named


class Account:
    def __init__(self, session: Session, sql: str, rows: list[Any]) -> None:
        self.session, self.sql, self.rows = session, sql, rows
        self.tree, self.schema = parse(sql), Schema(session.tables)
        self.read = {(table.lower(), column) for table, column in session.read}
        named = {table.name.lower() for table in self.tree.find_all(exp.Table)} if self.tree else None
        self.tables = [t for t in session.tables if t.name.lower() in (named or {table for table, _ in self.read})]
        flat = self.tree if self.tree and reading.is_flat(self.tree) else None
        own = [*self.schema.tables(flat).values()] if flat else []
        self.tables.sort(key=lambda table: table not in own)
        self.plain = flat if flat and len(own) == 1 and not flat.args.get("joins") else None
        self.joined = flat if flat and len(own) == 1 + len(flat.args.get("joins", [])) > 1 else None
        self.also: list[str] = []  # the exact values that our sentences state

    def first(self, sql: str) -> Sequence[Any]:
        """Empty if it fails. Our own questions about a query must never cost its result."""
        with suppress(sqlite3.Error):
            return self.session.run(sql).fetchone() or ()
        return ()

    def extent(self, table: Profile, of: exp.Expr | None = None) -> tuple[int | None, str]:
        """How many rows, and the days that they span."""
        day = in_quotes(table.first_date.name) if table.first_date else "NULL"
        source = (
            f"({written(reading.rows_behind(of, f'{day} AS day'))})"
            if of
            else f"(SELECT {day} AS day FROM {quoted(table.name)})"
        )
        count, first, last = self.first(f"SELECT count(*), min(day), max(day) FROM {source}") or (None, None, None)
        return count, reading.span_in_words(first, last) if first and last else ""

    def matching(self) -> exp.Expr | None:
        """Without its LIMIT: the rows that the query chose among."""
        if not self.plain:
            return None
        matching = self.plain.copy()
        for part in ("limit", "offset", "order"):
            matching.set(part, None)
        return matching

    def _where(self) -> str:
        where = self.plain.args.get("where") if self.plain else None
        return f"where {reading.condition_in_words(where)}" if where else ""

    def _reading_of_a_join(self, tree: exp.Expr) -> str:
        matching = reading.rows_behind(tree, "1")
        for part in ("limit", "offset"):
            matching.set(part, None)
        if not (counted := self.first(f"SELECT count(*) FROM ({written(matching)})")):
            raise reading.TooInvolved
        named = _with_tables_named(tree, self.schema)
        joins = reading.joins_in_words(named, {table.name.lower(): table.label for table in self.tables})
        (what, kept), where = reading.computed_in_words(named), named.args.get("where")
        said = f"{what}, in {counted[0]} rows of {joins}"
        return said + (f", where {reading.condition_in_words(where)}" if where else "") + (f"; {kept}" if kept else "")

    def _reading_in_two_steps(self, tree: exp.Expr, inner: exp.Expr) -> str:
        (what, kept), where = reading.computed_in_words(tree), tree.args.get("where")
        first = Account(self.session, written(inner), [])._in_words()
        then = ", ".join(
            filter(None, [what[0].lower() + what[1:], where and f"where {reading.condition_in_words(where)}", kept])
        )
        return f"{first}. Of those: {then}"

    def _refuse_correlated(self) -> None:
        """Our words for a subquery say that it is the same for every row."""
        for inner in self.tree.find_all(exp.Subquery) if self.tree else ():
            if not all(map(self.schema.home, inner.find_all(exp.Column))):
                raise reading.TooInvolved

    def _in_words(self) -> str:
        if self.tree and (inner := reading.first_step(self.tree)):
            return self._reading_in_two_steps(self.tree, inner)
        self._refuse_correlated()
        if self.joined:
            return self._reading_of_a_join(self.joined)
        if not self.plain or (extent := self.extent(self.tables[0], self.matching()))[0] is None:
            raise reading.TooInvolved
        (what, kept), (count, span) = reading.computed_in_words(self.plain), extent
        size = self.extent(self.tables[0])[0]
        rows = f"all {count}" if count == size else f"{count} of {size}"
        said = ", ".join(filter(None, [what, f"in {rows} rows of {self.tables[0].label}", self._where()]))
        return said + (f" ({span})" if span else "") + (f"; {kept}" if kept else "")

    def reading(self) -> str:
        with suppress(reading.TooInvolved):
            return self._in_words()
        read = ", ".join(f"{table.label} ({self.extent(table)[0]} rows)" for table in self.tables)
        return f"A query too involved to put in words, on {read}" if read else ""

    def nothing(self) -> str:
        """What to say if the query found nothing. A count of 0 of something real is an answer."""
        cells = [cell for row in self.rows for cell in row]
        if not self.tables or any(cells) or self.rows[1:]:
            return ""
        is_empty = all(cell is None for cell in cells)
        has_no_rows = bool(self.plain) and self.extent(self.tables[0], self.matching())[0] == 0
        is_a_count = bool(self.tree and self.tree.find(exp.Count))
        if not is_empty and not (has_no_rows and (not is_a_count or self.absent_values())):
            return ""
        label, lack = " and ".join(table.label for table in self.tables), "nothing for that"
        with suppress(reading.TooInvolved):
            self._refuse_correlated()
            if self.plain and self._where():
                lack = f"no {'rows' if has_no_rows else 'value for that'} {self._where()}"
        span = self.extent(self.tables[0])[1] if len(self.tables) == 1 else ""
        covers = f" Its data covers {span}." if span else ""
        return f"I found nothing: {label} has {lack}.{covers}{self._payees_to_ask_for()}"

    def _payees_to_ask_for(self) -> str:
        """Fuel is not to be found in a statement that has only Shell."""
        for like in self.tree.find_all(exp.Like) if self.tree else ():
            table, column = self.schema.home(like.this), self.schema.column(like.this)
            word = like.expression.name.strip("%")
            is_lacking = column and word.islower() and not any(word in value.lower() for value in column.values)
            if table and table.column("money_out") and column and is_lacking and column.values[2:]:
                names = ", ".join(map(shown_value, column.values[:SOME_PAYEES]))
                return f" It may be there under a name. Ask for one such as {names}."
        return ""

    def absent_values(self) -> list[str]:
        """For each text that the query looked for and that its column does not have."""
        hints: list[str] = []
        for test in self.tree.find_all(exp.EQ, exp.Like, exp.In) if self.tree else ():
            table, column = self.schema.home(test.this), self.schema.column(test.this)
            for value in test.expressions or [test.args.get("expression")] if table and column else ():
                is_text = value and (
                    value.is_string or (isinstance(value, exp.Column) and not self.schema.column(value))
                )
                if table and column and is_text:
                    hints += advice.if_absent(
                        self.session, table.name, column.name, value.name, is_a_pattern=isinstance(test, exp.Like)
                    )
        return list(dict.fromkeys(hints))

    def lacks_what_was_sought(self) -> bool:
        """A value, or any row in the period."""
        tests = conditions_of(self.plain) if self.plain else []
        periods = " AND ".join(written(test) for test in tests if is_a_period(test, self.tables[0]))
        source = written(self.plain.args["from_"]) if self.plain else ""
        return bool(
            self.absent_values() or (periods and self.first(f"SELECT count(*) {source} WHERE {periods}") == (0,))
        )

    def is_of_money_out(self) -> bool:
        nodes = self.tree.find_all(exp.Column) if self.tree else ()
        columns = (
            [c for t in self.tables for c in t.columns]
            if self.tree and self.tree.is_star
            else map(self.schema.column, nodes)
        )
        return any(column and column.role == "signed" for column in columns)
