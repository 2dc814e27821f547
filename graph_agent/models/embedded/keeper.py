"""A script that runs a server, and ends it when nobody needs it: keeper.py IDLE_SECONDS COMMAND...

It waits on its standard input, which the system closes however the parent ends, kill -9 included. If the parent wrote
to it first, the server stays until no live process has held a lease, in the current folder, for IDLE_SECONDS.
"""

import os
import signal
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

import psutil
from filelock import FileLock

RECORD, LOCK, LEASES = "warm.json", "warm.lock", "leases"
POLL_SECONDS = 0.25


def identity(pid: int) -> str:
    """A process id may be used again, but not with the same start. On Linux that moves when the clock is set."""
    started = psutil.Process(pid).create_time()
    return f"{pid} {started - psutil.boot_time():.2f}" if psutil.LINUX else f"{pid} {started}"


def is_alive(known_as: str) -> bool:
    with suppress(psutil.Error, ValueError, IndexError):
        pid = int(known_as.split()[0])
        is_the_same = known_as in (identity(pid), f"{pid} {psutil.Process(pid).create_time()}")  # as releases wrote it
        return is_the_same and psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    return False


def _is_in_use() -> bool:
    for lease in Path(LEASES).iterdir():
        with suppress(FileNotFoundError):
            if is_alive(lease.read_text()):
                return True
            lease.unlink()
    return False


def _wait_until_idle(idle_seconds: float) -> None:
    last_used = time.time()
    with suppress(OSError):  # the folder has been deleted
        while True:
            with FileLock(LOCK):  # so that nobody joins between the look and the end
                last_used = time.time() if _is_in_use() else max(last_used, Path(LEASES).stat().st_mtime)
                if time.time() - last_used > idle_seconds:
                    Path(RECORD).unlink()
                    return
            time.sleep(POLL_SECONDS)


def _stop(server: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        server.suspend()  # so that it starts no model runner between the listing and the kill
        for runner in server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                runner.kill()
        server.kill()


def _keep(server: psutil.Process, idle_seconds: float) -> None:
    if os.read(0, 1):
        _wait_until_idle(idle_seconds)
    _stop(server)


if __name__ == "__main__":
    process = subprocess.Popen(sys.argv[2:], stdin=subprocess.DEVNULL)
    kept = psutil.Process(process.pid)
    signal.signal(signal.SIGTERM, lambda *_: _stop(kept))
    threading.Thread(target=_keep, args=(kept, float(sys.argv[1])), daemon=True).start()
    process.wait()
