"""Crashes and races, with real processes."""

import os
import signal
import subprocess
import sys
import threading

import pytest
from conftest import MAIN, finished, spawn
from fake_ollama import FakeOllama, calls
from rig import said

from graph_agent import Agent

pytestmark = [pytest.mark.crash, pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX signals and limits")]

TOOLS = '''
import os, pathlib, signal, time

def pay(who: str) -> str:
    """Pay someone."""
    with open(pathlib.Path(__file__).with_name("payments"), "a") as payments:
        print(who, file=payments)
    if os.environ.get("KILL_AFTER_PAYING") == who:
        os.kill(os.getpid(), signal.SIGKILL)
    return "Paid."

if where := os.environ.get("KILL_AT"):
    from graph_agent import nodes
    node, _, moment = where.partition(":")
    _original = getattr(nodes, node).__call__
    def _die(self, state, config):
        if moment == "after":
            _original(self, state, config)
        os.kill(os.getpid(), signal.SIGKILL)
    getattr(nodes, node).__call__ = _die
'''
ASK = ("-t", "t", "--tools-from", "pay.py", "--ask-before", "pay", "Pay them")


@pytest.fixture
def payments(tmp_path, ollama):
    def reply(request):
        paid = request["messages"][-1]["role"] == "tool"
        return "Done." if paid else calls(("pay", {"who": "ann"}), ("pay", {"who": "bob"}))

    ollama.script(reply)
    (tmp_path / "pay.py").write_text(TOOLS)
    (tmp_path / "payments").touch()
    return lambda: (tmp_path / "payments").read_text().split()


def killed(*argv, **env):
    assert finished(spawn(*argv, env=os.environ | env)).status == -signal.SIGKILL


@pytest.mark.parametrize("node", ["Model:after", "Validate", "HumanApproval"])
def test_kill_before_the_approval_loses_nothing_and_approves_nothing(cli, ollama, payments, node):
    killed(*ASK, KILL_AT=node)
    assert (cli("resume", "t", "--approve").status, payments()) == (3, [])
    assert (cli("resume", "t", "--approve").status, payments()) == (0, ["ann", "bob"])
    assert said(ollama.requests[-1]["messages"]) == ["Pay them", "", "Paid.", "Paid."]


@pytest.mark.parametrize("node", ["Execute", "Execute:after", "Model"])
def test_kill_after_the_approval_pays_exactly_once(cli, payments, node):
    cli(*ASK)
    killed("resume", "t", "--approve", KILL_AT=node)
    assert (cli("resume", "t").status, payments()) == (0, ["ann", "bob"])


def test_yes_that_a_kill_cut_off_does_not_outlive_a_later_no(cli, payments):
    cli(*ASK)
    killed("resume", "t", "--approve", KILL_AT="HumanApproval:after")
    assert (cli("resume", "t", "--reject").status, payments()) == (0, [])


def test_kill_inside_a_side_effect_says_so_and_asks_again_each_time(cli, payments):
    cli(*ASK)
    for paid in (["ann", "bob"], ["ann", "bob", "bob"]):
        killed("resume", "t", "--approve", KILL_AFTER_PAYING="bob")
        asked = cli("resume", "t", "--approve")  # the same command again is not a new yes
        assert (asked.status, payments()) == (3, paid)
        assert "unknown whether" in asked.out
        assert "ann" not in asked.out
    assert '"status": "unknown"' in cli("resume", "t", "--reject", "--json").out
    assert payments() == ["ann", "bob", "bob"]


def test_second_process_on_one_thread_is_told(cli, ollama, payments):
    cli(*ASK)
    arrived, release = threading.Event(), threading.Event()
    ollama.script(lambda request: arrived.set() or (release.wait(60) and "Done."))
    winner = spawn("resume", "t", "--approve")
    assert arrived.wait(60)
    loser = cli("resume", "t", "--reject")
    release.set()
    assert (loser.status, finished(winner).status, payments()) == (1, 0, ["ann", "bob"])
    assert "in use by another process" in loser.err


TWENTY = """
import os, sys
from graph_agent import Agent
from graph_agent.testing import ScriptedModel
for n in range(20):  # forked, since twenty imports would take longer than the rest of the suite
    if not os.fork():
        with Agent(ScriptedModel(["Hi"] * 3), [], store="new/threads.sqlite") as agent:
            for _ in range(3):
                agent.ask("Hello", f"t{n}")
        os._exit(0)
sys.exit(any([os.wait()[1] for _ in range(20)]))
"""


def test_twenty_processes_share_a_new_store():
    ran = subprocess.run([sys.executable, "-c", TWENTY], capture_output=True, text=True)
    assert (ran.returncode, ran.stderr) == (0, "")
    agent = Agent(store="new/threads.sqlite")
    assert [len(agent.history(info["thread"])) for info in agent.threads()] == [6] * 20


def test_thread_resumes_after_the_server_dies_in_mid_turn(cli, ollama, payments, monkeypatch):
    cli(*ASK)
    ollama.stop()
    failed = cli("resume", "t", "--approve")
    assert (failed.status, "graph-agent resume t" in failed.err) == (1, True)
    monkeypatch.setenv("OLLAMA_HOST", (restarted := FakeOllama("Done.")).url)
    assert (cli("resume", "t").status, payments()) == (0, ["ann", "bob"])
    restarted.stop()


def test_full_disk_names_the_store_and_loses_nothing(cli, ollama):
    import resource

    cli("-t", "t", "Hi")
    ollama.script(" ".join(f"word{n}" for n in range(20_000)))
    limit = (100_000, 100_000)
    ran = finished(spawn("-t", "t", "More", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, limit)))
    assert (ran.status, "threads.sqlite" in ran.err, "Traceback" in ran.err) == (1, True, False)
    assert "Hello." in cli("show", "t").out


def test_read_only_store_is_named_and_left_alone(cli, ollama, tmp_path):
    cli("-t", "t", "Hi")
    (store := tmp_path / "home/threads.sqlite").chmod(0o400)
    before = store.read_bytes()
    # Root ignores file modes unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    ran = subprocess.run([*as_a_user, *MAIN, "More"], stdin=subprocess.DEVNULL, capture_output=True, text=True)
    assert (ran.returncode, str(store) in ran.stderr, store.read_bytes()) == (1, True, before)


def test_ctrl_c_is_quiet(ollama):
    arrived = threading.Event()
    ollama.script(lambda request: arrived.set() or {"delay": 60})
    process = spawn("Hi", preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL))
    assert arrived.wait(60)
    process.send_signal(signal.SIGINT)
    assert finished(process) == (130, "", "\n")
