"""What the graph needs to know about a tool, beyond its schema. A tool says it in its metadata, under these keys."""

from collections.abc import Callable, Sequence
from pathlib import Path
from types import CodeType
from typing import Any, NamedTuple, TypedDict, Unpack, cast

from langchain_core.runnables import RunnableConfig
from langchain_core.tools import ArgsSchema, BaseTool, StructuredTool

from graph_agent.data.effects import Effect, WouldFail, reaches_further
from graph_agent.data.snapshots import digest_of
from graph_agent.state import Call, Facts, Passage, Preview, Quantity


class Found(NamedTuple):
    """A result of one of our own tools: its text for the model, and its value."""

    text: str
    facts: Facts

    @property
    def value(self) -> str:
        """Of a quantity."""
        return str(self.facts["data"]["value"])


def quantity(text: str, value: str, unit: str = "", also: Sequence[str] = ()) -> Found:
    facts = Facts(data=Quantity(value=value, unit=unit))
    if also:
        facts["also"] = [*also]
    return Found(text, facts)


class Asked(NamedTuple):
    question: str
    before: str = ""  # the questions that it may follow on from
    sources: Sequence[str] = ()  # of the latest answer
    is_personal: bool = False  # it speaks of the user's own things
    is_advice: bool = False
    query: str = ""  # behind the latest answer
    answer: str = ""


class Approval(NamedTuple):
    """What a guarded tool finds in its config, under `approval`."""

    shown: Preview | None = None
    before_writing: Callable[[str], None] = lambda digest: None  # told what the file is about to hold, for undo


def approval_in(config: RunnableConfig) -> Approval:
    return cast("Approval", config.get("configurable", {}).get("approval") or Approval())


class Traits(TypedDict, total=False):
    readOnlyHint: bool  # it changes nothing. The key is MCP's, so its servers' tools can say the same
    needs_approval: bool
    repeatable: bool  # the same call may give another result, as a die or a clock does
    computes: bool  # its result is worked out from its arguments, not looked up
    typed: bool  # its result is a Found, so its numbers are in its data
    timeout: float
    remote: bool  # it runs elsewhere, and may go on after we have given up
    aside: bool  # it runs if it is called, but the model is not told of it
    briefing: str  # for the system prompt: what the user has opened
    preview: Callable[[Sequence[Call]], Effect]  # what the last of these calls would do, after the others
    changes_file: Callable[[dict[str, Any]], Path]  # so that a change to it can be noticed, and taken back
    reads_equation: Callable[[str], dict[str, Any] | None]  # its arguments for an expression in the model's working
    conversions: Callable[[str], list[str]]  # between each two units of a kind that a text names
    look_up: Callable[[Asked], list[Passage]]  # what the model should see along with a question
    mends_query: Callable[..., tuple[str, list[str]]]  # it runs SQL: a query without its sure faults, and those


def traits(tool: BaseTool | None) -> Traits:
    return cast("Traits", (tool and tool.metadata) or {})


_schemas: dict[CodeType, ArgsSchema] = {}


def _tool_of(function: Callable[..., Any], name: str | None, metadata: dict[str, Any]) -> StructuredTool:
    """Each agent makes its folder's tools anew from the same code, and their schemas are most of what that costs."""
    known = _schemas.get(function.__code__)
    tool = StructuredTool.from_function(function, name=name, args_schema=known, metadata=metadata)
    _schemas[function.__code__] = tool.args_schema
    return tool


def read_only_tool(function: Callable[..., str | Found], name: str | None = None, **more: Unpack[Traits]) -> BaseTool:
    def with_artifact(*args: Any, **kwargs: Any) -> tuple[str, Found | None]:
        found = function(*args, **kwargs)
        return (found, None) if isinstance(found, str) else (found.text, found)

    tool = _tool_of(function, name, {"readOnlyHint": True, **more})
    if function.__annotations__["return"] is not str:
        tool.func, tool.response_format = with_artifact, "content_and_artifact"
        tool.metadata = {**traits(tool), "typed": True}
    return tool


def guarded_tool(function: Callable[..., str], **more: Unpack[Traits]) -> BaseTool:
    """A tool that always needs a yes."""
    return _tool_of(function, None, {"needs_approval": True, **more})


def files_at_stake(tool: BaseTool | None, args: dict[str, Any]) -> dict[str, str]:
    """The file that a call would change, with a digest of what it holds now."""
    locate = traits(tool).get("changes_file")
    try:
        return {str(path := locate(args)): digest_of(path)} if locate else {}
    except (OSError, ValueError):  # the call will say what is wrong
        return {}


def preview_of(tool: BaseTool | None, call: Call, earlier: Sequence[Call] = ()) -> Preview:
    """On the outcome of the `earlier` calls, which run before it."""
    preview, files = traits(tool).get("preview"), files_at_stake(tool, call["args"])
    try:
        effect = preview([*earlier, call]) if preview else Effect("")
    except WouldFail as error:
        return Preview(text=f"As things stand, this fails: {error}", files=files, failure=str(error))
    except (OSError, ValueError) as error:
        return Preview(text=f"No preview: {error}", files=files)
    if effect.reach is None:
        return Preview(text=effect.text, files=files)
    return Preview(text=effect.text, files={}, reach=effect.reach)  # a write to other rows spoils no yes


def still_covers(shown: Preview, now: Preview, *, was_edited: bool) -> bool:
    """Whether a yes to what was `shown` is a yes to what the call would do `now`."""
    if "reach" in now:
        return not reaches_further(now["reach"], shown.get("reach", {}))
    return shown["files"] == now["files"] and (was_edited or shown["text"] == now["text"])
