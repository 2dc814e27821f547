"""A query without its sure faults, and held to its question."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from sqlglot import exp
from sqlglot.errors import SqlglotError

from graph_agent.data.names import quoted, spelling
from graph_agent.data.sql import mends
from graph_agent.data.sql.asked_change import percent_change
from graph_agent.data.sql.asked_counts import COUNT_FITS
from graph_agent.data.sql.asked_figure import FIGURE_FITS, is_finished_by_code
from graph_agent.data.sql.asked_order import ORDER_FITS
from graph_agent.data.sql.asked_rows import ROW_FITS
from graph_agent.data.sql.asked_share import share_of_the_last
from graph_agent.data.sql.asked_totals import TOTAL_FITS
from graph_agent.data.sql.question import Question
from graph_agent.data.sql.reading import is_plain
from graph_agent.data.sql.slips import without_slips
from graph_agent.data.sql.syntax import MAX_CHARACTERS, Schema, aggregates, parse, written
from graph_agent.data.sql.truth import words_as_truth
from graph_agent.data.sql.voids import void_columns, without_voids
from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sample import Column
from graph_agent.errors import Senseless

FITS = (*ROW_FITS, *FIGURE_FITS)
LAST_FITS = (*COUNT_FITS, *TOTAL_FITS, *ORDER_FITS)  # each may leave a subquery, which the other mends pass by
EVERY_ROW = re.compile(
    r"\b(cancel|void|refund|bounc|declin|quot|fail|booked|placed|scheduled|if (every|all\b|nobody|no one|none))"
    r"|\binclud\w+ (all|any|every|those|(the )?ones)"
)


class Mended(NamedTuple):
    sql: str
    faults: list[str]


def _divides_by_itself(division: exp.Div) -> bool:
    part = division.this.unnest() if isinstance(division.this, exp.Paren) else division.this
    return bool(aggregates(division)) and division.expression in (
        part.flatten() if isinstance(part, exp.Mul) else [part]
    )


def _holds_only_words(column: Column) -> bool:
    is_text = column.kind == "text" and column.has_all_values and not column.summed_as
    return is_text and bool(column.values) and not any(re.match(r"\W*\d", value) for value in column.values)


def _used_as_a_number(node: exp.Expr) -> exp.Expr | None:
    """The total or the arithmetic that it goes into, also as the THEN of a CASE."""
    use = node.parent.parent.parent if node.arg_key == "true" and node.parent and node.parent.parent else node.parent
    return use if isinstance(use, exp.Sum | exp.Avg | exp.Median | exp.Mul | exp.Div | exp.Sub) else None


def _refuse_nonsense(tree: exp.Expr, schema: Schema) -> None:
    """What is surely wrong, and has no one mend."""
    for total in tree.find_all(exp.Sum, exp.Avg, exp.Median):
        if (column := schema.column(total.this)) and column.kind == "date":
            raise Senseless(f"{column.name} is a date, so {written(total)} means nothing.")
        if column and column.role == "balance" and isinstance(total, exp.Sum) and not tree.find(exp.Subquery, exp.CTE):
            raise Senseless(f"{column.name} is a running balance, so {written(total)} means nothing.")
    for node in tree.find_all(exp.Column):
        if (use := _used_as_a_number(node)) and (column := schema.column(node)) and _holds_only_words(column):
            raise Senseless(f"{column.name} is text such as {column.values[0]!r}, so {written(use)} means nothing.")
    for function in tree.find_all(exp.TsOrDsToTimestamp, exp.Date):
        column = schema.column(function.this)
        if column and column.kind == "text" and column.values and not re.match(r"\d{4}-|\d\d:", column.values[0]):
            raise Senseless(f"{column.name} is text such as {column.values[0]!r}, and no date. Compare it with LIKE.")
    for division in filter(_divides_by_itself, tree.find_all(exp.Div)):
        raise Senseless(
            f"it divides {written(division.expression)} by itself. For a share, put the condition of the part in "
            "sum(CASE WHEN ... THEN ... END), not in WHERE."
        )


def _refuse_words_for_numbers(tree: exp.Expr, schema: Schema) -> None:
    """After the mends, which may find the word in another column."""
    for test in tree.find_all(exp.EQ, exp.Like):
        if mends.is_a_word_for_a_number(test, schema):
            raise Senseless(f"{test.this.name} holds numbers, so it is never {test.expression.name!r}.")


def _to_the_table_shown(tree: exp.Expr, schema: Schema, shown: str) -> Iterator[str]:
    known = {*schema.profiles, *(cte.alias.lower() for cte in tree.find_all(exp.CTE))}
    tables = list(tree.find_all(exp.Table))
    columns, table = [node.name for node in tree.find_all(exp.Column)], schema.profiles.get(shown.lower())
    if isinstance(tree, exp.Select) and table and columns and not tables and all(map(table.column, columns)):
        tree.from_(exp.table_(shown, quoted=quoted(shown) != shown), copy=False)
        yield "the query has no FROM"
    if shown and len(names := {table.name.lower() for table in tables}) == 1 and not names & known and all(names):
        yield f"there is no table {tables[0].name}"
        for named in tables:
            alias = named.alias or (named.name if any(column.table for column in tree.find_all(exp.Column)) else None)
            named.replace(exp.table_(shown, quoted=quoted(shown) != shown, alias=alias))


def _unknown_qualifiers(tree: exp.Expr, schema: Schema) -> Iterator[str]:
    """As in gig.fee, where the one table has another name."""
    tables = schema.tables(tree) if is_plain(tree) else {}
    for node in tree.find_all(exp.Column):
        if node.table.lower() not in ("", *tables) and any(table.column(node.name) for table in tables.values()):
            yield f"no table is called {node.table}"
            node.set("table", None)


def _read_quoted_texts(tree: exp.Expr, schema: Schema) -> None:
    """As SQLite does: in shop = "Oak", the word is a text unless something has that name."""
    if tree.find(exp.CTE):  # it may give its columns any name
        return
    aliases = {node.alias.lower() for node in tree.find_all(exp.Alias)}
    for node in [node for node in tree.find_all(exp.Column) if node.this.args.get("quoted") and not node.table]:
        test = node.parent
        is_compared = isinstance(test, exp.EQ | exp.NEQ | exp.In | exp.Like) and schema.column(test.this)
        is_a_name = node.name.lower() in aliases or any(table.column(node.name) for table in schema.profiles.values())
        if is_compared and not is_a_name:
            node.replace(exp.Literal.string(node.name))


def _asks_for_voids(tree: exp.Expr, schema: Schema, question: Question) -> bool:
    """ "Including no-shows" does, and "including VAT" does not."""
    voids = (spelling(str(value)).lower() for each in void_columns(tree, schema) for value in each.values)
    names_one = "includ" in question.whole and any(void[2:] and void in spelling(question.whole) for void in voids)
    return bool(names_one or EVERY_ROW.search(question.whole))


def _faults(tree: exp.Expr, schema: Schema, question: Question | None) -> Iterator[str]:
    _read_quoted_texts(tree, schema)
    yield from mends.both_at_once(tree)  # first, since the fits take each condition by itself
    if question:
        yield from _to_the_table_shown(tree, schema, question.table)
        yield from _unknown_qualifiers(tree, schema)
        yield from (whole := [*percent_change(tree, schema, question)])
        for table in schema.tables(tree).values() if is_plain(tree) and not whole else ():
            for fit in FITS:
                yield from fit(tree, table, schema, question)
    yield from words_as_truth(tree, schema)
    _refuse_nonsense(tree, schema)
    for mend in mends.SURE:
        yield from mend(tree, schema)
    for mend in mends.LIKELY if question else ():
        yield from mend(tree, schema)
    _refuse_words_for_numbers(tree, schema)
    if question:
        for fit in LAST_FITS:
            for table in schema.tables(tree).values() if is_plain(tree) else ():
                yield from fit(tree, table, schema, question)
        yield from () if _asks_for_voids(tree, schema, question) else without_voids(tree, schema)


def _first_of_several(sql: str, schema: Schema, question: Question) -> exp.Expr | None:
    """For a share or a comparison, a small model writes a query for each side."""
    first, *others = re.split(r"(?i)(?:;|\n|\bUNION(?: ALL)?)\s*(?=SELECT\b)", sql)
    tree = parse(first) if others else None
    tables = schema.tables(tree).values() if tree and is_plain(tree) else ()
    return tree if tree and any(is_finished_by_code(tree, table, schema, question) for table in tables) else None


def mended(sql: str, profiles: Sequence[Profile], question: Question | None = None) -> Mended:
    """Without its sure faults. With its `question`, it is ours to finish too."""
    if len(sql) > MAX_CHARACTERS:
        return Mended(sql, [])
    schema = Schema(profiles)
    if question and (share := share_of_the_last(schema, question)):
        return Mended(written(share), ["the question asks for the last figure as a share"])
    named, faults = without_slips(sql, profiles)
    tree = parse(named)
    try:
        tree = (question and _first_of_several(named, schema, question)) or tree
        faults += _faults(tree, schema, question) if tree else ()
    except SqlglotError:  # a name that only SQLite can read
        faults = []
    return Mended(written(tree), list(dict.fromkeys(faults))) if tree and faults else Mended(sql, [])
