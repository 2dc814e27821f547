import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from fake_ollama import calculate, calls
from rig import are_private, said

from graph_agent import Agent, AgentError
from graph_agent.testing import ScriptedModel, call

WRITE = calls(("write_file", {"path": "new.txt", "content": "hello"}))


def stored_bytes(tmp_path):
    return b"".join(path.read_bytes() for path in (tmp_path / "home").rglob("*") if path.is_file())


def test_continue_takes_the_latest_thread_and_its_model(cli, ollama):
    cli("-t", "old", "First")
    cli("-m", "tiny:1b", "My name is Kim.")
    cli("-c", "Who am I?")
    assert said(ollama.requests[-1]["messages"]) == [
        "My name is Kim.",
        "Hello.",
        "Who am I?",
    ]
    assert ollama.requests[-1]["model"] == "tiny:1b"
    assert [info["question"] for info in json.loads(cli("threads", "--json").out)] == ["Who am I?", "First"]


def test_approval_is_decided_later_from_elsewhere_with_the_first_set_up(cli, ollama, notes, monkeypatch, tmp_path):
    ollama.script(WRITE, "Done.")
    waiting = cli("-t", "my thread", "-m", "tiny:1b", "--workspace", "notes", "Write it", stdin=b"y\n")
    assert waiting.status == 3
    assert "+hello" in waiting.out
    assert "graph-agent resume 'my thread' --approve" in waiting.out
    assert "waiting" in cli("threads").out
    monkeypatch.chdir(tmp_path / "home")
    monkeypatch.setenv("AGENT_MODEL", "other")
    assert cli("resume", "my thread", "--approve").status == 0
    assert ((notes / "new.txt").read_text(), ollama.requests[-1]["model"]) == ("hello", "tiny:1b")
    assert "already decided" in cli("resume", "my thread", "--approve").err


def test_thread_keeps_its_workspace_and_its_guards(cli, ollama, notes, tmp_path):
    ollama.script("Hi.", calculate("1+1"))
    cli("-t", "t", "--workspace", notes, "--ask-before", "calculator", "Hi")
    assert cli("-t", "t", "--workspace", tmp_path, "Hi").status == 2
    assert cli("-t", "t", "--ask-before", "read_file", "1+1?").status == 3


@pytest.mark.parametrize("step", [3, 4])
def test_rewind_asks_again_and_leaves_the_old_thread_alone(cli, ollama, notes, step):
    ollama.script(WRITE, "Done.")
    cli("-t", "t", "--workspace", notes, "Write it")
    cli("resume", "t", "--approve")
    (notes / "new.txt").unlink()
    before = cli("show", "t").out
    rewound = cli("rewind", "t", step)
    assert "not restored" in rewound.err
    assert cli("resume", rewound.out.strip()).status == 3
    assert not (notes / "new.txt").exists()
    assert cli("resume", rewound.out.strip(), "--approve").status == 0
    assert (notes / "new.txt").exists()
    assert cli("show", "t").out == before


def test_rewind_to_the_end_of_a_turn_forgets_the_later_ones(cli, ollama):
    for question in ("One", "Two"):
        cli("-t", "t", question)
    cli("rewind", "t", 2, "-t", "copy")
    cli("-t", "copy", "Three")
    assert said(ollama.requests[-1]["messages"]) == ["One", "Hello.", "Three"]


def test_delete_leaves_no_byte_behind(cli, ollama, tmp_path):
    with Agent(store=tmp_path / "home/threads.sqlite"):  # another process has the store open
        cli("-t", "keep", "Innocent")
        cli("-t", "gone", "The password is swordfish")
        assert b"swordfish" in stored_bytes(tmp_path)
        assert cli("delete", "gone").status == 0
        assert b"swordfish" not in stored_bytes(tmp_path)
    assert (cli("show", "gone").status, cli("show", "keep").status) == (2, 0)


