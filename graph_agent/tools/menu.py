"""The tools that a thread's settings put on the menu."""

from contextlib import ExitStack
from pathlib import Path

from langchain_core.tools import BaseTool

from graph_agent.errors import needs_extra
from graph_agent.state import Settings
from graph_agent.tools.builtin import default_tools
from graph_agent.tools.data.database import database_tools
from graph_agent.tools.data.workspace import workspace_tools
from graph_agent.tools.from_file import tools_from_file
from graph_agent.tools.toolbox import Toolbox, check_names


def open_toolbox(settings: Settings, own: list[BaseTool] | None, stack: ExitStack) -> Toolbox:
    """`own` stands in for the built-in tools. MCP connections last until `stack` closes."""
    tools = list(own or [])
    if own is None or "tools" in settings:
        tools += [tool for tool in default_tools() if tool.name not in {mine.name for mine in own or []}]
    if "workspace" in settings:
        tools += workspace_tools(Path(settings["workspace"]))
    if "sqlite" in settings:
        tools += database_tools(Path(settings["sqlite"]))
    for path in settings.get("tools_from", []):
        tools += tools_from_file(Path(path))
    if "mcp" in settings:
        with needs_extra("mcp"):
            from graph_agent.tools.mcp import mcp_tools
        tools += stack.enter_context(mcp_tools(Path(settings["mcp"]), settings.get("trust", [])))

    names = [tool.name for tool in tools]
    chosen, asked = settings.get("tools", names), settings.get("ask_before", [])
    check_names(chosen, names, "--tools")
    check_names(set(asked) - {"all"}, names, "--ask-before")
    return Toolbox([tool for tool in tools if tool.name in chosen], [n for n in asked if n in (*chosen, "all")])
