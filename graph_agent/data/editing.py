"""Changing the user's text files. Each keeps its encoding, its byte order mark and its line ends."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import NamedTuple

from graph_agent.data.documents.text import READERS, plain_text
from graph_agent.data.effects import WouldFail
from graph_agent.data.workspace import Workspace
from graph_agent.files import Text, decode, write_atomically

LARGE_LOSS = 5  # lines, if they are also a quarter of the file
MAX_COMPARED_LINES = 5000  # past this many that differ, finding the shortest diff is too slow


class Change(NamedTuple):
    name: str
    file: Path
    before: str | None
    after: str
    content: bytes

    def save(self) -> None:
        self.file.parent.mkdir(parents=True, exist_ok=True)
        write_atomically(self.file, self.content)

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


def _existing(file: Path, drafts: Mapping[Path, Change]) -> Text | None:
    if file in drafts:
        return decode(drafts[file].content)
    if file.is_dir():
        raise ValueError("is a folder. Name a file")
    if file.suffix.lower() in READERS:
        raise ValueError("is not a text file, which is all that can be written")
    if not file.exists():
        return None
    old = plain_text(file)
    if old.mark + old.text.encode(old.encoding) != file.read_bytes():
        raise ValueError("is in an encoding that could not be kept")
    return old


def plan(workspace: Workspace, path: str, change: Callable[[str], str], drafts: Mapping[Path, Change]) -> Change:
    """`drafts` are changes that will have been made by then."""
    file = workspace.locate(path)
    try:
        old = (existing := _existing(file, drafts)) or Text("")
        after = change(old.text)
        content = old.mark + after.encode(old.encoding)
    except UnicodeEncodeError as error:
        raise WouldFail(f"{path!r} is saved as {old.encoding}, which has no {error.object[error.start]!r}.") from None
    except ValueError as error:
        raise WouldFail(f"{path!r} {error}.") from None
    return Change(workspace.name_of(file), file, old.text if existing else None, after, content)


def rewritten(existing: str, content: str) -> str:
    return _with_line_ends_of(existing, content)


def replaced(text: str, old: str, new: str) -> str:
    found = list(re.finditer(r"(?:\r\n|\r|\n)".join(map(re.escape, re.split(r"\r?\n", old))), text))
    if len(found) > 1:
        raise ValueError(f"has that text {len(found)} times. Give more of it, so that it is found once")
    if not found:
        nearest = difflib.get_close_matches(old[:200], text.splitlines()[:MAX_COMPARED_LINES], n=1, cutoff=0.4)
        raise ValueError(
            "does not have that text. " + (f"The nearest line is {nearest[0]!r}" if nearest else "Read it first")
        )
    return text[: found[0].start()] + _with_line_ends_of(text, new) + text[found[0].end() :]


def appended(existing: str, text: str) -> str:
    is_closed = existing.endswith(("\n", "\r"))
    before = "\n" if existing and not is_closed and not text.startswith(("\n", "\r")) else ""
    after = "\n" if is_closed and not text.endswith("\n") else ""
    return existing + _with_line_ends_of(existing, before + text + after)
