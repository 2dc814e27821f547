"""Tools from MCP servers. Each server keeps one connection, on an event loop in a thread of its own."""

import asyncio
import logging
import tempfile
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from anyio.from_thread import BlockingPortal, start_blocking_portal
from langchain_core.tools import BaseTool, StructuredTool
from langchain_mcp_adapters.sessions import Connection, create_session
from langchain_mcp_adapters.tools import load_mcp_tools
from mcp import ClientSession, StdioServerParameters, stdio_client

from graph_agent.errors import AgentError
from graph_agent.tools.mcp_config import read_connections
from graph_agent.tools.toolbox import check_names

START_SECONDS = 30


@asynccontextmanager
async def _stdio_session(connection: dict[str, Any], log: IO[str]) -> AsyncIterator[ClientSession]:
    # The adapter's own would let the server write to our terminal.
    parameters = StdioServerParameters.model_validate(connection)
    async with stdio_client(parameters, errlog=cast("Any", log)) as streams, ClientSession(*streams) as session:
        yield session


@asynccontextmanager
async def _served(opening: AbstractAsyncContextManager[ClientSession]) -> AsyncIterator[list[BaseTool]]:
    async with opening as session:
        async with asyncio.timeout(START_SECONDS):
            await session.initialize()
            tools = await load_mcp_tools(session)
        yield tools


def _cause(error: BaseException, log: IO[str]) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    log.seek(0)
    last_words = " ".join(log.read().split())[-300:]
    cause = f"no answer in {START_SECONDS} seconds" if isinstance(error, TimeoutError) else str(error) or repr(error)
    if status := getattr(getattr(error, "response", None), "status_code", None):
        cause = f"HTTP {status}"  # the full text repeats the URL, which may hold a key
    return cause + (f". It wrote: {last_words}" if last_words else "")


def _synchronous(tool: BaseTool, portal: BlockingPortal, *, trusted: bool) -> BaseTool:
    coroutine = cast("StructuredTool", tool).coroutine
    assert coroutine
    metadata = {"readOnlyHint": (tool.metadata or {}).get("readOnlyHint"), "needs_approval": not trusted}
    return tool.model_copy(
        update={"func": lambda **args: portal.call(lambda: coroutine(**args)), "coroutine": None, "metadata": metadata}
    )


@contextmanager
def mcp_tools(path: Path, trust: Collection[str]) -> Iterator[list[BaseTool]]:
    """`trust` names the servers and tools that need no approval. What a server says of itself does not count."""
    connections = read_connections(path)
    logging.getLogger("mcp").addHandler(logging.NullHandler())  # or it prints tracebacks of what we report below
    tools: list[BaseTool] = []
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        stack.callback(portal.call, portal.stop, True)  # a call that still hangs is cancelled, not awaited
        for name, connection in connections.items():
            log = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))
            stdio = connection["transport"] == "stdio"
            opening = _stdio_session(connection, log) if stdio else create_session(cast("Connection", connection))
            server = portal.wrap_async_context_manager(_served(opening))
            try:
                served = server.__enter__()
            except Exception as error:
                raise AgentError(f"The MCP server {name!r} in {path} did not start: {_cause(error, log)}") from None
            stack.callback(_disconnect, server)
            tools += [_synchronous(tool, portal, trusted=name in trust or tool.name in trust) for tool in served]
        check_names(trust, [*connections, *(tool.name for tool in tools)], "--trust")
        yield tools


def _disconnect(server: Any) -> None:
    with suppress(Exception):  # a server that already died has nothing left to close
        server.__exit__(None, None, None)
