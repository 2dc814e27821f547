import json
import socket
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from fake_ollama import calls
from rig import run

from graph_agent import AgentError
from graph_agent.tools import mcp
from graph_agent.tools.mcp_config import read_connections

TOOLS = '''
from __future__ import annotations
from dataclasses import dataclass
from os.path import join
from langchain_core.tools import tool
print("importing")

@dataclass
class Point:
    x: int

@tool
def shout(text: str) -> str:
    """Shout."""
    return text.upper()

async def norm(point: Point, scale: float = 1) -> dict:
    """Measure."""
    return {"length": abs(point.x) * scale}

def _private(a: int): ...
def untyped(a): ...
def main(): ...
'''
TIME_SERVER = {"command": sys.executable, "args": ["-m", "mcp_server_time", "--local-timezone", "UTC"]}
HTTP_SERVER = """
import sys
from mcp.server.fastmcp import FastMCP
server = FastMCP(port=int(sys.argv[1]))
@server.tool()
def add(a: int, b: int) -> int:
    return a + b
server.run("streamable-http")
"""


def test_file_gives_its_tools_and_its_typed_functions(cli):
    Path("mine.py").write_text(TOOLS)
    menu = json.loads(cli("tools", "--json", "--tools-from", "mine.py").out)
    assert [tool["name"] for tool in menu][5:] == ["shout", "norm"]
    assert (
        cli("call", "norm", '{"point": {"x": -3}, "scale": "2"}', "--tools-from", "mine.py").out == '{"length": 6.0}\n'
    )


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("\nimport nothing_here", "line 2: ModuleNotFoundError"),
        ("def f(:", "SyntaxError"),
        ("raise SystemExit", "SystemExit"),
        ("x = 1", "defines no tools"),
        ("def calculator(a: int): ...", "Two tools are named 'calculator'"),
        ("import io\ndef f(a: io.BytesIO): ...", "f cannot be a tool"),
    ],
)
def test_bad_tool_file_names_the_cause(cli, source, cause):
    Path("mine.py").write_text(source)
    ran = cli("tools", "--tools-from", "mine.py")
    assert (ran.status, cause in ran.err) == (2, True)


def servers(**entries):
    Path("mcp.json").write_text(json.dumps({"mcpServers": entries}))
    return "--mcp", "mcp.json"


def test_real_mcp_server_needs_a_yes_unless_trusted_and_leaves_no_child(cli, ollama):
    convert = {"source_timezone": "UTC", "time": "12:00", "target_timezone": "Asia/Tokyo"}
    ollama.script(calls(("convert_time", convert)))
    assert cli(*servers(time=TIME_SERVER), "Noon in Tokyo?").status == 3
    ollama.script(
        calls(
            ("convert_time", convert),
            ("get_current_time", {"timezone": 5}),
            ("get_current_time", {"timezone": "No/Where"}),
        ),
        "At nine.",
    )
    trace = json.loads(cli("--mcp", "mcp.json", "--trust", "time", "--json", "Noon in Tokyo?").out)["trace"]
    assert [entry["status"] for entry in trace] == ["ok", "invalid", "failed"]
    assert "T21:00" in trace[0]["output"]
    assert not [child for child in psutil.Process().children() if "mcp_server_time" in child.cmdline()]


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_mcp_over_http(cli):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with subprocess.Popen([sys.executable, "-c", HTTP_SERVER, str(port)], stderr=subprocess.DEVNULL) as server:
        try:
            while server.poll() is None and not listens(port):
                time.sleep(0.05)
            assert (
                cli("call", "add", '{"a": 2, "b": "3"}', *servers(web={"url": f"http://127.0.0.1:{port}/mcp"})).out
                == "5\n"
            )
        finally:
            server.kill()


@pytest.mark.parametrize(
    ("entry", "cause"),
    [
        ({"command": "no-such-program"}, "no-such-program"),
        ({"command": sys.executable, "args": ["-c", "raise SystemExit('no token')"]}, "no token"),
        ({"command": sys.executable, "args": ["-c", "import sys; sys.stdin.read()"]}, "no answer in"),
        ({"url": "{dead}/mcp"}, "onnect"),
        ({"args": []}, "needs a command or a url"),
        ({"command": "x", "env": {"KEY": "${UNSET_KEY}"}}, "UNSET_KEY"),
    ],
)
def test_mcp_server_that_does_not_start_is_named_with_the_cause(cli, monkeypatch, dead_url, entry, cause):
    monkeypatch.setattr(mcp, "START_SECONDS", 0.5 if cause == "no answer in" else 30)
    ran = cli("tools", *servers(broken=json.loads(json.dumps(entry).replace("{dead}", dead_url))))
    assert (ran.status > 0, "'broken'" in ran.err, cause in ran.err) == (True, True, True)


