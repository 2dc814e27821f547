"""One tool call, under a time limit, that never raises because the tool did."""

import asyncio
import contextvars
import json
import threading
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from graph_agent import prompts
from graph_agent.state import KEPT_CHARACTERS, Facts, Status
from graph_agent.tools.base import Approval, Found, traits

TIME_LIMIT_SECONDS = 30.0
SWALLOWED = {"config", "runtime", "run_manager", "callbacks", "self"}


class Outcome(NamedTuple):
    status: Status
    output: str
    facts: Facts | None = None


def _block(block: Any) -> str:
    if not isinstance(block, dict):
        return str(block)
    inner = block["resource"] if block.get("type") == "resource" else block
    if block.get("type") in ("text", "resource") and "text" in inner:
        return str(inner["text"])
    if block.get("type") in ("image", "image_url", "audio", "video", "file", "resource"):
        named = " ".join(str(inner[key]) for key in ("mimeType", "mime_type", "uri") if inner.get(key))
        return f"[{block['type']} {named[:200]}, not shown]"
    return json.dumps(block, default=str, ensure_ascii=False)


def readable(blocks: Sequence[Any]) -> str:
    """Each block of a result on a line of its own. A picture is named, not spelled out."""
    return "\n".join(map(_block, blocks))


def _with_arguments_bound(tool: StructuredTool, args: dict[str, Any]) -> StructuredTool:
    """LangChain takes an argument named `config`, and some others, for its own. Bound first, it gets through."""
    if isinstance(tool.args_schema, type) and issubclass(tool.args_schema, BaseModel):
        parsed = tool.args_schema.model_validate(args)
        args = {name: getattr(parsed, name) for name in type(parsed).model_fields}
    bound = {name: partial(function, **args) for name in ("func", "coroutine") if (function := getattr(tool, name))}
    return tool.model_copy(update={**bound, "args_schema": {"type": "object", "properties": {}}})


def _kept(artifact: Any) -> Facts | None:
    """Someone else's artifact, as plain data, if it is small enough to store."""
    with suppress(ValueError, TypeError):  # the call worked all the same
        text = json.dumps(to_jsonable_python(artifact, fallback=str, bytes_mode="base64"))
        if artifact is not None and len(text) <= KEPT_CHARACTERS:
            return Facts(data=json.loads(text))
    return None


def _invoke(
    tool: BaseTool, args: dict[str, Any], approval: Approval | None, loop: asyncio.AbstractEventLoop | None
) -> Outcome:
    if isinstance(tool, StructuredTool) and args.keys() & SWALLOWED:
        tool, args = _with_arguments_bound(tool, args), {}
    call = ToolCall(type="tool_call", id="call", name=tool.name, args=args)  # so that the status comes back too
    if not isinstance(tool, StructuredTool) or tool.func:
        result = tool.invoke(call, {"configurable": {"approval": approval}} if "preview" in traits(tool) else None)
    elif loop:
        result = asyncio.run_coroutine_threadsafe(tool.ainvoke(call), loop).result()
    else:
        result = asyncio.run(tool.ainvoke(call))
    if not isinstance(result, ToolMessage):
        return Outcome("ok", str(result))
    if isinstance(result.artifact, Found):
        return Outcome("ok", result.artifact.text, result.artifact.facts)
    text = result.content if isinstance(result.content, str) else readable(result.content)
    if result.status == "error":
        return Outcome("failed", prompts.tool_failed(text))
    return Outcome("ok", text, _kept(result.artifact))


def run_tool(
    tool: BaseTool,
    args: dict[str, Any],
    *,
    guarded: bool,
    approval: Approval | None = None,
    loop: asyncio.AbstractEventLoop | None = None,
) -> Outcome:
    """An async tool runs on `loop`, where the caller has one, since its connections may belong to it."""
    future: Future[Outcome] = Future()

    def work() -> None:
        try:
            future.set_result(_invoke(tool, args, approval, loop))
        except BaseException as error:  # a tool's sys.exit() is its own failure too
            if isinstance(error, TimeoutError) and traits(tool).get("remote"):
                future.set_exception(error)
                return
            cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
            future.set_result(Outcome("failed", prompts.tool_failed(cause)))

    # A thread cannot be killed, and only a daemon one lets the program exit while it hangs.
    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    limit = traits(tool).get("timeout", TIME_LIMIT_SECONDS)
    try:
        status, output, facts = future.result(limit)
    except TimeoutError:
        may_have_run = guarded or bool(traits(tool).get("remote"))
        return Outcome("unknown" if may_have_run else "failed", prompts.timed_out(limit, may_have_run=may_have_run))
    output = prompts.shortened(output, KEPT_CHARACTERS) if output.strip() else prompts.NO_OUTPUT
    return Outcome(status, output.encode(errors="replace").decode(), facts)  # the store takes no lone surrogate
