"""File tools that reach one folder and nothing outside it."""

import difflib
import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

from langchain_core.tools import BaseTool
from pydantic import AfterValidator, Field

from graph_agent.errors import UsageError
from graph_agent.files import write_atomically
from graph_agent.tools.base import guarded_tool, read_only_tool

PAGE_CHARACTERS = 4000
MAX_FILE_BYTES = 10_000_000
MAX_LISTED = 200
MAX_MATCHES = 40
MATCH_CHARACTERS = 200


class Workspace:
    def __init__(self, root: Path) -> None:
        if not root.is_dir():
            raise UsageError(f"The workspace {root} is not a folder. Create it, or name another with --workspace.")
        self.root = root.resolve()

    def locate(self, path: str) -> Path:
        """Checked when a call is validated and again when it runs, since links can change in between."""
        located = Path(os.path.realpath(self.root / path))
        if not located.is_relative_to(self.root):
            raise ValueError(f"{path!r} is outside the workspace. Use a relative path inside it, such as notes.txt.")
        return located

    def inside(self, path: str) -> str:
        self.locate(path)
        return path

    def files(self, path: str) -> Iterator[str]:
        """Without hidden ones, and without following links to folders."""
        start = self.locate(path)
        if not start.exists():
            raise ValueError(f"there is no folder {path!r}. Use . for the whole workspace.")
        if start.is_file():
            yield start.relative_to(self.root).as_posix()
        for folder, folders, names in os.walk(start):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for file in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
                if Path(os.path.realpath(file)).is_relative_to(self.root):
                    yield file.relative_to(self.root).as_posix()

    def text(self, path: str) -> str:
        file = self.locate(path)
        if not file.is_file():
            raise ValueError(f"there is no file {path!r}. The files include: {', '.join(islice(self.files('.'), 20))}")
        if file.stat().st_size > MAX_FILE_BYTES:
            raise ValueError(f"{path!r} is larger than {MAX_FILE_BYTES // 10**6} MB, the limit.")
        content = file.read_bytes()
        if b"\0" in content:
            raise ValueError(f"{path!r} is a binary file, or text that is not saved as UTF-8.")
        return content.decode("utf-8-sig", errors="replace")

    def matches(self, text: str, path: str) -> Iterator[str]:
        wanted = text.lower()
        for name in self.files(path):
            if wanted in name.lower():
                yield f"{name} (the file's name matches)"
            with suppress(OSError, ValueError):  # a binary, huge or unreadable file is passed over
                for number, line in enumerate(self.text(name).splitlines(), 1):
                    if (at := line.lower().find(wanted)) >= 0:
                        yield f"{name}:{number}: {line[max(0, at - MATCH_CHARACTERS // 2) :][:MATCH_CHARACTERS]}"

    def diff(self, path: str, content: str) -> str:
        file = self.locate(path)
        name = file.relative_to(self.root).as_posix()
        old = self.text(path).splitlines(keepends=True) if file.exists() else []
        lines = difflib.unified_diff(old, content.splitlines(keepends=True), name if old else "(new file)", name)
        return "\n".join(line.removesuffix("\n") for line in lines) or f"{name}: no lines change"


def _capped(lines: Iterator[str], limit: int, empty: str) -> str:
    first = list(islice(lines, limit + 1))
    return "\n".join(first[:limit] or [empty]) + (f"\n[only the first {limit} are shown]" if first[limit:] else "")


def workspace_tools(root: Path) -> list[BaseTool]:
    workspace = Workspace(root)
    inside = AfterValidator(workspace.inside)

    def list_files(path: Annotated[str, inside] = ".") -> str:
        """List the files in the user's folder."""
        return _capped(workspace.files(path), MAX_LISTED, "There are no files.")

    def search_files(text: Annotated[str, Field(min_length=1)], path: Annotated[str, inside] = ".") -> str:
        """Find the lines in the user's files and notes that contain a word."""
        return _capped(
            workspace.matches(text, path), MAX_MATCHES, "No line matches. Try one short word, or list_files."
        )

    def read_file(path: Annotated[str, inside], page: int = 1) -> str:
        """Read one of the user's text files."""
        text = workspace.text(path).replace("\r\n", "\n")
        pages = max(1, -(-len(text) // PAGE_CHARACTERS))
        if not 1 <= page <= pages:
            raise ValueError(f"{path!r} has pages 1 to {pages}.")
        more = f"; read on with page={page + 1}" if page < pages else ""
        footer = f"\n[page {page} of {pages}{more}]" if pages > 1 else ""
        return text[(page - 1) * PAGE_CHARACTERS : page * PAGE_CHARACTERS] + footer

    def write_file(path: Annotated[str, inside], content: str) -> str:
        """Create a text file in the user's folder, or replace all of its content."""
        file = workspace.locate(path)
        if file.is_dir():
            raise ValueError(f"{path!r} is a folder. Name a file.")
        file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(file, content.encode())
        return f"Wrote {len(content)} characters to {path}."

    return [
        read_only_tool(list_files),
        read_only_tool(search_files),
        read_only_tool(read_file),
        guarded_tool(write_file, workspace.diff),
    ]
