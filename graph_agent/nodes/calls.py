"""The half of `validate` that judges calls: repair, then the allowlist, the schema and the turn so far."""

import json
from collections.abc import Callable
from typing import Any, Literal
from uuid import uuid4

from graph_agent import prompts
from graph_agent.nodes.retries import LONGEST_PROBLEM
from graph_agent.parsing.arguments import find_problem, match_tool_name, repair_arguments
from graph_agent.parsing.numbers import given_values, restore_factors, restore_percent, restore_rounded
from graph_agent.state import Call, RawCall, Refusal, Repair, Result
from graph_agent.tools.base import is_read_only
from graph_agent.tools.builtin.convert_units import factors_between
from graph_agent.tools.builtin.unit_names import mixed_units
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn

# The one string argument that is known to be all arithmetic. Any other is compared and passed on byte for byte.
ARITHMETIC = ("calculator", "expression")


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
        if type(value) not in (int, float) and (tool.name, key) != ARITHMETIC:
            continue
        restored = restore_rounded(str(value), results, turn.question)
        args = call["args"] | {key: restored if isinstance(value, str) else float(restored)}
        if restored != str(value) and not find_problem(args, tool, toolbox.schemas[tool.name]):
            call["args"] = args
            call["repairs"].append(Repair(kind="rounded_number", before=str(value), after=restored))


def _rewrite_sum(call: Call, kind: Literal["percent", "factor"], rewrite: Callable[[str], str]) -> None:
    tool, key = ARITHMETIC
    if call["tool"] == tool and isinstance(written := call["args"].get(key), str):
        call["args"][key] = rewrite(written)
        if call["args"][key] != written:
            call["repairs"].append(Repair(kind=kind, before=written, after=call["args"][key]))


def restore_percent_sign(call: Call, turn: Turn) -> None:
    _rewrite_sum(call, "percent", lambda expression: restore_percent(expression, turn.question))


def restore_unit_factors(call: Call, turn: Turn) -> None:
    def rewrite(expression: str) -> str:
        kinds = mixed_units(turn.question[:LONGEST_PROBLEM]) if "." in expression else []
        return restore_factors(expression, [f for names in kinds for f in factors_between(names)], turn.question)

    _rewrite_sum(call, "factor", rewrite)


def converts_its_own_result(call: Call, turn: Turn) -> bool:
    """Gallons to litres, and then those litres from gallons to litres again: a loop whose calls never repeat."""
    value = call["args"].get("value")
    if (
        call["tool"] != "convert_units"
        or not isinstance(value, float)
        or value in map(float, given_values(turn.question))
    ):
        return False
    same_units = (r for r in turn.results if r["args"] | {"value": value} == call["args"])
    return any(result["output"].split()[0] == str(value) for result in same_units)


def _same(one: Call | Result, other: Call | Result) -> bool:
    def essence(call: Call | Result) -> dict[str, Any]:
        # A model that repeats a sum often respaces it.
        return {k: str(v).replace(" ", "") if (call["tool"], k) == ARITHMETIC else v for k, v in call["args"].items()}

    return one["tool"] == other["tool"] and essence(one) == essence(other)


def is_repeat(call: Call, before: list[Call | Result], toolbox: Toolbox) -> bool:
    """Whether the same call was made, with none since that could have changed its result."""
    for earlier in reversed(before):
        if _same(call, earlier):
            return ("status", "unknown") not in earlier.items()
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
        if len(str(call["args"])) <= LONGEST_PROBLEM:
            restore_precision(call, turn, toolbox)
            restore_percent_sign(call, turn)
            restore_unit_factors(call, turn)
        if any(_same(call, result) for result in rejected):
            call["refusal"] = Refusal(kind="rejected", text=prompts.REJECTED_BEFORE)
        elif is_repeat(call, before, toolbox) or converts_its_own_result(call, turn):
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
