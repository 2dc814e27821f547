"""ChatOllama, with what it loses on the wire put back.

The stock class and its client drop a result's tool name and most of a tool's schema, parse string arguments into
lists and dicts, raise on null arguments, and take a stream that breaks off for a whole reply. This subclass keeps
their settings and their HTTP client, and reads and writes the JSON itself. It overrides private methods, so the
package's version is capped and tests/test_wire.py checks both the faults and the fixes.
"""

import json
import math
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from uuid import uuid4

import httpx
from langchain_core.messages import AIMessage, AIMessageChunk, BaseMessage, HumanMessage, ToolMessage
from langchain_core.messages.tool import tool_call_chunk
from langchain_core.outputs import ChatGenerationChunk
from langchain_ollama import ChatOllama
from pydantic import Field

from graph_agent.errors import AgentError, ServerFailure, UsageError
from graph_agent.models import advice, rendering
from graph_agent.models.abilities import Abilities, Adaptive
from graph_agent.models.families import family_of
from graph_agent.models.schemas import for_ollama
from graph_agent.models.server import client_options

# Such a template leaves the tools out once a result is the last message.
TOOLS_IN_LAST_MESSAGE = re.compile(r"if and (\$\.Tools \$last|[^}]*\(len \(slice [^}]*\$\.Tools)")


class _Lines:
    """JSON lines from bytes. httpx's iter_lines also splits at characters that JSON allows inside a string."""

    def __init__(self) -> None:
        self._rest, self.done, self.said_something = bytearray(), False, False

    def add(self, data: bytes) -> Iterator[dict[str, Any]]:
        self._rest += data
        if b"\n" in data:
            *lines, self._rest = self._rest.split(b"\n")
            for part in map(json.loads, filter(bytearray.strip, lines)):
                self.done = self.done or bool(part.get("done"))
                message = part.get("message") or {}
                self.said_something |= bool((message.get("content") or "").strip() or message.get("tool_calls"))
                yield part


def _odds(token: dict[str, Any]) -> tuple[str, dict[str, float]]:
    """The token, and how likely each of its rivals was beside it."""
    rivals = (rival for rival in token.get("top_logprobs") or [] if rival["token"] != token["token"])
    return str(token["token"]), {str(r["token"]): math.exp(min(r["logprob"] - token["logprob"], 0)) for r in rivals}


