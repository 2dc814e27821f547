"""The `mcpServers` file that other MCP clients read too."""

import json
import os
import re
from pathlib import Path
from typing import Any

from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from graph_agent.errors import UsageError
from graph_agent.files import read_text

# A string, or else what editors allow in these files and JSON does not: a comment or a trailing comma.
NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?\*/|,(?=\s*+[}\]])', re.DOTALL)


class Server(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] | None = None
    env: dict[str, str] | None = None
    cwd: str | None = None
    url: str | None = Field(None, validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] | None = None
    type: str | None = Field(None, validation_alias=AliasChoices("type", "transport"))
    disabled: bool | None = None


def _expanded(text: str) -> str:
    def value(match: re.Match[str]) -> str:
        if (found := os.environ.get(match[1], match[2])) is None:
            raise ValueError(f"it needs the environment variable {match[1]}, which is not set")
        return found

    return re.sub(r"\$\{(?:env:)?(\w+)(?::-([^}]*))?\}", value, text)


def _connection(server: Server, folder: Path) -> dict[str, Any]:
    if server.command:
        return {
            "transport": "stdio",
            "command": os.path.expanduser(_expanded(server.command)),
            "args": [_expanded(argument) for argument in server.args or []],
            "env": {name: _expanded(value) for name, value in (server.env or {}).items()},
            "cwd": folder / _expanded(server.cwd or "."),  # not ours: a thread resumes from any folder
        }
    if not server.url:
        raise ValueError("it needs a command or a url")
    sse = server.type == "sse" or (not server.type and server.url.rstrip("/").endswith("/sse"))
    headers = {name: _expanded(value) for name, value in (server.headers or {}).items()}
    return {"transport": "sse" if sse else "streamable_http", "url": _expanded(server.url), "headers": headers}


def read_connections(path: Path) -> dict[str, dict[str, Any]]:
    """Each server's name, and its connection as langchain-mcp-adapters takes it."""
    text = read_text(path)
    for _ in range(2):  # a comment may stand between a trailing comma and its bracket
        text = NOT_JSON.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    try:
        config = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON: {error}.") from None
    servers = config.get("mcpServers") or config.get("servers") if isinstance(config, dict) else None
    if not isinstance(servers, dict):
        raise UsageError(f'{path} names no servers. Write {{"mcpServers": {{"name": {{"command": "..."}}}}}}.')
    connections = {}
    for name, entry in servers.items():
        try:
            if not (server := Server.model_validate(entry)).disabled:
                connections[name] = _connection(server, path.parent)
        except ValidationError as error:
            problem = error.errors()[0]
            raise UsageError(
                f"{path}, server {name!r}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
            ) from None
        except ValueError as error:
            raise UsageError(f"{path}, server {name!r}: {error}.") from None
    return connections
