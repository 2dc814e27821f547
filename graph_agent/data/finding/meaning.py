"""How near in meaning a question is to the texts of each source. Vectors are kept for as long as their source is."""

import hashlib
import json
import time
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Protocol

from rich.console import Console
from rich.progress import track

from graph_agent.data.workspace import Workspace

if TYPE_CHECKING:
    from numpy import float32
    from numpy.typing import NDArray

SCHEMA = "CREATE TABLE IF NOT EXISTS vectors (digest TEXT PRIMARY KEY, matrix BLOB);"
FIRST_SECONDS = 60  # what is left is found by its words, and done with the next question
QUIET_TEXTS = 300  # so few need no progress bar
# Models differ in how alike they find unrelated texts. These measure that, so that one scale serves for all.
UNRELATED = ["The bus was late.", "Boil the rice gently", "quarterly tax return", "Who won the match?", "blue paint"]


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

    def _bring_up_to_date(self, wanted: Mapping[str, Sequence[str]]) -> None:
        import numpy as np

        if self._known.keys() == wanted.keys():
            return
        known = {digest: self._known[digest] for digest in wanted.keys() & self._known.keys()}
        if self.workspace:
            with self.workspace.cache("vectors", SCHEMA) as db:
                db.execute(
                    "DELETE FROM vectors WHERE digest NOT IN (SELECT value FROM json_each(?))", [json.dumps([*wanted])]
                )
                for digest, matrix in db.execute("SELECT digest, matrix FROM vectors"):
                    known[digest] = (
                        np.frombuffer(matrix, np.float16).reshape(len(wanted[digest]), -1).astype(np.float32)
                    )
        self._known, missing = known, [digest for digest in wanted if digest not in known]
        console, deadline = Console(stderr=True), time.monotonic() + FIRST_SECONDS
        is_quiet = not console.is_terminal or sum(len(wanted[digest]) for digest in missing) < QUIET_TEXTS
        for digest in track(missing, "Reading your files", console=console, transient=True, disable=is_quiet):
            if time.monotonic() > deadline:
                break
            known[digest] = self._vectors(wanted[digest])
            if self.workspace:
                with self.workspace.cache("vectors", SCHEMA) as db:
                    db.execute(
                        "REPLACE INTO vectors VALUES (?, ?)", [digest, known[digest].astype(np.float16).tobytes()]
                    )

    def nearness(self, question: str, sources: Sequence[Sequence[str]]) -> list[Any]:
        """For each source, a number for each of its texts: about 0 if unrelated, and 1 if the same. None if unknown."""
        digests = [hashlib.sha256("\0".join([self.embed.name, *texts]).encode()).hexdigest() for texts in sources]
        self._bring_up_to_date({"unrelated " + self.embed.name: UNRELATED, **dict(zip(digests, sources, strict=True))})
        unrelated, asked = self._known["unrelated " + self.embed.name], self._vectors([question])[0]
        floor = ((unrelated @ unrelated.T).sum() - len(UNRELATED)) / (len(UNRELATED) * (len(UNRELATED) - 1))
        return [(self._known[d] @ asked - floor) / (1 - floor) if d in self._known else None for d in digests]
