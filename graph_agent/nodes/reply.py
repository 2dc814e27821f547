"""The half of `model` that collects a streamed reply."""

import json
import time
from collections.abc import Callable, Collection, Iterator
from typing import cast

from langchain_core.messages import AIMessage, AIMessageChunk
from langchain_core.messages.ai import add_ai_message_chunks
from langchain_core.utils.utils import LC_ID_PREFIX

from graph_agent.errors import AskAgain, BrokenStream, MalformedReply
from graph_agent.nodes.request import Request
from graph_agent.parsing.markup import split_thinking, unwrap_answer
from graph_agent.state import FORMAT_VERSION, Fork, RawCall, State
from graph_agent.turn import joined

WATCHED_CHARACTERS = 20_000
STUCK_CALLS = 3
STUCK_CHUNKS = 10  # Ollama hangs up on a run of identical tokens
LEAST_ODDS = 0.2  # of a fork that is worth keeping


def _raw_calls(message: AIMessage) -> list[RawCall]:
    if isinstance(message, AIMessageChunk):  # its parsed calls would silently complete broken JSON
        return [{"name": call["name"] or "", "arguments": call["args"] or ""} for call in message.tool_call_chunks]
    valid = [RawCall(name=call["name"], arguments=json.dumps(call["args"])) for call in message.tool_calls]
    return valid + [{"name": c["name"] or "", "arguments": c["args"] or ""} for c in message.invalid_tool_calls]


class Reply:
    """Entered around the stream, where it turns a call that the server could not parse into a reply to judge."""

    def __init__(self, request: Request, drops_the_rest: Callable[[str], bool], repeatable: Collection[str]) -> None:
        self.repeatable = repeatable
        self.request, self.drops_the_rest, self.step = request, drops_the_rest, request.step.copy()
        self.chunks: list[AIMessage] = []
        self.written = request.opening
        self.may_be_thinking = request.thinks_in_the_text
        self.must_ask_again = False
        self.started = time.perf_counter()

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> bool:
        last = [chunk.text for chunk in self.chunks[-STUCK_CHUNKS:]]
        if isinstance(error, AskAgain):
            self.must_ask_again = True
        elif isinstance(error, MalformedReply):
            self.step.update({"ending": "malformed", "text": str(error)})
        elif isinstance(error, BrokenStream) and len(last) == STUCK_CHUNKS and len(set(last)) == 1:
            self.step["ending"] = "length"
        else:
            return False
        return True

    def add(self, chunk: AIMessage) -> bool:
        """True when the rest of the reply is not worth waiting for."""
        self.may_be_thinking &= "reasoning_content" not in chunk.additional_kwargs
        # Asked one chunk late, so that a reply which is ending anyway arrives whole.
        if chunk.text and 0 < len(self.written) < WATCHED_CHARACTERS and (text := self._so_far()[1]):
            ending = "\n" if text.endswith("\n") else ""
            if self.drops_the_rest(joined(self.request.kept, text) + ending):
                self.step["ending"] = "stopped_early"
                return True
        if self._is_stuck_on(chunk):
            self.step["ending"] = "stopped_early"
            return True
        self.chunks.append(chunk)
        self.written += chunk.text
        return False

    def _is_stuck_on(self, chunk: AIMessage) -> bool:
        """A model that writes one call over and over goes on to the token limit. Ollama sends each call whole."""
        calls = [call for call in _raw_calls(chunk) if call["arguments"] and call["name"]]
        if not calls or calls[0]["name"] in self.repeatable:
            return False
        return [*map(_raw_calls, self.chunks[-STUCK_CALLS:])] == [calls] * STUCK_CALLS

    def _so_far(self, *, is_whole: bool = False) -> tuple[str, str]:
        thinking, text = split_thinking(self.written.encode(errors="replace").decode())
        if self.may_be_thinking and not thinking and not is_whole:
            return text, ""
        return thinking, unwrap_answer(text) if self.step.get("as_json") else text

    def _forks(self, text: str) -> Iterator[Fork]:
        """As far as the tokens spell the text, which they do not after thinking or a tool call."""
        at = 0
        for token, rivals in (each for chunk in self.chunks for each in chunk.response_metadata.get("odds", [])):
            if not text.startswith(token, at):
                return
            likely = {rival: odds for rival, odds in rivals.items() if odds >= LEAST_ODDS}
            yield from (Fork(at=at, token=rival, odds=round(odds, 2)) for rival, odds in likely.items())
            at += len(token)

    def update(self) -> State:
        first, *rest = self.chunks or [AIMessage("")]
        message = add_ai_message_chunks(*cast("list[AIMessageChunk]", self.chunks)) if rest else first
        step, usage = self.step, message.usage_metadata or {"input_tokens": 0, "output_tokens": len(self.chunks)}
        reasons = {message.response_metadata.get(key) for key in ("done_reason", "finish_reason", "stop_reason")}
        if step["ending"] == "complete" and reasons & {"length", "max_tokens"}:
            step["ending"] = "length"
        if step["ending"] != "malformed":
            thinking, text = self._so_far(is_whole=step["ending"] == "complete")
            thinking = message.additional_kwargs.get("reasoning_content") or thinking
            step.update({"text": text.strip(), "thinking": thinking.strip(), "calls": _raw_calls(message)})
            if "```" in text and (forks := list(self._forks(step["text"]))):
                step["forks"] = forks
        # LangChain's own id lets a front end match the answer to what it streamed. A server's may repeat.
        if message.id and message.id.startswith(LC_ID_PREFIX):
            step["reply_id"] = message.id
        step.update({"input_tokens": usage["input_tokens"], "output_tokens": usage["output_tokens"]})
        step["seconds"] = round(time.perf_counter() - self.started, 3)
        self.request.learn_from(step)
        return {"steps": [step], "format_version": FORMAT_VERSION}
