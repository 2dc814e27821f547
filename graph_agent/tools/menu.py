"""The tools that a thread's settings put on the menu."""

from contextlib import ExitStack
from pathlib import Path
from typing import Unpack

from langchain_core.tools import BaseTool

from graph_agent.data.finding.meaning import Embedder
from graph_agent.data.sql.database import Database
from graph_agent.errors import needs_extra
from graph_agent.state import Settings
from graph_agent.tools.base import Traits, traits
from graph_agent.tools.builtin import default_tools
from graph_agent.tools.changing import editing_tools
from graph_agent.tools.database import database_tools
from graph_agent.tools.folder import reading_tools
from graph_agent.tools.from_file import tools_from_file
from graph_agent.tools.looking import Looking
from graph_agent.tools.toolbox import Toolbox, check_names

LOOKING = ("search_files", "query_database")


def _with_traits(tool: BaseTool, **more: Unpack[Traits]) -> BaseTool:
    return tool.model_copy(update={"metadata": {**traits(tool), **more}})


def _data_tools(settings: Settings, embed: Embedder | None) -> list[BaseTool]:
    """What needs a yes to be read, or is not on the menu, is not looked at beforehand either."""
    database = Database.of(settings)
    workspace = database.workspace
    tools = [*(reading_tools(workspace) + editing_tools(workspace) if workspace else []), *database_tools(database)]
    asked = settings.get("ask_before", [])
    free = {name for name in settings.get("tools", LOOKING) if name not in asked and "all" not in asked}
    looking = Looking(
        database if "query_database" in free else None, workspace if "search_files" in free else None, embed
    )
    return [_with_traits(tool, look_up=looking) if tool.name in LOOKING else tool for tool in tools]


def open_toolbox(
    settings: Settings, own: list[BaseTool] | None, stack: ExitStack, embed: Embedder | None = None
) -> Toolbox:
    """`own` stands in for the built-in tools. MCP connections last until `stack` closes."""
    tools, has_data = list(own or []), "workspace" in settings or "sqlite" in settings
    if own is None or "tools" in settings:
        built_in = [tool for tool in default_tools() if tool.name not in {mine.name for mine in own or []}]
        # Offered beside data, they draw its questions: one about stadiums went to the system's load.
        are_aside = has_data and "tools" not in settings
        tools += [_with_traits(tool, aside=True, briefing="") for tool in built_in] if are_aside else built_in
    if has_data:
        tools += _data_tools(settings, embed)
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
