"""The tools that change the user's files. Each keeps a file's encoding, its byte order mark and its line ends."""

import difflib
import re
from collections import Counter
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from langchain_core.tools import BaseTool
from pydantic import AfterValidator, Field

from graph_agent.files import Text, write_atomically
from graph_agent.tools.base import WouldFail, guarded_tool
from graph_agent.tools.data.documents import READERS, plain_text
from graph_agent.tools.data.workspace import Workspace

LARGE_LOSS = 5  # lines, if they are also a quarter of the file
MAX_COMPARED_LINES = 5000  # past this many that differ, finding the shortest diff is too slow


class Change(NamedTuple):
    name: str
    file: Path
    before: str | None
    after: str
    content: bytes

    def describe(self) -> str:
        old, new = (
            re.findall(r"[^\n]*\n|[^\n]+", text.replace("\r\n", "\n")) for text in (self.before or "", self.after)
        )
        lost = (Counter(old) - Counter(new)).total()
        if self.before is None:
            summary = f"{self.name} is new, with {len(new):,} line(s)."
        elif old == new:
            summary = f"{self.name}: no lines change."
        else:
            is_large = (lost >= LARGE_LOSS and lost * 4 >= len(old)) or len(self.after) * 2 < len(self.before)
            warning = f" Warning: {lost:,} of its lines would be lost." if is_large else ""
            summary = f"{self.name}: {len(old):,} lines become {len(new):,}.{warning}"
        return "\n".join([summary, *(line.removesuffix("\n") for line in _diff(old, new))])


def _diff(old: list[str], new: list[str]) -> list[str]:
    """Of the stretch that differs, with three lines around it, so that a small edit to a long file is quick."""
    pairs = list(zip(old, new, strict=False))
    same_start = next((at for at, (one, other) in enumerate(pairs) if one != other), len(pairs))
    ends = zip(reversed(old[same_start:]), reversed(new[same_start:]), strict=False)
    same_end = next((at for at, (one, other) in enumerate(ends) if one != other), len(pairs) - same_start)
    first, tail = max(0, same_start - 3), max(0, same_end - 3)
    old, new = old[first : len(old) - tail], new[first : len(new) - tail]
    if min(len(old), len(new)) > MAX_COMPARED_LINES:
        return [f"@@ line {first + 1} @@", *(f"-{line}" for line in old), *(f"+{line}" for line in new)]
    lines = list(difflib.unified_diff(old, new))[2:]
    return [re.sub(r"^@@ -(\d+).*", lambda at: f"@@ line {max(1, int(at[1]) + first)} @@", line) for line in lines]


def _line_end(text: str) -> str:
    return max(("\n", "\r\n", "\r"), key=Counter(re.findall(r"\r\n|\r|\n", text)).__getitem__)


def _with_line_ends_of(existing: str, text: str) -> str:
    return re.sub(r"(?<!\r)\n", _line_end(existing), text)


def _plan(workspace: Workspace, path: str, change: Callable[[str], str]) -> Change:
    file = workspace.locate(path)
    try:
        if file.is_dir() or file.suffix.lower() in READERS:
            raise ValueError(
                "is a folder. Name a file" if file.is_dir() else "is not a text file, which is all that can be written"
            )
        old = plain_text(file) if file.exists() else Text("")
        if file.exists() and old.mark + old.text.encode(old.encoding) != file.read_bytes():
            raise ValueError("is in an encoding that could not be kept")
        after = change(old.text)
        content = old.mark + after.encode(old.encoding)
    except UnicodeEncodeError as error:
        raise WouldFail(f"{path!r} is saved as {old.encoding}, which has no {error.object[error.start]!r}.") from None
    except ValueError as error:
        raise WouldFail(f"{path!r} {error}.") from None
    return Change(workspace.name_of(file), file, old.text if file.exists() else None, after, content)


def _replace(text: str, old: str, new: str) -> str:
    found = list(re.finditer(r"(?:\r\n|\r|\n)".join(map(re.escape, re.split(r"\r?\n", old))), text))
    if len(found) > 1:
        raise ValueError(f"has that text {len(found)} times. Give more of it, so that it is found once")
    if not found:
        nearest = difflib.get_close_matches(old[:200], text.splitlines()[:MAX_COMPARED_LINES], n=1, cutoff=0.4)
        raise ValueError(
            "does not have that text. " + (f"The nearest line is {nearest[0]!r}" if nearest else "Read it first")
        )
    return text[: found[0].start()] + _with_line_ends_of(text, new) + text[found[0].end() :]


def _append(text: str, more: str) -> str:
    is_closed = text.endswith(("\n", "\r"))
    before = "\n" if text and not is_closed and not more.startswith(("\n", "\r")) else ""
    return text + _with_line_ends_of(text, before + more + "\n" * (is_closed and not more.endswith("\n")))


def editing_tools(workspace: Workspace) -> list[BaseTool]:
    inside = AfterValidator(workspace.inside)

    def write_file(path: Annotated[str, inside], content: str) -> Change:
        """Create a text file in the user's folder, or replace all of its content."""
        return _plan(workspace, path, lambda text: _with_line_ends_of(text, content))

    def edit_file(path: Annotated[str, inside], old: Annotated[str, Field(min_length=1)], new: str) -> Change:
        """Replace one piece of text in a file."""
        return _plan(workspace, path, lambda text: _replace(text, old, new))

    def append_file(path: Annotated[str, inside], text: str) -> Change:
        """Add lines at the end of a file."""
        return _plan(workspace, path, lambda existing: _append(existing, text))

    def tool(plan: Callable[..., Change]) -> BaseTool:
        @wraps(plan)
        def apply(**args: Any) -> str:
            change = plan(**args)
            change.file.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(change.file, change.content)
            return f"Saved {change.name}."

        return guarded_tool(
            apply,
            preview=lambda **args: plan(**args).describe(),
            changes_file=lambda args: workspace.locate(args["path"]),
        )

    return [tool(write_file), tool(edit_file), tool(append_file)]
