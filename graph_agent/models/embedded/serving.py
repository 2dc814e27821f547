"""Starting the embedded Ollama under its keeper, or joining one that is still warm."""

import json
import os
import shutil
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from uuid import uuid4

from filelock import FileLock

from graph_agent.errors import AgentError
from graph_agent.models.embedded.home import folder, say
from graph_agent.models.embedded.keeper import LEASES, LOCK, RECORD, identity, is_alive
from graph_agent.models.server import version

START_SECONDS = 60
SERVER_SETTINGS = {
    "OLLAMA_NO_CLOUD": "1",
    "OLLAMA_KEEP_ALIVE": "1h",
    "OLLAMA_NOPRUNE": "1",  # at start-up it would delete what another process is downloading
}


def _offer_kernels(runtime: Path) -> None:
    """On Windows and Intel Macs, conda-forge keeps the fast CPU kernels where Ollama does not look. It looks here."""
    kernels = next(runtime.rglob("*ggml-cpu-haswell*"), None) if sys.platform != "linux" else None
    if kernels and not (searched := folder() / "build" / "lib" / "ollama").exists():
        searched.mkdir(parents=True)
        for library in kernels.parent.glob("*ggml*"):
            shutil.copy(library, searched)


def _start(idle_seconds: float) -> tuple["subprocess.Popen[bytes]", str]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        host = f"127.0.0.1:{probe.getsockname()[1]}"
    runtime, log_path = folder() / "runtime", folder() / "server.log"
    program = shutil.which("ollama", path=os.pathsep.join([str(runtime / "bin"), str(runtime / "Library/bin")]))
    if not program:
        raise AgentError(f"The embedded Ollama is incomplete. Delete {folder()} and run with --embedded again.")
    _offer_kernels(runtime)
    home = {"HOME": str(folder()), "USERPROFILE": str(folder())}  # or it writes a key into the user's ~/.ollama
    env = os.environ | SERVER_SETTINGS | home | {"OLLAMA_HOST": host, "OLLAMA_MODELS": str(folder() / "models")}
    command = [sys.executable, "-I", str(Path(__file__).with_name("keeper.py")), str(idle_seconds), program, "serve"]
    with log_path.open("w") as log:
        keeper = subprocess.Popen(
            command,
            cwd=folder(),
            env=env,
            stdin=subprocess.PIPE,
            stdout=log,
            stderr=log,
            # Each keeps Ctrl-C away from it, on its own system.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
    try:
        deadline = time.monotonic() + START_SECONDS
        while not version(f"http://{host}"):
            if keeper.poll() is not None or time.monotonic() > deadline:
                raise AgentError(
                    f"The embedded Ollama did not start. See {log_path}, or delete {folder()} and try again."
                )
            time.sleep(0.05)
    except BaseException:
        keeper.communicate()
        raise
    return keeper, f"http://{host}"


def _warm_server() -> str | None:
    """A keeper ends with its server, so while that very process lives, the address is still ours."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        record = json.loads((folder() / RECORD).read_text())
        if is_alive(record["keeper"]):
            return str(record["url"])
    return None


@contextmanager
def serving(keep_warm: float) -> Iterator[str]:
    """Nothing here ends a process: a keeper ends its own server, and a lease only asks it to wait."""
    (folder() / LEASES).mkdir(exist_ok=True)
    lease = folder() / LEASES / uuid4().hex
    try:
        with FileLock(folder() / LOCK):
            if not (url := _warm_server()) and keep_warm:
                keeper, url = _start(keep_warm * 60)
                (folder() / RECORD).write_text(json.dumps({"keeper": identity(keeper.pid), "url": url}))
                with suppress(subprocess.TimeoutExpired):
                    keeper.communicate(b"stay", timeout=0.05)
                threading.Thread(target=keeper.wait, daemon=True).start()
                say(f"The embedded Ollama stays warm, and ends after {keep_warm:g} idle minutes (see --keep-warm).")
            if url:
                lease.write_text(identity(os.getpid()))
        if url:
            yield url
            return
    finally:
        lease.unlink(missing_ok=True)
    keeper, url = _start(0)
    with keeper:  # leaving closes its input, and waits for it
        yield url
