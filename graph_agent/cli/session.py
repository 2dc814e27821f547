"""The Agent of the command line: with the defaults of config.toml, and what `chat` and `threads` need of it."""

from argparse import Namespace
from contextlib import suppress
from pathlib import Path
from typing import Any

from graph_agent.agent.agent import Agent
from graph_agent.agent.resources import with_model
from graph_agent.config import OPTIONS, for_next_question, in_force, settings_from, with_defaults
from graph_agent.errors import AgentError, UsageError
from graph_agent.state import Settings
from graph_agent.threads import ThreadInfo
from graph_agent.tools.toolbox import Toolbox
from graph_agent.turn import Turn


def flags_of(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in OPTIONS}


def given_settings(options: Namespace) -> Settings:
    return settings_from(**flags_of(options) | {"keep_warm": None})


def _defaults(options: Namespace) -> Settings:
    """What the file or the environment sets. A guard there stays, whatever --ask-before adds."""
    values = in_force({name: False for name, value in flags_of(options).items() if value is False})
    return settings_from(
        **{n: value for n, (value, where) in values.items() if where != "default" and n != "keep_warm"}
    )


def settings_of(options: Namespace) -> Settings:
    """For a new thread."""
    return with_defaults(given_settings(options), _defaults(options))


class Session(Agent):
    def __init__(self, options: Namespace, store: str | Path | None, *, runs_a_model: bool = True) -> None:
        """What only reads threads leaves config.toml alone, so that a slip in it locks nobody out."""
        defaults = _defaults(options) if runs_a_model else {}
        keep_warm = in_force(flags_of(options))["keep_warm"][0] if runs_a_model else 0
        if not 0 <= keep_warm < float("inf"):
            raise UsageError("--keep-warm must be 0 minutes or more.")
        given: dict[str, Any] = {**given_settings(options)}
        super().__init__(store=store, **given)
        self._opened = ""
        self._runner.defaults, self._resources.keep_warm = defaults, keep_warm
        self._resources.may_download |= defaults.get("embedded", False)

    def has(self, thread: str) -> bool:
        return any(info["thread"] == thread for info in self.threads())

    def settings(self, thread: str) -> Settings:
        """Those that the thread's next question would run with."""
        if not self.has(thread):
            return with_model(with_defaults(self._runner.given, self._runner.defaults))
        return with_model(for_next_question(self._runner.read(thread).state.get("settings", {}), self._runner.given))

    def toolbox(self, thread: str) -> Toolbox:
        return self._resources.toolbox(self.settings(thread))

    def use_model(self, name: str, thread: str) -> None:
        self._runner.given |= {"model": name, "embedded": self.settings(thread)["embedded"]}

    def use_file(self, name: str) -> None:
        """For new threads. Without a name, the folder that was opened at first."""
        self._opened = self._opened or with_defaults(self._runner.given, self._runner.defaults).get("workspace", "")
        place = Path(self._opened, Path(name).expanduser())
        if not place.exists() or not (name or self._opened):
            raise UsageError(f"There is no {name or 'folder to go back to'}. Write /use and the name of a file.")
        self._runner.given |= settings_from(workspace=place)

    def last_turn(self, thread: str) -> Turn:
        return Turn(self._runner.read(thread).state)

    def before_the_last_turn(self, thread: str) -> str | None:
        """A copy of the thread without it, or None if it was the first. The next question has the same settings."""
        turn = self.last_turn(thread)
        self._runner.given = self.settings(thread)
        earlier = len(turn.state.get("steps", [])) - len(turn.steps)
        return self.rewind(thread, earlier) if earlier else None

    def mentioning(self, words: list[str]) -> list[ThreadInfo]:
        found = []
        for info in self.threads():
            with suppress(AgentError):  # a damaged thread hides no other
                said = " ".join(
                    [info["thread"], *(message.text for message in self.last_turn(info["thread"]).messages)]
                )
                found += [info] * all(word in said.casefold() for word in " ".join(words).casefold().split())
        return found
