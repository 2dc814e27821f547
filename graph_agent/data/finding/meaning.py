"""How near in meaning a question is to the texts of each source. Vectors are kept for as long as their source is."""

import hashlib
import json
import time
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from rich.console import Console
from rich.progress import track

from graph_agent.data.workspace import Workspace

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, matrix BLOB);"
FIRST_SECONDS = 60  # what is left is found by its words, and done with the next question
QUIET_SOURCES = 10  # so few need no progress bar
# Models differ in how alike they find unrelated texts. These measure that, so that one scale serves for all.
UNRELATED = ["The bus was late.", "Boil the rice gently", "quarterly tax return", "Who won the match?", "blue paint"]

Texts = Callable[[], Sequence[str]]


class Embedder(Protocol):
    @property
    def name(self) -> str:
        """Empty where the server has no embedding model."""

    def __call__(self, texts: Sequence[str]) -> list[list[float]]: ...


class Meaning:
    def __init__(self, embed: Embedder, workspace: Workspace | None) -> None:
        self.embed, self.workspace = embed, workspace
        self._known: dict[str, NDArray[float32]] = {}

    def _vectors(self, texts: Sequence[str]) -> "NDArray[float32]":
        import numpy as np

        vectors = np.array(self.embed(texts), dtype=np.float32)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)  # type: ignore[no-any-return]

    def _load(self, keys: Collection[str], size: int) -> None:
        """Those on disk, where the rest are erased."""
        import numpy as np

        self._known = {key: vectors for key, vectors in self._known.items() if key in keys}
        if self.workspace:
            with self.workspace.cache("vectors", SCHEMA) as db:
                db.execute(
                    "DELETE FROM vectors WHERE digest NOT IN (SELECT value FROM json_each(?))", [json.dumps([*keys])]
                )
                for key, matrix in db.execute("SELECT digest, matrix FROM vectors"):
                    self._known[key] = np.frombuffer(matrix, np.float16).reshape(-1, size).astype(np.float32)

    def _add(self, missing: Mapping[str, Texts]) -> None:
        console, deadline = Console(stderr=True), time.monotonic() + FIRST_SECONDS
        is_quiet = not console.is_terminal or len(missing) < QUIET_SOURCES
        for key in track(missing, "Reading your files", console=console, transient=True, disable=is_quiet):
            if time.monotonic() > deadline:
                break
            self._known[key] = self._vectors(missing[key]())
            if self.workspace:
                with self.workspace.cache("vectors", SCHEMA) as db:
                    db.execute(
                        "REPLACE INTO vectors VALUES (?, ?)", [key, self._known[key].astype("float16").tobytes()]
                    )

    def nearness(self, question: str, sources: Sequence[tuple[str, Texts]]) -> list[Any]:
        """For each source, a number for each of its texts: about 0 if unrelated, and 1 if the same. None if unknown.

        A source comes with a text that changes when it does, so that its texts are made only if they are new.
        """
        asked, every = self._vectors([question])[0], [("", UNRELATED.copy), *sources]
        keys = [self._key(stamp, len(asked)) for stamp, _ in every]
        if self._known.keys() != set(keys):
            self._load(set(keys), len(asked))
            self._add({key: texts for key, (_, texts) in zip(keys, every, strict=True) if key not in self._known})
        floor = self._floor(len(asked))
        return [(self._known[key] @ asked - floor) / (1 - floor) if key in self._known else None for key in keys[1:]]

    def of_words(self, words: Sequence[str], stamps: Sequence[str]) -> list[list[list[float]]]:
        """For each source that `nearness` has seen, each word's nearness to each of its texts."""
        vectors = self._vectors(words)
        size = vectors.shape[1]
        known, floor = [self._known.get(self._key(stamp, size)) for stamp in stamps], self._floor(size)
        return [[] if each is None else ((vectors @ each.T - floor) / (1 - floor)).tolist() for each in known]

    def _key(self, stamp: str, size: int) -> str:
        return hashlib.sha256(f"{self.embed.name} {size} {stamp}".encode()).hexdigest()

    def _floor(self, size: int) -> float:
        """How alike this model finds unrelated texts."""
        unrelated, count = self._known[self._key("", size)], len(UNRELATED)
        return float((unrelated @ unrelated.T).sum() - count) / (count * (count - 1))
