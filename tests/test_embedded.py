"""The private server's life cycle, with a fake in the place of the Ollama program."""

import json
import os
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest
from conftest import spawn

from graph_agent import Agent
from graph_agent.models import embedded

PROGRAM = f"""#!{sys.executable}
import os, pathlib, subprocess, sys, time
sys.path.insert(0, {str(Path(__file__).parent)!r})
import fake_ollama

class Handler(fake_ollama.Handler):
    def do_POST(self):
        pulled = pathlib.Path(os.environ["OLLAMA_MODELS"])
        if self.path == "/api/pull":
            pulled.touch()
            return self.send(200, {{"status": "pulling", "digest": "d", "total": 2 * 10**9, "completed": 1}})
        return super().do_POST() if pulled.exists() else self.send(404, {{"error": "model not found"}})

def reply(request):
    if request["messages"][-1]["content"] == "Hang":
        pathlib.Path.home().joinpath("hanging").touch()
        time.sleep(60)
    return "Hello from inside."

runner = subprocess.Popen(["sleep", "60"])
pathlib.Path.home().joinpath("pids").write_text(f"{{os.getpid()}} {{runner.pid}}")
fake_ollama.Handler = Handler
fake_ollama.FakeOllama(reply, port=int(os.environ["OLLAMA_HOST"].split(":")[1]))
time.sleep(60)
"""

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the fake program is a script")


@pytest.fixture
def installs(monkeypatch):
    done = []
    monkeypatch.setenv("AGENT_KEEP_WARM", "0")

    def install():
        (program := embedded.folder() / "runtime/bin/ollama").parent.mkdir(parents=True)
        program.write_text(PROGRAM)
        program.chmod(0o755)
        (embedded.folder() / "installed").touch()
        done.append(program)

    monkeypatch.setattr(embedded, "_install", install)
    return done


def leftovers():
    pids = [int(pid) for pid in (embedded.folder() / "pids").read_text().split()]
    for _ in range(200):
        if not (
            alive := [p for p in psutil.process_iter(["status"]) if p.pid in pids and p.info["status"] != "zombie"]
        ):
            break
        time.sleep(0.05)
    return alive


def test_set_up_says_the_size_answers_and_leaves_no_process(cli, installs):
    ran = cli("--embedded", "-m", "tiny:1b", "Hi")
    assert (ran.out.endswith("Hello from inside.\n"), "2.0 GB" in ran.err) == (True, True)
    assert not leftovers()
    assert f"in {embedded.folder()}. To remove it" in cli("doctor").out


def test_once_set_up_it_stands_in_only_when_no_server_is_named(cli, installs, monkeypatch, dead_url):
    cli("--embedded", "-m", "tiny:1b", "Hi")
    assert cli("Hi").status == 1
    monkeypatch.delenv("OLLAMA_HOST")
    monkeypatch.setattr(embedded, "ollama_url", lambda: dead_url)
    assert cli("Hi").out.endswith("Hello from inside.\n")
    (embedded.folder() / "models").unlink()
    assert "Add --embedded to download" in cli("Hi").err


def test_two_set_ups_at_once_install_once(installs):
    urls = []

    def set_up():
        with embedded.running("tiny:1b", may_download=True) as url:
            urls.append(url)

    threads = [threading.Thread(target=set_up) for _ in range(2)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert (len(installs), len(set(urls))) == (1, 2)


def test_failed_set_up_gives_advice_and_the_next_one_goes_on(cli, installs, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("graph_agent.models.embedded.starters.fetch_model", lambda *_: 1 / 0)
        assert "goes on from where it stopped" in cli("--embedded", "-m", "tiny:1b", "Hi").err
    assert (cli("--embedded", "-m", "tiny:1b", "Hi").status, len(installs)) == (0, 1)


@pytest.mark.crash
def test_kill_9_leaves_no_server_behind(cli, installs):
    cli("--embedded", "-m", "tiny:1b", "Hi")
    process = spawn("--embedded", "-m", "tiny:1b", "Hang")
    while not (embedded.folder() / "hanging").exists() and process.poll() is None:
        time.sleep(0.05)
    process.kill()
    process.communicate()
    assert process.returncode < 0
    assert not leftovers()


@pytest.mark.crash
def test_warm_server_serves_the_next_commands_and_then_ends_itself(cli, installs):
    first = cli("--embedded", "-m", "tiny:1b", "--keep-warm", "0.03", "Hi")
    pids = (embedded.folder() / "pids").read_text()
    with Agent("tiny:1b", embedded=True) as agent:
        agent.ask("Hi")
        time.sleep(2.2)  # longer than the idle time, but the server is in use
        assert agent.ask("Hi").answer == "Hello from inside."
    second = cli("--embedded", "-m", "tiny:1b", "--keep-warm", "0.03", "Hi")
    assert ("ends after 0.03 idle minutes" in first.err, second.status, second.err) == (True, 0, "")
    assert ((embedded.folder() / "pids").read_text(), leftovers()) == (pids, [])


@pytest.mark.parametrize("keeper", [f"{os.getpid()} 1.0", "nonsense"], ids=["a reused process id", "a damaged record"])
def test_stale_record_leads_to_no_other_server(cli, installs, ollama, keeper):
    embedded.folder().mkdir(parents=True)
    (embedded.folder() / "warm.json").write_text(json.dumps({"keeper": keeper, "url": ollama.url}))
    assert cli("--embedded", "-m", "tiny:1b", "Hi").out.endswith("Hello from inside.\n")
    assert ollama.requests == []


@pytest.mark.crash
def test_two_commands_at_once_share_one_warm_server(cli, installs):
    cli("--embedded", "-m", "tiny:1b", "Hi")

    def use(_):
        with embedded.running("tiny:1b", may_download=False, keep_warm=0.01) as url:
            return url

    with ThreadPoolExecutor(2) as pool:
        assert len(set(pool.map(use, "ab"))) == 1
    assert not leftovers()


def test_owner_of_an_nvidia_gpu_is_told_of_their_own_ollama(cli, installs, monkeypatch, tmp_path):
    (tmp_path / "nvidia-smi").touch(mode=0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert "NVIDIA GPU" in cli("--embedded", "-m", "tiny:1b", "Hi").err
