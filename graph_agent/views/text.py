"""Plain lines, as printed when standard output is not a terminal."""

import re
import shlex
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from graph_agent.state import Pending, Repair, Result, Source
from graph_agent.views.charts import number_text
from graph_agent.views.escaping import visible

UNVERIFIED = "not from a tool"
UNAIDED = "unaided"
REPAIRS = {
    "tool_name": "the name",
    "arguments": "the arguments",
    "argument_type": "a type",
    "query": "the query",
    # Only in threads of format 1.
    "percent": "a percent sign",
    "factor": "a conversion factor",
    "rounded_number": "a rounded result",
}


def call_text(tool: str, args: Mapping[str, Any]) -> str:
    return visible(f"{tool}({args!r})", exact=True).replace("\n", "\\n")


def one_line(text: str, limit: int | None = None) -> str:
    line = visible(text).replace("\n", "\\n")
    return line if limit is None or len(line) <= limit else f"{line[: limit - 1]}…"


def cell_text(cell: Any, limit: int = 200) -> str:
    return one_line(
        number_text(cell) if isinstance(cell, float) and round(cell, 2) == cell else "" if cell is None else str(cell),
        limit,
    )


def query_line(result: Result) -> str:
    """Where its rows are shown as a table."""
    return f"[tool] {one_line(' '.join(result['args']['sql'].split()))}"


def result_line(result: Result, limit: int | None = None) -> str:
    return f"[tool] {call_text(result['tool'], result['args'])} -> {one_line(result['output'], limit)}"


def repair_text(repair: Repair) -> str:
    if repair["kind"] == "text_call":
        return "the call was written as text"
    return f"{REPAIRS[repair['kind']]}: {repair['before']} → {repair['after']}"


def remark_lines(result: Result) -> Iterator[str]:
    """What the call's own line does not show."""
    yield from (f"[repaired] {one_line(repair_text(repair), 300)}" for repair in result["repairs"])
    if "instead_of" in result:
        yield one_line(f"[corrected] the model wrote {result['instead_of']}")
    if result.get("replaced"):
        yield "[replaced] that result is yours, from a rewind"


def annotated(answer: str, numbers: Sequence[Source]) -> Iterator[tuple[str, Source | None]]:
    """The answer in pieces, each number with its source."""
    position = 0
    for source in numbers:
        # Formats 1 and 2 kept no place, and nor has an input that the answer does not show.
        whole = re.compile(rf"(?<![\w.,]){re.escape(source['number'])}(?![.,]?\d)").search(answer, position)
        if (start := source.get("start", whole.start() if whole else None)) is not None:
            yield answer[position:start], None
            yield source["number"], source
            position = start + len(source["number"])
    yield answer[position:], None


def source_lines(result: Mapping[str, Any]) -> list[str]:
    return [f"[sources] {one_line(', '.join(result['sources']))}"] if result["sources"] else []


def ground_lines(result: Mapping[str, Any]) -> list[str]:
    """What the answer rests on, in words that code wrote."""
    lines = [f"[reading] {one_line(result['table']['reading'])}"] if (result["table"] or {}).get("reading") else []
    for quote in result["quotes"]:
        place = f"{quote['file']}, page {quote['page']}" if quote["page"] else quote["file"]
        lines.append(one_line(f'[quote] {place}: "{quote["text"]}"'))
    return lines


def footer(result: Mapping[str, Any]) -> str:
    is_unaided = result["stop_reason"] == "final_answer" and not result["trace"] and not result["sources"]
    calls = f"{result['stop_reason']} after {result['iterations']} model call(s)"
    return ", ".join([*[UNAIDED] * is_unaided, calls, f"thread {visible(result['thread'])}"])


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
    for entry in result["trace"]:
        yield result_line(entry)
        yield from remark_lines(entry)
    yield from source_lines(result)
    yield from ground_lines(result)
    yield f"[{result['stop_reason']} after {result['iterations']} model call(s)]"
    for pending in result["pending"]:
        yield from pending_lines(pending)
    yield resume_advice(result["thread"]) if result["pending"] else visible(result["answer"])
    yield from unverified_lines(result)
