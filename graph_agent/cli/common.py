"""From options to an Agent, and what several commands print."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from graph_agent.agent.agent import Agent
from graph_agent.agent.resources import with_model
from graph_agent.cli.arguments import question_hint
from graph_agent.config import settings_from
from graph_agent.errors import NoSuchThread, UsageError
from graph_agent.models import OPENAI_PREFIX, server
from graph_agent.state import Settings
from graph_agent.threads import default_location


def agent_options(options: Namespace) -> dict[str, Any]:
    return {name: getattr(options, name) for name in Settings.__annotations__ if name in options}


def settings_of(options: Namespace) -> Settings:
    return settings_from(**agent_options(options))


@contextmanager
def open_agent(options: Namespace) -> Iterator[Agent]:
    with Agent(store=default_location(), **agent_options(options)) as agent:
        try:
            yield agent
        except NoSuchThread as error:
            if options.words:
                error.add_advice(question_hint(options.command))
            raise


def thread_of(options: Namespace, agent: Agent) -> str | None:
    if not options.latest:
        return None if options.thread is None else str(options.thread)
    if not (threads := agent.threads()):
        raise UsageError("There is no thread to continue yet. Ask without --continue.")
    return threads[0]["thread"]


def can_ask_the_user() -> bool:
    return bool(sys.stdin) and sys.stdin.isatty() and sys.stderr.isatty()


def ask_the_user(prompt: str) -> str:
    """On standard error, so that a redirected answer holds no prompts. Raises EOFError at the end of input."""
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()).endswith("\n"):
        raise EOFError
    return line.strip()


def offer_embedded(options: Namespace) -> None:
    """At a terminal, when no server answers, ask whether to set up a private one."""
    if not can_ask_the_user():
        return
    settings, url = with_model(settings_of(options)), server.ollama_url()
    if settings["embedded"] or settings["model"].startswith(OPENAI_PREFIX) or server.version(url):
        return
    print(f"No Ollama server answers at {server.without_login(url)}.", file=sys.stderr)
    with suppress(EOFError):
        question = "Use a private one? The first time, it downloads Ollama and a model (about 6 GB). [y/N] "
        options.embedded = ask_the_user(question).lower() in ("y", "yes")


def print_json(value: object) -> None:
    # NaN, which a model can write and JSON cannot, becomes a string.
    print(json.dumps(json.loads(json.dumps(value), parse_constant=str)))
