import json
from pathlib import Path

import pytest
from fake_ollama import calculate, calls, failure

from graph_agent.evaluation.scoring import is_right, wilson_interval
from graph_agent.evaluation.tasks import STARTER_TASKS, Task, load_tasks

LOAD = [{"tool": "get_system_load", "output": '{"free": 21.54}', "status": "ok"}]
TASKS = [
    {"id": "a", "kind": "sum", "question": "6*7?", "numbers": [42]},
    {"id": "b", "kind": "fact", "question": "Capital of Peru?", "pattern": "lima"},
    {"id": "c", "kind": "fact", "question": "Moon landing?", "pattern": "1969"},
]
LINES = "\n".join(map(json.dumps, TASKS))


@pytest.mark.parametrize(
    ("condition", "right", "wrong"),
    [
        ({"numbers": [9795300]}, "9,795,300.00", "9.8 million"),
        ({"numbers": [129140163]}, "129,140,163", "12,914,016,3"),
        ({"numbers": [42.164813]}, "42.1 km", "42 km"),
        ({"numbers": [42.164813]}, "42.1648128", "42.195"),
        ({"numbers": [1.4, 2]}, "1.4 and 2", "-1.4 and 2"),
        ({"last_number": 7}, "3 + 4 = 7.", "7 is 3 + 4"),
        ({"quotes": ["free"], "calls": ["get_system_load"]}, "21.5 GB", "8 GB"),
    ],
)
def test_conditions(condition, right, wrong):
    task = Task(id="t", question="q", **condition)
    assert [is_right(task, {"answer": text, "trace": LOAD, "finished": True}) for text in (right, wrong)] == [
        True,
        False,
    ]


def test_wilson_interval():
    assert (wilson_interval(36, 40), wilson_interval(0, 10)) == ((0.769, 0.96), (0.0, 0.278))


def test_run_resumes_and_counts_unmarked_errors_and_false_alarms(cli, ollama):
    Path("tasks.jsonl").write_text(LINES)
    ollama.script(calculate("6*7"), "42", failure(500, "oops"))
    assert cli("eval", "tasks.jsonl").status == 1
    ollama.script("Cusco.", "I'll check that, but I think 1969.")
    report = json.loads(cli("eval", "tasks.jsonl", "--json").out)
    assert report["total"].items() >= {"right": 2, "wrong_unmarked": 1, "false_alarms": 1, "model_calls": 5}.items()
    assert (report["wrong"], report["kinds"]["sum"]["right"], len(ollama.requests)) == (["b"], 1, 6)
    assert "| (all) | 2/3 " in cli("eval", "tasks.jsonl").out
    assert "| (all) | 1/3 " in cli("eval", "tasks.jsonl", "--fresh").out


def test_task_names_its_workspace_database_or_file(cli, ollama, notes, tmp_path):
    (notes / "sales.csv").write_text("amount\n40\n2\n")
    places = [{"workspace": "notes"}, {"file": "notes/sales.csv"}]
    tasks = [{"id": str(n), "question": "The total?", "numbers": [42]} | place for n, place in enumerate(places)]
    Path("tasks.jsonl").write_text("\n".join(map(json.dumps, tasks)))
    query = calls(("query_database", {"sql": "SELECT sum(amount) FROM sales"}))
    ollama.script(
        lambda request: request["messages"][-1]["content"] if request["messages"][-1]["role"] == "tool" else query
    )
    assert json.loads(cli("eval", "tasks.jsonl", "--json").out)["total"]["right"] == 2


def test_task_file_saved_on_windows_is_the_same(tmp_path):
    (tmp_path / "a").write_bytes(("\ufeff" + LINES.replace("\n", "\r\n\r\n")).encode())
    assert load_tasks(tmp_path / "a") == [Task(**task) for task in TASKS]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{oops", "not JSON"),
        ('{"id": "a", "question": "q", "pattern": "x"}', "used twice"),
        ('{"id": "d", "question": "q"}', "needs one of"),
        ('{"id": "d", "question": "q", "number": [1]}', "number: "),
        ('{"id": "d", "question": "q", "pattern": "("}', "not a regular expression"),
        ('{"id": "d", "question": "q", "pattern": "x", "database": "typo.db"}', "there is no typo.db"),
    ],
)
def test_bad_task_names_its_line(cli, line, cause):
    Path("tasks.jsonl").write_text(f"{LINES}\n{line}")
    ran = cli("eval", "tasks.jsonl")
    assert (ran.status, "line 4" in ran.err, cause in ran.err) == (2, True, True)


def test_starter_set_covers_every_kind():
    kinds = {task.kind for task in load_tasks(STARTER_TASKS)}
    assert kinds == {"arithmetic", "conversion", "two_part", "chained", "date", "diagnostics", "no_tool"}
