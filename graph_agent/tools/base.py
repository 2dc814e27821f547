"""What the graph needs to know about a tool, beyond its schema."""

from collections.abc import Callable
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool


def read_only_tool(function: Callable[..., str]) -> BaseTool:
    """A tool that changes nothing. The key is MCP's, so its servers' tools can say the same."""
    return StructuredTool.from_function(function, metadata={"readOnlyHint": True})


def guarded_tool(function: Callable[..., str], preview: Callable[..., str] | None = None) -> BaseTool:
    """A tool that always needs a yes. `preview` takes its arguments and shows what the call would do."""
    return StructuredTool.from_function(function, metadata={"needs_approval": True, "preview": preview})


def is_read_only(tool: BaseTool) -> bool:
    return bool((tool.metadata or {}).get("readOnlyHint"))


def is_guarded(tool: BaseTool) -> bool:
    return bool((tool.metadata or {}).get("needs_approval"))


def preview_of(tool: BaseTool, args: dict[str, Any]) -> str:
    preview = (tool.metadata or {}).get("preview")
    try:
        return preview(**args) if preview else ""
    except (OSError, ValueError) as error:
        return f"No preview: {error}"
