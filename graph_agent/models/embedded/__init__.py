"""A private Ollama under AGENT_HOME: installing it, and running it for as long as this process needs it."""

import asyncio
import os
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from graph_agent.errors import AgentError
from graph_agent.models.embedded.home import folder, say
from graph_agent.models.server import ask_server, ollama_url, version

__all__ = ["STARTER", "folder", "is_set_up", "running", "size_on_disk", "stands_in"]

STARTER = "smollm3:3b"
START_SECONDS = 60
SERVER_SETTINGS = {
    "OLLAMA_NO_CLOUD": "1",
    "OLLAMA_KEEP_ALIVE": "1h",
    "OLLAMA_NOPRUNE": "1",  # at start-up it would delete what another process is downloading
}


def is_set_up() -> bool:
    return (folder() / "ready").exists()


def stands_in() -> bool:
    """Once set up, it serves whenever the user has named no server and none answers."""
    return is_set_up() and not os.environ.get("OLLAMA_HOST") and not version(ollama_url())


def size_on_disk() -> int:
    return sum(path.lstat().st_size for path in folder().rglob("*") if not path.is_dir())


def _install() -> None:
    from rattler import VirtualPackage, install, solve
    from rattler.repo_data import Gateway

    async def fetch() -> None:
        cache = folder() / "packages"
        gateway = Gateway(cache_dir=cache / "index")
        packages = ["ollama >=0.24 cpu*"]  # on Apple silicon, this build uses the GPU too
        records = await solve(["conda-forge"], packages, gateway=gateway, virtual_packages=VirtualPackage.detect())
        say(f"Installing Ollama from conda-forge ({sum(r.size or 0 for r in records) / 1e6:.0f} MB) into {folder()}")
        await install(records, target_prefix=folder() / "runtime", cache_dir=cache, show_progress=False)

    with ThreadPoolExecutor(1) as pool:  # Jupyter's own thread already runs an event loop
        pool.submit(lambda: asyncio.run(fetch())).result()
    (folder() / "installed").touch()


@contextmanager
def _serving() -> Iterator[str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    runtime, log_path = folder() / "runtime", folder() / "server.log"
    program = shutil.which("ollama", path=os.pathsep.join([str(runtime / "bin"), str(runtime / "Library/bin")]))
    if not program:
        raise AgentError(f"The embedded Ollama is incomplete. Delete {folder()} and run with --embedded again.")
    home = {"HOME": str(folder()), "USERPROFILE": str(folder())}  # or it writes a key into the user's ~/.ollama
    env = os.environ | SERVER_SETTINGS | home | {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder() / "models")}
    command = [sys.executable, "-I", str(Path(__file__).with_name("keeper.py")), program, "serve"]
    # Leaving this block closes the keeper's input and waits for it. Its own session keeps Ctrl-C away from it.
    with (
        log_path.open("w") as log,
        subprocess.Popen(
            command, env=env, stdin=subprocess.PIPE, stdout=log, stderr=log, start_new_session=True
        ) as keeper,
    ):
        deadline = time.monotonic() + START_SECONDS
        while not version(f"http://{host}"):
            if keeper.poll() is not None or time.monotonic() > deadline:
                raise AgentError(
                    f"The embedded Ollama did not start. See {log_path}, or delete {folder()} and try again."
                )
            time.sleep(0.05)
        yield f"http://{host}"


@contextmanager
def _setting_up(what: str) -> Iterator[None]:
    """One process at a time. Each stage leaves what it finished, so the next run goes on from there."""
    try:
        folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = FileLock(folder() / "setup.lock")
        try:
            held = lock.acquire(blocking=False)
        except Timeout:
            say("Another graph-agent is setting up the embedded Ollama. Waiting for it.")
            held = lock.acquire()
        with held:
            yield
    except AgentError:
        raise
    except Exception as error:  # rattler, the hub and Ollama each have errors of their own
        cause = " ".join(str(error).split())[:300]
        raise AgentError(
            f"Could not set up {what}: {cause}. Check the network and the free space in {folder()}; "
            "the same command goes on from where it stopped."
        ) from None


@contextmanager
def running(model: str, *, may_download: bool) -> Iterator[str]:
    """The URL of a private server that has `model`."""
    needs_consent = AgentError(f"The embedded Ollama has no model {model!r}. Add --embedded to download it.")
    with ExitStack() as stack:
        if not (folder() / "installed").exists():
            if not may_download:
                raise needs_consent
            with _setting_up("Ollama"):
                if not (folder() / "installed").exists():
                    _install()
        url = stack.enter_context(_serving())
        if not ask_server(url, "/api/show", {"model": model}):
            if not may_download:
                raise needs_consent
            from graph_agent.models.embedded.starters import fetch_model

            with _setting_up(model):
                if not ask_server(url, "/api/show", {"model": model}):
                    fetch_model(model, url, folder())
        if not is_set_up():
            (folder() / "ready").touch()
        yield url
