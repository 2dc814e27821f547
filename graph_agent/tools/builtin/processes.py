"""The processes of this machine."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import psutil


def readable_processes(*facts: str) -> Iterator[dict[str, Any]]:
    """Each with its pid and these facts, or None for one that is refused.

    Windows refuses some with an error that psutil's own loop lets through.
    """
    for process in psutil.process_iter():
        found = {"pid": process.pid, **dict.fromkeys(facts)}
        with process.oneshot():
            for fact in facts:
                with suppress(psutil.Error, OSError):
                    found[fact] = getattr(process, fact)()
        yield found
