"""Showing a turn on a terminal as it happens. Everything goes through Text, so none of it is read as markup."""

import re
from collections.abc import Mapping
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from graph_agent.state import Pending, StepRecord
from graph_agent.views import text
from graph_agent.views.display import Display
from graph_agent.views.escaping import visible
from graph_agent.views.timeline import FAULTS

OUTPUT_CHARACTERS = 300
DIFF_STYLES = {"+": "green", "-": "red", "@": "cyan"}


def show_pending(call: Pending) -> None:
    console = Console(stderr=True, soft_wrap=True)
    console.print(Text(text.call_text(call["tool"], call["args"]), "bold yellow"))
    for line in list(text.pending_lines(call))[1:]:
        console.print(Text(line, DIFF_STYLES.get(line[4:5], "")))


class TerminalDisplay(Display):
    """A reply streams into a passing region, so one that is sent back is replaced by the next."""

    def __init__(self) -> None:
        self._console = Console()
        self._spinner = Spinner("dots")
        self._draft = ""
        self._live = Live(console=self._console, transient=True, get_renderable=self._render, refresh_per_second=12)

    def __exit__(self, *error: object) -> None:
        self._live.stop()

    def _render(self) -> RenderableType:
        lines = Text(visible(self._draft.strip()[-4000:])).wrap(self._console, self._console.width)
        # What scrolls off the screen could not be taken back.
        return Group(*lines[-max(1, self._console.height - 3) :], self._spinner) if self._draft else self._spinner

    def _wait_for(self, what: str) -> None:
        self._draft = ""
        self._spinner.update(text=Text(visible(what), "dim"))

    def _print(self, line: str | Text, style: str = "") -> None:
        self._console.print(Text(line, style) if isinstance(line, str) else line, soft_wrap=True)

    def on_start(self, thread: str, model: str) -> None:
        super().on_start(thread, model)
        self._wait_for(f"Waiting for {model}")
        self._live.start()

    def on_text(self, piece: str) -> None:
        self._draft += piece

    def on_step(self, step: StepRecord) -> None:
        if step["node"] == "validate" and step["outcome"] == "sent back":
            self._wait_for(f"Asking {self.model} again")
            self._print(f"[sent back] {FAULTS[step['retry']['fault']]}", "dim")
        elif step["node"] == "validate" and step["outcome"] == "calls":
            self._wait_for(f"Running {', '.join(call['tool'] for call in step['calls'])}")
        elif step["node"] == "human_approval":
            self._wait_for("Running what was approved")
        elif step["node"] == "execute":
            self._wait_for(f"Waiting for {self.model}")
            for result in step["results"]:
                self._print(
                    text.result_line(result, OUTPUT_CHARACTERS), "cyan" if result["status"] == "ok" else "yellow"
                )

    def finish(self, result: Mapping[str, Any]) -> None:
        if result["pending"]:
            self._print(
                f"Nothing that waits was run. To decide later:\n{text.resume_advice(result['thread'])}", "yellow"
            )
            return
        answer = Text(visible(result["answer"]))
        for number in result["unverified"]:
            answer.highlight_regex(rf"(?<![\d.]){re.escape(number)}(?!\.?\d)", "yellow underline")
        self._print(answer)
        for line in text.unverified_lines(result) + text.note_lines(result):
            self._print(line, "yellow")
        self._print(
            f"[{result['stop_reason']} after {result['iterations']} model call(s), thread {result['thread']}]", "dim"
        )
