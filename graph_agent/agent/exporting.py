"""Taking a thread's latest result away. Its query runs again, since the thread keeps only the first rows."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from graph_agent.data.secrets import hidden_row, is_secret_name
from graph_agent.data.sql.connections import unfenced
from graph_agent.data.sql.database import Database
from graph_agent.data.sql.exporting import write_rows
from graph_agent.errors import FileExists, UsageError
from graph_agent.files import changed_since, drafting, write_atomically
from graph_agent.state import Result, State
from graph_agent.turn import Turn
from graph_agent.views import charts

FORMATS = (".csv", ".xlsx", ".svg", ".png")


def latest_query(state: State) -> Result:
    turn = Turn(state)
    for each in (turn, *turn.earlier_turns()):
        if found := [
            r for r in each.results if r["tool"] == "query_database" and each.stands(r) and not r.get("replaced")
        ]:
            return found[-1]
    raise UsageError("This thread has no result of a query. Ask about a table first.")


def staleness(query: Result) -> str:
    changed = ", ".join(path.name for path in changed_since(query.get("stamps", {})))
    return f"{changed} has changed since the answer." if changed else ""


@contextmanager
def result_of(state: State, *, behind: bool) -> Iterator[tuple[list[str], Iterator[Any]]]:
    """The columns and all the rows of the latest query, or those `behind` it."""
    from graph_agent.data.sql.account import rows_behind

    sql = unfenced(latest_query(state)["args"]["sql"])
    try:
        with Database.of(state["settings"]).session(sql) as session:
            if not (wanted := rows_behind(sql, session.tables) if behind else sql):
                raise UsageError(
                    "That query nests or combines others, so no one list of rows is behind it. Ask for the rows."
                )
            cursor = session.run(wanted)
            session.db.set_progress_handler(None, 0)  # the time limit is for a model's query, not for writing a file
            columns = [column[0] for column in cursor.description]
            has_secrets = any(map(is_secret_name, columns))
            yield columns, (hidden_row(columns, row) for row in cursor) if has_secrets else cursor
    except (sqlite3.Error, ValueError) as error:
        raise UsageError(f"The result cannot be had: {str(error).rstrip('.')}.") from None


def check_target(path: Path, *, overwrite: bool) -> None:
    if path.suffix.lower() not in FORMATS:
        raise UsageError(f"Cannot export to {path.name}. End the name with one of {', '.join(FORMATS)}.")
    if path.exists() and not overwrite:
        raise FileExists(f"{path} exists, and was left as it is. Name another file, or add --overwrite.")


def _chart(query: Result, suffix: str) -> bytes:
    if not (chart := charts.chart_of(query.get("data"))):
        raise UsageError("That result has no chart, which needs a column of labels or dates and one of numbers.")
    return charts.to_svg(chart).encode() if suffix == ".svg" else charts.to_png(chart)


def export(state: State, path: Path, *, rows: bool, overwrite: bool) -> str:
    check_target(path, overwrite=overwrite)
    query, suffix = latest_query(state), path.suffix.lower()
    changed = staleness(query)
    try:
        if suffix in (".svg", ".png"):
            write_atomically(path, _chart(query, suffix))
            return f"Wrote the chart to {path}. {changed}".strip()
        with drafting(path) as draft, result_of(state, behind=rows) as (columns, cells):
            count = write_rows(draft, suffix, columns, cells)
    except OSError as error:
        raise UsageError(f"Cannot write {path}: {error.strerror}. Check the folder.") from None
    return f"Wrote {count:,} row(s) to {path}." + (
        f" {changed} These rows are from it as it is now." if changed else ""
    )
