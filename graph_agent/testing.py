"""A chat model that follows a script, for tests and notebooks."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any
from uuid import uuid4

from langchain_core.language_models import BaseChatModel, LanguageModelInput
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatGenerationChunk, ChatResult
from langchain_core.runnables import Runnable
from langchain_core.utils.function_calling import convert_to_openai_tool
from pydantic import Field

from graph_agent.errors import AgentError, UsageError

__all__ = ["ScriptedModel", "call"]


def call(tool: str, /, **args: Any) -> AIMessage:
    """A reply that calls one tool."""
    return AIMessage("", tool_calls=[{"name": tool, "args": args, "id": uuid4().hex}])


class ScriptedModel(BaseChatModel):
    """Gives its replies in order, whatever it is asked: text, `call(...)`, or a list of calls for several at once.

    `requests` keeps the messages of each request, and `offered` the names of the tools on offer in it.
    With `streams=True`, text comes a word at a time, so that a reply can be stopped early as a real one is.
    """

    replies: list[Any]
    streams: bool = False
    requests: list[list[BaseMessage]] = Field(default_factory=list)
    offered: list[list[str]] = Field(default_factory=list)

    def __init__(self, replies: Sequence[str | AIMessage | list[AIMessage]] = (), **fields: Any) -> None:
        is_a_list = isinstance(replies, Iterable) and not isinstance(replies, str | AIMessage)
        fields["replies"] = list(replies) if is_a_list else [None]
        if not all(isinstance(reply, str | AIMessage | list) for reply in fields["replies"]):
            raise UsageError("ScriptedModel takes a list of replies, each a text, a call(...) or a list of calls.")
        super().__init__(**fields)

    @property
    def _llm_type(self) -> str:
        return "scripted"

    def bind_tools(self, tools: Sequence[Any], **kwargs: Any) -> Runnable[LanguageModelInput, AIMessage]:
        return self.bind(tools=[convert_to_openai_tool(tool)["function"]["name"] for tool in tools])

    def _generate(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> ChatResult:
        if len(self.requests) >= len(self.replies):
            raise AgentError(f"The script's {len(self.replies)} replies are used up. Add another.")
        reply = self.replies[len(self.requests)]
        self.requests.append(messages)
        self.offered.append(kwargs.get("tools", []))
        if isinstance(reply, list):
            reply = AIMessage("", tool_calls=[call for message in reply for call in message.tool_calls])
        message = AIMessage(reply) if isinstance(reply, str) else reply.model_copy()
        return ChatResult(generations=[ChatGeneration(message=message)])

    def _should_stream(self, **kwargs: Any) -> bool:
        if type(self)._stream is not ScriptedModel._stream:  # a subclass streams in its own way
            return super()._should_stream(**kwargs)
        is_text = len(self.requests) < len(self.replies) and isinstance(self.replies[len(self.requests)], str)
        return self.streams and is_text

    def _stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, run_manager: Any = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        text = self._generate(messages, **kwargs).generations[0].text
        for word in re.findall(r"\s|\S+", text) or [""]:
            yield ChatGenerationChunk(message=AIMessageChunk(content=word))
