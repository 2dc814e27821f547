"""An embedding model on the server that has the chat model."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

import httpx

from graph_agent.errors import AgentError
from graph_agent.models.server import client_options, models_that_can

SUGGESTED = "all-minilm"  # 46 MB
# Of those that can embed, these were made for search. Any other is used only if it is named.
FOR_SEARCH = re.compile(r"minilm|nomic|mxbai|bge|arctic|gemma|granite|qwen|paraphrase|\b(e5|gte)\b", re.IGNORECASE)
LONGEST_TEXT = 1000


class ServerEmbedder:
    """Without a `wanted` model it takes one that an Ollama has. With a `key` it speaks OpenAI's protocol."""

    def __init__(
        self,
        url: Callable[[], str],
        wanted: str = "",
        key: str | None = None,
        fetch: Callable[[str], object] | None = None,
    ) -> None:
        self.url, self.wanted, self.key, self.fetch = url, wanted, key, fetch

    @cached_property
    def name(self) -> str:
        if self.wanted == "none":
            return ""
        if self.fetch:
            with suppress(AgentError):  # offline, words alone still work
                self.fetch(self.wanted or SUGGESTED)
        if self.wanted or self.key is not None:
            return self.wanted
        there = (name for name in models_that_can(self.url(), "embedding") if FOR_SEARCH.search(name))
        return min(there, key=lambda name: SUGGESTED not in name, default="")

    def __call__(self, texts: Sequence[str]) -> list[list[float]]:
        """Raises ConnectionError."""
        body = {"model": self.name, "input": [text[:LONGEST_TEXT] for text in texts]}
        path, headers = (
            ("/api/embed", {}) if self.key is None else ("/embeddings", {"Authorization": f"Bearer {self.key}"})
        )
        try:
            with httpx.Client(**client_options(self.url())) as client:
                reply: Any = client.post(self.url() + path, json=body, headers=headers).raise_for_status().json()
            vectors = reply["embeddings"] if self.key is None else [entry["embedding"] for entry in reply["data"]]
            return [vector for vector, _ in zip(vectors, texts, strict=True)]
        except (httpx.HTTPError, ValueError, LookupError, TypeError) as error:
            raise ConnectionError(
                f"the embedding model {self.name!r} did not answer ({type(error).__name__})"
            ) from None
