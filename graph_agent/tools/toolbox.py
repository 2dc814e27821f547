"""The tools of one graph: the allowlist, their schemas, and which need a yes."""

import inspect
from collections import Counter
from collections.abc import Callable, Iterable
from typing import Any, cast
from uuid import uuid4

from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool

from graph_agent import prompts
from graph_agent.errors import UsageError
from graph_agent.parsing.arguments import find_problem, match_tool_name, repair_arguments
from graph_agent.state import Call, RawCall, Refusal, Repair
from graph_agent.tools.base import Found, traits
from graph_agent.tools.builtin import default_tools
from graph_agent.tools.running import Outcome


def _call_id() -> str:
    return uuid4().hex[:9]  # Mistral's templates take no other length


def as_tool(tool: BaseTool | Callable[..., Any]) -> BaseTool:
    if isinstance(tool, BaseTool):
        return tool
    if not callable(tool):
        raise UsageError(f"A tool is a function, a LangChain tool or a name on the menu, not {type(tool).__name__}.")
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
        self.guarded = {
            tool.name for tool in listed if traits(tool).get("needs_approval") or asked & {tool.name, "all"}
        }
        unguarded = {tool.name: traits(tool) for tool in listed if tool.name not in self.guarded}
        self.look_ups = {name: found["look_up"] for name, found in unguarded.items() if "look_up" in found}
        self.has_data = any(traits(tool).keys() & {"look_up", "mends_query"} for tool in listed)
        self.query_tool = next((tool.name for tool in listed if "mends_query" in traits(tool)), None)
        self.offered = [d for tool, d in zip(listed, self.definitions, strict=True) if not traits(tool).get("aside")]
        readers = [(tool.name, reads) for tool in listed if (reads := traits(tool).get("reads_equation"))]
        self.equation_readers = sorted(readers, key=lambda reader: reader[1]("1 + 1") is not None)  # the general last
        self.is_for_sums = len(readers) > 2 and not self.has_data  # of numbers, units and dates

    def check(self, raw: RawCall) -> Call:
        """Repairs its form, and holds it to the allowlist and the schema."""
        name = match_tool_name(raw["name"], self.tools)
        args, repairs = repair_arguments(raw["arguments"], self.schemas[name] if name else {"properties": {"": {}}})
        refusal = None
        if not name:
            refusal = Refusal(kind="unknown_tool", text=prompts.unknown_tool(raw["name"], self.tools))
        elif problem := find_problem(args, self.tools[name], self.schemas[name]):
            refusal = Refusal(kind="bad_arguments", text=problem)
        if name and name != raw["name"]:
            repairs.insert(0, Repair(kind="tool_name", before=raw["name"], after=name))
        return Call(
            id=_call_id(),
            tool=name or raw["name"],
            args=args if isinstance(args, dict) else {},
            repairs=repairs,
            guarded=name in self.guarded,
            refusal=refusal,
        )

    def call_for(self, expression: str) -> Call | None:
        """The call that works out an expression of the model's, if a tool takes it."""
        for name, reads in self.equation_readers:
            if (args := reads(expression)) is not None:
                guarded = name in self.guarded
                return Call(
                    id=_call_id(), tool=name, args=args, repairs=[], guarded=guarded, refusal=None, equation=expression
                )
        return None

    def foresee(self, call: Call) -> Outcome:
        """What a call of `call_for` would give. For checking only: it is not a run of the tool."""
        try:
            found = cast("Any", self.tools[call["tool"]]).func(**call["args"])
        except ValueError as error:
            return Outcome("failed", prompts.tool_failed(str(error)))
        return Outcome("ok", found) if isinstance(found, str) else Outcome("ok", *found[1])

    def foresee_sum(self, expression: str) -> Found | None:
        """The same for an expression of a check's own. None if no tool takes it, or it fails."""
        call = self.call_for(expression)
        outcome = self.foresee(call) if call else None
        return Found(outcome.output, outcome.facts) if outcome and outcome.facts else None

    def conversions(self, text: str) -> list[str]:
        finders = filter(None, (traits(tool).get("conversions") for tool in self.tools.values()))
        return [conversion for find in finders for conversion in find(text)]
