"""A private Ollama under AGENT_HOME: installing it, and running it for as long as this process needs it."""

import asyncio
import os
import shutil
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

from filelock import FileLock, Timeout

from graph_agent.errors import AgentError
from graph_agent.models.embedded.home import folder, say
from graph_agent.models.embedded.serving import serving
from graph_agent.models.server import ask_server, ollama_url, version

__all__ = ["STARTER", "folder", "is_set_up", "running", "size_on_disk", "stands_in"]

STARTER = "smollm3:3b"
KNOWN_VERSIONS = ">=0.24,<0.30"  # 0.30 replaced the runner and the quantizer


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
        packages = [f"ollama {KNOWN_VERSIONS} cpu*"]  # on Apple silicon, this build uses the GPU too
        records = await solve(["conda-forge"], packages, gateway=gateway, virtual_packages=VirtualPackage.detect())
        say(f"Installing Ollama from conda-forge ({sum(r.size or 0 for r in records) / 1e6:.0f} MB) into {folder()}")
        await install(records, target_prefix=folder() / "runtime", cache_dir=cache, show_progress=False)

    with ThreadPoolExecutor(1) as pool:  # Jupyter's own thread already runs an event loop
        pool.submit(lambda: asyncio.run(fetch())).result()
    (folder() / "installed").touch()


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
def running(model: str, *, may_download: bool, keep_warm: float = 0) -> Iterator[str]:
    """The URL of a private server that has `model`, and that outlives this use by `keep_warm` idle minutes."""
    needs_consent = AgentError(f"The embedded Ollama has no model {model!r}. Add --embedded to download it.")
    with ExitStack() as stack:
        if not (folder() / "installed").exists():
            if not may_download:
                raise needs_consent
            with _setting_up("Ollama"):
                if not (folder() / "installed").exists():
                    if shutil.which("nvidia-smi"):
                        say("This Ollama runs on the CPU. Your own, from ollama.com, will use your NVIDIA GPU.")
                    _install()
        url = stack.enter_context(serving(keep_warm))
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