class OllamaChat(ChatOllama, Adaptive):
    think: bool | None = None  # None for a user's own object, whose sampling is theirs
    known: dict[str, Any] = Field(default_factory=dict, exclude=True, repr=False)

    def _ask(self, path: str, body: dict[str, Any]) -> dict[str, Any]:
        """Empty if the server gives no proper reply. The request that follows will say why."""
        with suppress(httpx.HTTPError, ValueError, TypeError):
            return dict(self._client._client.post(path, json=body).raise_for_status().json())
        return {}

    def ask_about_the_model(self) -> Abilities:
        shown, family = self._ask("/api/show", {"model": self.model}), family_of(self.model)
        self.known["template"] = template = shown.get("template") or ""
        can = shown.get("capabilities") or ["tools", "thinking"]
        facts = shown.get("model_info") or {}
        if self.think and "thinking" not in can:
            raise UsageError(f"The model {self.model!r} cannot think. Leave out --think, or pick another with -m.")
        abilities = Abilities(
            native_tools="tools" in can and family.native_tools,
            can_think="thinking" in can,
            always_thinks=family.always_thinks or facts.get("general.finetune") == "Thinking",
            context=next((size for key, size in facts.items() if key.endswith(".context_length")), None),
        )
        self.known["abilities"] = abilities  # a probe needs the options of a real request, or the model is reloaded
        fault = rendering.fault_with_tools(self._render) if template and abilities.native_tools else ""
        if fault is None and TOOLS_IN_LAST_MESSAGE.search(template):  # an older server renders nothing
            fault = "its template leaves them out"
        self.known["fault_with_tools"] = fault or ""
        return abilities._replace(native_tools=abilities.native_tools and not fault)

    def _render(self, messages: list[dict[str, Any]], tools: list[dict[str, Any]]) -> str:
        body = self._body([HumanMessage("?")], None)
        body.update({"messages": messages, "tools": tools, "stream": False})
        body["options"] = {**body["options"], "num_predict": 1}  # in case it is taken for a request
        rendered = self._ask("/api/chat", body | {"_debug_render_only": True})
        return str(rendered.get("_debug_info", {}).get("rendered_template", ""))

    def continues(self) -> bool:
        abilities = self.abilities()
        if self.think or abilities.always_thinks or not self.known["template"]:
            return False  # the server would take the rest of the message for reasoning
        if "continues" not in self.known:
            self.known["continues"] = rendering.continuation(self._render)
        return bool(self.known["continues"])

    def held_to(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {"format": schema}

    def with_odds(self) -> dict[str, Any]:
        return {"logprobs": True, "top_logprobs": 3}

    @property
    def _url(self) -> str:
        return str(self._client._client.base_url).rstrip("/")

    def _body(self, messages: list[BaseMessage], stop: list[str] | None, **kwargs: Any) -> dict[str, Any]:
        params = self._chat_params(messages, stop, **kwargs)
        for message, sent in zip(messages, params["messages"], strict=True):
            if isinstance(message, ToolMessage):
                sent["tool_name"] = message.name
            if not sent["images"]:
                del sent["images"]
        if isinstance(messages[-1], AIMessage) and self.known.get("continues") == "after an empty thought":
            params["messages"][-1] |= rendering.EMPTY_THOUGHT
        if self.think is not None:
            family, abilities = family_of(self.model), self.abilities()
            params["options"] |= self.sampling(family)
            thinks = abilities.can_think and (self.think or abilities.always_thinks)
            params["think"] = family.effort[self.think] if family.effort and thinks else thinks
        if "tools" in params:
            params["tools"] = [for_ollama(tool) for tool in params["tools"]]
        # Ollama would otherwise drop the start of a prompt that is too long, or that a reply outgrows, in silence.
        given = {key: value for key, value in params.items() if value is not None}
        return given | {"stream": True, "truncate": False, "shift": False}

    def _iterate_over_stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, **kwargs: Any
    ) -> Iterator[ChatGenerationChunk]:
        body, stream = self._body(messages, stop, **kwargs), _Lines()
        with self._advice(body, stream), self._client._client.stream("POST", "/api/chat", json=body) as response:
            if not response.is_success:
                raise self._failure(response.status_code, response.read())
            for data in response.iter_bytes():
                yield from map(self._chunk, stream.add(data))
            yield from map(self._chunk, stream.add(b"\n"))

    async def _aiterate_over_stream(
        self, messages: list[BaseMessage], stop: list[str] | None = None, **kwargs: Any
    ) -> AsyncIterator[ChatGenerationChunk]:
        body, stream = self._body(messages, stop, **kwargs), _Lines()
        with self._advice(body, stream):
            async with self._async_client._client.stream("POST", "/api/chat", json=body) as response:
                if not response.is_success:
                    raise self._failure(response.status_code, await response.aread())
                async for data in response.aiter_bytes():
                    for part in stream.add(data):
                        yield self._chunk(part)
                for part in stream.add(b"\n"):
                    yield self._chunk(part)

    @contextmanager
    def _advice(self, body: dict[str, Any], stream: _Lines) -> Iterator[None]:
        try:
            yield
        except AgentError as error:
            self.fail(error, had_tools="tools" in body, had_schema="format" in body)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            self.known.clear()  # nothing could be asked
            raise advice.unreachable(self._url) from None
        except httpx.TimeoutException:
            raise advice.timed_out(self._url) from None
        except (httpx.HTTPError, ValueError, LookupError, TypeError, AttributeError, RecursionError) as error:
            raise advice.broken_stream(self._url) from error  # the rest: a body that is not Ollama's JSON
        if not stream.done:
            raise advice.broken_stream(self._url)
        if "format" in body and not stream.said_something:
            self.fail(ServerFailure(), had_tools=False, had_schema=True)

    def _failure(self, status: int, body: bytes) -> AgentError:
        try:
            text = str(json.loads(body)["error"])
        except (ValueError, LookupError, TypeError):
            text = f"HTTP {status} {body.decode(errors='replace')}"
        return advice.server_error(status, text, self.model, self._url)

    def _chunk(self, part: dict[str, Any]) -> ChatGenerationChunk:
        if part.get("error"):
            raise advice.server_error(200, str(part["error"]), self.model, self._url)
        message, tokens = part.pop("message", None) or {}, part.pop("logprobs", None)
        calls = [call["function"] for call in message.get("tool_calls") or []]
        read, written = part.get("prompt_eval_count", 0), part.get("eval_count", 0)
        chunk = AIMessageChunk(
            content=message.get("content") or "",
            additional_kwargs={"reasoning_content": message["thinking"]} if message.get("thinking") else {},
            response_metadata={"odds": [*map(_odds, tokens)]} if tokens else {},
            tool_call_chunks=[
                tool_call_chunk(name=call.get("name"), args=json.dumps(call.get("arguments")), id=uuid4().hex)
                for call in calls
            ],
        )
        if not part.get("done"):
            return ChatGenerationChunk(message=chunk)
        chunk.usage_metadata = {"input_tokens": read, "output_tokens": written, "total_tokens": read + written}
        return ChatGenerationChunk(message=chunk, generation_info=part)


def connect_to_ollama(name: str, url: str, context: int, *, think: bool) -> OllamaChat:
    return OllamaChat(
        model=name,
        base_url=url,
        num_ctx=context,
        repeat_penalty=1.0,  # the default, 1.1, punishes copying a result digit for digit
        think=think,
        client_kwargs=client_options(url),
    )
