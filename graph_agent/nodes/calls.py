"""The half of `validate` that judges calls: repair, then the allowlist, the schema and the turn so far."""

import json
from uuid import uuid4

from graph_agent import prompts
from graph_agent.repair.arguments import find_problem, match_tool_name, repair_arguments
from graph_agent.repair.numbers import restore_rounded
from graph_agent.state import Call, RawCall, Refusal, Repair, Result
from graph_agent.tools.base import is_read_only
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn


def check_call(raw: RawCall, toolbox: Toolbox) -> Call:
    """The checks that need no conversation; `graph-agent call` makes them too."""
    name = match_tool_name(raw["name"], toolbox.tools)
    args, repairs = repair_arguments(raw["arguments"], toolbox.schemas[name] if name else {"properties": {"": {}}})
    refusal = None
    if not name:
        refusal = Refusal(kind="unknown_tool", text=prompts.unknown_tool(raw["name"], toolbox.tools))
    elif problem := find_problem(args, toolbox.tools[name], toolbox.schemas[name]):
        refusal = Refusal(kind="bad_arguments", text=problem)
    if name and name != raw["name"]:
        repairs.insert(0, Repair(kind="tool_name", before=raw["name"], after=name))
    return Call(
        id=f"call_{uuid4().hex[:10]}",
        tool=name or raw["name"],
        args=args if isinstance(args, dict) else {},
        repairs=repairs,
        guarded=name in toolbox.guarded,
        refusal=refusal,
    )


def restore_precision(call: Call, turn: Turn, toolbox: Toolbox) -> None:
    """Write out a result that the model rounded on its way into the next calculation."""
    tool = toolbox.tools[call["tool"]]
    results = [result["output"] for result in turn.results if result["status"] == "ok"]
    if not results or not is_read_only(tool):  # what has an effect runs with the numbers that the model gave it
        return
    for key, value in call["args"].items():
        # Of strings, only the calculator's is known to be all arithmetic. Any other stays byte for byte.
        if type(value) not in (int, float) and (tool.name, key) != ("calculator", "expression"):
            continue
        restored = restore_rounded(str(value), results, turn.question)
        args = call["args"] | {key: restored if isinstance(value, str) else float(restored)}
        if restored != str(value) and not find_problem(args, tool, toolbox.schemas[tool.name]):
            call["args"] = args
            call["repairs"].append(Repair(kind="rounded_number", before=str(value), after=restored))


def _same(one: Call | Result, other: Call | Result) -> bool:
    return (one["tool"], one["args"]) == (other["tool"], other["args"])


def is_repeat(call: Call, before: list[Call | Result], toolbox: Toolbox) -> bool:
    """Whether the same call was made, with none since that could have changed its result."""
    for earlier in reversed(before):
        if _same(call, earlier):
            return earlier.get("status") != "unknown"
        if (tool := toolbox.tools.get(earlier["tool"])) and not is_read_only(tool):
            return False
    return False


def judge_calls(raw_calls: list[RawCall], turn: Turn, toolbox: Toolbox) -> list[Call]:
    calls = [check_call(raw, toolbox) for raw in raw_calls]
    rejected = [result for result in turn.results if turn.was_rejected(result)]
    before: list[Call | Result] = [r for r in turn.results if r["status"] not in ("invalid", "rejected")]
    for call in calls:
        if call["refusal"]:
            continue
        restore_precision(call, turn, toolbox)
        if any(_same(call, result) for result in rejected):
            call["refusal"] = Refusal(kind="rejected", text=prompts.REJECTED_BEFORE)
        elif is_repeat(call, before, toolbox):
            call["refusal"] = Refusal(kind="repeated", text=prompts.REPEATED)
        else:
            before.append(call)
    return calls


def apply_edits(turn: Turn, toolbox: Toolbox) -> list[Call]:
    """The waiting calls, with those that a person edited checked afresh."""
    calls = []
    for call in turn.calls:
        decisions = turn.decisions_on(call)
        if not decisions or decisions[-1]["type"] != "edit":
            calls.append(call)
            continue
        edit = decisions[-1]
        edited = check_call({"name": edit["tool"], "arguments": json.dumps(edit["args"])}, toolbox)
        edited.update({"id": call["id"], "guarded": True})
        calls.append(edited)
    return calls
