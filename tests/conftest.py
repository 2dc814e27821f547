import io
import os
import socket
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import hypothesis
import pytest
from fake_ollama import FakeOllama

from graph_agent.cli import run

ROOT = Path(__file__).parent.parent
MAIN = [sys.executable, str(ROOT / "main.py")]

hypothesis.settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=100)
hypothesis.settings.load_profile("seeded")


@pytest.fixture
def dead_url():
    """A port that is ours, and that refuses connections."""
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{reserved.getsockname()[1]}"


@pytest.fixture(autouse=True)
def isolated(request, tmp_path, monkeypatch, dead_url):
    """No test touches the user's threads, keys or server, unless it is a live one."""
    live = request.node.get_closest_marker("live")
    for name in list(os.environ):
        if name.startswith(("AGENT_", "OLLAMA_", "OPENAI_", "LANGSMITH_", "LANGCHAIN_")) and not live:
            monkeypatch.delenv(name)
    if not live:
        monkeypatch.setenv("OLLAMA_HOST", dead_url)
    monkeypatch.delenv("AGENT_DATABASE_URL", raising=False)
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each process that we start compiles every library
    monkeypatch.setenv("AGENT_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def ollama(monkeypatch):
    server = FakeOllama("Hello.")
    monkeypatch.setenv("OLLAMA_HOST", server.url)
    yield server
    server.stop()


@pytest.fixture
def notes(tmp_path):
    folder = tmp_path / "notes"
    folder.mkdir()
    (folder / "todo.txt").write_text("buy milk\ncall the plumber\n")
    return folder


class Ran(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys, monkeypatch):
    """The command line, in this process."""

    def invoke(*argv, stdin=b""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        return Ran(run([str(argument) for argument in argv]), *capsys.readouterr())

    return invoke


def spawn(*argv, **options):
    """The command line, in a process of its own."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*MAIN, *map(str, argv)], text=True, **pipes | options)


def finished(process):
    out, err = process.communicate(timeout=100)
    return Ran(process.returncode, out, err)
