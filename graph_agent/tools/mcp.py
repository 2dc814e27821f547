"""Tools from MCP servers. Each server keeps one connection, on an event loop in a thread of its own."""

import asyncio
import logging
import re
import tempfile
from collections.abc import AsyncIterator, Collection, Iterator
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, cast

from anyio.from_thread import BlockingPortal, start_blocking_portal
from langchain_core.tools import BaseTool, StructuredTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from langchain_core.utils.json_schema import dereference_refs
from langchain_mcp_adapters.sessions import Connection, create_session
from mcp import ClientSession, McpError, StdioServerParameters, stdio_client
from mcp.types import ClientNotification, ClientRequest
from pydantic import BaseModel, ConfigDict

from graph_agent.errors import AgentError
from graph_agent.parsing.arguments import validator_of
from graph_agent.tools import running
from graph_agent.tools.mcp_config import read_connections
from graph_agent.tools.running import readable
from graph_agent.tools.toolbox import check_names

START_SECONDS = 30


@asynccontextmanager
async def _stdio_session(connection: dict[str, Any], log: IO[str]) -> AsyncIterator[ClientSession]:
    # The adapter's own would let the server write to our terminal.
    parameters = StdioServerParameters.model_validate(connection)
    async with stdio_client(parameters, errlog=cast("Any", log)) as streams, ClientSession(*streams) as session:
        yield session


class _AsItCame(BaseModel):
    """The SDK's own types refuse a whole list for one bad tool in it."""

    model_config = ConfigDict(extra="allow")


async def _request(session: ClientSession, method: str, **params: Any) -> dict[str, Any]:
    request = ClientRequest.model_validate({"method": method, "params": params})
    return (await session.send_request(request, _AsItCame)).model_dump()


@asynccontextmanager
async def _served(
    opening: AbstractAsyncContextManager[ClientSession],
) -> AsyncIterator[tuple[ClientSession, list[Any]]]:
    async with opening as session:
        async with asyncio.timeout(START_SECONDS):
            has_tools = (await session.initialize()).capabilities.tools is not None
            try:
                pages = [await _request(session, "tools/list")]
            except McpError:
                if has_tools:
                    raise
                pages = [{}]  # it serves only prompts or resources
            while cursor := pages[-1].get("nextCursor"):
                pages.append(await _request(session, "tools/list", cursor=cursor))
        yield session, [tool for page in pages for tool in page.get("tools") or []]


async def _call(session: ClientSession, name: str, args: dict[str, Any], seconds: float) -> dict[str, Any]:
    request_id = session._request_id  # the SDK has no public way to cancel; tests/test_mcp_protocol.py watches this
    try:
        async with asyncio.timeout(seconds):
            return await _request(session, "tools/call", name=name, arguments=args)
    except TimeoutError:
        cancelled = {"method": "notifications/cancelled", "params": {"requestId": request_id, "reason": "timed out"}}
        await session.send_notification(ClientNotification.model_validate(cancelled))
        raise


class _Server:
    def __init__(self, connection: dict[str, Any], portal: BlockingPortal, stack: ExitStack) -> None:
        self.connection, self.portal, self.stack = connection, portal, stack
        self.log = stack.enter_context(tempfile.TemporaryFile("w+", errors="replace"))  # noqa: SIM115

    def connect(self) -> list[Any]:
        """Its tools."""
        is_stdio = self.connection["transport"] == "stdio"
        opening = (
            _stdio_session(self.connection, self.log)
            if is_stdio
            else create_session(cast("Connection", self.connection))
        )
        served = self.portal.wrap_async_context_manager(_served(opening))
        self.session, tools = served.__enter__()
        self.stack.callback(_disconnect, served)
        return tools

    def call(self, name: str, args: dict[str, Any]) -> dict[str, Any]:
        seconds = running.TIME_LIMIT_SECONDS
        try:
            return self.portal.call(_call, self.session, name, args, seconds)
        except McpError as error:
            if error.error.message != "Session terminated" or self.connection["transport"] == "stdio":
                raise
        self.connect()  # a 404: the server had forgotten the session, so the call never ran
        return self.portal.call(_call, self.session, name, args, seconds)


def _cause(error: BaseException, log: IO[str]) -> str:
    while isinstance(error, BaseExceptionGroup):
        error = error.exceptions[0]
    log.seek(0)
    last_words = " ".join(log.read().split())[-300:]
    cause = f"no answer in {START_SECONDS} seconds" if isinstance(error, TimeoutError) else str(error) or repr(error)
    if status := getattr(getattr(error, "response", None), "status_code", None):
        cause = f"HTTP {status}"  # the full text repeats the URL, which may hold a key
    return cause + (f". It wrote: {last_words}" if last_words else "")


def _tool(described: dict[str, Any], server: _Server, *, trusted: bool) -> BaseTool:
    """Raises if its name or its schema cannot be used."""
    name, schema = described["name"], described.get("inputSchema") or {}
    validator_of(schema)
    schema = {"type": "object", "properties": {}} | dereference_refs(schema)

    def call(**args: Any) -> str:
        result = server.call(name, args)
        structured = result.get("structuredContent")
        has_text = any(block.get("type") == "text" for block in result.get("content") or [])
        text = readable([*(result.get("content") or []), *([] if structured is None or has_text else [structured])])
        if result.get("isError"):
            raise ValueError(text)
        return text

    metadata = {
        "readOnlyHint": (described.get("annotations") or {}).get("readOnlyHint"),
        "needs_approval": not trusted,
        "remote": True,
    }
    description = described.get("description") or name
    tool = StructuredTool(name=name, description=description, args_schema=schema, func=call, metadata=metadata)
    convert_to_openai_tool(tool)
    return tool


@contextmanager
def mcp_tools(path: Path, trust: Collection[str], taken: Collection[str] = ()) -> Iterator[list[BaseTool]]:
    """`trust` names the servers and tools that need no approval. What a server says of itself does not count."""
    connections = read_connections(path)
    logging.getLogger("mcp").addHandler(logging.NullHandler())  # or it prints tracebacks of what we report below
    tools: list[BaseTool] = []
    names: list[str] = []
    with ExitStack() as stack:
        portal = stack.enter_context(start_blocking_portal())
        stack.callback(portal.call, portal.stop, True)  # a call that still hangs is cancelled, not awaited
        for name, connection in connections.items():
            server = _Server(connection, portal, stack)
            try:
                served = server.connect()
            except Exception as error:
                cause, program = _cause(error, server.log), str(connection.get("command", ""))
                if "WinError 2]" in cause:  # which, unlike other systems' errors, names no file
                    cause = f"there is no program {program!r}. Give its whole path."
                raise AgentError(f"The MCP server {name!r} in {path} did not start: {cause}") from None
            for described in served:
                own_name = str(described.get("name") if isinstance(described, dict) else None)
                is_taken = own_name in (*taken, *(tool.name for tool in tools))
                names.append(re.sub(r"\W", "_", f"{name}_{own_name}") if is_taken else own_name)
                try:
                    tools.append(_tool(described, server, trusted=name in trust or names[-1] in trust))
                    tools[-1].name = names[-1]
                except Exception as error:  # whatever is wrong with one tool, the others work
                    cause = str(error).partition("\n")[0][:200]
                    logging.getLogger("graph_agent").warning("Left out the tool %a of %a: %a", own_name, name, cause)
        check_names(trust, [*connections, *names], "--trust")
        yield tools


def _disconnect(server: Any) -> None:
    with suppress(Exception):  # a server that already died has nothing left to close
        server.__exit__(None, None, None)
