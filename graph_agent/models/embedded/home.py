"""Where the embedded Ollama lives, and how it speaks to the user."""

import sys
from pathlib import Path

from graph_agent.files import agent_home


def folder() -> Path:
    return agent_home() / "embedded"


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
