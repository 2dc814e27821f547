"""An httpx transport that asks the model server each distinct request once.

At temperature 0 the same request gets the same reply. Arms that share a request therefore share its reply and its
seconds, which pairs the comparison and lets an ablation cost only the requests that it changes.
"""

import hashlib
import json
import re
import time
from collections.abc import Iterator
from pathlib import Path

import httpx

CALL_ID = re.compile(rb'"call_[0-9a-f]{10}"')  # random, and no part of the prompt


class Recorder(httpx.HTTPTransport):
    def __init__(self, folder: Path, *, replay: bool) -> None:
        super().__init__()
        folder.mkdir(parents=True, exist_ok=True)
        self.folder, self.replay = folder, replay
        self.seconds_replayed = 0.0

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        body = CALL_ID.sub(b"", request.read())
        path = self.folder / f"{hashlib.sha256(body).hexdigest()}.json"
        return httpx.Response(200, stream=_Lines(self._lines(request, path)))

    def _lines(self, request: httpx.Request, path: Path) -> Iterator[str]:
        recorded = json.loads(path.read_text()) if self.replay and path.exists() else []
        for seconds, line in recorded:
            self.seconds_replayed += seconds
            yield line
        if recorded and '"done":true' in recorded[-1][1]:
            return
        # Not recorded, or recorded by an arm that stopped reading early.
        lines, last = [], time.perf_counter()
        response = super().handle_request(request)
        try:
            for line in response.iter_lines():
                lines.append((time.perf_counter() - last, line))
                last = time.perf_counter()
                if len(lines) > len(recorded):
                    yield line
        finally:
            response.close()
            path.write_text(json.dumps(recorded + lines[len(recorded) :]))  # what was charged before stays as it was


class _Lines(httpx.SyncByteStream):
    def __init__(self, lines: Iterator[str]) -> None:
        self.lines = lines

    def __iter__(self) -> Iterator[bytes]:
        return (f"{line}\n".encode() for line in self.lines)

    def close(self) -> None:
        self.lines.close()
