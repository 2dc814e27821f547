"""Scores the calls that reach `execute` beside the stock `bind_tools` reply, on function-calling tasks.

    uv run --group test benchmarks/bfcl.py TASKS.jsonl -m smollm3:3b -o results

A task has an `id`, a `kind`, a `question`, its `tools`, and the `expected` calls in the format of the Berkeley Function
Calling Leaderboard: each parameter lists its allowed values, and "" means that it may be left out.
"""

import argparse
import json
import re
from collections import Counter
from itertools import permutations
from pathlib import Path

from langchain_core.tools import StructuredTool
from langchain_ollama import ChatOllama

from graph_agent import Agent


def fits(value: object, allowed: object) -> bool:
    if isinstance(allowed, dict):
        return isinstance(value, dict) and fits_arguments(value, allowed)
    if isinstance(allowed, list):
        return isinstance(value, list) and len(value) == len(allowed) and all(map(fits, value, allowed))
    if isinstance(allowed, str) and isinstance(value, str):
        return re.sub(r"[ ,./\-_*^]", "", value.lower()) == re.sub(r"[ ,./\-_*^]", "", allowed.lower())
    return value == allowed and isinstance(value, bool) == isinstance(allowed, bool)


def fits_arguments(args: dict, expected: dict) -> bool:
    return args.keys() <= expected.keys() and all(
        any(fits(args[name], option) for option in options) if name in args else "" in options
        for name, options in expected.items()
    )


def is_right(calls: list, expected: list[dict]) -> bool:
    return len(calls) == len(expected) and any(
        all(
            name in want and fits_arguments(args, want[name])
            for (name, args), want in zip(order, expected, strict=True)
        )
        for order in permutations(calls)
    )


def stock(model: str, task: dict) -> list:
    chat = ChatOllama(model=model, num_ctx=8192, num_predict=1024, temperature=0, repeat_penalty=1.0, reasoning=False)
    reply = chat.bind_tools([{"type": "function", "function": tool} for tool in task["tools"]]).invoke(task["question"])
    return [(call["name"], call["args"]) for call in reply.tool_calls]


def ours(model: str, task: dict) -> list:
    """Up to the first reply whose calls were all valid, since there are no real results to go on from."""
    tools = [
        StructuredTool(
            name=t["name"], description=t["description"], args_schema=t["parameters"], func=lambda **_: "Done."
        )
        for t in task["tools"]
    ]
    calls = []
    with Agent(model, tools) as agent:
        for results in (step.record["results"] for step in agent.steps(task["question"]) if step.node == "execute"):
            calls += [(result["tool"], result["args"]) for result in results if result["status"] == "ok"]
            if all(result["status"] == "ok" for result in results):
                break
    return calls


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path)
    parser.add_argument("-m", "--model", required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--arms", nargs="+", default=["stock", "ours"], choices=["stock", "ours"])
    options = parser.parse_args()

    tasks = [json.loads(line) for line in options.tasks.read_bytes().splitlines()]
    for arm in options.arms:
        (folder := options.output / f"bfcl-{arm}").mkdir(parents=True, exist_ok=True)
        right = Counter()
        for task in tasks:
            if not (saved := folder / f"{task['id']}.json").exists():
                saved.write_text(json.dumps({"stock": stock, "ours": ours}[arm](options.model, task)))
            right[task["kind"]] += is_right(json.loads(saved.read_text()), task["expected"])
        kinds = ", ".join(f"{kind} {right[kind]}/{count}" for kind, count in Counter(t["kind"] for t in tasks).items())
        print(f"{arm}: {right.total()}/{len(tasks)} ({kinds})")


if __name__ == "__main__":
    main()
