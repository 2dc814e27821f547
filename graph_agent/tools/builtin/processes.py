"""The processes of this machine."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import psutil


def readable_processes(*facts: str) -> Iterator[dict[str, Any]]:
    """Each with its pid and these facts. Windows refuses some with an error that psutil's own loop lets through."""
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError):
            yield process.as_dict(["pid", *facts])
