"""Any server that speaks OpenAI's chat API, with the same advice and constrained retry as Ollama."""

import os
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import httpx
import openai
from langchain_core.language_models import LanguageModelInput
from langchain_core.messages import AIMessage, BaseMessage, SystemMessage
from langchain_core.outputs import ChatGenerationChunk
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_openai import ChatOpenAI
from pydantic import SecretStr

from graph_agent import prompts
from graph_agent.errors import UsageError
from graph_agent.models import advice
from graph_agent.models.server import is_local, timeout


class OpenAIChat(ChatOpenAI):
    # Under Ollama's names, for the model node's trimming. This API has no way to set a context size.
    num_ctx: int
    num_predict: int

    def constrained_to(
        self, schema: dict[str, Any], tools: Sequence[dict[str, Any]]
    ) -> Runnable[LanguageModelInput, AIMessage]:
        # Some servers refuse a schema beside tools, so here the tools are described in words.
        def describe_tools(messages: Any) -> list[BaseMessage]:
            return [SystemMessage(f"{messages[0].text}\n\n{prompts.tool_list(list(tools))}"), *messages[1:]]

        if self._url.startswith("https://api.openai.com"):  # it takes no anyOf at a schema's root
            return self.bind_tools(tools)
        response_format = {"type": "json_schema", "json_schema": {"name": "call", "schema": schema}}
        body = {**(self.extra_body or {}), "response_format": response_format}
        return RunnableLambda(describe_tools) | self.bind(extra_body=body)

    @property
    def _url(self) -> str:
        return str(self.openai_api_base)

    def _stream(self, *args: Any, **kwargs: Any) -> Iterator[ChatGenerationChunk]:
        with self._advice() as endings:
            for chunk in super()._stream(*args, **kwargs):
                endings.add((chunk.generation_info or {}).get("finish_reason"))
                yield chunk

    async def _astream(self, *args: Any, **kwargs: Any) -> AsyncIterator[ChatGenerationChunk]:
        with self._advice() as endings:
            async for chunk in super()._astream(*args, **kwargs):
                endings.add((chunk.generation_info or {}).get("finish_reason"))
                yield chunk

    @contextmanager
    def _advice(self) -> Iterator[set[str | None]]:
        endings: set[str | None] = set()
        try:
            yield endings
        except (openai.APITimeoutError, httpx.TimeoutException):
            raise advice.timed_out(self._url) from None
        except openai.APIConnectionError:
            raise advice.broken_stream(self._url) if endings else advice.unreachable(self._url, ollama=False) from None
        except openai.APIError as error:
            text = str(error.body or error.message).replace(os.environ.get("OPENAI_API_KEY") or "\0", "[key]")
            status = getattr(error, "status_code", 200)
            raise advice.server_error(status, text, self.model_name, self._url, ollama=False) from None
        except Exception as error:  # the client lets its HTTP library's errors through in mid-stream
            raise advice.broken_stream(self._url) from error
        if not any(endings):
            raise advice.broken_stream(self._url)


def connect_to_openai(name: str, context: int, reply_limit: int) -> OpenAIChat:
    url = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/")
    if not url.startswith(("http://", "https://")):  # no default, so nothing goes to a host that the user did not name
        raise UsageError("An openai: model needs OPENAI_BASE_URL, such as http://localhost:8080/v1.")
    hosted = url.startswith("https://api.openai.com")
    return OpenAIChat(
        model=name,
        base_url=url,
        api_key=SecretStr(os.environ.get("OPENAI_API_KEY") or "none"),
        temperature=0,
        extra_body={"max_completion_tokens" if hosted else "max_tokens": reply_limit},
        num_ctx=context,
        num_predict=reply_limit,
        timeout=timeout().read,
        max_retries=0,
        stream_usage=True,
        use_responses_api=False,
        http_client=openai.DefaultHttpxClient(trust_env=not is_local(url)),
        http_async_client=openai.DefaultAsyncHttpxClient(trust_env=not is_local(url)),
    )
