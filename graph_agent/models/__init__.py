"""A chat model from its name."""

import os

from langchain_core.language_models import BaseChatModel
from langchain_ollama import ChatOllama

from graph_agent.config import DEFAULT_CONTEXT, DEFAULT_MODEL
from graph_agent.errors import needs_extra
from graph_agent.models.ollama_chat import OllamaChat, connect_to_ollama
from graph_agent.models.server import ollama_url

OPENAI_PREFIX = "openai:"


def chat_model(
    model: str | BaseChatModel | None, *, url: str | None = None, context: int = DEFAULT_CONTEXT, think: bool = False
) -> BaseChatModel:
    """Makes no request. A stock ChatOllama becomes ours with the same settings, so that its calls arrive intact."""
    if type(model) is ChatOllama:
        fields = {field: getattr(model, field) for field in model.model_fields_set}
        fields["reasoning"] = think or model.reasoning
        return OllamaChat(**fields)
    if isinstance(model, BaseChatModel):
        return model
    name = model or os.environ.get("AGENT_MODEL") or DEFAULT_MODEL
    if not name.startswith(OPENAI_PREFIX):
        return connect_to_ollama(name, url or ollama_url(), context, think=think)
    with needs_extra("openai"):
        from graph_agent.models.openai_chat import connect_to_openai
    return connect_to_openai(name.removeprefix(OPENAI_PREFIX), context, think=think)
