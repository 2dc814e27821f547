"""The `mcpServers` file that other MCP clients read too."""

import json
import os
import re
import sys
from getpass import getpass
from io import StringIO
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dotenv import dotenv_values
from pydantic import AliasChoices, BaseModel, ConfigDict, Field, ValidationError

from graph_agent.errors import UsageError
from graph_agent.files import read_text

# A string, or else what editors allow in these files and JSON does not: a comment or a trailing comma.
NOT_JSON = re.compile(r'("(?:[^"\\]|\\.)*+")|//[^\n]*|/\*.*?\*/|,(?=\s*+[}\]])', re.DOTALL)


class Server(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True)

    command: str | None = None
    args: list[str] | None = None
    env: dict[str, str | None] | None = None
    envFile: str | None = None
    cwd: str | None = None
    url: str | None = Field(None, validation_alias=AliasChoices("url", "serverUrl", "httpUrl"))
    headers: dict[str, str] | None = None
    type: str | None = Field(None, validation_alias=AliasChoices("type", "transport"))
    disabled: bool | None = None


class Variables:
    """What ${...} stands for in the files of VS Code, Cursor and Claude."""

    def __init__(self, path: Path, inputs: Any) -> None:
        self.folder = path.parent.parent if path.parent.name in (".vscode", ".cursor") else path.parent
        self.inputs = (
            {item.get("id"): item for item in inputs if isinstance(item, dict)} if isinstance(inputs, list) else {}
        )
        self.known = {
            "workspaceFolder": str(self.folder),
            "workspaceFolderBasename": self.folder.name,
            "userHome": str(Path.home()),
            "pathSeparator": os.sep,
            "/": os.sep,
        }

    def _input(self, name: str) -> str:
        variable, declared = re.sub(r"\W", "_", name).upper(), self.inputs.get(name, {})
        if (value := os.environ.get(variable, os.environ.get(name, declared.get("default")))) is not None:
            return str(value)
        if not (sys.stdin and sys.stdin.isatty()):
            raise ValueError(f"it needs the input {name!r}. Put it in the environment variable {variable}")
        return getpass(f"The MCP input {name!a} (or set {variable}): ")

    def _value(self, match: re.Match[str]) -> str:
        if match[1].startswith("input:") and match[1] not in self.known:
            self.known[match[1]] = self._input(match[1].removeprefix("input:"))
        name, has_default, default = match[1].removeprefix("env:").partition(":-")
        if (found := self.known.get(match[1], os.environ.get(name, default if has_default else None))) is None:
            raise ValueError(f"it needs the environment variable {name}, which is not set")
        return found

    def expanded(self, text: str) -> str:
        return re.sub(r"\$\{([^{}]+)\}", self._value, text)


def _connection(server: Server, variables: Variables) -> dict[str, Any]:
    expanded = variables.expanded
    if server.command:
        env_file = read_text(variables.folder / expanded(server.envFile)) if server.envFile else ""
        from_file = {
            name: value for name, value in dotenv_values(stream=StringIO(env_file)).items() if value is not None
        }
        return {
            "transport": "stdio",
            "command": os.path.expanduser(expanded(server.command)),
            "args": [expanded(argument) for argument in server.args or []],
            "env": from_file
            | {name: expanded(value) for name, value in (server.env or {}).items() if value is not None},
            "cwd": variables.folder / expanded(server.cwd or "."),  # not ours: a thread resumes from any folder
        }
    if not server.url:
        raise ValueError("it needs a command or a url")
    url = expanded(server.url)
    sse = server.type == "sse" or (not server.type and urlsplit(url).path.rstrip("/").endswith("/sse"))
    headers = {name: expanded(value) for name, value in (server.headers or {}).items()}
    return {"transport": "sse" if sse else "streamable_http", "url": url, "headers": headers}


def read_connections(path: Path) -> dict[str, dict[str, Any]]:
    """Each server's name, and its connection as langchain-mcp-adapters takes it."""
    text = read_text(path)
    for _ in range(2):  # a comment may stand between a trailing comma and its bracket
        text = NOT_JSON.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)
    try:
        config = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise UsageError(f"{path} is not valid JSON: {error}.") from None
    config = config.get("mcp", config) if isinstance(config, dict) else config  # in VS Code's settings.json
    servers = config.get("mcpServers") or config.get("servers") if isinstance(config, dict) else None
    if not isinstance(servers, dict):
        raise UsageError(f'{path} names no servers. Write {{"mcpServers": {{"name": {{"command": "..."}}}}}}.')
    connections, variables = {}, Variables(path, config.get("inputs"))
    for name, entry in servers.items():
        try:
            if not (server := Server.model_validate(entry)).disabled:
                connections[name] = _connection(server, variables)
        except ValidationError as error:
            problem = error.errors()[0]
            raise UsageError(
                f"{path}, server {name!r}: {'.'.join(map(str, problem['loc']))}: {problem['msg']}."
            ) from None
        except ValueError as error:
            raise UsageError(f"{path}, server {name!r}: {error}.") from None
    return connections
