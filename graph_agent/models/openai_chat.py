"""Any server that speaks OpenAI's chat API, with the same advice and constrained retry as Ollama."""

import hashlib
import os
import re
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import httpx
import openai
from langchain_core.outputs import ChatGenerationChunk
from langchain_openai import ChatOpenAI
from pydantic import Field, SecretStr

from graph_agent.errors import AskAgain, ServerFailure, UsageError
from graph_agent.models import advice
from graph_agent.models.abilities import Abilities, Adaptive
from graph_agent.models.families import family_of
from graph_agent.models.server import NO_IDLE_SOCKET, ask_server, is_local, timeout

# What a request can do without, and how a server names it when it refuses.
OPTIONAL = {
    "chat_template_kwargs": r"chat_template(_kwargs| is not supported)",
    "reasoning_effort": r"reasoning.effort",
}


class OpenAIChat(ChatOpenAI, Adaptive):
    num_ctx: int | None  # under Ollama's name, for the model node's trimming. This API has no way to set it
    think: bool | None = False
    known: dict[str, Any] = Field(default_factory=dict, exclude=True, repr=False)

    def ask_about_the_model(self) -> Abilities:
        # llama.cpp drops what a template has no place for, and tells only here. Shown results with no calls before
        # them, a model makes results up.
        props = {} if self._is_hosted else ask_server(self._url.removesuffix("/v1"), "/props") or {}
        can = props.get("chat_template_caps") or {}
        lacking = [name for name in ("tools", "tool_calls") if not can.get(f"supports_{name}", True)]
        self.known["fault_with_tools"] = f"its template leaves out {lacking[0].replace('_', ' ')}" if lacking else ""
        return Abilities(
            native_tools=not lacking,
            schemas=not self._is_hosted,  # OpenAI's own API takes no anyOf at a schema's root
            always_thinks=family_of(self.model_name).always_thinks,
        )

    def held_to(self, schema: dict[str, Any]) -> dict[str, Any]:
        return {"reply_schema": schema}

    def _get_request_payload(self, *args: Any, reply_schema: Any = None, **kwargs: Any) -> dict[str, Any]:
        payload, family = super()._get_request_payload(*args, **kwargs), family_of(self.model_name)
        extra = self.sampling(family)
        extra["max_completion_tokens" if self._is_hosted else "max_tokens"] = extra.pop("num_predict")
        if family.effort:
            extra["reasoning_effort"] = family.effort[bool(self.think)]
        elif not self._is_hosted:
            extra["chat_template_kwargs"] = {"enable_thinking": bool(self.think)}  # for llama.cpp and vLLM
            if not self.think and not family.always_thinks:
                extra["reasoning_effort"] = "none"  # for LM Studio and Ollama
        extra = {key: value for key, value in extra.items() if key not in self.known.get("refused", [])}
        if reply_schema:
            extra["response_format"] = {"type": "json_schema", "json_schema": {"name": "reply", "schema": reply_schema}}
        for message in payload["messages"]:
            for holder, key in [(message, "tool_call_id"), *((call, "id") for call in message.get("tool_calls", []))]:
                if key in holder:  # Mistral's templates take nine letters or digits
                    holder[key] = hashlib.sha256(holder[key].encode()).hexdigest()[:9]
        return payload | {"extra_body": extra}

    def _convert_chunk_to_generation_chunk(self, chunk: dict[str, Any], *args: Any) -> ChatGenerationChunk | None:
        converted = super()._convert_chunk_to_generation_chunk(chunk, *args)
        delta = (chunk.get("choices") or [{}])[0].get("delta") or {}
        if converted and (thinking := delta.get("reasoning_content") or delta.get("reasoning")):
            converted.message.additional_kwargs["reasoning_content"] = thinking
        return converted

    @property
    def _is_hosted(self) -> bool:
        return self._url.startswith("https://api.openai.com")

    @property
    def _url(self) -> str:
        return str(self.openai_api_base)

    def _stream(self, *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        with self._advice(kwargs) as chunks:
            for chunk in super()._stream(*args, **kwargs):
                chunks.append(chunk)
                yield chunk

    async def _astream(self, *args: Any, **kwargs: Any) -> AsyncIterator[ChatGenerationChunk]:
        with self._advice(kwargs) as chunks:
            async for chunk in super()._astream(*args, **kwargs):
                chunks.append(chunk)
                yield chunk

    @contextmanager
    def _advice(self, options: dict[str, Any]) -> Iterator[list[ChatGenerationChunk]]:
        chunks: list[ChatGenerationChunk] = []
        fail = partial(self.fail, had_tools="tools" in options, had_schema="reply_schema" in options)
        try:
            yield chunks
        except (openai.APITimeoutError, httpx.TimeoutException):
            raise advice.timed_out(self._url) from None
        except openai.APIConnectionError:
            raise advice.broken_stream(self._url) if chunks else advice.unreachable(self._url, ollama=False) from None
        except openai.APIError as error:
            text = str(
                error.body.get("message", error.body) if isinstance(error.body, dict) else error.body or error.message
            ).replace(os.environ.get("OPENAI_API_KEY") or "\0", "[key]")
            status = getattr(error, "status_code", 200)
            refused = self.known.setdefault("refused", [])
            if named := [key for key, words in OPTIONAL.items() if re.search(words, text) and key not in refused]:
                refused += named
                raise AskAgain from None
            fail(advice.server_error(status, text, self.model_name, self._url, ollama=False))
        except Exception as error:  # the client lets its HTTP library's errors through in mid-stream
            raise advice.broken_stream(self._url) from error
        if not any((chunk.generation_info or {}).get("finish_reason") for chunk in chunks):
            raise advice.broken_stream(self._url)
        if "reply_schema" in options and not any(
            c.text.strip() or getattr(c.message, "tool_call_chunks", 0) for c in chunks
        ):
            fail(ServerFailure())


def connect_to_openai(name: str, context: int, *, think: bool) -> OpenAIChat:
    url = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/")
    if not url.startswith(("http://", "https://")):  # no default, so nothing goes to a host that the user did not name
        raise UsageError("An openai: model needs OPENAI_BASE_URL, such as http://localhost:8080/v1.")
    return OpenAIChat(
        model=name,
        base_url=url,
        api_key=SecretStr(os.environ.get("OPENAI_API_KEY") or "none"),
        num_ctx=context,
        think=think,
        timeout=timeout().read,
        max_retries=0,
        default_headers=NO_IDLE_SOCKET,
        stream_usage=True,
        use_responses_api=False,
        http_client=openai.DefaultHttpxClient(trust_env=not is_local(url)),
        http_async_client=openai.DefaultAsyncHttpxClient(trust_env=not is_local(url)),
    )
