"""What the user has said about their data. It is kept under AGENT_HOME, never in their folder."""

import codecs
import hashlib
import json
import os
import re
from pathlib import Path

from filelock import FileLock

from graph_agent.data.tables.profile import Profile
from graph_agent.data.tables.sheets import Settled
from graph_agent.errors import UsageError
from graph_agent.files import agent_home, read_text, write_atomically
from graph_agent.parsing.words import stems

MAX_CHARACTERS = 500
# A fact of one of these forms settles how a file is read, and is not shown to the model.
SETTLING = re.compile(
    r"(?P<file>.+\.\w{3,4}): ?(?:(?P<first>day|month) first|decimal (?P<mark>point|comma)"
    r"|encoding (?P<encoding>[\w-]+)|columns (?P<names>.+,.+))",
    re.IGNORECASE,
)
CHOICES = {
    "day was taken first": "month first",
    "'.' was taken": "decimal comma",
    "',' was taken": "decimal point",
    "the encoding": "encoding NAME",
}


def how_to_settle(file: str, doubt: str) -> str:
    other = next((choice for words, choice in CHOICES.items() if words in doubt), None)
    return f' To settle it, --remember "{file}: {other}", or the like.' if other else ""


class Memory:
    def __init__(self, place: Path) -> None:
        """`place` is the folder or the database."""
        self.file = agent_home() / "memory" / f"{hashlib.sha256(os.fsencode(place)).hexdigest()[:16]}.json"

    def facts(self) -> list[str]:
        try:
            return [*json.loads(read_text(self.file))] if self.file.exists() else []
        except ValueError:
            raise UsageError(f"{self.file} is damaged. Mend it as a JSON list of texts, or delete it.") from None

    def _lock(self) -> FileLock:
        self.file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        return FileLock(self.file.with_suffix(".lock"))

    def remember(self, fact: str) -> None:
        if not 0 < len(fact := " ".join(fact.split())) <= MAX_CHARACTERS:
            raise UsageError(f"Give something to remember, of at most {MAX_CHARACTERS} characters.")
        if (settling := SETTLING.fullmatch(fact)) and settling["encoding"]:
            try:
                b"a".decode(codecs.lookup(settling["encoding"]).name, errors="replace")
            except LookupError:
                raise UsageError(f"{settling['encoding']} is no encoding. Try gbk, cp1250 or cp1251.") from None
        with self._lock():
            write_atomically(self.file, json.dumps([*(old for old in self.facts() if old != fact), fact]).encode())

    def forget(self, number: str) -> str:
        with self._lock():
            facts = self.facts()
            if not number.isdecimal() or not 1 <= int(number) <= len(facts):
                raise UsageError(f"Give the number of one of the {len(facts)} remembered facts. `tables` lists them.")
            forgotten = facts.pop(int(number) - 1)
            write_atomically(self.file, json.dumps(facts).encode())
        return forgotten

    def settled(self) -> dict[str, Settled]:
        """By the file's name in lower case. The latest word counts."""
        files: dict[str, Settled] = {}
        for found in filter(None, map(SETTLING.fullmatch, self.facts())):
            old = files.get(found["file"].lower(), Settled())
            files[found["file"].lower()] = Settled(
                order={"day": "dmy", "month": "mdy"}.get((found["first"] or "").lower(), old.order),
                mark={"point": ".", "comma": ","}.get((found["mark"] or "").lower(), old.mark),
                encoding=found["encoding"] or old.encoding,
                names=found["names"] or old.names,
            )
        return files

    def about(self, shown: list[Profile], tables: list[Profile]) -> list[str]:
        """Those that name one of the tables shown, or a column or a value of it, and those that name no table's."""

        def concerns(fact: str, table: Profile) -> bool:
            own = [word for column in table.columns if not column.sql for word in (column.name, *column.values[:50])]
            return bool(stems(fact) & stems(" ".join([table.name, *own])))

        facts = [fact for fact in self.facts() if not SETTLING.fullmatch(fact)]
        return [f for f in facts if any(concerns(f, t) for t in shown) or not any(concerns(f, t) for t in tables)]
