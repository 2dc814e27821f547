"""Short ways to run a scripted turn."""

import re
import sqlite3
import sys
from contextlib import closing, suppress

import openpyxl
import pytest

from graph_agent import Agent
from graph_agent.prompts import DATA_EXAMPLES, EXAMPLES
from graph_agent.testing import ScriptedModel, call


def calc(expression):
    return call("calculator", expression=expression)


def stubborn(*replies):
    """A model that gives its last reply again whenever it is sent back."""
    return ScriptedModel([*replies, *[replies[-1]] * 12])


def ask(question, *replies, **options):
    with Agent(stubborn(*replies), **options) as agent:
        return agent.ask(question)


def warned(result):
    return bool(result.unverified or result.notes)


def run(tool, args, **options):
    """One call, approved if it has to be: its trace entry, what the approver was shown, and the turn's notes."""
    with Agent(stubborn(call(tool, **args), "Done."), **options) as agent:
        result = agent.ask("Please go ahead.")
        shown = result.pending[0]["description"] if result.pending else ""
        if result.pending:
            result = agent.resume(result.thread, approve=True)
    (entry,) = result.trace
    return entry | {"shown": shown, "notes": result.notes}


def gives(entry, value):
    """Whether the call worked, and its output has this value, whole."""
    return entry["status"] == "ok" and bool(
        re.search(rf"(?<![\w.-]){re.escape(value)}(\.0)?(?![\w.])", entry["output"])
    )


def gives_or_says_why(entry, value, cause):
    """For a file with two readings: the right value, or a refusal or note that matches the pattern `cause`."""
    return gives(entry, value) or bool(re.search(cause, f"{entry['output']} {entry['notes']}", re.IGNORECASE))


def query(root, content, sql):
    return run("query_database", {"sql": sql}, workspace=folder(root, {"t.csv": content}))


def workbook(root, rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(root / "t.xlsx")
    return root


def folder(root, files):
    root = root / "workspace"
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return root


def link(path, target):
    with suppress(OSError):
        path.symlink_to(target)
    if not path.is_symlink():
        assert sys.platform == "win32"
        pytest.skip("this Windows makes no links")


def are_private(paths):
    """Windows has no such modes. There, the user's own folder keeps others out."""
    return sys.platform == "win32" or {path.stat().st_mode & 0o077 for path in paths} == {0}


def database(root, script):
    with closing(sqlite3.connect(root / "data.db")) as connection:
        connection.executescript(script)
    return root / "data.db"


def sent(model):
    return "\n".join(message.text for request in model.requests for message in request)


def kept(home, word):
    """The files under `home` that hold it."""
    return [path.name for path in home.rglob("*") if path.is_file() and word.encode() in path.read_bytes()]


def said(messages):
    """The texts of a request after its fixed start, whether of a scripted model or on the wire."""
    texts = [message.get("content") or "" if isinstance(message, dict) else message.text for message in messages]
    closing = {EXAMPLES[-1].answer, *(example.answer for example in DATA_EXAMPLES[-2:])}
    return texts[max((at for at, text in enumerate(texts) if text in closing), default=0) + 1 :]
