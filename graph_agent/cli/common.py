"""From options to an Agent, and what several commands print."""

import json
import sys
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from graph_agent.agent.agent import Agent
from graph_agent.agent.resources import with_model
from graph_agent.cli.arguments import question_hint
from graph_agent.cli.session import Session, settings_of
from graph_agent.errors import NoSuchThread, UsageError
from graph_agent.files import agent_home
from graph_agent.models import OPENAI_PREFIX, server
from graph_agent.models.embeddings import SUGGESTED
from graph_agent.threads import default_location


@contextmanager
def open_agent(options: Namespace) -> Iterator[Session]:
    with Session(options, default_location(), runs_a_model=options.command in ("ask", "chat", "resume")) as agent:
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


def _drop_what_was_typed_ahead() -> None:
    """A y typed while the model was thinking is no answer to a question that had not been shown."""
    if sys.platform == "win32":
        import msvcrt

        while msvcrt.kbhit():
            msvcrt.getwch()
    else:
        import termios

        with suppress(termios.error, OSError):
            termios.tcflush(sys.stdin, termios.TCIFLUSH)


def ask_the_user(prompt: str) -> str:
    """On standard error, so that a redirected answer holds no prompts. Raises EOFError at the end of input."""
    _drop_what_was_typed_ahead()
    print(prompt, end="", file=sys.stderr, flush=True)
    if not (line := sys.stdin.readline()).endswith("\n"):
        raise EOFError
    return line.strip()


def says_yes(question: str) -> bool:
    with suppress(EOFError):
        return can_ask_the_user() and ask_the_user(f"{question} [y/N] ").lower() in ("y", "yes")
    return False


def offer_embedded(options: Namespace) -> None:
    """At a terminal, when no server answers, ask whether to set up a private one."""
    if not can_ask_the_user():
        return
    settings, url = with_model(settings_of(options)), server.ollama_url()
    if settings["embedded"] or settings["model"].startswith(OPENAI_PREFIX) or server.version(url):
        return
    print(f"No Ollama server answers at {server.without_login(url)}.", file=sys.stderr)
    options.embedded = says_yes("Use a private one? The first time, it downloads Ollama and a model (about 2 GB).")


def offer_search_by_meaning(options: Namespace) -> None:
    """At a terminal, once, when a folder is opened on an Ollama that has no embedding model."""
    if not can_ask_the_user():
        return
    settings, asked = with_model(settings_of(options)), agent_home() / "offered-embedding-model"
    is_on_ollama = not settings["embedded"] and not settings["model"].startswith(OPENAI_PREFIX)
    if not is_on_ollama or "workspace" not in settings or "embedding_model" in settings:
        return
    if asked.exists() or not server.version(url := server.ollama_url()) or server.models_that_can(url, "embedding"):
        return
    asked.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    asked.touch()
    if says_yes(f"Pull {SUGGESTED} (46 MB), to search your files by meaning too?"):
        from graph_agent.models.embedded.starters import fetch_model

        try:
            fetch_model(SUGGESTED, url, agent_home())
        except Exception as error:  # Ollama and its client have errors of their own
            print(f"That failed ({error}), so words alone are searched.", file=sys.stderr)


def print_json(value: object) -> None:
    # NaN, which a model can write and JSON cannot, becomes a string.
    print(json.dumps(json.loads(json.dumps(value), parse_constant=str)))
