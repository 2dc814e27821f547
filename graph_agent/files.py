"""Reading the files that users write, and writing ours."""

import os
import shutil
from pathlib import Path
from uuid import uuid4

from platformdirs import user_data_path

from graph_agent.errors import UsageError


def agent_home() -> Path:
    """Where everything that the program stores lives."""
    return Path(os.environ.get("AGENT_HOME") or user_data_path("graph-agent", appauthor=False)).expanduser().absolute()


def read_text(path: Path) -> str:
    try:
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


def write_atomically(path: Path, content: bytes) -> None:
    """A reader, or a crash, sees the old file or the new one and never a part."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                shutil.copymode(path, draft)
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
