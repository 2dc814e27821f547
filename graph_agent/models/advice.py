"""A model server's failures, each as one message with the fix."""

import re

from graph_agent.errors import AgentError, BrokenStream, MalformedReply, NoToolSupport, ServerFailure
from graph_agent.models.server import chat_models, without_login

# Each family's parser in Ollama has words of its own for a bad call, and llama.cpp has more.
BAD_REPLY = re.compile(
    r"pars(e|ing)\b|^(unexpected )?EOF$|\bXML\b|end of JSON|valid JSON|unmarshal|tool.calls?\b|tool_use_failed"
    r"|invalid (format|argument|character|object|function)|empty (\w+ )?(function|argument) name"
    r"|unterminated|mismatched|expected element|closed by"
    r"|\bATEM\b|undeclared|not declared|tool \S+ not found|required argument|expected '|match the expected .*format",
    re.IGNORECASE,
)
BAD_SERVER = re.compile(
    r"runner|running the model|process|crash|connection|timed? ?out|cancel|server|internal|load|grammar|template|schema"
    r"|cuda|ggml|metal|device",
    re.IGNORECASE,
)
BUSY = (408, 429, 502, 503, 504)  # these say nothing about the request, so nothing is learnt from them
BAD_REQUEST = re.compile(r"grammar|template|schema|tool call id", re.IGNORECASE)


def unreachable(url: str, *, ollama: bool = True) -> AgentError:
    if not ollama:
        return AgentError(f"No server answers at {without_login(url)}. Start it, or correct OPENAI_BASE_URL.")
    return AgentError(
        f"No Ollama server answers at {without_login(url)}. Start it with `ollama serve`, point OLLAMA_HOST at it, "
        "or add --embedded to let graph-agent run its own."
    )


def timed_out(url: str) -> AgentError:
    return AgentError(
        f"The server at {without_login(url)} timed out. Try a smaller model with -m, or raise AGENT_TIMEOUT (seconds)."
    )


def broken_stream(url: str) -> AgentError:
    return BrokenStream(
        f"The stream from {without_login(url)} broke off before the reply was complete. "
        "Check that it is a model server and still running, then try again."
    )


def _alternatives(url: str, *, ollama: bool) -> str:
    names = chat_models(url) if ollama else []
    return f"pick one that you have with -m: {', '.join(names)}." if names else "name another with -m."


def server_error(status: int, text: str, model: str, url: str, *, ollama: bool = True) -> AgentError:
    said = " ".join(text.split())[:300]
    if re.search(r"does not support tools|tool.choice requires|requires --jinja", said):
        return NoToolSupport(f"The server refuses tools for {model!r}: {said}.")
    if BAD_REPLY.search(said) and not BAD_REQUEST.search(said) and (status in (200, 500) or "tool_use_failed" in said):
        return MalformedReply(said)
    if status == 404 and "model" in said:
        fix = f"Run `ollama pull {model}`" if ollama else "Load it there"
        return AgentError(f"The server has no model {model!r}. {fix}, or {_alternatives(url, ollama=ollama)}")
    if re.search(r"memory|(unable|failed) to allocate|cudaMalloc|signal: killed", said):
        return AgentError(
            f"Not enough memory for {model!r}: {said}. Close other programs, or use a smaller model (-m) or --context."
        )
    if re.search(r"context.(length|size|window)", said):
        return AgentError(
            f"The conversation does not fit the model's context: {said}. Shorten it, or change --context."
        )
    if status in (401, 403):  # the server's own words may repeat the key
        key = "OLLAMA_API_KEY, or for a cloud model run `ollama signin`" if ollama else "OPENAI_API_KEY"
        return AgentError(f"The server at {without_login(url)} refused the request ({status}). Check {key}.")
    if status == 200 and not BAD_SERVER.search(said):  # it had begun to reply, so what failed is its parser
        return MalformedReply(said)
    failed = f"The server at {without_login(url)} failed: {said}. Try again, or run `graph-agent doctor`."
    return AgentError(failed) if status in BUSY else ServerFailure(failed)
