"""One folder, and nothing outside it."""

import hashlib
import os
import re
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from itertools import islice
from pathlib import Path, PureWindowsPath

from graph_agent.errors import UsageError
from graph_agent.files import agent_home

MAX_FILES = 100_000
BUSY_SECONDS = 600  # another process may be importing a large table


@cache
def _cache_version() -> str:
    """Of the package's code, so that what another release read from the files is erased."""
    code = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in code)).hexdigest()[:8]


class Workspace:
    def __init__(self, root: Path) -> None:
        """A file stands for a folder that holds only it."""
        if not root.is_dir() and not root.is_file():
            raise UsageError(f"The workspace {root} is not a folder or a file. Name another with --workspace.")
        self.place = root.resolve()
        self.root = self.place if root.is_dir() else self.place.parent

    def locate(self, path: str) -> Path:
        """Checked when a call is validated and again when it runs, since links can change in between."""
        is_a_share = PureWindowsPath(path).drive.startswith("\\\\") and not Path(path).is_relative_to(self.root)
        located = Path(os.path.realpath(self.root / ("/" if is_a_share else path)))  # to resolve one is to contact it
        is_beside_it = self.place != self.root and located not in (self.root, self.place)
        # At a link that loops, realpath gives up and leaves the rest unresolved. A second pass then differs.
        if (
            is_a_share
            or is_beside_it
            or not located.is_relative_to(self.root)
            or located != Path(os.path.realpath(located))
        ):
            raise ValueError(f"{path!r} is outside the workspace. Use a relative path inside it, such as notes.txt.")
        return located

    def inside(self, path: str) -> str:
        self.locate(path)
        return path

    def name_of(self, file: Path) -> str:
        return file.relative_to(self.root).as_posix()

    def existing(self, path: str) -> Path:
        if not (file := self.locate(path)).is_file():
            raise ValueError(f"there is no file {path!r}. The files include: {', '.join(islice(self.files(), 20))}")
        return file

    def files(self, path: str = ".") -> Iterator[str]:
        """Without hidden ones or Office's locks, and without following links to folders."""
        start = self.locate(path)
        if not start.exists():
            raise ValueError(f"there is no folder {path!r}. Use . for the whole workspace.")
        start = start if self.place == self.root else self.place
        if start.is_dir() and not os.access(start, os.R_OK | os.X_OK):
            raise ValueError(f"the folder {path!r} may not be listed. Give your account access to it.")
        prefix = "" if start == self.root else f"{self.name_of(start)}/"
        yield from [self.name_of(start)] if start.is_file() else self._walk(str(start), prefix, str(agent_home()))

    def _walk(self, folder: str, prefix: str, ours: str) -> Iterator[str]:
        try:
            with os.scandir(folder) as listing:
                entries = sorted((e for e in listing if not e.name.startswith((".", "~$"))), key=lambda e: e.name)
        except OSError:
            return
        for entry in entries:
            if entry.is_symlink():
                target = Path(os.path.realpath(entry.path))
                stays_inside = target.is_relative_to(self.root) and target == Path(os.path.realpath(target))
                yield from [prefix + entry.name] if stays_inside and target.is_file() else []
            elif (
                entry.is_file() and "".join(entry.name.split()).isprintable() and not re.search("[\n\r\t]", entry.name)
            ):
                yield prefix + entry.name
        for entry in entries:
            is_real = entry.is_dir(follow_symlinks=False) and os.path.realpath(entry.path) == entry.path  # no junction
            if is_real and entry.path != ours:
                yield from self._walk(entry.path, f"{prefix}{entry.name}/", ours)

    def stamps(self, endings: tuple[str, ...] = ("",)) -> dict[str, str]:
        """Each file with one of these endings, and a text that changes when it does."""
        names = list(islice(self.files(), MAX_FILES + 1))
        if len(names) > MAX_FILES:
            raise ValueError(f"the workspace has more than {MAX_FILES:,} files, the limit. Open a folder inside it.")
        stamps = {}
        for name in (name for name in names if name.lower().endswith(endings)):
            try:
                facts = os.stat(f"{self.root}/{name}")
            except OSError:
                continue
            stamps[name] = f"{facts.st_size} {facts.st_mtime_ns} {facts.st_ctime_ns}"
        return stamps

    def cache_file(self, kind: str) -> Path:
        """Under AGENT_HOME, readable only by its owner."""
        folder = agent_home() / "cache" / hashlib.sha256(os.fsencode(self.place)).hexdigest()[:16]
        for each in reversed([folder, *folder.parents[:2]]):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not (path := folder / f"{kind}-{_cache_version()}.sqlite").exists():
            for older in (file for file in folder.iterdir() if f"-{_cache_version()}.sqlite" not in file.name):
                older.unlink(missing_ok=True)
            path.touch(mode=0o600)
        return path

    @contextmanager
    def cache(self, kind: str, schema: str) -> Iterator[sqlite3.Connection]:
        """One transaction on it. What leaves the workspace is overwritten here too."""
        path = self.cache_file(kind)
        try:
            with closing(sqlite3.connect(path, timeout=BUSY_SECONDS, isolation_level=None)) as connection:
                connection.executescript(f"PRAGMA secure_delete = ON; BEGIN IMMEDIATE; {schema}")
                yield connection
                connection.execute("COMMIT")
        except sqlite3.Error as error:
            raise ValueError(f"cannot use {path} ({error}). Free some disk space, or delete that file.") from None
