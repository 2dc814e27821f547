"""One tool call, under a time limit, that never raises because the tool did."""

import asyncio
import contextvars
import json
import threading
from concurrent.futures import Future
from typing import Any, NamedTuple

from langchain_core.messages import ToolCall, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool

from graph_agent import prompts
from graph_agent.state import Status

TIME_LIMIT_SECONDS = 30.0
MAX_OUTPUT_CHARACTERS = 200_000


class Outcome(NamedTuple):
    status: Status
    output: str


def _invoke(tool: BaseTool, args: dict[str, Any], loop: asyncio.AbstractEventLoop | None) -> Outcome:
    call = ToolCall(type="tool_call", id="call", name=tool.name, args=args)  # so that the status comes back too
    if not isinstance(tool, StructuredTool) or tool.func:
        result = tool.invoke(call)
    elif loop:
        result = asyncio.run_coroutine_threadsafe(tool.ainvoke(call), loop).result()
    else:
        result = asyncio.run(tool.ainvoke(call))
    if not isinstance(result, ToolMessage):
        return Outcome("ok", str(result))
    text = result.text or (json.dumps(result.content, default=str) if result.content else "")
    return Outcome("failed", prompts.tool_failed(text)) if result.status == "error" else Outcome("ok", text)


def run_tool(
    tool: BaseTool, args: dict[str, Any], *, guarded: bool, loop: asyncio.AbstractEventLoop | None = None
) -> Outcome:
    """An async tool runs on `loop`, where the caller has one, since its connections may belong to it."""
    future: Future[Outcome] = Future()

    def work() -> None:
        try:
            future.set_result(_invoke(tool, args, loop))
        except BaseException as error:  # a tool's sys.exit() is its own failure too
            cause = str(error) if isinstance(error, ValueError) else f"{type(error).__name__}: {error}"
            future.set_result(Outcome("failed", prompts.tool_failed(cause)))

    # A thread cannot be killed, and only a daemon one lets the program exit while it hangs.
    threading.Thread(target=contextvars.copy_context().run, args=(work,), daemon=True).start()
    limit = (tool.metadata or {}).get("timeout", TIME_LIMIT_SECONDS)
    try:
        status, output = future.result(limit)
    except TimeoutError:
        return Outcome("unknown" if guarded else "failed", prompts.timed_out(limit, may_have_run=guarded))
    output = prompts.shortened(output, MAX_OUTPUT_CHARACTERS) if output.strip() else prompts.NO_OUTPUT
    return Outcome(status, output.encode(errors="replace").decode())  # the store takes no lone surrogate
