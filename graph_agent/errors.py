"""Failures that a person can act on. Each message names the cause and the fix."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

# Messages are written for the command line. This is how the same advice reads in a notebook.
IN_PYTHON = [
    (
        r"graph-agent resume (?:'([^']*)'|(\S+)) --approve \(or --reject\)",
        r"agent.resume('\1\2', approve=True), or reject=True",
    ),
    (r"graph-agent resume (?:'([^']*)'|(\S+))", r"agent.resume('\1\2')"),
    (r"`graph-agent threads`", "agent.threads()"),
    (r"`graph-agent show`", "agent.history(thread)"),
    (r"--(embedded|think)\b", r"\1=True"),
    (r"add --overwrite", "pass overwrite=True"),
    (r"(?<!\w)-m\b", "Agent(model=...)"),
    (r"--(context|workspace|sqlite|mcp|trust|call|tools|attempts)\b(?!-)", r"\1="),
    (r"--(ask|max|tools)-(before|iterations|from)\b", r"\1_\2="),
]


class AgentError(Exception):
    """The server, the model, a tool file or the store failed."""

    def add_advice(self, advice: str) -> None:
        self.args = (f"{self}\n{advice}",)

    def _render_traceback_(self) -> list[str]:
        """IPython shows this in the place of a traceback."""
        message = str(self)
        for pattern, replacement in IN_PYTHON:
            message = re.sub(pattern, replacement, message)
        printable = "".join(character if character.isprintable() else " " for character in message)
        return [f"{type(self).__name__}: {printable}"]


class UsageError(AgentError):
    """What was asked for cannot be done as it was asked."""


class NoSuchThread(UsageError):
    pass


class MalformedReply(AgentError):
    """The server could not parse what the model wrote. Worth another try, unlike other failures."""


class BrokenStream(AgentError):
    pass


class NoToolSupport(AgentError):
    pass


class ServerFailure(AgentError):
    """For a cause that we do not know."""


class AskAgain(AgentError):
    """The server does not take a request in this form, and the next one will have another."""


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Around the import of a package that only an optional extra installs."""
    try:
        yield
    except ImportError as error:
        raise AgentError(
            f"This needs the '{extra}' extra ({error}). In graph-agent's folder, run "
            f'`uv sync --extra {extra}` or `pip install ".[{extra}]"`.'
        ) from None


class Senseless(Exception):
    """A query that would run, and whose result would mean nothing."""


class FileExists(UsageError):
    """It would be overwritten, and nobody has said yes."""
