"""A script that runs a server until its own standard input closes.

The system closes that pipe however the parent ends, kill -9 included, so no server is left behind.
"""

import os
import subprocess
import sys
import threading
from contextlib import suppress

import psutil


def _stop_when_orphaned(server: psutil.Process) -> None:
    os.read(0, 1)
    with suppress(psutil.NoSuchProcess):
        server.suspend()  # so that it starts no model runner between the listing and the kill
        for runner in server.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                runner.kill()
        server.kill()


if __name__ == "__main__":
    process = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL)
    threading.Thread(target=_stop_when_orphaned, args=(psutil.Process(process.pid),), daemon=True).start()
    process.wait()