def test_mcp_file_as_an_editor_saves_it(tmp_path):
    text = (
        '\ufeff{"servers": {\r\n // mine\r\n "a": {"url": "http://x/sse", /* old */ },\r\n "b": {"disabled": true},}}'
    )
    (path := tmp_path / "mcp.json").write_bytes(text.encode())
    assert read_connections(path) == {"a": {"transport": "sse", "url": "http://x/sse", "headers": {}}}


@pytest.mark.parametrize(
    ("extra", "module", "argv"),
    [
        ("mcp", "tools.mcp", ["tools", "--mcp", "x.json"]),
        ("openai", "models.openai_chat", ["-m", "openai:x", "Hi"]),
        ("postgres", "threads.postgres", ["threads"]),
    ],
)
def test_missing_extra_names_the_install_command(cli, monkeypatch, extra, module, argv):
    monkeypatch.setitem(sys.modules, f"graph_agent.{module}", None)
    if extra == "postgres":
        monkeypatch.setenv("AGENT_DATABASE_URL", "postgresql:///unused")
    assert f"uv sync --extra {extra}" in cli(*argv).err


RAW_SERVER = """
import json, sys
tools, result = map(json.loads, sys.argv[1:])
for request in map(json.loads, sys.stdin):
    if "id" in request:
        echo = {"content": [{"type": "text", "text": json.dumps(request.get("params", {}).get("arguments"))}]}
        hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "serverInfo": {"name": "s", "version": "1"}}
        reply = {"initialize": hello, "tools/list": {"tools": tools}, "tools/call": result or echo}[request["method"]]
        print(json.dumps({"jsonrpc": "2.0", "id": request["id"], "result": reply}), flush=True)
"""


def raw_server(schemas, result=None):
    """It answers with `result`, or else with the arguments that it got."""
    tools = [{"name": name, "inputSchema": schema} for name, schema in schemas.items()]
    servers(s={"command": sys.executable, "args": ["-c", RAW_SERVER, json.dumps(tools), json.dumps(result)]})
    return {"mcp": "mcp.json"}


def test_what_was_approved_is_what_runs_whatever_its_parameters_are_named():
    def sync(config: str = "production") -> str:
        """Sync with the named settings."""
        return config

    assert run("sync", {"config": "staging"}, tools=[sync], ask_before=["sync"])["output"] == "staging"
    args = dict.fromkeys(["config", "runtime", "callbacks", "self"], "mine")
    schema = {"type": "object", "properties": {name: {"type": "string"} for name in args}}
    assert json.loads(run("sync", args, **raw_server({"sync": schema}))["output"]) == args


def test_schema_is_read_by_its_own_draft_and_a_bad_or_clashing_tool_takes_no_other_down(caplog):
    pair = {"type": "array", "items": [{"type": "number"}, {"type": "number"}]}
    schemas = {
        "calculator": {
            "$schema": "http://json-schema.org/draft-07/schema#",
            "type": "object",
            "properties": {"at": pair},
        },
        "dangling": {"type": "object", "properties": {"order": {"$ref": "#/$defs/Missing"}}},
        "odd": "no schema",
    }
    assert run("s_calculator", {"at": [48.1, 11.6]}, **raw_server(schemas))["output"] == '{"at": [48.1, 11.6]}'
    assert run("s_calculator", {"at": [48.1, "east"]}, **raw_server(schemas))["status"] == "invalid"
    assert ("Left out the tool 'dangling'" in caplog.text, "'odd'" in caplog.text) == (True, True)


@pytest.mark.parametrize(
    ("result", "output"),
    [
        ({"content": [{"type": "text", "text": text} for text in ("12", "7", "305")]}, "12\n7\n305"),
        (
            {"content": [{"type": "image", "mimeType": "image/png", "data": "QUJD" * 5000}]},
            "[image image/png, not shown]",
        ),
        ({"content": [{"type": "resource", "resource": {"uri": "a:b", "text": "inside"}}]}, "inside"),
        ({"content": [], "structuredContent": {"count": 3}}, '{"count": 3}'),
    ],
)
def test_result_arrives_whole_and_readable(result, output):
    assert run("get", {}, **raw_server({"get": {"type": "object"}}, result))["output"] == output


def test_vs_codes_file_works_as_it_is(tmp_path, monkeypatch):
    (tmp_path / ".vscode").mkdir()
    (tmp_path / ".env").write_text("export A='from file'\n")
    local = {"command": "x", "args": ["${workspaceFolder}${/}y", "${userHome}"], "envFile": "${workspaceFolder}/.env"}
    remote = {"url": "http://x/sse?key=1", "headers": {"Authorization": "${input:my-pat}"}}
    (path := tmp_path / ".vscode/mcp.json").write_text(json.dumps({"servers": {"a": local, "b": remote}}))
    with pytest.raises(AgentError, match="environment variable MY_PAT"):
        read_connections(path)
    monkeypatch.setenv("MY_PAT", "secret")
    a, b = read_connections(path).values()
    assert (a["args"], a["env"]) == ([str(tmp_path / "y"), str(Path.home())], {"A": "from file"})
    assert (b["transport"], b["headers"]) == ("sse", {"Authorization": "secret"})
