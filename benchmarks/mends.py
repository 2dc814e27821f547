"""What each mend to a query wins and loses, on queries that a model once wrote. It takes no model.

python -m benchmarks.mends [--which]
"""

import json
import os
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple
from unittest.mock import patch

from graph_agent.data.sql import fitting, mends
from graph_agent.data.sql.database import Database
from graph_agent.data.sql.question import Question
from graph_agent.data.tables.profile import Profile
from graph_agent.data.workspace import Workspace
from graph_agent.errors import Senseless
from graph_agent.evaluation.scoring import Attempt, is_right
from graph_agent.evaluation.tasks import Task, load_tasks
from graph_agent.tools.database import database_tools
from graph_agent.tools.running import run_tool

TASKS = Path(__file__).parent / "tasks"
WRITTEN = Path(__file__).with_name("written.jsonl")
LISTS = [(fitting, "FITS"), (fitting, "LAST_FITS"), (mends, "SURE"), (mends, "LIKELY")]
FEW_ROWS = 12  # a longer list answers only by its total


class Case(NamedTuple):
    task: Task
    folder: Path
    question: Question
    sql: str


def cases() -> Iterator[Case]:
    files = [*TASKS.glob("desks/*.jsonl"), TASKS / "spoken.jsonl", TASKS / "casual.jsonl"]
    tasks = {
        task.id: (task, (file.parent / str(task.workspace)).resolve()) for file in files for task in load_tasks(file)
    }
    for written in map(json.loads, WRITTEN.read_text().splitlines()):
        task, folder = tasks[written["id"]]
        yield Case(task, folder, Question(task.question, **written["with"]), written["sql"])


@cache
def _database(folder: Path) -> Database:
    return Database(None, Workspace(folder))


@cache
def _profiles(folder: Path) -> list[Profile]:
    return _database(folder).profiles()


@cache
def _result(folder: Path, sql: str) -> str:
    """Its cells, and the totals that the model is given with them."""
    facts = run_tool(database_tools(_database(folder))[0], {"sql": sql}, guarded=False).facts
    if not facts:
        return ""
    rows = facts["data"]["rows"]
    cells = [cell for row in rows for cell in row] if len(rows) <= FEW_ROWS else []
    return " ".join(map(str, [*cells, *(facts["also"] if len(rows) > 1 or cells[1:] else [])]))


def holds_the_answer(case: Case, *, is_mended: bool = True) -> bool:
    try:
        sql = fitting.mended(case.sql, _profiles(case.folder), case.question).sql if is_mended else case.sql
    except Senseless:
        return False
    cost: dict[str, Any] = dict.fromkeys(["model_calls", "input_tokens", "output_tokens", "seconds"], 0)
    return is_right(
        case.task, Attempt(answer=_result(case.folder, sql), finished=True, trace=[], unverified=[], notes=[], **cost)
    )


def _noting(mend: Callable[..., Iterator[str]], acted: set[Any]) -> Callable[..., Iterator[str]]:
    def noted(*arguments: Any) -> Iterator[str]:
        for fault in mend(*arguments):
            acted.add(mend)
            yield fault

    return noted


def main() -> None:
    every, acted = list(cases()), set[Any]()
    effects = {mend: (list[str](), list[str](), list[str]()) for home, name in LISTS for mend in getattr(home, name)}
    right = 0
    for case in every:
        acted.clear()
        noting = {name: [_noting(mend, acted) for mend in getattr(home, name)] for home, name in LISTS}
        fits = {name: noting.pop(name) for home, name in LISTS if home is fitting}
        with patch.multiple(fitting, **fits), patch.multiple(mends, **noting):
            right += (with_it := holds_the_answer(case))
        for mend in acted:
            home, name = next(each for each in LISTS if mend in getattr(*each))
            with patch.object(home, name, [other for other in getattr(home, name) if other is not mend]):
                effects[mend][1 - with_it + holds_the_answer(case)].append(case.task.id)
    as_written = sum(holds_the_answer(case, is_mended=False) for case in every)
    print(f"Of {len(every)} queries, {as_written} give the answer as written, and {right} once mended.")
    print(f"{'mend':24}wins  same  loses")
    for mend, (wins, same, loses) in effects.items():
        named = " ".join([*wins, *(f"-{each}" for each in loses)]) if "--which" in sys.argv else ""
        print(f"{mend.__name__.lstrip('_'):24}{len(wins):4}{len(same):6}{len(loses):7} {named}")


if __name__ == "__main__":
    with TemporaryDirectory() as os.environ["AGENT_HOME"]:
        main()
