"""Plain lines, as printed when standard output is not a terminal."""

import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from graph_agent.state import Pending, Result
from graph_agent.views.escaping import visible

UNVERIFIED = "not from a tool"


def call_text(tool: str, args: Mapping[str, Any]) -> str:
    return visible(f"{tool}({args!r})", exact=True).replace("\n", "\\n")


def one_line(text: str, limit: int | None = None) -> str:
    line = visible(text).replace("\n", "\\n")
    return line if limit is None or len(line) <= limit else f"{line[: limit - 1]}…"


def result_line(result: Result, limit: int | None = None) -> str:
    return f"[tool] {call_text(result['tool'], result['args'])} -> {one_line(result['output'], limit)}"


def pending_lines(pending: Pending) -> Iterator[str]:
    yield f"[waiting] {call_text(pending['tool'], pending['args'])}  (--call {pending['id']})"
    if pending["description"]:
        yield from (f"    {line}" for line in visible(pending["description"], exact=True).split("\n"))


def resume_advice(thread: str) -> str:
    return f"graph-agent resume {shlex.quote(thread)} --approve   # or --reject [--reason TEXT], or --edit JSON"


def unverified_lines(result: Mapping[str, Any]) -> list[str]:
    return [f"[{UNVERIFIED}] {', '.join(result['unverified'])}"] if result["unverified"] else []


def note_lines(result: Mapping[str, Any]) -> list[str]:
    return [f"[note] {visible(note)}" for note in result["notes"]]


def result_lines(result: Mapping[str, Any]) -> Iterator[str]:
    yield from map(result_line, result["trace"])
    yield f"[{result['stop_reason']} after {result['iterations']} model call(s)]"
    for pending in result["pending"]:
        yield from pending_lines(pending)
    yield resume_advice(result["thread"]) if result["pending"] else visible(result["answer"])
    yield from unverified_lines(result)
