"""The tools that change the user's files and database. Each needs a yes."""

import sqlite3
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import BaseTool
from pydantic import AfterValidator, Field

from graph_agent.data import editing
from graph_agent.data.effects import Effect
from graph_agent.data.snapshots import digest
from graph_agent.data.sql import changes
from graph_agent.data.sql.connections import MAX_SECONDS
from graph_agent.data.workspace import Workspace
from graph_agent.state import Call
from graph_agent.tools.base import approval_in, guarded_tool

EDITS: dict[str, Callable[..., str]] = {
    "write_file": editing.rewritten,
    "edit_file": editing.replaced,
    "append_file": editing.appended,
}


def editing_tools(workspace: Workspace) -> list[BaseTool]:
    inside = AfterValidator(workspace.inside)

    def plan(tool: str, args: dict[str, Any], drafts: dict[Path, editing.Change]) -> editing.Change:
        rest = {name: value for name, value in args.items() if name != "path"}
        return editing.plan(workspace, args["path"], lambda existing: EDITS[tool](existing, **rest), drafts)

    def preview(calls: Sequence[Call]) -> Effect:
        drafts: dict[Path, editing.Change] = {}
        for call in (call for call in calls[:-1] if call["tool"] in EDITS):
            with suppress(ValueError):  # one that fails leaves its file as it was
                change = plan(call["tool"], call["args"], drafts)
                drafts[change.file] = change
        return Effect(plan(calls[-1]["tool"], calls[-1]["args"], drafts).describe())

    def save(tool: str, config: RunnableConfig, **args: str) -> str:
        change = plan(tool, args, {})
        approval_in(config).before_writing(digest(change.content))
        change.save()
        return f"Saved {change.name}."

    def write_file(path: Annotated[str, inside], content: str, config: RunnableConfig) -> str:
        """Create a text file in the user's folder, or replace all of its content."""
        return save("write_file", config, path=path, content=content)

    def edit_file(
        path: Annotated[str, inside], old: Annotated[str, Field(min_length=1)], new: str, config: RunnableConfig
    ) -> str:
        """Replace one piece of text in a file."""
        return save("edit_file", config, path=path, old=old, new=new)

    def append_file(path: Annotated[str, inside], text: str, config: RunnableConfig) -> str:
        """Add lines at the end of a file."""
        return save("append_file", config, path=path, text=text)

    return [
        guarded_tool(function, preview=preview, changes_file=lambda args: workspace.locate(args["path"]))
        for function in (write_file, edit_file, append_file)
    ]


def change_tool(path: Path, advise: Callable[[str, str], str]) -> BaseTool:
    def preview(calls: Sequence[Call]) -> Effect:
        return changes.trial(path, [call["args"]["sql"] for call in calls if call["tool"] == "change_database"])

    def change_database(sql: str, config: RunnableConfig) -> str:
        """Change the user's SQLite database with INSERT, UPDATE, DELETE or CREATE statements."""
        shown, before_writing = approval_in(config)
        try:
            rows = changes.change(path, sql, shown.get("reach") if shown else None, before_writing)
        except sqlite3.Error as error:
            hint = " Leave out BEGIN, COMMIT, ATTACH and PRAGMA." if "authoriz" in str(error) else ""
            raise ValueError(f"{advise(str(error), sql)}{hint} Nothing was changed.") from None
        return f"Done. {rows} row(s) changed."

    return guarded_tool(
        change_database,
        preview=preview,
        changes_file=lambda args: changes.refuse_if_too_large(path),
        timeout=3 * MAX_SECONDS,
    )
