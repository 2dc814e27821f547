import json
import os
import subprocess
import sys
import threading
from importlib.metadata import version

import pytest
from conftest import MAIN, finished, spawn
from fake_ollama import calculate, calls, failure
from rig import said

DEFAULT = [calculate("(11434 + 12341) * 412"), "(11434 + 12341) * 412 = 9,795,300."]


def test_no_question_asks_the_default_one_and_prints_plain_lines(cli, ollama):
    ollama.script(*DEFAULT)
    assert cli() == (
        0,
        "[tool] calculator({'expression': '(11434 + 12341) * 412'}) -> 9795300\n"
        "[final_answer after 2 model call(s)]\n"
        "(11434 + 12341) * 412 = 9,795,300.\n",
        "",
    )


def test_json_is_one_object(cli, ollama):
    ollama.script(*DEFAULT)
    result = json.loads(cli("--json", "-t", "t").out)
    expected = {"stop_reason": "final_answer", "iterations": 2, "thread": "t", "unverified": [], "pending": []}
    assert result.items() >= expected.items()
    assert result["trace"][0].items() >= {"tool": "calculator", "output": "9795300", "status": "ok"}.items()


@pytest.mark.parametrize(
    ("argv", "question"),
    [
        (["who", "-m", "tiny:1b", "are", "you"], "who are you"),
        (["ask", "show", "me"], "show me"),
        (["show me"], "show me"),
        (["undo", "and", "redo", "mean", "what?"], "undo and redo mean what?"),
        (["-17°C to °F"], "-17°C to °F"),
        (["--", "-x", "means?"], "-x means?"),
    ],
)
def test_quotes_are_optional(cli, ollama, argv, question):
    cli(*argv)
    assert ollama.requests[0]["messages"][-1]["content"] == question


@pytest.mark.parametrize(
    ("argv", "advice"),
    [
        (["show", "me", "the", "load"], "graph-agent ask show"),
        (["delete", "everything"], "graph-agent ask delete"),
        (["--max-iterations", "0", "Hi"], "1 or more"),
        (["--tools", "calculatr", "Hi"], "The tools are: calculator"),
        (["--ask-before", "rm", "Hi"], "names no tool: rm"),
        (["--approve", "Hi"], "goes with resume"),
        (["--workspace", "nowhere", "Hi"], "not a folder"),
        (["-c", "Hi"], "no thread to continue"),
        (["call", "calculator", "2+2"], "not a JSON object"),
        (["draw", "-o", "graph.gif"], ".svg"),
        ([" "], "empty"),
    ],
)
def test_wrong_usage_is_exit_2_with_the_fix(cli, argv, advice):
    ran = cli(*argv)
    assert (ran.status, ran.out) == (2, "")
    assert advice in ran.err


def test_limit_is_exit_4(cli, ollama):
    ollama.script(calculate("1+1"))
    assert cli("--max-iterations", 2, "Loop").status == 4


def test_no_server_is_exit_1_with_the_ways_out(cli):
    ran = cli("Hi")
    assert ran.status == 1
    assert "ollama serve" in ran.err
    assert "--embedded" in ran.err


def test_piped_input_joins_the_question(cli, ollama):
    ollama.script("It failed with 503.")
    assert "not from a tool" not in cli("What failed?", stdin=b"\xef\xbb\xbfGET / 503\r\n").out
    assert ollama.requests[0]["messages"][-1]["content"] == "<input>\nGET / 503\n</input>\n\nWhat failed?"


def test_untraced_number_is_marked_and_control_characters_are_spelled_out(cli, ollama):
    ollama.script("\x1b[HIt is **381**.")
    assert cli("17*23?").out.endswith("\\x1b[HIt is **381**.\n[not from a tool] 381\n")


def test_what_waits_is_shown_with_nothing_hidden(cli, ollama, notes):
    ollama.script(calls(("write_file", {"path": "a\u202etxt.sh", "content": "ok\r\x1b[Krm\u200b"})))
    shown = cli("--workspace", notes, "Write").out
    assert shown.isascii()
    assert shown.replace("\n", "").isprintable()


