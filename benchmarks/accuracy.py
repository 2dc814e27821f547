"""Scores graph-agent beside two baselines, or with one of its checks left out.

    uv run --group test benchmarks/accuracy.py TASKS.jsonl... -m smollm3:3b -o results [--arms ...]

A run that is stopped resumes from the transcripts in its folder.
"""

import argparse
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

import baselines
from langchain_ollama import ChatOllama

from graph_agent import Agent
from graph_agent.checks import CHECKS
from graph_agent.config import settings_from
from graph_agent.evaluation import running
from graph_agent.evaluation.report import table
from graph_agent.evaluation.scoring import Attempt, score
from graph_agent.evaluation.tasks import Task, load_tasks
from graph_agent.tools.menu import open_toolbox

OURS = "graph-agent"
WITHOUT = {f"no {check.__name__}": [other for other in CHECKS if other is not check] for check in CHECKS}


def solver(arm: str, name: str) -> Callable[[Task], Attempt]:
    agent = Agent(name, checks=WITHOUT.get(arm))
    stock = ChatOllama(model=name, num_ctx=8192, num_predict=1024, temperature=0, repeat_penalty=1.0, reasoning=False)
    warm = False

    def attempt(task: Task) -> Attempt:
        if arm not in baselines.BASELINES:
            return running.attempt(agent, task)
        with task.places() as places, ExitStack() as stack:
            toolbox = open_toolbox(settings_from(**places), None, stack)
            unguarded = [tool for name, tool in toolbox.tools.items() if name not in toolbox.guarded]
            return baselines.attempt(baselines.BASELINES[arm], stock, unguarded, task)

    def solve(task: Task) -> Attempt:
        nonlocal warm
        if not warm:  # loading the model and reading the prompt's start for the first time is not charged to a task
            attempt(task.model_copy(update={"question": "Hello", "before": []}))
            warm = True
        return attempt(task)

    return solve


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tasks", type=Path, nargs="+")
    parser.add_argument("-m", "--model", required=True)
    parser.add_argument("-o", "--output", type=Path, required=True)
    parser.add_argument("--limit", type=int, help="the first N tasks of each file")
    arms = [*baselines.BASELINES, OURS]
    parser.add_argument("--arms", nargs="+", default=arms, choices=[*arms, *WITHOUT])
    options = parser.parse_args()

    tasks = [task for path in options.tasks for task in load_tasks(path)[: options.limit]]
    scores = {}
    for arm in options.arms:
        folder = options.output / options.model.replace(":", "-") / arm
        folder.mkdir(parents=True, exist_ok=True)
        scores[arm] = score(running.run_tasks(tasks, solver(arm, options.model), folder))
    print(table(options.model, scores))


if __name__ == "__main__":
    main()
