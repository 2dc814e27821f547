"""Failures that a person can act on. Each message names the cause and the fix."""

from collections.abc import Iterator
from contextlib import contextmanager


class AgentError(Exception):
    """The server, the model, a tool file or the store failed."""

    def add_advice(self, advice: str) -> None:
        self.args = (f"{self}\n{advice}",)


class UsageError(AgentError):
    """What was asked for cannot be done as it was asked."""


class NoSuchThread(UsageError):
    pass


class MalformedReply(AgentError):
    """The server could not parse what the model wrote. Worth another try, unlike other failures."""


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
