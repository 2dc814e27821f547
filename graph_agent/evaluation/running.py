"""Running tasks, with each transcript saved as it ends so that a run can be resumed."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from graph_agent.agent.agent import Agent, ask_in
from graph_agent.errors import UsageError
from graph_agent.evaluation.report import Report
from graph_agent.evaluation.scoring import Attempt, Transcript, is_right
from graph_agent.evaluation.tasks import STARTER_TASKS, Task, load_tasks
from graph_agent.files import write_atomically


def attempt(agent: Agent, task: Task) -> Attempt:
    """A call that needs a yes never gets one here. A server's failure ends the run instead of counting."""
    with task.places() as places:
        thread = None
        for question in task.before:
            earlier = ask_in(agent, question, places, thread)
            while earlier.pending:
                earlier = agent.resume(earlier.thread, reject=True)
            thread = earlier.thread
        started = time.perf_counter()
        result = ask_in(agent, task.question, places, thread)
    seconds = time.perf_counter() - started
    steps = [step.record for step in agent.history(result.thread) if step.record]
    asked_at = max(at for at, step in enumerate(steps) if at == 0 or steps[at - 1]["outcome"] in ("answer", "limit"))
    requests = sum(step["node"] == "model" for step in steps[asked_at:])  # a continued reply is one more
    agent.delete(result.thread)
    return Attempt(
        answer=result.answer,
        finished=result.stop_reason == "final_answer",
        trace=[dict(entry) for entry in result.trace],
        unverified=result.unverified,
        notes=result.notes,
        model_calls=requests,
        input_tokens=result.input_tokens,
        output_tokens=result.output_tokens,
        seconds=seconds,
        steps=steps,
    )


def fingerprint(name: str, content: str) -> str:
    """A file name that changes with `content`, so that old transcripts are never taken for new ones."""
    readable = re.sub(r"[^\w.-]", "-", name)[:60]
    return f"{readable}-{hashlib.sha256(content.encode()).hexdigest()[:8]}"


def run_tasks(tasks: Sequence[Task], solve: Callable[[Task], Attempt], folder: Path | None) -> list[Transcript]:
    transcripts: list[Transcript] = []
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(*columns, console=console, transient=True, disable=not console.is_terminal) as progress:
        bar = progress.add_task("0 right", total=len(tasks))
        for task in tasks:
            unused = {"workspace", "database", "file", "before"} - task.model_fields_set
            path = folder and folder / f"{fingerprint(task.id, task.model_dump_json(exclude=unused))}.json"
            done = json.loads(path.read_bytes()) if path and path.exists() else None
            made: Attempt = done or solve(task)
            described = task.model_dump(mode="json", exclude_defaults=True) | {"kind": task.kind}
            transcripts.append({**made, "task": described, "right": is_right(task, made)})
            if path and not done:
                write_atomically(path, json.dumps(transcripts[-1], indent=1).encode())
            progress.update(bar, advance=1, description=f"{sum(t['right'] for t in transcripts)} right")
    return transcripts


def evaluate(
    agent: Agent, tasks: str | Path | None = None, *, limit: int | None = None, folder: str | Path | None = None
) -> Report:
    """Score `agent` on a task file, or on the starter set. With a `folder`, tasks that it already holds are kept."""
    if limit is not None and limit < 1:
        raise UsageError("--limit must be 1 or more.")
    chosen = load_tasks(Path(tasks or STARTER_TASKS))[:limit]
    if folder:
        Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
    return Report(run_tasks(chosen, lambda task: attempt(agent, task), Path(folder) if folder else None))
