"""The tools that a thread's settings put on the menu."""

from contextlib import ExitStack
from pathlib import Path

from langchain_core.tools import BaseTool

from graph_agent.data.workspace import Workspace
from graph_agent.errors import needs_extra
from graph_agent.state import Settings
from graph_agent.tools.base import traits
from graph_agent.tools.builtin import default_tools
from graph_agent.tools.changing import editing_tools
from graph_agent.tools.database import database_tools
from graph_agent.tools.folder import reading_tools
from graph_agent.tools.from_file import tools_from_file
from graph_agent.tools.toolbox import Toolbox, check_names

# Offered beside a database, these draw its questions: one about stadiums went to the system's load.
NOT_ABOUT_DATA = ("get_system_load", "check_service_status", "convert_units")


def _aside_from_data(tool: BaseTool) -> BaseTool:
    if tool.name not in NOT_ABOUT_DATA:
        return tool
    return tool.model_copy(update={"metadata": {**traits(tool), "aside": True, "briefing": ""}})


def open_toolbox(settings: Settings, own: list[BaseTool] | None, stack: ExitStack) -> Toolbox:
    """`own` stands in for the built-in tools. MCP connections last until `stack` closes."""
    tools = list(own or [])
    if own is None or "tools" in settings:
        built_in = [tool for tool in default_tools() if tool.name not in {mine.name for mine in own or []}]
        has_data = "tools" not in settings and ("workspace" in settings or "sqlite" in settings)
        tools += map(_aside_from_data, built_in) if has_data else built_in
    workspace = Workspace(Path(settings["workspace"])) if "workspace" in settings else None
    if workspace:
        tools += reading_tools(workspace) + editing_tools(workspace)
    if workspace or "sqlite" in settings:
        is_guarded = {"all", "query_database"} & set(settings.get("ask_before", []))  # then no row is read unasked
        database = Path(settings["sqlite"]) if "sqlite" in settings else None
        tools += database_tools(database, workspace, with_values=not is_guarded)
    for path in settings.get("tools_from", []):
        tools += tools_from_file(Path(path))
    if "mcp" in settings:
        with needs_extra("mcp"):
            from graph_agent.tools.mcp import mcp_tools
        tools += stack.enter_context(
            mcp_tools(Path(settings["mcp"]), settings.get("trust", []), [tool.name for tool in tools])
        )

    names = [tool.name for tool in tools]
    chosen, asked = settings.get("tools", names), settings.get("ask_before", [])
    check_names(chosen, names, "--tools")
    check_names(set(asked) - {"all"}, names, "--ask-before")
    return Toolbox([tool for tool in tools if tool.name in chosen], [n for n in asked if n in (*chosen, "all")])
