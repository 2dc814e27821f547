"""Reading the files that users write, and writing ours."""

import codecs
import hashlib
import os
import re
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from platformdirs import user_data_path

from graph_agent.errors import UsageError

MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16le", codecs.BOM_UTF16_BE: "utf-16be"}
# What Windows-1252 makes of text in another code page.
NOT_WESTERN = re.compile(r"[^\x00-\x7fàâäáãçèéêëíîïñóôöõùúûüßÄÖÜÉ£€°²’‘“”–—]|[^\x00-\x7f]{3}")


def agent_home() -> Path:
    """Where everything that the program stores lives."""
    return Path(os.environ.get("AGENT_HOME") or user_data_path("graph-agent", appauthor=False)).expanduser().absolute()


class Text(NamedTuple):
    text: str
    encoding: str = "utf-8"
    mark: bytes = b""


def decode(content: bytes) -> Text:
    """UTF-8, or what Windows writes."""
    from bs4.dammit import UnicodeDammit

    mark = next((mark for mark in MARKS if content.startswith(mark)), b"")
    if content == mark:  # the library takes an empty text for a failure
        return Text("", MARKS.get(mark, "utf-8"), mark)
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    if decoded.unicode_markup is None or "\0" in decoded.unicode_markup:
        raise ValueError("is a binary file")
    return Text(decoded.unicode_markup, decoded.original_encoding or "utf-8", mark)


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes()).text.replace("\r\n", "\n").replace("\r", "\n")
    except ValueError:
        raise UsageError(f"{path} is not text. Save it again as UTF-8.") from None
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from None


@contextmanager
def drafting(path: Path) -> Iterator[Path]:
    """A file to write, which then takes the place of `path`. A reader, or a crash, never sees a part."""
    draft = path.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if path.exists():
                draft.chmod(path.stat().st_mode | stat.S_IWUSR)
            yield draft
            os.fsync(file.fileno())
        if path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with drafting(path) as draft:
        draft.write_bytes(content)


def stamp_of(path: Path) -> str:
    """Changes when the file does. SQLite may write beside its file."""
    stats = [file.stat() for file in (path, path.with_name(f"{path.name}-wal")) if file.exists()]
    return " ".join(f"{each.st_mtime_ns}:{each.st_size}" for each in stats if each.st_size)


def changed_since(stamps: dict[str, str]) -> list[Path]:
    return [Path(path) for path, stamp in stamps.items() if stamp_of(Path(path)) != stamp]


def piped_folder(thread: str) -> Path:
    """Where a table that was piped into the thread is kept, for as long as the thread is."""
    return agent_home() / "piped" / hashlib.sha256(thread.encode(errors="replace")).hexdigest()[:16]
