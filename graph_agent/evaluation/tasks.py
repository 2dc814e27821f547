"""Task files: one JSON object a line."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from decimal import Decimal
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from pydantic import BaseModel, ConfigDict, Field, PrivateAttr, ValidationError, field_validator, model_validator

from graph_agent.errors import UsageError
from graph_agent.files import read_text

STARTER_TASKS = Path(__file__).with_name("starter.jsonl")


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True, str_strip_whitespace=True)

    id: str = Field(min_length=1)
    kind: str = "task"
    question: str = Field(min_length=1)
    before: list[str] = []  # asked first, in the same thread
    numbers: list[Decimal] = []
    last_number: Decimal | None = None
    pattern: str = ""
    calls: list[str] = []
    quotes: list[str] = []
    # What it is asked with, each relative to the task file.
    workspace: str | None = None
    database: str | None = None
    file: str | None = None  # a workspace that holds only this
    _folder: Path = PrivateAttr(default_factory=Path)

    @contextmanager
    def places(self) -> Iterator[dict[str, Path]]:
        """As options of an Agent."""
        named = {"workspace": self.workspace, "sqlite": self.database}
        places = {option: self._folder / path for option, path in named.items() if path}
        with TemporaryDirectory() if self.file else nullcontext() as scratch:
            if scratch and self.file:
                places["workspace"] = Path(scratch, "files")  # the prompt has its name, and is to stay cached
                places["workspace"].mkdir()
                shutil.copy(self._folder / self.file, places["workspace"])
            yield places

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, fields: object) -> object:
        return (
            {key: value for key, value in fields.items() if value is not None} if isinstance(fields, dict) else fields
        )

    @field_validator("pattern")
    @classmethod
    def _compiles(cls, pattern: str) -> str:
        try:
            re.compile(pattern)
        except re.error as error:
            raise ValueError(f"not a regular expression: {error}") from None
        return pattern

    @model_validator(mode="after")
    def _has_a_condition(self) -> Self:
        if not (self.numbers or self.pattern or self.calls or self.quotes) and self.last_number is None:
            raise ValueError("a task needs one of numbers, last_number, pattern, calls and quotes")
        return self


def load_tasks(path: Path) -> list[Task]:
    tasks: dict[str, Task] = {}
    for number, line in enumerate(read_text(path).split("\n"), 1):
        if not line.strip():
            continue
        try:
            task = Task.model_validate(json.loads(line))
        except ValidationError as error:
            problem = error.errors()[0]
            field = "".join(f"{part}: " for part in problem["loc"][:1])
            raise UsageError(f"{path}, line {number}: {field}{problem['msg'].removeprefix('Value error, ')}.") from None
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise UsageError(f"{path}, line {number}: not JSON ({cause}). Write one JSON object a line.") from None
        if task.id in tasks:
            raise UsageError(f"{path}, line {number}: the id {task.id!r} is used twice. Give each task its own.")
        for name in filter(None, (task.workspace, task.database, task.file)):
            if not (path.parent / name).exists():
                raise UsageError(f"{path}, line {number}: there is no {name} beside the task file. Correct the path.")
            task._folder = path.parent
        tasks[task.id] = task
    if not tasks:
        raise UsageError(f"{path} holds no tasks. Write one JSON object a line.")
    return list(tasks.values())
