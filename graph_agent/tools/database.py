"""The tool that queries the user's tables."""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import partial
from typing import TYPE_CHECKING, Any

from langchain_core.tools import BaseTool

from graph_agent import prompts
from graph_agent.data.secrets import hidden_row
from graph_agent.data.sql import advice
from graph_agent.data.sql.connections import unfenced
from graph_agent.data.sql.database import Database, Session
from graph_agent.data.sql.question import Question
from graph_agent.errors import UsageError
from graph_agent.files import stamp_of
from graph_agent.state import KEPT_CHARACTERS, KEPT_ROWS, SHOWN_ROWS, Facts, Rows
from graph_agent.tools.base import Found, read_only_tool
from graph_agent.tools.changing import change_tool

if TYPE_CHECKING:
    from graph_agent.data.sql.account import Account

MAX_CELL_CHARACTERS = 500
ROWS_BEHIND = 100  # kept with a result, for the page; `export --rows` has them all
IMPORT_SECONDS = 900
BRIEFING_CHARACTERS = 3000  # past this, only the tables' names


def _cell(value: object) -> object:
    if isinstance(value, bytes):
        return f"[{len(value)} bytes]"
    if isinstance(value, float) and value in (float("inf"), float("-inf")):
        return str(value)
    return prompts.shortened(value, MAX_CELL_CHARACTERS) if isinstance(value, str) else value


def _fetch(session: Session, sql: str, limit: int) -> tuple[list[str], list[Any]]:
    """One row more than `limit`, to tell whether that is all."""
    with closing(session.run(sql)) as cursor:
        return [column[0] for column in cursor.description or []], cursor.fetchmany(limit + 1)


def _kept(columns: list[str], rows: Sequence[Sequence[Any]], limit: int) -> Rows:
    from graph_agent.data.sql.account import tidy

    kept, size = [], 0
    for row in rows[:limit]:
        kept.append([_cell(tidy(cell)) for cell in hidden_row(columns, row)])
        if (size := size + len(json.dumps(kept[-1]))) > KEPT_CHARACTERS:
            break
    return Rows(columns=columns, rows=kept, complete=len(kept) == len(rows))


def _lines(data: Rows, account: "Account") -> list[str]:
    from graph_agent.data.sql.additions import totals

    columns, rows = data["columns"], data["rows"]
    lines = [json.dumps(row, ensure_ascii=False) for row in [columns, *rows[:SHOWN_ROWS]]] if rows else ["No rows."]
    if rows[SHOWN_ROWS:] or not data["complete"]:
        lines.append(f"[only the first {len(lines) - 1} rows are shown; use WHERE, COUNT or SUM]")
    elif rows[1:]:
        lines.append(f"[{len(rows)} rows]")
        account.also.append(str(len(rows)))
    elif not any(cell for row in rows for cell in row):
        lines += account.absent_values()
    if data["complete"]:
        lines += [f"[{total}]" for total in totals(account, columns)]
    imported = account.session.imported
    for origin, of_the_file in (imported[table.name] for table in account.tables if table.name in imported):
        if of_the_file.set_aside:
            lines.append(f"[{origin.file}: set aside {'; '.join(of_the_file.set_aside)}]")
    return lines


def _advise(database: Database, error: str, sql: str) -> str:
    with suppress(sqlite3.Error):
        return advice.after_error(error, sql, database.profiles())
    return f"{error}."


def _answer(database: Database, sql: str) -> Found:
    from graph_agent.data.sql.account import Account, rows_behind
    from graph_agent.data.sql.additions import names
    from graph_agent.data.sql.doubts import doubts
    from graph_agent.data.sql.remarks import remarks

    with database.session(sql) as session:
        stamps = {
            table.name: {str(path): stamp_of(path) for path in database.files_of(table)} for table in session.tables
        }
        columns, rows = _fetch(session, sql, KEPT_ROWS)
        data, account = _kept(columns, rows, KEPT_ROWS), Account(session, sql, rows)
        lines, notes = _lines(data, account), list(doubts(account))
        lines += [f"[{name}]" for name in names(account, database.own_profiles())]
        by_name = sorted(account.tables, key=lambda table: table.name)
        facts = Facts(
            data=data,
            reading=account.reading(),
            remarks=remarks(account),
            nothing=account.nothing(),
            also=account.also,
            outgoing=account.is_of_money_out(),
            sources=list(dict.fromkeys(name for table in by_name for name in table.files or [table.name])),
            stamps={path: stamp for table in account.tables for path, stamp in stamps[table.name].items()},
            notes=notes,
        )
        if facts["nothing"]:
            facts["nothing"] = " ".join([facts["nothing"], *facts["remarks"]])
            facts["is_absent"] = account.lacks_what_was_sought()
        if behind := rows_behind(sql, session.tables):
            with suppress(sqlite3.Error):
                facts["behind"] = _kept(*_fetch(session, behind, ROWS_BEHIND), ROWS_BEHIND)
    return Found("\n".join([*lines, *(f"[{note}]" for note in notes)]), facts)


def _briefing(database: Database) -> str:
    """The tables of a folder come with each question instead, so that one start of the prompt serves every folder."""
    own = database.own_profiles()
    tables = "\n".join(profile.create for profile in own)
    if len(tables) > BRIEFING_CHARACTERS:
        tables = prompts.shortened(", ".join(profile.name for profile in own), BRIEFING_CHARACTERS // 2)
    return prompts.tables_opened(tables)


def database_tools(database: Database) -> list[BaseTool]:
    try:
        briefing = _briefing(database)
    except sqlite3.Error as error:
        raise UsageError(f"Cannot open {database.path}: {error}. Give --sqlite an existing SQLite database.") from None
    except ValueError as error:
        raise UsageError(f"Cannot open the workspace: {error}") from None

    def query_database(sql: str) -> Found:
        """Read the user's tables with one SQLite SELECT statement."""
        try:
            return _answer(database, unfenced(sql))
        except sqlite3.Error as error:
            if "authoriz" not in str(error):
                raise ValueError(_advise(database, str(error), sql)) from None
            other = ", or call change_database to change the database" if database.path else ""
            raise ValueError(f"{error}. This tool only reads: use SELECT{other}.") from None

    def mend(sql: str, question: Question | None = None) -> tuple[str, list[str]]:
        from graph_agent.data.sql.fitting import mended

        with suppress(sqlite3.Error, ValueError):  # the query itself will say why the tables cannot be read
            return mended(unfenced(sql), database.profiles(), question)
        return sql, []

    query = read_only_tool(query_database, timeout=IMPORT_SECONDS, briefing=briefing, mends_query=mend)
    return [query, change_tool(database.path, partial(_advise, database))] if database.path else [query]