def test_store_is_private_and_names_no_class_of_ours(cli, ollama, notes, tmp_path):
    ollama.script(WRITE)
    cli("--workspace", notes, "Write it")
    assert are_private([tmp_path / "home", *(tmp_path / "home").rglob("*")])
    assert b"graph_agent" not in stored_bytes(tmp_path)
    assert b"pickle" not in stored_bytes(tmp_path)


def test_corrupt_store_is_named_and_not_overwritten(cli, ollama, tmp_path):
    (tmp_path / "home").mkdir()
    (store := tmp_path / "home/threads.sqlite").write_bytes(b"not a database " * 99)
    ran = cli("Hi")
    assert (ran.status, str(store) in ran.err) == (1, True)
    assert store.read_bytes() == b"not a database " * 99


def test_damaged_thread_is_named(cli, ollama, tmp_path):
    cli("-t", "t", "Hi")
    with closing(sqlite3.connect(tmp_path / "home/threads.sqlite")) as connection, connection:
        connection.execute("UPDATE checkpoints SET checkpoint = x'c1'")
    assert "threads.sqlite is damaged" in cli("show", "t").err


def test_listing_reads_no_history(cli, ollama, tmp_path):
    cli("-t", "t", "Hi")
    with closing(sqlite3.connect(tmp_path / "home/threads.sqlite")) as connection, connection:
        connection.executescript("DELETE FROM checkpoints; DELETE FROM writes")
    assert "answered" in cli("threads").out


def test_thread_stored_in_format_1_opens_whole_and_resumes(tmp_path):
    store = shutil.copy(Path(__file__).parent / "fixtures/threads-v1.sqlite", tmp_path)
    model = ScriptedModel(["It is 21."])
    agent = Agent(model, store=store)
    assert agent.history("fixture")[6].result.answer == "It is 42."
    assert agent.resume("fixture", approve=True).trace[0]["output"] == "21"
    assert said(model.requests[0]) == [
        "What is 6 * 7?",
        "",
        "42",
        "It is 42.",
        "Halve it.",
        "",
        "21",
    ]


@pytest.mark.parametrize(
    ("thread", "shown", "answer"),
    [
        ("percent", "12.5 * 640 → 12.5% * 640", "It is 80."),
        ("factor", "12 * 1.609 * 5 → 12 * 1.609344 * 5", "96.56 km."),
        ("rounded", "8.5 * 12 → 8.529523 * 12", "102.35 km."),
        ("stale", "before its number was converted", "146.30."),
        ("runaway", "made to answer", "It is 83."),
        ("knowledge", "1969: not from a tool", "In 1969."),
        ("no-tool", "no tool fits", "Lima."),
        ("non-answers", "invented a tool", "It is 42."),
        ("from-memory", "from memory", "22.5 pounds."),
        ("cut-off", "cut off", "Once upon a"),
    ],
)
def test_format_1_thread_shows_each_repair_and_retry_that_it_holds(cli, tmp_path, thread, shown, answer):
    (tmp_path / "home").mkdir()
    store = shutil.copy(Path(__file__).parent / "fixtures/threads-v1-repairs.sqlite", tmp_path / "home/threads.sqlite")
    assert shown in cli("show", thread).out
    assert cli("draw", "-t", thread, "-o", "run.html").status == 0
    assert shown in Path("run.html").read_text("utf-8").replace("</dt>\n          <dd>", ": ")
    with Agent(ScriptedModel(["You are welcome."]), store=store) as agent:
        assert agent.history(thread)[-1].result.answer == answer
        assert agent.ask("Thanks", thread).answer == "You are welcome."


@pytest.mark.parametrize("thread", ["mid-retry", "mid-reply"])
def test_format_1_thread_that_stopped_in_a_retry_goes_on(tmp_path, thread):
    store = shutil.copy(Path(__file__).parent / "fixtures/threads-v1-repairs.sqlite", tmp_path)
    with Agent(ScriptedModel(["I cannot say."]), store=store) as agent:
        assert agent.resume(thread).answer == "I cannot say."


