"""The tools of one graph: the allowlist, their schemas, and which need a yes."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any

from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from graph_agent.errors import UsageError
from graph_agent.tools.base import is_guarded
from graph_agent.tools.builtin import default_tools


def as_tool(tool: BaseTool | Callable[..., Any]) -> BaseTool:
    if isinstance(tool, BaseTool):
        return tool
    description = inspect.getdoc(tool) or tool.__name__.replace("_", " ")
    if inspect.iscoroutinefunction(tool):
        return StructuredTool.from_function(coroutine=tool, description=description)
    return StructuredTool.from_function(tool, description=description)


def check_names(names: Iterable[str], known: Iterable[str], option: str) -> None:
    if unknown := sorted(set(names) - set(known)):
        raise UsageError(f"{option} names no tool: {', '.join(unknown)}. The tools are: {', '.join(known)}.")


class Toolbox:
    def __init__(self, tools: Iterable[BaseTool | Callable[..., Any]] | None, ask_before: Iterable[str] = ()) -> None:
        listed = default_tools() if tools is None else [as_tool(tool) for tool in tools]
        if clashes := [name for name, count in Counter(tool.name for tool in listed).items() if count > 1]:
            raise UsageError(f"Two tools are named {clashes[0]!r}. Rename one of them.")
        self.tools = {tool.name: tool for tool in listed}
        self.definitions = [convert_to_openai_tool(tool) for tool in listed]
        self.schemas: dict[str, dict[str, Any]] = {
            tool.name: definition["function"].get("parameters", {})
            for tool, definition in zip(listed, self.definitions, strict=True)
        }
        asked = {ask_before} if isinstance(ask_before, str) else set(ask_before)
        check_names(asked - {"all"}, self.tools, "--ask-before")
        self.guarded = {tool.name for tool in listed if is_guarded(tool) or asked & {tool.name, "all"}}
