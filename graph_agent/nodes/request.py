"""The half of `model` that puts a request together."""

import json
from typing import Any, NamedTuple, cast

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, SystemMessage, ToolMessage
from langchain_core.runnables import Runnable

from graph_agent import prompts
from graph_agent.nodes.fitting import estimate_tokens, fit
from graph_agent.nodes.retries import after_failure
from graph_agent.state import Offer, Retry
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
    calls.setdefault(prompts.NO_TOOL, shape(prompts.NO_TOOL))
    return {"anyOf": [calls[name] for name in retry.get("tools", calls) if name in calls]}


def without_repeats(messages: list[BaseMessage]) -> list[BaseMessage]:
    """A model that sees itself repeat a call repeats it again."""
    repeats = {m.tool_call_id for m in messages if isinstance(m, ToolMessage) and m.content == prompts.REPEATED}
    replies = [m for m in messages if isinstance(m, AIMessage) and m.tool_calls] if repeats else []
    dropped = {id(reply): reply for reply in replies if all(call["id"] in repeats for call in reply.tool_calls)}
    ids = {call["id"] for reply in dropped.values() for call in reply.tool_calls}
    return [m for m in messages if id(m) not in dropped and not (isinstance(m, ToolMessage) and m.tool_call_id in ids)]


class Requests:
    def __init__(self, model: BaseChatModel, toolbox: Toolbox) -> None:
        self.model, self.toolbox = model, toolbox
        self.with_tools = model.bind_tools(toolbox.definitions) if toolbox.tools else model
        self.budget = None
        if context := getattr(model, "num_ctx", None):
            fixed = estimate_tokens(prompts.SYSTEM + json.dumps(toolbox.definitions, separators=(",", ":")))
            self.budget = context - max(0, getattr(model, "num_predict", 0) or 0) - fixed * 2 // 3 - TEMPLATE_TOKENS

    def _bound_for(self, retry: Retry | None) -> Runnable[LanguageModelInput, AIMessage]:
        if retry and retry["offer"] == "answer":
            return self.model
        if retry and retry["offer"] == "call" and hasattr(self.model, "constrained_to"):  # our own chat models have it
            schema = call_schema(self.toolbox, retry)
            return cast("Runnable[Any, AIMessage]", self.model.constrained_to(schema, self.toolbox.definitions))
        return self.with_tools

    def next_in(self, turn: Turn) -> Request:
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
