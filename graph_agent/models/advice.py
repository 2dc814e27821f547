"""A model server's failures, each as one message with the fix."""

import re

from graph_agent.errors import AgentError, MalformedReply
from graph_agent.models.server import models_with_tools, without_login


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
    return AgentError(
        f"The stream from {without_login(url)} broke off before the reply was complete. "
        "Check that it is a model server and still running, then try again."
    )


def _alternatives(url: str, *, ollama: bool) -> str:
    names = models_with_tools(url) if ollama else []
    return f"pick one that takes tools with -m: {', '.join(names)}." if names else "name another with -m."


def server_error(status: int, text: str, model: str, url: str, *, ollama: bool = True) -> AgentError:
    said = " ".join(text.split())[:300]
    if re.search(
        r"pars\w+ (the )?tool call|XML syntax error|invalid tool call|tool_use_failed|invalid character", said
    ):
        return MalformedReply(said)
    if re.search(r"does not support tools|tool.choice requires|requires --jinja", said):
        fix = "Pull one that does (`ollama pull qwen3:8b`)" if ollama else "Turn on the server's tool calling"
        return AgentError(f"The model {model!r} does not support tools. {fix}, or {_alternatives(url, ollama=ollama)}")
    if status == 404 and "model" in said:
        fix = f"Run `ollama pull {model}`" if ollama else "Load it there"
        return AgentError(f"The server has no model {model!r}. {fix}, or {_alternatives(url, ollama=ollama)}")
    if re.search(r"memory|unable to allocate|signal: killed", said):
        return AgentError(
            f"Not enough memory for {model!r}: {said}. Close other programs, or use a smaller model (-m) or --context."
        )
    if re.search(r"context.(length|size|window)", said):
        return AgentError(
            f"The conversation does not fit the model's context: {said}. Shorten it, or change --context."
        )
    if status in (401, 403):  # the server's own words may repeat the key
        key = "OLLAMA_API_KEY" if ollama else "OPENAI_API_KEY"
        return AgentError(f"The server at {without_login(url)} refused the request ({status}). Check {key}.")
    return AgentError(f"The server at {without_login(url)} failed: {said}. Try again, or run `graph-agent doctor`.")
