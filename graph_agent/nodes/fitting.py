"""Fitting a conversation into the model's context, since a server would drop its start without a word."""

import json
import string
from collections.abc import Sequence
from typing import NamedTuple

from langchain_core.messages import AIMessage, BaseMessage, HumanMessage, ToolMessage

from graph_agent import prompts
from graph_agent.errors import UsageError

TOKENS_PER_MESSAGE = 12
SHORTEST_OUTPUT = 200
LETTERS = (string.ascii_letters + " ").encode()
BEYOND_ASCII = bytes(range(128, 256))


class Fitted(NamedTuple):
    messages: list[BaseMessage]
    turns_dropped: int
    outputs_shortened: int


def estimate_tokens(text: str) -> int:
    """On the high side, with no tokenizer: many models spend a token on each digit and each mark."""
    encoded = text.encode(errors="replace")
    others = encoded.translate(None, LETTERS)
    marks = others.translate(None, BEYOND_ASCII)
    return (len(encoded) - len(others)) * 2 // 7 + (len(others) - len(marks)) // 2 + len(marks)


def size_of(messages: Sequence[BaseMessage]) -> int:
    calls = [[call["name"], call["args"]] for m in messages if isinstance(m, AIMessage) for call in m.tool_calls]
    text = "".join(m.content if isinstance(m.content, str) else m.text for m in messages)
    return estimate_tokens(text + json.dumps(calls, ensure_ascii=False)) + TOKENS_PER_MESSAGE * len(messages)


def _shorten_outputs(turn: list[BaseMessage], budget: int) -> tuple[list[BaseMessage], int]:
    limit = max((len(message.text) for message in turn if isinstance(message, ToolMessage)), default=0)
    fitted = turn
    while (size := size_of(fitted)) > budget and limit > SHORTEST_OUTPUT:
        limit = max(SHORTEST_OUTPUT, limit * 3 // 4)
        fitted = [
            message.model_copy(update={"content": prompts.shortened(message.text, limit)})
            if isinstance(message, ToolMessage) and len(message.text) > limit
            else message
            for message in turn
        ]
    return fitted, size


def fit(messages: Sequence[BaseMessage], budget: int) -> Fitted:
    """Whole old turns go, and tool outputs shrink in a turn that is too long by itself."""
    turns: list[list[BaseMessage]] = []
    for message in messages:
        if isinstance(message, HumanMessage) or not turns:
            turns.append([])
        turns[-1].append(message)

    kept: list[tuple[list[BaseMessage], int]] = []
    total = 0
    for turn in turns:
        fitted, size = (turn, size) if (size := size_of(turn)) <= budget else _shorten_outputs(turn, budget)
        if size > budget and turn is turns[-1]:
            raise UsageError(
                f"The question is too long for the model's context: it needs about {size} tokens, and there is room "
                f"for {max(0, budget)}. Shorten it, offer fewer --tools, or raise --context."
            )
        if size > budget:
            continue
        if total + size > budget:
            # Going down to half keeps the prompt's start, and so the server's cache, the same for many turns.
            while kept and total + size > budget // 2:
                total -= kept.pop(0)[1]
        kept.append((fitted, size))
        total += size

    remaining = [message for turn, _ in kept for message in turn]
    originals = {id(message) for message in messages}
    return Fitted(remaining, len(turns) - len(kept), sum(id(message) not in originals for message in remaining))
