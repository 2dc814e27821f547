"""MCP by its specification: one server's trouble is its own."""

import json
import sys
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from rig import ask, stubborn

from graph_agent import Agent
from graph_agent.testing import call

SERVER = """
import json, sys
log, has_tools = sys.argv[1], sys.argv[2] == "1"
for line in sys.stdin:
    request = json.loads(line)
    print(line, end="", file=open(log, "a"), flush=True)
    if "id" not in request or request["method"] == "tools/call":
        continue
    if request["method"] == "initialize":
        about = {"protocolVersion": "2025-11-25", "serverInfo": {"name": "s", "version": "1"}}
        reply = {"result": about | {"capabilities": {"tools" if has_tools else "prompts": {}}}}
    elif has_tools:
        reply = {"result": {"tools": [{"name": "slow", "inputSchema": {"type": "object"}}]}}
    else:
        reply = {"error": {"code": -32601, "message": "Method not found"}}
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"]} | reply), flush=True)
"""


def config(root, **servers):
    (root / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
    return root / "mcp.json"


def stdio(root, has_tools):
    return {"command": sys.executable, "args": ["-c", SERVER, str(root / "log"), str(has_tools)]}


def test_mcp_server_with_only_prompts_does_not_stop_the_rest(tmp_path):
    assert ask("Hello?", "Hello.", mcp=config(tmp_path, s=stdio(tmp_path, 1), p=stdio(tmp_path, 0))).answer


def test_mcp_session_is_begun_again_after_404(tmp_path):
    begun = []

    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *a):
            pass

        def send(self, status, body=None):
            content = json.dumps(body).encode() if body else b""
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Mcp-Session-Id", str(len(begun)))
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        def do_GET(self):
            self.send(405)

        do_DELETE = do_GET

        def do_POST(self):
            r = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if "id" not in r:
                return self.send(202)
            begun.extend([1] * (r["method"] == "initialize"))
            if r["method"] == "tools/call" and self.headers["Mcp-Session-Id"] == "1":
                return self.send(404)
            result = {
                "initialize": {
                    "protocolVersion": "2025-11-25",
                    "capabilities": {"tools": {}},
                    "serverInfo": {"name": "s", "version": "1"},
                },
                "tools/list": {"tools": [{"name": "look", "inputSchema": {"type": "object"}}]},
                "tools/call": {"content": [{"type": "text", "text": "seen"}]},
            }
            return self.send(200, {"jsonrpc": "2.0", "id": r["id"], "result": result[r["method"]]})

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        model = stubborn(call("look"), "Done.", call("look"), "Done.")
        with Agent(
            model, mcp=config(tmp_path, s={"url": f"http://127.0.0.1:{server.server_port}/mcp"}), trust=["s"]
        ) as agent:
            outputs = [agent.ask("Please look.").trace[0]["output"] for _ in range(2)]
        server.shutdown()
    assert outputs[1] == "seen", outputs


def test_call_that_times_out_is_cancelled_and_may_have_run(tmp_path, monkeypatch):
    monkeypatch.setattr("graph_agent.tools.running.TIME_LIMIT_SECONDS", 0.2)
    model = stubborn(call("slow"), "Done.")
    with Agent(model, mcp=config(tmp_path, s=stdio(tmp_path, 1)), trust=["s"]) as agent:
        assert agent.ask("Go on.").trace[0]["status"] == "unknown"
        for _ in range(200):
            if "cancelled" in (log := (tmp_path / "log").read_text()):
                break
            time.sleep(0.02)
    made, cancelled = map(json.loads, log.splitlines()[-2:])
    assert cancelled["params"]["requestId"] == made["id"]
