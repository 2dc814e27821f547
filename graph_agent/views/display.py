"""Showing a turn where there is no terminal: nothing while it runs, then plain lines."""

import sys
from collections.abc import Mapping
from typing import Any

from graph_agent.state import StepRecord
from graph_agent.views.text import note_lines, result_lines


class Display:
    """Entered around each stretch of a run, and left before a person is asked anything."""

    thread = ""
    model = ""

    def __enter__(self) -> None:
        pass

    def __exit__(self, *error: object) -> None:
        pass

    def on_start(self, thread: str, model: str) -> None:
        self.thread, self.model = thread, model

    def on_text(self, piece: str) -> None:
        pass

    def on_step(self, step: StepRecord) -> None:
        pass

    def finish(self, result: Mapping[str, Any]) -> None:
        print(*result_lines(result), sep="\n")
        for line in note_lines(result):
            print(line, file=sys.stderr)
