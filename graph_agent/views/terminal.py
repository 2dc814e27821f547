"""Showing a turn on a terminal as it happens. Everything goes through Text, so none of it is read as markup."""

import re
from collections.abc import Mapping
from typing import Any

from rich.console import Console, Group, RenderableType
from rich.live import Live
from rich.spinner import Spinner
from rich.text import Text

from graph_agent.parsing.markup import unwrap_answer
from graph_agent.state import Pending, StepRecord
from graph_agent.turn import kept_by
from graph_agent.views import text
from graph_agent.views.display import Display
from graph_agent.views.escaping import visible
from graph_agent.views.grids import grid
from graph_agent.views.markdown import rendered
from graph_agent.views.timeline import reason_of

OUTPUT_CHARACTERS = 300
CALL_START = re.compile(r'<tool_call|<function|\[TOOL_CALLS|\[?\{\s*(?:"(?:name|tool|function|type)"|"?\w{0,9}$)')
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
        self._kept = self._draft = self._thought = ""
        self._calls: list[str] = []  # the ids of those shown, whose places are their numbers
        self._live = Live(console=self._console, transient=True, get_renderable=self._render, refresh_per_second=12)

    def __exit__(self, *error: object) -> None:
        self._live.stop()

    def _render(self) -> RenderableType:
        draft = self._kept + CALL_START.split(unwrap_answer(self._draft))[0].strip()
        shown = Text(visible(draft[-4000:])) if draft else Text(visible(self._thought[-4000:]), "dim")
        lines = shown.wrap(self._console, self._console.width)
        # What scrolls off the screen could not be taken back.
        return Group(*lines[-max(1, self._console.height - 3) :], self._spinner) if shown else self._spinner

    def _wait_for(self, what: str, kept: str = "") -> None:
        self._kept, self._draft, self._thought = kept, "", ""
        self._spinner.update(text=Text(visible(what), "dim"))

    def _print(self, line: str | Text, style: str = "") -> None:
        self._console.print(Text(line, style) if isinstance(line, str) else line, soft_wrap=True)

    def on_start(self, thread: str, model: str) -> None:
        super().on_start(thread, model)
        self._wait_for(f"Waiting for {model}")
        self._live.start()

    def on_text(self, piece: str) -> None:
        self._draft += piece

    def on_thought(self, piece: str) -> None:
        self._thought += piece

    def on_step(self, step: StepRecord) -> None:
        if step["node"] == "model" and step["thinking"]:
            self._print(visible(step["thinking"]), "dim")
        elif step["node"] == "validate" and step["outcome"] in ("sent back", "go on"):
            self._wait_for(f"Asking {self.model} again", kept_by(step["retry"]))
            if step["outcome"] == "sent back":
                self._print(f"[sent back] {text.one_line(reason_of(step['retry']))}", "dim")
            elif "opinion" in step["retry"]:
                self._print(f"[solving again] {step['retry']['reason']}", "dim")
        elif step["node"] == "validate" and step["outcome"] == "calls":
            self._wait_for(f"Running {', '.join(call['tool'] for call in step['calls'])}")
        elif step["node"] == "human_approval":
            self._wait_for("Running what was approved")
        elif step["node"] == "execute":
            self._wait_for(f"Waiting for {self.model}")
            if files := [name for p in step.get("passages", []) if not p.get("view") for name in p["sources"]]:
                self._print(f"[looked in] {text.one_line(', '.join(dict.fromkeys(files)))}", "dim")
            for result in step["results"]:
                self._calls.append(result["id"])
                has_rows = "reading" in result and result["data"]["rows"]
                line = text.query_line(result) if has_rows else text.result_line(result, OUTPUT_CHARACTERS)
                self._print(
                    line.replace("[tool]", f"[tool {len(self._calls)}]", 1),
                    "cyan" if result["status"] == "ok" else "yellow",
                )
                for remark in text.remark_lines(result):
                    self._print(remark, "dim")
                if has_rows:
                    self._console.print(grid(result["data"]))

    def _answer(self, result: Mapping[str, Any]) -> Text:
        """Each result is followed, where it first stands, by the number of the call that gave it."""
        pieces, cited = [], set()
        for piece, source in text.annotated(result["answer"], result["numbers"]):
            pieces.append(piece)
            if source and source["origin"] == "tool" and source["call_id"] in self._calls and piece not in cited:
                pieces.append(f"⟨{self._calls.index(source['call_id']) + 1}⟩")
                cited.add(piece)
        answer = rendered(visible("".join(pieces)), self._console)
        answer.highlight_regex(r"⟨\d+⟩", "dim cyan")
        for number in result["unverified"]:
            answer.highlight_regex(rf"(?<![\d.]){re.escape(number)}(?!\.?\d)", "yellow underline")
        return answer

    def finish(self, result: Mapping[str, Any]) -> None:
        if result["pending"]:
            self._print(
                f"Nothing that waits was run. To decide later:\n{text.resume_advice(result['thread'])}", "yellow"
            )
            return
        self._print(self._answer(result))
        for line in text.ground_lines(result):
            self._print(line, "green")
        for line in text.unverified_lines(result) + text.note_lines(result):
            self._print(line, "yellow")
        for line in [*text.source_lines(result), f"[{text.footer(result)}]"]:
            self._print(line, "dim")