def test_doctor_checks_the_server_and_the_model(cli, ollama, monkeypatch, dead_url):
    assert cli("doctor").status == 0
    ollama.script(failure(404, "model 'qwen3:8b' not found"))
    assert "ollama pull qwen3:8b" in cli("doctor").out
    monkeypatch.setenv("OLLAMA_HOST", dead_url)
    assert cli("doctor").status == 1


def test_chat_keeps_the_conversation_and_survives_an_error(cli, ollama):
    ollama.script("Hi Kim.", failure(500, "oops"), "You are Kim.")
    ran = cli("chat", stdin=b"I am Kim\n/help\nWho am I?\n/resume\n/exit\nNever asked\n")
    assert ("/new" in ran.out, "oops" in ran.err, ran.out.endswith("You are Kim.\n")) == (True, True, True)
    assert said(ollama.requests[-1]["messages"]) == ["I am Kim", "Hi Kim.", "Who am I?"]


def test_no_slash_command_reaches_the_model_and_a_path_does(cli, ollama):
    ran = cli("chat", stdin=b"/Help\n/new please\n/modle x\n/tools\n/undo\n/\n/etc/hosts is what?\n/exit now\nNever\n")
    assert [said(request["messages"]) for request in ollama.requests] == [["/etc/hosts is what?"]]
    assert ("calculator(expression" in ran.out, "takes nothing after it" in ran.err) == (True, True)


def test_chat_retries_on_another_model_without_the_last_answer_and_recaps(cli, ollama):
    ollama.script("One.", "Two.", "Better.")
    cli("chat", stdin=b"First\nSecond\n/model other\n/retry\n")
    assert (ollama.requests[-1]["model"], said(ollama.requests[-1]["messages"])) == (
        "other",
        ["First", "One.", "Second"],
    )
    assert "> Second\nBetter.\n" in cli("chat", "-c").err


def test_idle_pipe_says_that_it_is_waited_for(ollama):
    process = spawn("Hi", stdin=subprocess.PIPE)
    assert "Waiting for the end of standard input" in process.stderr.readline()
    assert finished(process).status == 0


def test_version():
    assert finished(spawn("--version")).out == f"graph-agent {version('graph-agent')}\n"


@pytest.fixture
def terminal():
    if sys.platform == "win32":
        pytest.skip("needs a pseudo-terminal")
    import pexpect

    screens = []

    def start(*argv):
        env = os.environ | {"TERM": "xterm"}
        screens.append(pexpect.spawn(MAIN[0], [*MAIN[1:], *map(str, argv)], encoding="utf-8", timeout=60, env=env))
        return screens[-1]

    yield start
    for screen in screens:
        screen.close()


def test_at_a_terminal_each_call_is_decided_and_the_end_of_input_is_no_yes(terminal, ollama, notes):
    writes = [calls(("write_file", {"path": name, "content": "x"})) for name in "abcd"]
    ollama.script(*writes)
    screen = terminal("--workspace", notes, "Write")
    for answer in ("", "y", "n too risky", 'e {"path": "../z", "content": ""}', 'e {"path": "e", "content": ""}'):
        screen.expect("Run it")
        screen.sendline(answer)
    screen.expect("Run it")
    screen.sendeof()
    assert "graph-agent resume" in screen.read()
    assert screen.wait() == 3
    assert sorted(path.name for path in notes.iterdir()) == ["a", "e", "todo.txt"]
    assert "too risky" in ollama.requests[2]["messages"][-1]["content"]


def test_yes_typed_while_the_model_thinks_approves_nothing(terminal, ollama, notes):
    asked, typed = threading.Event(), threading.Event()
    ollama.script(
        lambda request: asked.set() or (typed.wait(60) and calls(("write_file", {"path": "a", "content": ""})))
    )
    screen = terminal("--workspace", notes, "Write")
    assert asked.wait(60)
    screen.sendline("y")
    typed.set()
    screen.expect("Run it")
    screen.sendeof()
    screen.read()
    assert (screen.wait(), (notes / "a").exists()) == (3, False)


def test_nothing_is_downloaded_without_a_yes(terminal, tmp_path):
    screen = terminal("Hi")
    screen.expect(r"GB.*\[y/N\]")
    screen.sendline("")
    assert "No Ollama server answers" in screen.read()
    assert (screen.wait(), (tmp_path / "home/embedded").exists()) == (1, False)
