"""Scores graph-agent beside two baselines, and with each mechanism left out in turn.

    uv run --group test benchmarks/accuracy.py TASKS.jsonl... -m smollm3:3b -o results [--arms all]

A run that is stopped resumes from the transcripts in its folder.
"""

import argparse
import json
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import partial
from pathlib import Path
from unittest.mock import patch

import baselines
from langchain_ollama import ChatOllama
from recording import Recorder

from graph_agent import Agent
from graph_agent.evaluation import running
from graph_agent.evaluation.report import table
from graph_agent.evaluation.scoring import Attempt, score
from graph_agent.evaluation.tasks import load_tasks
from graph_agent.models import chat_model
from graph_agent.nodes import answers, calls, request, retries, validate
from graph_agent.prompts import SYSTEM
from graph_agent.tools.builtin import default_tools
from graph_agent.tools.builtin.system_load import get_system_load

OURS = "graph-agent"
BASELINES = {"plain loop": baselines.plain_loop, "create_agent": baselines.stock_create_agent}


def nothing(*args: object) -> None:
    return None


def unconstrained(node: request.Requests, retry: dict | None) -> object:
    return node.model if retry and retry["offer"] == "answer" else node.with_tools


def without(owner: object, name: str, replacement: Callable[..., object] = nothing) -> Callable[[], object]:
    return partial(patch.object, owner, name, replacement)


@contextmanager
def both(one: AbstractContextManager, other: AbstractContextManager) -> Iterator[None]:
    with one, other:
        yield


ABLATIONS = {
    "no calls from text": without(
        validate.Validate,
        "_written_calls",
        lambda node, reply: (
            validate.find_calls(reply["text"], node.toolbox.schemas) if reply["offer"] == "call" else []
        ),
    ),
    "no argument repair": without(calls, "repair_arguments", lambda written, schema: (json.loads(written), [])),
    "no constrained retry": without(request.Requests, "_bound_for", unconstrained),
    "no repeat check": without(calls, "is_repeat"),
    "no non-answer check": partial(patch.multiple, answers.AnswerCheck, non_answer=nothing, refusal=nothing),
    "no number check": without(answers.AnswerCheck, "untraced"),
    "no rounding repair": without(calls, "restore_precision"),
    "no factor repair": without(calls, "restore_unit_factors"),
    "no percent repair": without(calls, "restore_percent_sign"),
    "no runaway check": lambda: both(
        patch.object(calls, "converts_its_own_result", nothing), patch.object(retries.Retries, "out_of_calls", nothing)
    ),
    "no unit check": without(retries.Retries, "conversion_owed"),
    "no unused-number check": without(retries, "unused_numbers", lambda *args: []),
    "no retry after a failure": without(request, "after_failure"),
    "no early stop": without(answers.EarlyStop, "after"),
}


def solver(arm: str, name: str, folder: Path) -> Callable[[str], Attempt]:
    # graph-agent itself is never replayed, so it pays for each prompt cache that its retries lose.
    recorder = Recorder(folder / "recorded", replay=arm != OURS)
    ours = chat_model(name)
    settings = {field: getattr(ours, field) for field in ours.model_fields_set}
    stock = ChatOllama(**settings, sync_client_kwargs={"transport": recorder})
    if arm in BASELINES:
        attempt = partial(baselines.attempt, BASELINES[arm], stock)
    else:
        attempt = partial(running.attempt, Agent(stock))
    warm = False

    def solve(question: str) -> Attempt:
        nonlocal warm
        if not warm:  # loading the model and reading the tools for the first time is not charged to a task
            (ChatOllama(**settings) if arm in BASELINES else ours).bind_tools(default_tools()).invoke(
                [("system", SYSTEM), "Hello"]
            )
            warm = True
        replayed = recorder.seconds_replayed
        made = attempt(question)
        made["seconds"] += recorder.seconds_replayed - replayed
        return made

    return solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("-m", "--model", required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--limit", type=int, help="the first N tasks of each file")
    parser.add_argument("--arms", nargs="+", default=[*BASELINES, OURS], choices=["all", *BASELINES, OURS, *ABLATIONS])
    options = parser.parse_args()

    tasks = [task for path in options.tasks for task in load_tasks(path)[: options.limit]]
    scores = {}
    options.output.mkdir(parents=True, exist_ok=True)
    if not (reading := options.output / "load.json").exists():
        reading.write_text(get_system_load.func())
    get_system_load.func = lambda: (
        reading.read_text()
    )  # one real reading for every arm, so that their requests can match
    for arm in [*BASELINES, OURS, *ABLATIONS] if "all" in options.arms else options.arms:
        folder = options.output / options.model.replace(":", "-") / arm
        folder.mkdir(parents=True, exist_ok=True)
        with ABLATIONS.get(arm, nullcontext)():
            scores[arm] = score(running.run_tasks(tasks, solver(arm, options.model, options.output), folder))
    print(table(options.model, scores))


if __name__ == "__main__":
    main()
