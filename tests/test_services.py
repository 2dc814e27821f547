"""Past one machine. `.ci/run` starts the PostgreSQL that TEST_DATABASE_URL names."""

import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path
from uuid import uuid4

import httpx
import psutil
import pytest
from conftest import ROOT, finished, spawn
from fake_ollama import calculate, calls

pytestmark = pytest.mark.service


@pytest.fixture
def postgres(monkeypatch):
    import psycopg

    server, name = os.environ["TEST_DATABASE_URL"], f"test_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        monkeypatch.setenv("AGENT_DATABASE_URL", f"{server.rpartition('/')[0]}/{name}")
        yield
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


def test_run_begins_in_one_process_and_is_approved_in_another(postgres, cli, ollama, notes, tmp_path):
    arrived, release = threading.Event(), threading.Event()
    write = calls(("write_file", {"path": "new.txt", "content": "hello"}))
    ollama.script(write, lambda request: arrived.set() or (release.wait(60) and "Done."), "Hello.")
    assert finished(spawn("-t", "t", "--workspace", notes, "Write")).status == 3
    winner = spawn("resume", "t", "--approve")
    assert arrived.wait(60)
    assert "in use by another process" in cli("resume", "t", "--approve").err
    release.set()
    assert (finished(winner).status, (notes / "new.txt").read_text()) == (0, "hello")
    assert cli("resume", cli("rewind", "t", 4).out.strip()).status == 3
    assert (cli("delete", "t").status, cli("show", "t").status) == (0, 2)
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["cache"]  # the folder's index, and no thread


def test_first_opens_at_once_all_succeed(postgres, ollama):
    processes = [spawn("Hi") for _ in range(4)]
    assert [finished(process).status for process in processes] == [0] * 4


def test_database_that_is_down_is_a_message_without_the_password(cli, monkeypatch, dead_url):
    monkeypatch.setenv("AGENT_DATABASE_URL", dead_url.replace("http://", "postgresql://me:hunter2@"))
    ran = cli("threads")
    assert (ran.status, "AGENT_DATABASE_URL" in ran.err, "hunter2" in ran.err) == (1, True, False)


@pytest.fixture
def langgraph_server(ollama, tmp_path):
    shutil.copy(ROOT / "langgraph.json", tmp_path)
    (tmp_path / "graph_agent").symlink_to(ROOT / "graph_agent")
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    quiet = {"LANGGRAPH_CLI_NO_ANALYTICS": "1", "LANGGRAPH_NO_VERSION_CHECK": "true", "AGENT_ASK_BEFORE": "calculator"}
    command = [Path(sys.executable).with_name("langgraph"), "dev", "--no-browser", "--no-reload", "--port", str(port)]
    with subprocess.Popen(command, env=os.environ | quiet) as server:
        try:
            for _ in range(300):
                try:
                    httpx.get(f"http://127.0.0.1:{port}/ok").raise_for_status()
                    break
                except httpx.HTTPError:
                    time.sleep(0.2)
            yield f"http://127.0.0.1:{port}"
        finally:
            for process in (*psutil.Process(server.pid).children(recursive=True), server):
                process.kill()


@pytest.fixture
def client(langgraph_server):
    from langgraph_sdk import get_sync_client

    with get_sync_client(url=langgraph_server) as client:
        yield client


def test_sdk_client_drives_an_approval_on_a_langgraph_server(client, ollama):
    convert = calls(("convert_units", {"value": 42, "from_unit": "km", "to_unit": "m"}))
    ollama.script(calculate("6*7"), convert, "42000 m.")
    thread = client.threads.create()["thread_id"]
    waiting = client.runs.wait(thread, "agent", input={"messages": [{"role": "user", "content": "6*7 km in m?"}]})
    assert waiting["__interrupt__"][0]["value"]["action_requests"][0]["args"] == {"expression": "6*7"}
    done = client.runs.wait(thread, "agent", command={"resume": {"decisions": [{"type": "approve"}]}})
    assert [message["content"] for message in done["messages"]][2::2] == ["42", "42000.0"]
    assert client.threads.get_state(thread)["values"]["messages"][-1]["content"] == "42000 m."
