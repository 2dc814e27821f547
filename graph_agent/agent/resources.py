"""What an Agent keeps open: a graph for each set-up that its threads use, with the servers that they need."""

import json
import os
from collections.abc import Sequence
from contextlib import ExitStack
from functools import cached_property

from langchain_core.language_models import BaseChatModel
from langchain_core.tools import BaseTool
from langgraph.types import Checkpointer

from graph_agent.checks import Check
from graph_agent.config import DEFAULT_ATTEMPTS, DEFAULT_CONTEXT, DEFAULT_MAX_ITERATIONS, DEFAULT_MODEL
from graph_agent.errors import UsageError
from graph_agent.graph import build_graph, wire
from graph_agent.models import OPENAI_PREFIX, chat_model, embedded
from graph_agent.models.embeddings import ServerEmbedder
from graph_agent.models.server import ollama_url
from graph_agent.nodes.plumbing import Graph
from graph_agent.state import Settings
from graph_agent.tools.menu import open_toolbox
from graph_agent.tools.toolbox import Toolbox

MENU_SETTINGS = (
    "tools",
    "ask_before",
    "trust",
    "workspace",
    "sqlite",
    "tools_from",
    "mcp",
    "embedding_model",
    "embedded",
)


def model_settings(model: str | BaseChatModel | None) -> Settings:
    if isinstance(model, BaseChatModel):
        return {"model": type(model).__name__, "model_object": True}
    return {"model": model} if model else {}


class Resources:
    def __init__(
        self,
        tools: list[BaseTool] | None,
        checkpointer: Checkpointer,
        stack: ExitStack,
        *,
        may_download: bool,
        checks: Sequence[Check] | None = None,
    ) -> None:
        self._checks = checks
        self.keep_warm = 0.0  # minutes for which an embedded server outlives us
        self._tools, self._checkpointer, self._stack, self.may_download = tools, checkpointer, stack, may_download
        self._graphs: dict[tuple[str, int], Graph] = {}
        self._toolboxes: dict[str, Toolbox] = {}
        self._embedded_urls: dict[str, str] = {}

    @cached_property
    def reader(self) -> Graph:
        """For reading and drawing, which need neither a model nor a tool."""
        return next(iter(self._graphs.values()), None) or wire({}, self._checkpointer)

    def toolbox(self, settings: Settings) -> Toolbox:
        key = json.dumps([settings.get(name) for name in MENU_SETTINGS])
        if key not in self._toolboxes:
            self._toolboxes[key] = open_toolbox(settings, self._tools, self._stack, self.embedder(settings))
        return self._toolboxes[key]

    def graph(self, settings: Settings, model: str | BaseChatModel | None) -> Graph:
        """A model object takes the place of the one that `settings` name."""
        model = model if isinstance(model, BaseChatModel) else None
        key = json.dumps(settings, sort_keys=True), id(model)
        if key not in self._graphs:
            toolbox = self.toolbox(settings)
            self._graphs[key] = build_graph(
                model or self.chat_model(settings),
                toolbox.tools.values(),
                checkpointer=self._checkpointer,
                ask_before=toolbox.guarded,
                max_iterations=settings.get("max_iterations", DEFAULT_MAX_ITERATIONS),
                checks=self._checks,
                system=settings.get("system", ""),
                think=settings.get("think", False),
                attempts=settings.get("attempts", 1 if model else DEFAULT_ATTEMPTS),
            )
        return self._graphs[key]

    def _embedded_url(self, name: str) -> str:
        if name not in self._embedded_urls:
            server = embedded.running(name, may_download=self.may_download, keep_warm=self.keep_warm)
            self._embedded_urls[name] = self._stack.enter_context(server)
        return self._embedded_urls[name]

    def embedder(self, settings: Settings) -> ServerEmbedder | None:
        """On the chat model's server. With a model object there is none to assume, so it must be named."""
        model, wanted = settings.get("model", ""), settings.get("embedding_model", "")
        if model.startswith(OPENAI_PREFIX):
            url = os.environ.get("OPENAI_BASE_URL", "").strip().rstrip("/")
            return ServerEmbedder(lambda: url, wanted, os.environ.get("OPENAI_API_KEY") or "none") if url else None
        if settings.get("embedded"):
            return ServerEmbedder(
                lambda: self._embedded_url(model), wanted, fetch=self._embedded_url if self.may_download else None
            )
        return ServerEmbedder(ollama_url, wanted) if wanted or not settings.get("model_object") else None

    def chat_model(self, settings: Settings) -> BaseChatModel:
        name = settings["model"]
        if settings.get("model_object"):
            raise UsageError(f"This thread began in Python, on a {name} object. Go on with an Agent that has one.")
        url = self._embedded_url(name) if settings.get("embedded") else None
        return chat_model(
            name, url=url, context=settings.get("context", DEFAULT_CONTEXT), think=settings.get("think", False)
        )


def with_model(settings: Settings) -> Settings:
    """Settles which model it is and which server, so that a later change of environment does not move the thread."""
    name = settings.get("model") or os.environ.get("AGENT_MODEL")
    if name and (name.startswith(OPENAI_PREFIX) or settings.get("model_object")):
        return settings | {"model": name, "embedded": False}
    private = settings.get("embedded") or embedded.stands_in()
    return settings | {"model": name or (embedded.STARTER if private else DEFAULT_MODEL), "embedded": bool(private)}
