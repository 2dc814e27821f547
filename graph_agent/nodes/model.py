"""The `model` node: one request to the chat model."""

import json
import time
from contextlib import aclosing, closing
from typing import Any, NamedTuple, cast
from uuid import uuid4

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.runnables import Runnable, RunnableConfig

from graph_agent import prompts
from graph_agent.errors import MalformedReply, UsageError
from graph_agent.nodes.answers import EarlyStop
from graph_agent.nodes.retries import after_failure
from graph_agent.repair.fitting import estimate_tokens, fit
from graph_agent.repair.text_calls import split_thinking
from graph_agent.state import FORMAT_VERSION, ModelStep, Offer, RawCall, Retry, State
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn

TEMPLATE_TOKENS = 500  # what a chat template and a nudge add to the prompt


class Request(NamedTuple):
    model: Runnable[LanguageModelInput, AIMessage]
    messages: list[BaseMessage]
    offer: Offer
    notes: list[str]


def call_schema(toolbox: Toolbox, retry: Retry) -> dict[str, Any]:
    """A JSON schema that only a well-formed call fits, or the word that no tool does."""

    def shape(name: str, **rest: Any) -> dict[str, Any]:
        properties = {"name": {"const": name}, **rest}
        return {"type": "object", "properties": properties, "required": [*properties], "additionalProperties": False}

    calls = {name: shape(name, arguments={"additionalProperties": False} | s) for name, s in toolbox.schemas.items()}
    answer = {"answer": {"type": "string"}} if retry.get("or_answer") else {}
    calls.setdefault(prompts.NO_TOOL, shape(prompts.NO_TOOL, **answer))
    return {"anyOf": [calls[name] for name in retry.get("tools", calls) if name in calls]}


def without_repeats(messages: list[BaseMessage]) -> list[BaseMessage]:
    """A model that sees itself repeat a call repeats it again."""
    repeats = {m.tool_call_id for m in messages if isinstance(m, ToolMessage) and m.content == prompts.REPEATED}
    replies = [m for m in messages if isinstance(m, AIMessage) and m.tool_calls] if repeats else []
    dropped = {id(reply): reply for reply in replies if all(call["id"] in repeats for call in reply.tool_calls)}
    ids = {call["id"] for reply in dropped.values() for call in reply.tool_calls}
    return [m for m in messages if id(m) not in dropped and not (isinstance(m, ToolMessage) and m.tool_call_id in ids)]


def _raw_calls(message: AIMessage) -> list[RawCall]:
    if isinstance(message, AIMessageChunk):  # its parsed calls would silently complete broken JSON
        return [{"name": call["name"] or "", "arguments": call["args"] or ""} for call in message.tool_call_chunks]
    valid = [RawCall(name=call["name"], arguments=json.dumps(call["args"])) for call in message.tool_calls]
    return valid + [{"name": c["name"] or "", "arguments": c["args"] or ""} for c in message.invalid_tool_calls]


class Model:
    def __init__(self, model: BaseChatModel, toolbox: Toolbox, max_iterations: int) -> None:
        if max_iterations < 1:
            raise UsageError("max_iterations must be 1 or more.")
        self.toolbox, self.max_iterations = toolbox, max_iterations
        self.model = model
        self.with_tools = model.bind_tools(toolbox.definitions) if toolbox.tools else model
        self.budget = None
        if context := getattr(model, "num_ctx", None):
            fixed = estimate_tokens(prompts.SYSTEM + json.dumps(toolbox.definitions, separators=(",", ":")))
            self.budget = context - max(0, getattr(model, "num_predict", 0) or 0) - fixed * 2 // 3 - TEMPLATE_TOKENS

    def __call__(self, state: State, config: RunnableConfig) -> State:
        reply = self._begin(state)
        with reply, closing(cast("Any", reply.request.model.stream(reply.request.messages, config))) as chunks:
            for chunk in chunks:
                if reply.add(chunk):
                    break
        return reply.update()

    async def run_async(self, state: State, config: RunnableConfig) -> State:
        reply = self._begin(state)
        with reply:
            async with aclosing(cast("Any", reply.request.model.astream(reply.request.messages, config))) as chunks:
                async for chunk in chunks:
                    if reply.add(chunk):
                        break
        return reply.update()

    def _begin(self, state: State) -> "Reply":
        turn = Turn(state)
        return Reply(self._request(turn), EarlyStop(turn, self.toolbox, self.max_iterations), len(turn.messages))

    def _bound_for(self, retry: Retry | None) -> Runnable[LanguageModelInput, AIMessage]:
        if retry and retry["offer"] == "answer":
            return self.model
        if retry and retry["offer"] == "call" and hasattr(self.model, "constrained_to"):  # our own chat models have it
            schema = call_schema(self.toolbox, retry)
            return cast("Runnable[Any, AIMessage]", self.model.constrained_to(schema, self.toolbox.definitions))
        return self.with_tools

    def _request(self, turn: Turn) -> Request:
        retry, notes = turn.retry or after_failure(turn), []
        offer = retry["offer"] if retry else "tools"
        history = without_repeats([*turn.messages])
        if self.budget is not None:
            history, dropped, shortened = fit(history, self.budget)
            if dropped:
                history[0] = HumanMessage(f"{prompts.turns_left_out(dropped)}\n\n{history[0].text}")
                notes.append("The oldest turns did not fit the model's context and were left out of the request.")
            if shortened:
                notes.append("A long tool output was shortened to fit the model's context.")
        # A nudge lives in the request alone, so the stored conversation holds only what the user said.
        nudge = [HumanMessage(retry["nudge"])] if retry and retry["nudge"] else []
        system = SystemMessage(prompts.SYSTEM_WITHOUT_TOOLS if offer == "answer" else prompts.SYSTEM)
        return Request(self._bound_for(retry), [system, *history, *nudge], offer, notes)


class Reply:
    """Collects a streamed reply into the step's record."""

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
            reply_id=(message.id if isinstance(message, AIMessageChunk) else None) or uuid4().hex,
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