def test_threads_stored_in_format_2_open_whole_and_go_on(tmp_path):
    store = shutil.copy(Path(__file__).parent / "fixtures/threads-v2.sqlite", tmp_path)
    with Agent(ScriptedModel(["It is 21."]), store=store) as agent:
        working, looked_up, long = (agent.history(name)[-1].result for name in ("working", "looked-up", "long"))
        assert [(entry["equation"], entry["output"]) for entry in working.trace] == [("38 * 27.5", "1045")]
        assert (looked_up.answer, looked_up.sources) == ("It is otter-4417.", ["wifi.md"])
        assert long.answer.split() == [f"word{n}" for n in range(8000)]
        assert agent.resume("waiting", approve=True).trace[0]["output"] == "21"


def test_threads_stored_in_format_3_open_whole(tmp_path):
    with Agent(store=shutil.copy(Path(__file__).parent / "fixtures/threads-v3.sqlite", tmp_path)) as agent:
        query, second, worked = (agent.history(name)[-1].result for name in ("query", "second-source", "sum"))
    assert (query.table["rows"], query.numbers[0]["cell"]) == ([[12.75]], [0, 0])
    assert (second.table, second.quotes[0]["text"]) == (None, "The deposit is 900.")
    assert (worked.trace[0]["data"]["value"], worked.trace[0]["instead_of"]) == ("42", "41")


def test_threads_are_found_by_the_words_of_any_turn(cli, ollama):
    for thread, question in (("a", "My Boiler leaks"), ("a", "Thanks"), ("b", "My car leaks")):
        cli("-t", thread, question)
    assert [info["thread"] for info in json.loads(cli("threads", "leaks", "boiler", "--json").out)] == ["a"]


def test_long_thread_is_whole_across_a_snapshot():
    model = ScriptedModel([reply for n in range(85) for reply in (call("calculator", expression=f"{n}"), f"{n}")])
    agent = Agent(model, store="threads.sqlite")
    for n in range(85):
        agent.ask(f"Say {n}", "t")
    assert (len(said(model.requests[-1])) + 1, len(agent.history("t"))) == (85 * 4, 85 * 5)
    with closing(sqlite3.connect("threads.sqlite")) as db:
        (snapshot,) = db.execute("SELECT max(length(checkpoint)) FROM checkpoints").fetchone()
        (written,) = db.execute("SELECT sum(length(value)) FROM writes").fetchone()
    assert 5000 < snapshot < written / 5


def test_thread_from_a_newer_release_is_refused(monkeypatch):
    agent = Agent(ScriptedModel(["Hi"]))
    monkeypatch.setattr("graph_agent.nodes.reply.FORMAT_VERSION", 99)
    agent.ask("Hi", "t")
    with pytest.raises(AgentError, match="newer"):
        agent.history("t")


def test_each_next_runs_one_node_and_nothing_ahead(notes):
    model = ScriptedModel([call("write_file", path="a", content="b"), "Done."])
    agent = Agent(model, workspace=notes)
    steps = agent.steps("Write")
    assert not model.requests
    assert [(step.node, step.next) for step in steps] == [
        ("execute", "model"),
        ("model", "validate"),
        ("validate", "human_approval"),
        ("human_approval", None),
    ]
    waiting = agent.history(steps.thread)[-1]
    assert waiting.approve().next == "execute"
    assert not (notes / "a").exists()
    assert (next(steps).node, (notes / "a").exists(), len(model.requests)) == ("execute", True, 1)
    assert [*steps][-1].result.answer == "Done."
    with pytest.raises(AgentError, match="already decided"):
        waiting.approve()


def test_step_is_rewound_with_another_result_and_another_model():
    agent = Agent(ScriptedModel([call("calculator", expression="6*7"), "It is 42."]))
    steps, other = list(agent.steps("6*7?")), ScriptedModel(["It is 41."])
    result = [*steps[2].rewind(output="41", model=other)][-1].result
    assert (other.requests[0][-1].text, result.answer, result.unverified) == ("41", "It is 41.", [])
    assert "replaced in a rewind" in result.notes[0]
    assert agent.history(steps[0].thread) == steps
