"""What a model really sees. Ollama will render a request without running it, so we judge by that."""

import re
from collections.abc import Callable
from typing import Any, Literal

Render = Callable[[list[dict[str, Any]], list[dict[str, Any]]], str]  # of messages and tools; empty if it cannot
Continuation = Literal["", "plain", "after an empty thought"]

QUESTION = {"role": "user", "content": "Which probe?"}
PARAMETERS = {"type": "object", "properties": {"probe_key": {"type": "string"}}, "required": ["probe_key"]}
TOOL = {"type": "function", "function": {"name": "probe", "description": "Probe it.", "parameters": PARAMETERS}}
CALL = {"role": "assistant", "content": "", "tool_calls": [{"function": {"name": "probe", "arguments": {}}}]}
RESULT = {"role": "tool", "content": "Probed.", "tool_name": "probe"}
GO_STRUCT = re.compile(r"<nil>|\bmap\[|\{object ")
EMPTY_THOUGHT = {"thinking": "\n\n"}


def fault_with_tools(render: Render) -> str | None:
    """Empty if the model sees its tools whole, also after a result. None if the server does not say."""
    prompt = render([QUESTION, CALL, RESULT], [TOOL])
    if QUESTION["content"] not in prompt:
        return None
    if GO_STRUCT.search(prompt):
        return "its template writes them as Go structs"
    if "probe_key" not in prompt:
        return "its template leaves them out"
    return "" if RESULT["content"] in prompt else "its template leaves out their results"


def continuation(render: Render) -> Continuation:
    """How to send a reply's start, so that the prompt is the one that the model began it under, and then that start."""
    opening = render([QUESTION], []).rpartition(QUESTION["content"])[2]
    start = {"role": "assistant", "content": "A line\n"}
    if render([QUESTION, start], []).endswith(opening + start["content"]):
        return "plain"
    return (
        "after an empty thought"
        if render([QUESTION, start | EMPTY_THOUGHT], []).endswith(opening + start["content"])
        else ""
    )
