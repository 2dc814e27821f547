"""What code can say about a query that ran: its reading, what it left out, its totals, and its doubts."""

import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import Any

from sqlglot import exp

from graph_agent.data.memory import how_to_settle
from graph_agent.data.names import in_quotes, in_words, quoted
from graph_agent.data.sql import advice, mends, reading
from graph_agent.data.sql.asked_rows import is_a_period
from graph_agent.data.sql.database import Session
from graph_agent.data.sql.shape import shape_of
from graph_agent.data.sql.syntax import (
    Schema,
    aggregates,
    conditions_of,
    expression,
    is_total,
    keep_only,
    names_in,
    only_result,
    parse,
    written,
)
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.records import A_REPEAT
from graph_agent.data.tables.table import Remarks

FEW_ROWS = 5
OTHER_WAY = {"money_out": "money_in", "money_in": "money_out"}


def tidy(value: Any) -> Any:
    """Without the noise of adding binary fractions."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.14g}") if 1e-9 < abs(value) < 1 else round(float(f"{value:.14g}"), 6)


def _figures(row: Sequence[Any]) -> list[str]:
    return [f"{round(cell, 2):.15g}" for cell in row if isinstance(cell, int | float)]


def rows_behind(sql: str, tables: Sequence[Profile]) -> str | None:
    """The query for the rows that went into a result, with their numbers in their files, if there is one list."""
    tree, schema = parse(sql), Schema(tables)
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


def _may_overlap(table: Profile) -> bool:
    """Rows that are surely there twice are left out instead."""
    has_known_repeats = any(A_REPEAT in column.voids for column in table.columns)
    is_of_several_things = any(column.name == "sheet" and column.is_shown for column in table.columns)
    return bool(table.parts) and not is_of_several_things and not has_known_repeats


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

    def _first(self, sql: str) -> Sequence[Any]:
        """Empty if it fails. Our own questions about a query must never cost its result."""
        with suppress(sqlite3.Error):
            return self.session.run(sql).fetchone() or ()
        return ()

    def _extent(self, table: Profile, of: exp.Expr | None = None) -> tuple[int | None, str]:
        """How many rows, and the days that they span."""
        day = next((in_quotes(column.name) for column in table.columns if column.kind == "date"), "NULL")
        source = (
            f"({written(reading.rows_behind(of, f'{day} AS day'))})"
            if of
            else f"(SELECT {day} AS day FROM {quoted(table.name)})"
        )
        count, first, last = self._first(f"SELECT count(*), min(day), max(day) FROM {source}") or (None, None, None)
        return count, reading.span_in_words(first, last) if first and last else ""

    def _matching(self) -> exp.Expr | None:
        """Without its LIMIT: the rows that the query chose among."""
        if not self.plain:
            return None
        matching = self.plain.copy()
        for part in ("limit", "order"):
            matching.set(part, None)
        return matching

    def _where(self) -> str:
        where = self.plain.args.get("where") if self.plain else None
        return f"where {reading.condition_in_words(where)}" if where else ""

    def _reading_of_a_join(self, tree: exp.Expr) -> str:
        matching = reading.rows_behind(tree, "1")
        matching.set("limit", None)
        if not (counted := self._first(f"SELECT count(*) FROM ({written(matching)})")):
            raise reading.TooInvolved
        named = _with_tables_named(tree, self.schema)
        joins = reading.joins_in_words(named, {table.name.lower(): table.label for table in self.tables})
        (what, kept), where = reading.computed_in_words(named), named.args.get("where")
        said = f"{what}, in {counted[0]} rows of {joins}"
        return said + (f", where {reading.condition_in_words(where)}" if where else "") + (f"; {kept}" if kept else "")

    def _refuse_correlated(self) -> None:
        """Our words for a subquery say that it is the same for every row."""
        for inner in self.tree.find_all(exp.Subquery) if self.tree else ():
            if not all(map(self.schema.home, inner.find_all(exp.Column))):
                raise reading.TooInvolved

    def reading(self) -> str:
        sizes = [self._extent(table)[0] for table in self.tables]
        with suppress(reading.TooInvolved):
            self._refuse_correlated()
            if self.joined:
                return self._reading_of_a_join(self.joined)
            if self.plain and (extent := self._extent(self.tables[0], self._matching()))[0] is not None:
                (what, kept), (count, span) = reading.computed_in_words(self.plain), extent
                rows = f"all {count}" if count == sizes[0] else f"{count} of {sizes[0]}"
                said = ", ".join(filter(None, [what, f"in {rows} rows of {self.tables[0].label}", self._where()]))
                return said + (f" ({span})" if span else "") + (f"; {kept}" if kept else "")
        read = ", ".join(f"{table.label} ({size} rows)" for table, size in zip(self.tables, sizes, strict=True))
        return f"A query too involved to put in words, on {read}" if read else ""

    def nothing(self) -> str:
        """What to say if the query found nothing. A count of 0 of something real is an answer."""
        cells = [cell for row in self.rows for cell in row]
        if not self.tables or any(cells) or self.rows[1:]:
            return ""
        is_empty = all(cell is None for cell in cells)
        has_no_rows = bool(self.plain) and self._extent(self.tables[0], self._matching())[0] == 0
        is_a_count = bool(self.tree and self.tree.find(exp.Count))
        if not is_empty and not (has_no_rows and (not is_a_count or self.absent_values())):
            return ""
        label, lack = " and ".join(table.label for table in self.tables), "nothing for that"
        with suppress(reading.TooInvolved):
            self._refuse_correlated()
            if self.plain and self._where():
                lack = f"no {'rows' if has_no_rows else 'value for that'} {self._where()}"
        span = self._extent(self.tables[0])[1] if len(self.tables) == 1 else ""
        return f"I found nothing: {label} has {lack}." + (f" Its data covers {span}." if span else "")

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
        periods = " AND ".join(written(test) for test in tests if is_a_period(test, self.schema))
        source = written(self.plain.args["from_"]) if self.plain else ""
        return bool(
            self.absent_values() or (periods and self._first(f"SELECT count(*) {source} WHERE {periods}") == (0,))
        )

    def _voids(self) -> Iterator[str]:
        """Cancelled rows are never counted, or left out, in silence."""
        if not self.tree:
            return
        for table in self.tables:
            for column in (column for column in table.columns if column.voids):
                which = f"where {in_words(column.name)} is {' or '.join(map(str, column.voids))}"
                if left_out := re.search(
                    r"NOT (COALESCE\((\S+\.)?" + re.escape(mends.none_of(column, column.voids).partition("(")[2]) + ")",
                    self.sql,
                ):
                    of_the_voids, of_all = (self.sql.replace(left_out[0], test) for test in (left_out[1], "1"))
                    yield from self._left_out(of_the_voids, of_all, which)
                elif any(column is found for *_, found in mends.void_columns(self.tree, self.schema)):
                    without = self.tree.copy()
                    list(mends.without_voids(without, self.schema))
                    yield from self._counted(which, without)

    def remarks(self) -> list[str]:
        """Which of the rows that may not belong in the figure it has."""
        return [*self._voids(), *self._transfers(), *self._money_the_other_way(), *self._by_status()]

    def _money_the_other_way(self) -> Iterator[str]:
        """Among the rows of one shop, that is its refunds."""
        result = only_result(self.plain) if self.plain else None
        other = OTHER_WAY.get(result.this.name) if isinstance(result, exp.Sum) else None
        shape = shape_of(self.sql)
        if not (self.plain and result and other and self.tables[0].column(other) and shape and shape.texts):
            return
        both = reading.rows_behind(self.plain, f"sum({other})", f"{written(result)} - sum({other})")
        if len(amounts := _figures(self._first(written(both)))) == 2 and all(float(each) > 0 for each in amounts):
            self.also += amounts
            yield f"Those rows also have {amounts[0]} of {in_words(other)}, so the net is {amounts[1]}."

    def _by_status(self) -> Iterator[str]:
        """Each trade has its own words for what is done, to come and called off, so the user is told each part."""
        if not self.plain or not isinstance(result := only_result(self.plain), exp.Sum | exp.Count | exp.Avg):
            return
        picked = names_in([result, *(test for test in conditions_of(self.plain) if not test.find(exp.Coalesce))])
        for column in (c for c in self.tables[0].columns if c.is_a_status and not {c.name.lower(), c.read_as} & picked):
            status = in_quotes(column.read_as or column.name)
            parts = written(reading.rows_behind(self.plain, status, written(result)))
            with suppress(sqlite3.Error):
                rows = self.session.run(f"{parts} GROUP BY 1 ORDER BY 2 DESC")
                found = [row for row in rows if _figures(row[1:]) and row[0] not in column.voids]
                if 1 < len(found) <= FEW_ROWS:
                    self.also += [figure for row in found for figure in _figures(row[1:])]
                    listed = ", ".join(f"{row[0] or 'empty'} {_figures(row[1:])[0]}" for row in found)
                    yield f"By {in_words(column.name)}: {listed}."

    def _transfers(self) -> Iterator[str]:
        """They count, since a user may well mean all that went out."""
        if not self.plain or self.rows[1:] or not self.plain.find(exp.Sum):
            return
        for column in self.tables[0].columns:
            if column.transfers and column.name not in names_in([self.plain]):
                without = self.plain.copy()
                keep_only(without, [*conditions_of(without), expression(mends.none_of(column, column.transfers))])
                yield from self._counted(f"where {in_words(column.name)} is {' or '.join(column.transfers)}", without)

    def _left_out(self, of_the_voids: str, of_all: str, which: str) -> Iterator[str]:
        tree = parse(of_the_voids)
        if not (tree and self.plain):
            yield f"Rows {which} are left out."
            return
        is_one_total = not tree.args.get("group") and all(isinstance(e.unalias(), exp.Sum) for e in tree.expressions)
        tree.set("limit", None)
        if count := self._extent(self.tables[0], tree)[0]:
            amounts = _figures(self._first(of_the_voids)) if is_one_total else []
            self.also += [str(count), *amounts]
            coming_to = f", which would add {' and '.join(amounts)}" if amounts else ""
            yield f"This leaves out {count} row{'s' * (count > 1)} {which}{coming_to}."
            is_one_figure = len(self.rows) == 1 == len(self.rows[0]) and _figures(self.rows[0]) not in ([], ["0"])
            if is_one_figure and (together := _figures(self._first(of_all))) not in ([], _figures(self.rows[0])):
                self.also += together
                yield f"With {'them' if count > 1 else 'it'} the figure is {together[0]}."

    def _counted(self, which: str, without: exp.Expr) -> Iterator[str]:
        if aggregates(without):
            with suppress(sqlite3.Error):
                if (rows := self.session.run(written(without)).fetchmany(len(self.rows) + 1)) != self.rows:
                    amounts = _figures(rows[0]) if len(rows) == 1 == len(self.rows) else []
                    self.also += amounts
                    yield f"This counts rows {which}." + (
                        f" Without them it is {' and '.join(amounts)}." if amounts else ""
                    )

    def _stated(self, name: str, value: float) -> str:
        self.also.append(str(tidy(value)))
        return f"{name}: {self.also[-1]}"

    def _of_one_row(self, results: list[exp.Expr]) -> Iterator[str]:
        row = self.rows[0]
        if not all(isinstance(result, exp.Sum) for result in results) or None in row:
            return
        if len(row) == 2:
            yield self._stated("difference", abs(row[0] - row[1]))
        if len(row) > 1 and all(result.find(exp.Case) for result in results):
            yield self._stated("together", sum(row))
        if len(row) == 1 and self.plain and not self.plain.args.get("group") and self.schema.column(results[0].this):
            each = written(results[0].this)
            alike = reading.rows_behind(self.plain, f"count({each})", f"min({each})", f"max({each})")
            count, lowest, highest = self._first(written(alike)) or (0, 0, 0)
            if count > 2 and lowest == highest:  # a price or a rent, which may be what was asked for
                self.also.append(str(count))
                yield self._stated(f"each of its {count} rows is", lowest)

    def totals(self, columns: list[str]) -> Iterator[str]:
        """Given a list of amounts, a model makes up their total, and the difference of two."""
        if not isinstance(self.tree, exp.Select) or self.tree.is_star or not self.rows:
            return
        results = [result.unalias() for result in self.tree.expressions]
        if len(self.rows) == 1:
            yield from self._of_one_row(results)
            return
        currencies = {column.currency for table in self.tables for column in table.columns if column.currency}
        if any(
            result.name in currencies and len({row[at] for row in self.rows}) > 1 for at, result in enumerate(results)
        ):
            return
        for at, result in enumerate(results):
            cells, column = [row[at] for row in self.rows if row[at] is not None], self.schema.column(result)
            if not all(isinstance(cell, int | float) for cell in cells):
                continue
            is_an_amount = isinstance(result, exp.Sum | exp.Mul) or (column and column.role in ("amount", "signed"))
            if is_an_amount or result == exp.Count(this=exp.Star(), big_int=True):
                yield self._stated(f"total of {columns[at]}", sum(cells))
            if len(cells) == 2 and (is_an_amount or isinstance(result, exp.Count | exp.Avg)):
                yield self._stated("difference", abs(cells[0] - cells[1]))

    def names(self, every: Sequence[Profile]) -> Iterator[str]:
        """Of the rows of other tables that a short result points to."""
        if not self.plain or len(self.rows) > FEW_ROWS or (self.plain.is_star and self.plain.expressions[1:]):
            return
        own = [column for column in self.tables[0].columns if not column.sql]
        results = [self.schema.column(result.unalias()) for result in self.plain.expressions]
        for at, column in enumerate(own if self.plain.is_star else results):
            if column and column.link:
                yield from advice.names_of_keys(self.session, column, [row[at] for row in self.rows], every)

    def _repeating_joins(self) -> Iterator[str]:
        """A sum over one table of whose rows a join made several."""
        for select in self.tree.find_all(exp.Select) if self.tree else ():
            for total in (
                node for node in select.find_all(exp.Sum) if node.parent_select is select and select.args.get("joins")
            ):
                homes = {table.name: table for node in total.find_all(exp.Column) if (table := self.schema.home(node))}
                if len(homes) == 1 and any((c := self.schema.column(n)) and c.role for n in total.find_all(exp.Column)):
                    name, table = next(pair for pair in self.schema.tables(select).items() if pair[1].name in homes)
                    row = f"{quoted(name)}.{'row_in_file' if table.files else '_rowid_'}"
                    probe = select.copy()
                    probe.set("expressions", [exp.maybe_parse(f"count(*) - count(DISTINCT {row})", dialect="sqlite")])
                    for part in ("order", "limit", "having"):
                        probe.set(part, None)
                    if any(self._first(f"WITH counts(extra) AS ({written(probe)}) SELECT max(extra) FROM counts")):
                        yield f"The join repeats rows of {table.label}, so {written(total)} counts them more than once."

    def _idle_conditions(self) -> Iterator[str]:
        """A list of every value that a column has picks nothing out."""
        for test in conditions_of(self.plain) if self.plain else ():
            column = self.schema.column(test.this) if isinstance(test, exp.In) else None
            listed = {value.name.lower() for value in test.expressions}
            if column and column.has_all_values and column.values[2:] and listed >= {v.lower() for v in column.values}:
                yield f"The query lists every value of {column.name}, so it picks no rows by that."

    def _overlaps(self, table: Profile) -> Iterator[str]:
        day = next((in_quotes(column.name) for column in table.columns if column.kind == "date"), None)
        with suppress(sqlite3.Error):
            spans = (
                self.session.run(
                    f"SELECT min({day}), max({day}), file FROM {quoted(table.name)} GROUP BY file ORDER BY 1"
                ).fetchall()
                if day
                else []
            )
            for earlier, later in pairwise(span for span in spans if span[0]):
                if later[0] < earlier[1]:
                    yield f"{earlier[2]} and {later[2]} cover some of the same days, so rows may be counted twice."

    def doubts(self) -> Iterator[str]:
        """Those that bear on this query."""
        yield from self._repeating_joins()
        yield from self._idle_conditions()
        for table in self.tables:
            yield from (self._overlaps(table) if _may_overlap(table) else ())
            for part in (part for part in table.parts or [table.name] if part in self.session.imported):
                origin, remarks = self.session.imported[part]
                doubts = [*remarks.doubts[""], *self._of_columns(table, remarks)]
                yield from (f"{origin.file}, {doubt}.{how_to_settle(origin.file, doubt)}" for doubt in doubts)

    def _bears_on_it(self, column: str, rows: list[int] | None) -> bool:
        """A cell that could not be read does no harm in a row that the query leaves out for another reason."""
        matching = self._matching()
        if not rows or not matching or self.tables[0].parts:
            return True
        tested = filter(None, map(self.tables[0].column, names_in(conditions_of(matching))))
        if any(column == each.name or column in each.sql for each in tested):
            return True
        behind = reading.rows_behind(matching, "count(*)")
        keep_only(behind, [*conditions_of(behind), expression(f"row_in_file IN ({', '.join(map(str, rows))})")])
        return self._first(written(behind)) != (0,)

    def _of_columns(self, table: Profile, remarks: Remarks) -> Iterator[str]:
        nodes = (
            [node for node in self.tree.find_all(exp.Column) if self.schema.home(node) is table] if self.tree else []
        )
        made_of = " ".join(column.sql or column.name for node in nodes if (column := table.column(node.name)))
        yield from dict.fromkeys(c.doubt for node in nodes if (c := table.column(node.name)) and c.doubt)
        for column in (column for column in table.columns if not column.sql):
            if not self.tree or self.tree.is_star or re.search(rf"\b{re.escape(column.name)}\b", made_of):
                for doubt in remarks.doubts.get(column.name, []):
                    if self._bears_on_it(column.name, remarks.rows.get(doubt)):
                        yield f"column {column.name}: {doubt}"
            uses = [node.parent for node in nodes if node.name.lower() == column.name and column.declared == "TEXT"]
            if any(isinstance(use, exp.Sum | exp.Avg) or is_total(use) for use in uses):
                yield f"column {column.name} holds text, so its sum or average is not to be trusted"
            if any(isinstance(use, exp.Min | exp.Max | exp.Ordered) for use in uses) and advice.sorts_out_of_order(
                column.values
            ):
                name = column.name
                yield f"column {name} holds text, so 7 sorts after 40; CAST({name} AS REAL) sorts by number"

    def is_of_money_out(self) -> bool:
        nodes = self.tree.find_all(exp.Column) if self.tree else ()
        columns = (
            [c for t in self.tables for c in t.columns]
            if self.tree and self.tree.is_star
            else map(self.schema.column, nodes)
        )
        return any(column and column.role == "signed" for column in columns)
