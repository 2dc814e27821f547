"""A small HTTP server that speaks Ollama's API, and OpenAI's under /v1, from a script of replies."""

import json
import re
import threading
import time
import zlib
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


def calls(*pairs):
    """A reply with structured calls: calls(("calculator", {"expression": "1+1"}))."""
    return {"message": {"tool_calls": [{"function": {"name": name, "arguments": args}} for name, args in pairs]}}


def calculate(expression):
    return calls(("calculator", {"expression": expression}))


def failure(status, error):
    return {"http_error": {"status": status, "error": error}}


class FakeOllama(ThreadingHTTPServer):
    """A reply is text, a dict (`message`, `done_reason`, `http_error`, `raw`, `delay`) or a function of the request.

    The last reply repeats. A `done_reason` of None ends the stream without its last line.
    """

    daemon_threads = True
    request_queue_size = 256

    def __init__(self, *replies, port=0):
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.models = {"tiny:1b": ["completion", "tools"], "embedder": ["embedding"]}
        self.shown = {}  # what /api/show says of a model, beyond the above
        self.props = {}  # what llama.cpp says of its template
        self.embedded = []
        self.requests, self.replies = [], list(replies)
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()

    def script(self, *replies):
        self.replies = list(replies)

    def next_reply(self, request):
        self.requests.append(request)
        reply = self.replies.pop(0) if len(self.replies) > 1 else self.replies[0]
        reply = reply(request) if callable(reply) else reply
        return {"message": {"content": reply}} if isinstance(reply, str) else reply

    def stop(self):
        self.shutdown()
        self.server_close()


def ollama_lines(message, reason, error):
    pieces = [{"thinking": message["thinking"]}] if message.get("thinking") else []
    pieces += [{"content": word} for word in re.findall(r"\s*\S+|\s+", message.get("content") or "")]
    pieces += [{"tool_calls": message["tool_calls"]}] if message.get("tool_calls") else []
    lines = [{"message": {"role": "assistant", "content": ""} | piece, "done": False} for piece in pieces]
    if error:
        lines.append({"error": error["error"]})
    elif reason:
        counts = {"prompt_eval_count": 10, "eval_count": len(pieces)}
        lines.append({"message": {"role": "assistant", "content": ""}, "done": True, "done_reason": reason} | counts)
    return [json.dumps(line, ensure_ascii=False) + "\n" for line in lines]


def openai_lines(message, reason, error):
    tool_calls = [
        {
            "index": i,
            "id": f"c{i}",
            "function": call["function"] | {"arguments": json.dumps(call["function"]["arguments"])},
        }
        for i, call in enumerate(message.get("tool_calls", []))
    ]
    choices = [{"delta": {"role": "assistant", "content": message.get("content"), "tool_calls": tool_calls}}]
    choices += [{"delta": {}, "finish_reason": reason}] if reason else []
    return [f"data: {json.dumps({'id': 'r', 'choices': [{'index': 0} | choice]})}\n\n" for choice in choices]


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *args):
        pass

    def send(self, status, body):
        with suppress(ConnectionError):  # the client may hang up early
            content = (body if isinstance(body, str) else json.dumps(body)).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

    def do_GET(self):
        self.send(
            200, {"version": "0.24.0", "models": [{"name": name} for name in self.server.models]} | self.server.props
        )

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self.path == "/api/show":
            known = {"capabilities": self.server.models.get(request["model"], [])}
            return self.send(200, known | self.server.shown.get(request["model"], {}))
        if self.path == "/api/embed":  # texts are alike only if both are about medicine
            self.server.embedded += request["input"]
            places = [
                0 if re.search(r"(?i)doctor|\bGP\b", text) else 1 + zlib.crc32(text.encode()) % 999
                for text in request["input"]
            ]
            return self.send(200, {"embeddings": [[float(at == place) for at in range(1000)] for place in places]})
        if request.get("_debug_render_only"):
            closing = "" if self.server.shown[request["model"]]["template"] == "open" else "<end>"
            return self.send(200, {"_debug_info": {"rendered_template": request["messages"][-1]["content"] + closing}})
        reply = self.server.next_reply(request)
        time.sleep(reply.get("delay", 0))
        error = reply.get("http_error")
        if error and error["status"] != 200:
            return self.send(error["status"], {"error": error["error"]})
        write = openai_lines if self.path.startswith("/v1") else ollama_lines
        lines = write(reply.get("message") or {}, reply.get("done_reason", "stop"), error)
        return self.send(200, reply.get("raw", "".join(lines)))
