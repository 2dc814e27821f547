"""The half of `model` that collects a streamed reply."""

import json
import time
from typing import cast
from uuid import uuid4

from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.utils.utils import LC_ID_PREFIX

from graph_agent.errors import MalformedReply
from graph_agent.nodes.answers import EarlyStop
from graph_agent.nodes.request import Request
from graph_agent.parsing.text_calls import split_thinking
from graph_agent.state import FORMAT_VERSION, ModelStep, RawCall, State


def _raw_calls(message: AIMessage) -> list[RawCall]:
    if isinstance(message, AIMessageChunk):  # its parsed calls would silently complete broken JSON
        return [{"name": call["name"] or "", "arguments": call["args"] or ""} for call in message.tool_call_chunks]
    valid = [RawCall(name=call["name"], arguments=json.dumps(call["args"])) for call in message.tool_calls]
    return valid + [{"name": c["name"] or "", "arguments": c["args"] or ""} for c in message.invalid_tool_calls]


class Reply:
    """Entered around the stream, where it turns a call that the server could not parse into a reply to judge."""

    def __init__(self, request: Request, early_stop: EarlyStop, seen: int) -> None:
        self.request, self.early_stop, self.seen = request, early_stop, seen
        self.chunks: list[AIMessage] = []
        self.stopped_early = False
        self.malformed: MalformedReply | None = None
        self.started = time.perf_counter()

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        self.malformed = error if isinstance(error, MalformedReply) else None
        return self.malformed is not None

    def add(self, chunk: AIMessage) -> bool:
        """True when the rest of the reply is not worth waiting for."""
        # Asked one chunk late, so that a reply which is ending anyway arrives whole.
        self.stopped_early = bool(self.chunks and chunk.text) and self.early_stop.after(self.chunks[-1].text)
        self.chunks.append(chunk)
        return self.stopped_early

    def update(self) -> State:
        first, *rest = self.chunks or [AIMessage("")]
        message = add_ai_message_chunks(*cast("list[AIMessageChunk]", self.chunks)) if rest else first
        thinking, text = split_thinking(message.text.encode(errors="replace").decode())
        reasons = {message.response_metadata.get(key) for key in ("done_reason", "finish_reason", "stop_reason")}
        usage = message.usage_metadata or {"input_tokens": 0, "output_tokens": len(self.chunks)}
        step = ModelStep(
            node="model",
            outcome="reply",
            seen=self.seen,
            offer=self.request.offer,
            # LangChain's own id lets a front end match the answer to what it streamed. A server's may repeat.
            reply_id=message.id if message.id and message.id.startswith(LC_ID_PREFIX) else uuid4().hex,
            text=text.strip(),
            thinking=(message.additional_kwargs.get("reasoning_content") or thinking).strip(),
            calls=_raw_calls(message),
            ending="complete",
            notes=self.request.notes,
            input_tokens=usage["input_tokens"],
            output_tokens=usage["output_tokens"],
            seconds=round(time.perf_counter() - self.started, 3),
        )
        if self.malformed:
            step.update({"ending": "malformed", "text": str(self.malformed), "calls": []})
        elif self.stopped_early:
            step["ending"] = "stopped_early"
        elif reasons & {"length", "max_tokens"}:
            step["ending"] = "length"
        return {"steps": [step], "format_version": FORMAT_VERSION}
